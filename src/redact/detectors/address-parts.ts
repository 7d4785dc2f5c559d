// What a single word can be in an address.
import type { Scan } from '../text/scan.js'

/** The first and last token of the part that proves an address. */
export type Core = [first: number, last: number] | undefined

const HOUSE = /^\d{1,6}(?:[a-zа-я]{1,3}\d{1,4}|[a-zа-я])?$/
const ORDINAL = /^\d{1,3}(?:st|nd|rd|th|я|й|ая|ой)$/

const isStreetType = (scan: Scan, i: number): boolean => scan.is(i, 'street', 'maybeStreet', 'streetBefore')

export const isOtherSubject = (scan: Scan, i: number): boolean =>
  scan.isCue(i, 'reference', 'phone', 'card', 'account', 'passport', 'nationalId', 'pin', 'password')

/** A day ("4 May"), a time or a price ("6.45"), or an ordinal (", 3. kerros"). */
function isShortQuantity(scan: Scan, i: number): boolean {
  const after = scan.gap(i + 1)
  if (scan.is(i + 1, 'month') && after.length < 3) return true
  if (after === '.') return /^\d\d$/.test(scan.word(i + 1))
  return after === '. ' && scan.gap(i).includes(',') && !scan.at(i + 1).capital
}

export function isHouse(scan: Scan, i: number): boolean {
  if (!scan.at(i).numeric || !HOUSE.test(scan.word(i)) || scan.isQuantity(i)) return false
  const followsMonth = scan.is(i - 1, 'month') && !isStreetType(scan, i - 3)
  return !followsMonth && !(scan.length(i) <= 2 && isShortQuantity(scan, i))
}

/** "Apt 4", "flat B". */
export function isUnit(scan: Scan, i: number): boolean {
  if (!scan.is(i, 'unit') || !/^[ .#№]{1,3}$/.test(scan.gap(i + 1))) return false
  const { capital, hasDigit } = scan.at(i + 1)
  return isHouse(scan, i + 1) || (capital && scan.length(i + 1) <= (hasDigit ? 4 : 2))
}

/** A word that can be part of the name of a street or a town. */
export function isPlaceWord(scan: Scan, i: number, anyCase = false): boolean {
  const { capital, hasDigit } = scan.at(i)
  if (hasDigit) return ORDINAL.test(scan.word(i)) && ![i - 1, i + 1, i + 2].some((at) => scan.is(at, 'month'))
  if (!scan.has(i) || !(capital || anyCase)) return false
  const isInitial = capital && scan.length(i) === 1 && scan.gap(i + 1).startsWith('.')
  return isInitial || isStreetType(scan, i) || !(scan.is(i, 'common', 'month') || isOtherSubject(scan, i))
}

/** "N.", "ул.", "St.", or a short word at the start of a street's name: "12 Gl. Landevej". */
function isAbbreviation(scan: Scan, i: number): boolean {
  const { numeric, capital, word } = scan.at(i)
  if (numeric || scan.length(i) > 5) return false
  if (scan.length(i) === 1 || word.has('streetBefore', 'unit', 'particle') || /^(?:st|jr|mt)$/.test(scan.word(i)))
    return true
  return scan.length(i) <= 4 && capital && word.isEmpty && (scan.at(i - 1).numeric || scan.is(i - 1, 'streetBefore'))
}

/** Whether a token goes on from the one before it, with no end of sentence between them. */
export function continues(scan: Scan, i: number): boolean {
  const gap = scan.gap(i)
  if (/^(?: {1,2}| ?, ?|[-/'&]| ?[#№] ?|\/ |\., ?|)$/.test(gap)) return true
  return /^\. ?$/.test(gap) && (isUnit(scan, i) || scan.at(i).numeric || isAbbreviation(scan, i - 1))
}

/** The same, with no comma either. */
export const continuesName = (scan: Scan, i: number): boolean => continues(scan, i) && !scan.gap(i).includes(',')

export const isRegion = (scan: Scan, i: number): boolean => /^[A-Z]{2}$/.test(scan.written(i))
