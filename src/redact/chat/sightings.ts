import { isGivenName } from '../detectors/name-parts.js'
import { Cue } from '../languages/language.js'
import type { Scan } from '../text/scan.js'
import type { Range, Span } from '../types.js'
import type { ChatMemory } from './memory.js'

const MAX_SIGHTINGS = 8
const MAX_LENGTH = 40

/** A tool's field, such as `product`, leaves that cue on its value. */
function thingsInFields(scan: Scan): Range[] {
  const things: Range[] = []
  const isPart = (i: number): boolean => scan.at(i).capital && scan.at(i).cue === Cue.thing
  for (let first = 0; scan.role === 'tool' && first < scan.tokens.length; first++) {
    if (!isPart(first) || !isGivenName(scan, first)) continue
    let last = first
    while (last < first + 2 && scan.gap(last + 1) === ' ' && isPart(last + 1)) last++
    things.push({ start: scan.at(first).start, end: scan.at(last).end })
    first = last
  }
  return things
}

/**
 * What the chat has shown about names that it did not redact, with this turn's share. Later turns repeat a thing's name
 * with nothing around it, and may bear out a suspect. A cue or a question still makes either a person's, in every turn.
 */
export function sightingsAfter(scan: Scan, redacted: Span[]): Pick<ChatMemory, 'things' | 'suspects'> {
  const add = (old: readonly string[], ranges: Range[], text: string): readonly string[] => {
    if (ranges.length === 0) return old
    // What was redacted may be a secret, which the memory must not hold.
    const fresh = ranges
      .slice(-MAX_SIGHTINGS)
      .filter(
        ({ start, end }) => end - start <= MAX_LENGTH && !redacted.some((span) => span.start < end && span.end > start)
      )
    return [...new Set([...old, ...fresh.map(({ start, end }) => text.slice(start, end))])].slice(-MAX_SIGHTINGS)
  }
  const things = add(scan.things, [...scan.newThings, ...thingsInFields(scan)], scan.lower)
  const suspects = add(scan.suspects, scan.newSuspects, scan.text)
  return { ...(things.length > 0 && { things }), ...(suspects.length > 0 && { suspects }) }
}
