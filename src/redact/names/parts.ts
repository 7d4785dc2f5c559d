// Which words can be part of a name, and where a name ends.
import type { Scan } from '../text/scan.js'
import { endsLikeSurname, isGivenName, isOrdinary, isUnknown } from './words.js'

const MAX_PARTS = 4

/** "Thu, 9 Aug" and "May 31" are dates, though Thu and May are names. */
export const isPartOfDate = (scan: Scan, i: number): boolean =>
  scan.is(i, 'month', 'weekday') &&
  (scan.at(i + 1).numeric || scan.is(i + 1, 'month') || (scan.is(i, 'month') && scan.at(i - 1).numeric))

export function isNamePart(scan: Scan, i: number, anyCase = false): boolean {
  const { capital, hasDigit, word, cue } = scan.at(i)
  if (!scan.has(i) || hasDigit || !(capital || anyCase)) return false
  if (scan.length(i) === 1) return capital && !/^[iя]$/.test(scan.word(i))
  return !word.has('common', 'month') && cue.isEmpty && !isPartOfDate(scan, i)
}

/** Whether a token can go on with the name before it: after a space, a hyphen or an initial. */
export function isJoined(scan: Scan, i: number): boolean {
  const gap = scan.gap(i)
  return gap === ' ' || gap === '-' || gap === '' || (scan.length(i - 1) === 1 && /^(?:\. ?|')$/.test(gap))
}

/** The rest of a name that was typed with no capitals: "anna kowalczyk". */
function continuesLowerCase(scan: Scan, i: number): boolean {
  if (isOrdinary(scan, i)) return scan.isListed(i, 'family') && (scan.endsClause(i) || scan.is(i + 1, 'common'))
  if (!isUnknown(scan, i) || !/[aeiouy]|[^a-z]/.test(scan.word(i))) return false
  // The lists know too few words of the other languages to take every unknown one for a name.
  const standsLast = scan.endsClause(i) || scan.at(i + 1).numeric || scan.isCue(i + 1, 'phone', 'birth')
  return scan.isEnglish || standsLast || scan.isListed(i, 'given') || endsLikeSurname(scan, i)
}

/** People give a capital to the first name alone: "from Anna smith", "Anna van der berg". */
function isLowerCaseSurname(scan: Scan, first: number, i: number): boolean {
  if (scan.role === 'assistant' || !isGivenName(scan, first) || !scan.isEnglish) return false
  if (i > first + 1) return scan.is(i - 1, 'particle') && (isUnknown(scan, i) || scan.isListed(i, 'family', 'surname'))
  if (isUnknown(scan, i)) return scan.isListed(i, 'surname') || endsLikeSurname(scan, i) || scan.endsClause(i)
  const standsAlone = scan.is(first - 1, 'preposition') && scan.endsClause(i)
  return standsAlone && scan.isListed(i, 'family') && (scan.isListed(i, 'personNoun') || !scan.isListed(i, 'thingNoun'))
}

function continuesName(scan: Scan, first: number, i: number): boolean {
  if (!isNamePart(scan, i, true)) return false
  // A German noun has a capital too: "Quirins Termin".
  const isGermanNoun = scan.isListed(i, 'other') && !scan.isListed(i, 'given', 'family') && scan.isGerman
  if (scan.at(i).capital && !scan.is(i, 'vehicle') && !isGermanNoun) return true
  if (scan.is(i, 'filler')) return false
  if (scan.gap(i) === '-') return true
  return scan.at(first).capital ? isLowerCaseSurname(scan, first, i) : continuesLowerCase(scan, i)
}

/** The last token of the name that starts at one. */
export function lastPart(scan: Scan, first: number): number {
  let last = first
  for (let i = first + 1; last - first < MAX_PARTS && i <= last + 3 && isJoined(scan, i); i++) {
    if (continuesName(scan, first, i)) last = i
    else if (!scan.is(i, 'particle') || scan.length(i) === 1) break
  }
  return last
}
