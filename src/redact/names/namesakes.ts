import type { Scan } from '../text/scan.js'
import { lookUp } from '../words/lists.js'
import { formsAt } from './words.js'

const CONNECTOR = /^(?:and|de|del|da|di|van|von|la|le|und|et|y|и)$/

/** The last token of the listed namesake that starts at one, in any grammatical case, or -1. */
function namesakeEnd(scan: Scan, first: number): number {
  const gap = scan.gap(first + 1)
  if ((gap !== ' ' && gap !== '-' && gap !== ' & ') || scan.length(first) < 3) return -1
  const isConnected = CONNECTOR.test(scan.word(first + 1)) && scan.gap(first + 2) === ' '
  const last = first + (isConnected ? 2 : 1)
  const joint = isConnected ? `_${scan.word(first + 1)}_` : gap === ' & ' ? '_and_' : '_'
  const ends = formsAt(scan, last)
  const isListed = formsAt(scan, first).some((start) => ends.some((end) => lookUp(start + joint + end).has('namesake')))
  return isListed ? last : -1
}

/** Whether a name is, or is part of, that of a famous person, a character, a brand or a dish: "peach Melba". */
export function isNamesake(scan: Scan, first: number, last: number): boolean {
  // "Captain Morgan Reyes" goes on after the namesake that it starts in.
  return namesakeEnd(scan, first) >= 0 || [last - 2, last - 1].some((i) => namesakeEnd(scan, i) === last)
}
