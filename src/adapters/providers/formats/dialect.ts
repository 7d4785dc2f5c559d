import { isRecord } from '../../../base/checks.js'
import type { Refusal } from '../../../base/refusal.js'
import { invalidField } from '../../../base/validation.js'
import type { Format } from '../../../contract/common.js'
import type { Outcome } from '../../../contract/outcome.js'
import type { Tool } from '../../../tools/tool.js'
import type { ModelCall } from '../message.js'
import type { Shapes, UserText } from '../shapes.js'

/** `id` is only echoed. Providers reuse them, so it is never a key. */
export type ProviderCall = ModelCall & { id: string }

export interface Reply {
  calls: ProviderCall[]
  /** The provider's word for how the reply ended, unless it ended normally or does not say. */
  stopReason?: string | undefined
}

/** All that differs between providers. */
export interface Dialect<F extends Format> {
  /** A request with more tools is refused whole. */
  maxTools?: number
  tools(tools: readonly Tool[]): Shapes[F]['tool'][]
  /** Throws if `reply` is not in this format: a call that was overlooked would never get its result. */
  read(reply: unknown): Reply
  results(answered: readonly (ProviderCall & { outcome: Outcome })[]): Shapes[F]['result'][]
  update(text: string): Shapes[F]['update']
}

export type Fields = Record<string, unknown>

/** The first of `reasons` that is not a normal end. Providers keep adding reasons, so only the normal ones are listed. */
export function abnormal(reasons: unknown[], normal: readonly unknown[]): string | undefined {
  const reason = reasons.find((given) => given && !normal.includes(given))
  if (reason === undefined) return undefined
  return typeof reason === 'string' ? reason.slice(0, 64) : 'unknown'
}

export const userText = (content: string): UserText => ({ role: 'user', content })

export const misshapen = (path: string, expected: string): Refusal =>
  invalidField(`/message${path}`, `must be ${expected}`)

export function objectsAt(path: string, list: unknown): Fields[] {
  if (Array.isArray(list) && list.every(isRecord)) return list
  throw misshapen(path, 'a list of objects')
}

export function textAt(path: string, text: unknown): string {
  if (typeof text === 'string') return text
  throw misshapen(path, 'a string')
}

/** A whole response may hold several alternatives, of which only one becomes history. */
export function onlyChoice(path: string, list: unknown): Fields | undefined {
  const choices = objectsAt(path, list)
  if (choices.length > 1) throw misshapen(path, 'a single choice. Pass the message that you keep')
  return choices[0]
}

/** Local servers leave the id out, or null. A result needs one all the same. */
export const idAt = (index: number, id: unknown): string =>
  typeof id === 'string' || typeof id === 'number' ? String(id) : `no_id_${index}`

const CODE_FENCE = /^```(?:json)?(.*)```$/is

/** Arguments come as JSON text or as a value. None at all is the empty object. */
function readArguments(given: unknown): Omit<ModelCall, 'name'> {
  if (typeof given !== 'string') return { input: given ?? {} }
  let input: unknown
  try {
    input = JSON.parse(given.trim().replace(CODE_FENCE, '$1') || '{}')
  } catch {
    return {
      unreadable:
        'The arguments are not valid JSON, and may have been cut off. Send one complete JSON object, with no text around it.'
    }
  }
  if (typeof input !== 'string') return { input: input ?? {} }
  return { unreadable: 'The arguments are a JSON string, as if encoded twice. Send the JSON object itself.' }
}

/** A name that is missing is refused like any other that is not a tool's. */
export const toCall = (id: string, name: unknown, args: unknown): ProviderCall => ({
  id,
  name: typeof name === 'string' ? name : '',
  ...readArguments(args)
})
