// A tool's input as its route's request, and what the app's router makes of that.
import { isRecord } from '../../src/base/checks.js'
import { ToolError } from '../../src/tools/define.js'
import { isScalar, toPath, toQuery } from './address.js'
import type { Field, Layout } from './layout.js'
import { isSaidByAbsence, type PartName } from './parts.js'

export type Values = Record<string, unknown>

export interface RouteRequest {
  url: string
  /** The input's values, each in its part. */
  sent: Record<PartName, Values>
  /** What the route's validator is given. */
  received: Record<PartName, Values>
}

const fieldOf = ({ fields, rest }: Layout, name: string): Field =>
  fields.find((field) => field.name === name) ?? { name, part: rest, key: name }

export const nameOf = ({ fields }: Layout, part: PartName, key: string): string =>
  fields.find((field) => field.part.name === part && field.key === key)?.name ?? key

/**
 * Whether all that was sent is in what arrived. An address makes text of 5, and a single value of a list of one. A
 * route's validator may turn them back, and add defaults.
 */
export function arrives(sent: unknown, got: unknown): boolean {
  if (Array.isArray(sent) || Array.isArray(got)) {
    const [items, others] = [[sent].flat(), [got].flat()]
    return items.length === others.length && items.every((item, index) => arrives(item, others[index]))
  }
  if (isRecord(sent)) return isRecord(got) && Object.entries(sent).every(([key, field]) => arrives(field, got[key]))
  return sent === got || (isScalar(sent) && isScalar(got) && String(sent) === String(got))
}

function whyNotInAddress(part: PartName, value: unknown): string | undefined {
  if (part === 'body' || isScalar(value)) return undefined
  if (part === 'params') return 'must be text, a number or a boolean, because it goes in an address'
  if (!Array.isArray(value) || !value.every(isScalar))
    return 'must be text, a number, a boolean or a list of them, because it goes in an address'
  return value.length > 0 ? undefined : 'must not be empty, because an address cannot tell an empty list from no list'
}

export const unfit = (field: string, why = 'cannot be used in this request’s address'): ToolError =>
  new ToolError('invalid_address', `The value of ${field} ${why}.`)

/** Throws a ToolError unless the address says exactly what the input does, and leads to the route. */
export function toRequest(layout: Layout, input: Values): RouteRequest {
  const { route, parts } = layout
  const sent: RouteRequest['sent'] = { params: {}, query: {}, body: {} }
  for (const [name, value] of Object.entries(input)) {
    const { part, key } = fieldOf(layout, name)
    if (part.name === 'query' && isSaidByAbsence(part.properties[key], value)) continue
    const fault = whyNotInAddress(part.name, value)
    if (fault) throw unfit(name, fault)
    sent[part.name][key] = value
  }
  const absent = parts.params.required.find((key) => !(key in sent.params))
  if (absent) throw unfit(absent, 'is required')

  // The router has the last word: `/tasks/:id` with the id `export` may be another route, which no tool lists.
  const url = toPath(route.pattern, sent.params) + toQuery(sent.query)
  const { params = {}, searchParams: query = {} } = route.read(url) ?? {}
  const [keys, read] = [Object.keys(parts.params.properties), Object.entries(params)]
  const misread = keys.find((key, index) => {
    const [readKey, text] = read[index] ?? []
    // A route that the plugin has not seen may name its parameters otherwise than the tool does.
    const isOwn = route.declared ? readKey === key : (readKey === '*') === (key === '*')
    return key in sent.params && !(isOwn && text && text === String(sent.params[key]))
  })
  if (misread) throw unfit(misread)
  // So has the app's query parser, which may read `a[b]` as an object, or stop after so many items.
  const lost = Object.keys(sent.query).find((key) => !arrives(sent.query[key], query[key]))
  if (lost) throw unfit(nameOf(layout, 'query', lost))
  return { url, sent, received: { params, query, body: sent.body } }
}
