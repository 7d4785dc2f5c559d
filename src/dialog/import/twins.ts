import { groupBy } from '../../base/groups.js'
import type { Stored } from '../read-turns.js'
import type { DialogRecord } from './record.js'

const PLACEHOLDER = /"?\[REDACTED:\w+\]"?/

/** Whether `stored` can be `raw` redacted. What is hidden depends on the rest of the chat, which may have grown since. */
export function isRedactionOf(stored: string, raw: string): boolean {
  const [first = '', ...rest] = stored.split(PLACEHOLDER)
  const last = rest.pop()
  if (last === undefined) return stored === raw
  let at = first.length
  for (const part of rest) {
    const found = raw.indexOf(part, at)
    if (found < 0) return false
    at = found + part.length
  }
  return raw.startsWith(first) && raw.endsWith(last) && at <= raw.length - last.length
}

export const isNamed = ({ turn }: DialogRecord): boolean => turn.id !== undefined || turn.turn !== undefined

/** What makes it the same turn when it is imported again. Some logs give a question and its answer the same number. */
export function identityOf({ turn: { id, turn, role, ts, text }, part }: DialogRecord): unknown {
  const message = id ?? (turn === undefined ? [role, ts, text] : [role, turn])
  return part ? [message, part] : message
}

/** An earlier version did not take `message_id` for an id, and stored such a turn without one. */
const mayBe = (stored: Stored['turn'], record: DialogRecord): boolean =>
  !isNamed(record) || (stored.id === undefined && stored.turn === record.turn.turn)

/** The turns of an earlier import that these records are: by their keys, or else by role, time and text. */
export function findTwins(keyed: Map<string, DialogRecord>, stored: readonly Stored[]): Map<DialogRecord, Stored> {
  const twins = new Map<DialogRecord, Stored>()
  for (const spoken of stored) {
    const record = keyed.get(spoken.key ?? '')
    if (record) twins.set(record, spoken)
  }
  const unclaimed = groupBy(
    stored.filter(({ key }) => !keyed.has(key ?? '')),
    ({ turn }) => `${turn.role} ${turn.ts}`
  )
  for (const record of keyed.values()) {
    if (twins.has(record)) continue
    const { role, ts, text } = record.turn
    const candidates = unclaimed.get(`${role} ${ts}`) ?? []
    const index = candidates.findIndex(
      ({ turn }) => mayBe(turn, record) && (role === 'system' || isRedactionOf(turn.text, text))
    )
    if (index >= 0) twins.set(record, candidates.splice(index, 1)[0] as Stored)
  }
  return twins
}
