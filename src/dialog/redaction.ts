import { ensure } from '../base/checks.js'
import { contactOf, type Principal } from '../base/principal.js'
import { unavailable } from '../base/refusal.js'
import { rewriteWith } from '../redact/chat/chat.js'
import { type ChatFacts, type ChatMemory, type KnownValue, type Redactor, redactValue } from '../redact/index.js'
import { finderOf } from '../redact/values/known.js'
import { invoke } from '../tools/invoke.js'
import type { Tool } from '../tools/tool.js'
import { markedValues } from './personal.js'
import type { DialogServices } from './services.js'
import { HIDDEN_ID, hideShortId, isShortNumber } from './user-id.js'

const TIMEOUT_MS = 10_000

type Redact = (text: string, role: string) => Promise<string>

/** What redacting needs of a gate. The command line has this much too. */
export type Redaction = Pick<DialogServices, 'redact' | 'chatRedactor' | 'report'> & {
  settings: Pick<DialogServices['settings'], 'dialog'>
}

/** Redacts what one person's chats hold. */
export interface Scrubber {
  /** The built-in rules with what the host knows, then the host's classifier. */
  text: Redact
  /** The same for a JSON value, whose keys are context for their values. */
  value<T>(value: T, role: string): Promise<T>
  /** For names and ids, which a classifier of prose has nothing to say about. */
  labels<T>(value: T): T
  /** For a turn that the chat's redactor has read: what the host knows, then its classifier. */
  turn: Redact
  /** For a stored turn: only what the host knows, and the user's id however short. */
  again(text: string, role: string): string
  namesUser(label: string): boolean
}

async function guarded<T>(gate: Redaction, source: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work()
  } catch (error) {
    gate.report(error, source)
    throw unavailable('redaction_failed', 'The text could not be redacted, so none of it was stored.')
  }
}

export async function knownValues(gate: Redaction, principal: Principal | undefined): Promise<KnownValue[]> {
  const lookUp = gate.settings.dialog?.known
  if (!principal || !lookUp) return []
  return guarded(gate, 'dialog.known', async () => {
    const known = await invoke(() => lookUp(principal), {}, TIMEOUT_MS)
    ensure(Array.isArray(known), '`dialog.known` must return a list')
    // A profile often lacks a field.
    return (known as KnownValue[]).filter((entry) => (typeof entry === 'string' ? entry : entry?.value))
  })
}

/** What the login says about its user, with what `dialog.known` does. */
export function loginFacts(principal: Principal | undefined, known: readonly KnownValue[] = []): ChatFacts {
  const { userId: id, contact, data } = principal ?? {}
  return { login: { id, ...contactOf(data), ...contact }, known, fields: data }
}

/** What a tool's input or output says about people. */
export const fieldFacts = (tool: Tool | undefined, part: 'input' | 'output', value: unknown): ChatFacts => ({
  fields: value,
  known: tool && markedValues(tool[part], value)
})

/** Applies a chat's memory to a JSON value that is already redacted. A short number stays: it may be any amount or setting. */
export function rewriteValue<T extends object>({ chatRedactor }: Redaction, memory: ChatMemory, value: T): T {
  const rewrite = (_key: string, field: unknown): unknown => {
    const isLong = typeof field === 'number' && field >= 1e6
    if (typeof field !== 'string' && !isLong) return field
    const text = chatRedactor.rewrite(memory, `${field}`)
    return text === `${field}` ? field : text
  }
  return JSON.parse(JSON.stringify(value, rewrite))
}

async function mapStrings(value: unknown, change: (text: string) => Promise<string>): Promise<unknown> {
  if (typeof value === 'string') return value && change(value)
  if (value === null || typeof value !== 'object') return value
  const entries: [string, unknown][] = []
  for (const [key, field] of Object.entries(value)) entries.push([key, await mapStrings(field, change)])
  return Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries)
}

/** `userIds` are hidden too. */
export function scrubberFor(
  gate: Redaction,
  profile: readonly KnownValue[],
  ...userIds: (string | undefined)[]
): Scrubber {
  const ids = userIds.filter((id) => id !== undefined)
  const short = ids.filter(isShortNumber)
  const whole = ids.flatMap((value) => (isShortNumber(value) ? [] : { value, type: 'USER_ID' as const }))
  const known = [...profile, ...whole]
  const hideShort = (text: string): string => short.reduce(hideShortId, text)
  const redact: Redactor = (text, context) => hideShort(gate.redact(text, { ...context, known }))
  const finder = finderOf(known)
  const hideKnown = (text: string, role: string): string => rewriteWith(finder, text, role)
  const hideNumber = (key: string, value: unknown): unknown =>
    typeof value === 'number' && hideShort(`${key}: ${value}`).endsWith(HIDDEN_ID) ? HIDDEN_ID : value
  const redactAll = (value: unknown, role: string): unknown =>
    redactValue(short.length > 0 ? JSON.parse(JSON.stringify(value, hideNumber)) : value, redact, { role })
  const classifier = gate.settings.dialog?.redact
  const classify: Redact = async (text, role) => {
    if (!classifier) return text
    const result = await invoke((context) => classifier(text, context), { role }, TIMEOUT_MS)
    ensure(typeof result === 'string', '`dialog.redact` must return the text')
    return result
  }
  return {
    text: (text, role) => guarded(gate, 'dialog.redact', () => classify(redact(text, { role }), role)),
    value: <T>(value: T, role: string) =>
      guarded(gate, 'dialog.redact', async () => {
        const redacted = redactAll(value, role)
        return (classifier ? await mapStrings(redacted, (text) => classify(text, role)) : redacted) as T
      }),
    labels: <T>(value: T) => redactAll(value, 'label') as T,
    turn: (text, role) => guarded(gate, 'dialog.redact', () => classify(hideKnown(text, role), role)),
    again: (text, role) => hideKnown(hideShort(text), role),
    namesUser: (label) => redact(label, { role: 'label' }).includes(HIDDEN_ID)
  }
}
