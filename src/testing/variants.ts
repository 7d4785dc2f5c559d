import { isDeepStrictEqual } from 'node:util'
import { isRecord } from '../base/checks.js'
import { type Schema, subschemas } from '../base/schema.js'
import type { Tool } from '../tools/tool.js'
import type { Input } from './types.js'

export interface Variant {
  /** The changed parameter, without list positions: `items.quantity`. */
  path: string
  value: Input
}

const MAX_PER_VALUE = 3
const MAX_LIST_ITEMS = 3

const nextCharacter = (character: string): string =>
  ({ '9': '8', z: 'y', Z: 'Y' })[character] ?? String.fromCharCode(character.charCodeAt(0) + 1)

function neighbours(value: unknown, choices: readonly unknown[]): unknown[] {
  if (Array.isArray(value)) return value.length > 0 ? [value.slice(0, -1)] : []
  if (typeof value === 'boolean') return [!value]
  const listed = choices.includes(value) ? choices.filter((choice) => choice !== value) : []
  if (typeof value === 'number') return [...listed, value - 1, Math.floor(value / 2), value * 2, value + 1]
  if (typeof value !== 'string') return []
  // A time's last digits may be too fine to show, so its date is what changes.
  const changeable = /^\d{4}-\d\d-\d\dT/.test(value) ? /\d(?=T)/ : /[a-z\d](?=[^a-z\d]*$)/i
  return [...listed, changeable.test(value) ? value.replace(changeable, nextCharacter) : `${value}x`]
}

type Put = (other: unknown) => Input

/** Each part of `value` that can be changed alone, with the way to `put` another in its place in the whole input. */
function* partsOf(value: unknown, path: string[], put: Put): Generator<{ part: unknown; path: string; put: Put }> {
  if (isRecord(value)) {
    for (const [key, field] of Object.entries(value))
      yield* partsOf(field, [...path, key], (other) => put({ ...value, [key]: other }))
    return
  }
  yield { part: value, path: path.join('.'), put }
  if (!Array.isArray(value)) return
  for (const [index, item] of value.slice(0, MAX_LIST_ITEMS).entries())
    yield* partsOf(item, path, (other) => put(value.with(index, other)))
}

const listedValues = (schema: Schema): unknown[] =>
  subschemas(schema).flatMap((node) => ('const' in node ? [node.const] : ((node.enum as unknown[]) ?? [])))

/** Inputs that the tool's schema accepts and that, once it has read them, differ from `input` in one parameter. */
export async function variantsOf(tool: Tool, input: Input): Promise<Variant[]> {
  const read = (given: unknown): Promise<unknown> => tool.readInput(given).catch(() => undefined)
  const original = await read(input)
  const variants: Variant[] = []
  const choices = listedValues(tool.input)
  for (const { part, path, put } of partsOf(input, [], (whole) => whole as Input)) {
    const candidates = [...new Set(neighbours(part, choices))].filter((other) => other !== part).map(put)
    const readings = await Promise.all(candidates.map(read))
    const others = candidates.filter((_, index) => readings[index] && !isDeepStrictEqual(readings[index], original))
    variants.push(...others.slice(0, MAX_PER_VALUE).map((value) => ({ path, value })))
  }
  return variants
}
