// Addresses that a cue announces.
import { indexes, type Scan } from '../text/scan.js'
import type { Phrase } from '../text/tokens.js'
import { type Core, continues, isHouse, isPlaceWord, isRegion } from './address-parts.js'

/** A word that may stand inside a street line without naming it: "rue de la", "7 the green", "Oak and Elm". */
const isGlue = (scan: Scan, i: number, first: number): boolean =>
  scan.is(i, 'particle', 'streetBefore') ||
  (i > first && (/^(?:the|and)$/.test(scan.word(i)) || (isPlaceWord(scan, i, true) && isHouse(scan, i + 1))))

/** The last token of the shortest stretch from this one that has a name and a house number. */
function streetLineEnd(scan: Scan, first: number, anyCase: boolean, isCertain: boolean): number | undefined {
  let isNamed = false
  let isNumbered = false
  for (let i = first; i < first + 7 && (i === first || continues(scan, i)); i++) {
    if (isHouse(scan, i)) isNumbered = true
    else if (isPlaceWord(scan, i, anyCase && (isNumbered || i < first + 2)) || isRegion(scan, i))
      isNamed ||= scan.length(i) > 1
    else if (!isGlue(scan, i, first)) break
    // "The address is Russell Street" needs no number.
    const isStreet = isCertain && i > first && scan.at(i).capital && scan.is(i, 'street', 'maybeStreet')
    if (isNamed && (isNumbered || isStreet)) return i
  }
  return undefined
}

/** In a short text with no capitals at all, a long house number or an accent is all there is to go by. */
const opensLowerCaseAddress = (scan: Scan, i: number): boolean =>
  scan.text.length < 2000 &&
  scan.text === scan.lower &&
  ((isHouse(scan, i) && scan.length(i) > 2) || /[^\0-~а-я]/.test(scan.word(i)))

/** "Send it to …": an address may follow. "Change it to 2 Desk Lamps" counts things. */
export function afterPlaceCue(scan: Scan, first: number): Core {
  const isCount = isHouse(scan, first) && scan.length(first) < 2 && !isHouse(scan, first + 1)
  if (isCount || /[.!]|",/.test(scan.gap(first))) return undefined
  const last = streetLineEnd(scan, first, opensLowerCaseAddress(scan, first), false)
  return last === undefined ? undefined : [first, last]
}

/** After "my address is", any name with a house number will do. So it will in "change the address on my card to …". */
export function afterAddressCue(scan: Scan, cue: Phrase): Core {
  const first = scan.runEnd(cue.last, 7, (i) => scan.is(i, 'common', 'link') && !/[.!]/.test(scan.gap(i))) + 1
  const isElsewhere = /[.!]|",/.test(scan.gap(first)) || scan.isCue(first, 'postcode') || scan.word(first) === 'room'
  const anyCase = first <= cue.last + 2 || opensLowerCaseAddress(scan, first)
  const last = isElsewhere ? undefined : streetLineEnd(scan, first, anyCase, true)
  if (last !== undefined) return [scan.word(cue.first) === 'corner' ? cue.first : first, last]
  const clauseEnd = scan.runEnd(cue.last, 7, (i) => !scan.opensClause(i))
  const to = indexes(cue.last + 1, clauseEnd).findLast((i) => scan.is(i, 'towards'))
  return to === undefined ? undefined : afterPlaceCue(scan, to + 1)
}
