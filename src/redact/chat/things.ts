import { isGivenName } from '../names/words.js'
import type { Scan } from '../text/scan.js'
import type { Range, Span } from '../types.js'

const MAX_THINGS = 8
const MAX_LENGTH = 40

/** A tool's field, such as `product`, leaves that cue on its value. */
function thingsInFields(scan: Scan): Range[] {
  const isPart = (i: number): boolean => scan.at(i).capital && scan.isCue(i, 'thing')
  return (scan.role === 'tool' ? scan.runs(2, isPart, (i) => !scan.opensClause(i)) : [])
    .filter(({ first }) => isGivenName(scan, first))
    .map(({ first, last }) => ({ start: scan.at(first).start, end: scan.at(last).end }))
}

/**
 * The names that the chat has shown to be things', with this turn's share. Later turns repeat such a name with nothing
 * around it. A cue or a question still makes it a person's, in every turn.
 */
export function thingsAfter(scan: Scan, redacted: Span[]): string[] {
  // What was redacted may be a secret, which the memory must not hold.
  const isClear = ({ start, end }: Range): boolean => !redacted.some((span) => span.start < end && span.end > start)
  const fresh = [...scan.newThings, ...thingsInFields(scan)].slice(-MAX_THINGS).filter(isClear)
  const names = fresh.map(({ start, end }) => scan.lower.slice(start, end)).filter(({ length }) => length <= MAX_LENGTH)
  return [...new Set([...scan.things, ...names])].slice(-MAX_THINGS)
}
