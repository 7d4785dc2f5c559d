// Where an address starts and ends.
import type { Scan } from '../text/scan.js'
import { continues, continuesName, isHouse, isOtherSubject, isPlaceWord, isRegion, isUnit } from './address-parts.js'

const POSTCODE_PART = /^(?:[a-z]{1,2}\d[a-z\d]{0,2}|\d[a-z][a-z\d])$/
const MAX_GROWTH = 20
const NEXT_LINE = /^\.?,? {0,2}\n[ ,-]{0,6}$/

/** Whether a flat follows, on the same line or on the next. */
const startsUnit = (scan: Scan, i: number): boolean =>
  isUnit(scan, i) && (continues(scan, i) || NEXT_LINE.test(scan.gap(i)))

/** The house number that opens "81 via del Pontiere", given a token of the name. */
export function houseBefore(scan: Scan, from: number, anyCase: boolean): number | undefined {
  for (let i = from; i > from - 6 && continuesName(scan, i); i--) {
    if (!isPlaceWord(scan, i, anyCase) && !scan.is(i, 'particle')) break
    if (isHouse(scan, i - 1) && !isOtherSubject(scan, i - 2)) return i - 1
  }
  return undefined
}

/** In text without capitals, a stretch between commas is a place name if it has no everyday word. */
function isPlainStretch(scan: Scan, from: number): boolean {
  if (scan.text.length > 2000 || scan.text !== scan.lower) return false
  for (let i = from; i < from + 5 && (isPlaceWord(scan, i, true) || isHouse(scan, i)); i++)
    if (scan.endsClause(i) || isUnit(scan, i + 1)) return true
  return false
}

const isTownPart = (scan: Scan, i: number): boolean =>
  isPlaceWord(scan, i) || isRegion(scan, i) || (POSTCODE_PART.test(scan.word(i)) && !scan.isQuantity(i))

/** A further line of an address, as on an envelope: nothing but a town, region, postcode or country. */
function startsPlaceLine(scan: Scan, from: number): boolean {
  if (!NEXT_LINE.test(scan.gap(from))) return false
  for (let i = from; i < from + 6; i++) {
    const after = scan.gap(i + 1)
    const opensPhone = scan.at(i + 1).numeric && !after.includes('\n')
    const isCode = isHouse(scan, i) && /^\d{4,6}$/.test(scan.word(i)) && !opensPhone
    if (!(isCode || isTownPart(scan, i) || scan.is(i, 'particle')) || /^\**:/.test(after)) return false
    // The sentence may go on after the postcode.
    if (/[\n.?!]/.test(after) || (isCode && (i > from || isRegion(scan, i - 1)))) return true
  }
  return false
}

/** The letter of "Kauppakatu 14 a 3". */
const isStair = (scan: Scan, i: number): boolean =>
  /^[a-zабгд]$/.test(scan.word(i)) &&
  scan.at(i - 1).numeric &&
  (isHouse(scan, i + 1) || scan.endsClause(i) || isUnit(scan, i + 1))

function extendsLine(scan: Scan, i: number): boolean {
  const isKey = /^["*]*[:@]/.test(scan.gap(i + 1))
  if (!continues(scan, i) || isKey) return false
  const isParticle =
    scan.is(i, 'particle') && continues(scan, i + 1) && (isPlaceWord(scan, i + 1) || scan.is(i + 1, 'particle'))
  const isType = scan.is(i, 'street', 'streetBefore') && !scan.opensClause(i) && !scan.is(i, 'ambiguous')
  return isParticle || isType || isHouse(scan, i) || isTownPart(scan, i) || isStair(scan, i) || isPlainStretch(scan, i)
}

/** Extends an address over its flat, town, postcode and country. Returns the last token. */
export function growRight(scan: Scan, from: number): number {
  let last = from
  while (last < from + MAX_GROWTH && scan.has(last + 1)) {
    const i = last + 1
    const isFloor = continues(scan, i) && scan.is(i + 1, 'unit') && scan.at(i).numeric && isPlaceWord(scan, i)
    if (isFloor || startsUnit(scan, i)) last += 2
    else if (startsPlaceLine(scan, i) || extendsLine(scan, i)) last++
    else break
  }
  return last
}

/** Where the piece of an address starts that ends at a token: a flat, a house number, or more of the street's name. */
function pieceBefore(scan: Scan, i: number): number | undefined {
  const next = i + 1
  if (isUnit(scan, i - 1)) return i - 1
  if (isHouse(scan, i) && !isOtherSubject(scan, i - 1) && !/[#№-]/.test(scan.gap(i))) return i
  if (scan.gap(next).includes(',')) return undefined
  const isName = (at: number): boolean => isPlaceWord(scan, at) && scan.at(at).cue.isEmpty
  const goesOn = isName(i)
    ? !scan.at(next).numeric || isUnit(scan, next + 1)
    : scan.is(i, 'particle') && isName(i - 1) && !scan.opensClause(i)
  // A street that has its capital does not go on in lower case.
  return houseBefore(scan, i, !scan.at(next).capital || scan.at(i).capital) ?? (goesOn ? i : undefined)
}

/** Extends an address back over the rest of the street's name and the numbers before it. Returns the first token. */
export function growLeft(scan: Scan, from: number, floor: number): number {
  let first = from
  while (first > Math.max(floor, from - 10) && (continues(scan, first) || startsUnit(scan, first))) {
    const start = pieceBefore(scan, first - 1)
    if (start === undefined) break
    first = start
  }
  return first
}
