import { isHouse } from '../detectors/address-parts.js'
import { findDates } from '../text/dates.js'
import { labelAt } from '../text/label.js'
import { indexes, type Scan } from '../text/scan.js'
import { isAlphanumeric } from '../text/tokens.js'
import { CHECKSUM_BASE, CHECKSUM_MODULUS, checksumsOf } from './checksum.js'
import type { Finder } from './finder.js'
import { markNames } from './names.js'
import { countDigits, PHONE_DIGITS, squeeze, type Value } from './value.js'

/** A value this long is itself even inside a longer word. */
const DISTINCT_LENGTH = 8
const MAX_GROUPS = 8
/** How many digits may stand before the end of a phone number, which is all that is remembered. */
const MAX_LEAD = 4

/** For each letter and digit of a text, its position. */
const positionsIn = (lower: string): number[] =>
  [...lower.matchAll(/[\p{L}\p{N}]+/gu)].flatMap(({ 0: run, index }) => indexes(index, index + run.length - 1))

/** A short number turns up by chance, as an amount, in a date or as an order's. */
function isCoincidence(scan: Scan, start: number, end: number): boolean {
  const first = scan.indexAt(start)
  const last = scan.indexAt(end - 1)
  const isJoined = (gap: number, other: number): boolean => /^[.,:/-]$/.test(scan.gap(gap)) && scan.at(other).hasDigit
  if (!scan.at(first).numeric || end - start >= DISTINCT_LENGTH + last - first) return false
  const isInNumber = isJoined(first, first - 1) || isJoined(last + 1, last + 1)
  if (isInNumber || scan.isQuantity(first) || /[.:,]/.test(scan.text.slice(start, end))) return true
  return scan.gap(first).endsWith('#') || labelAt(scan, start, end).direct.has('reference')
}

/** A street's name takes its house number with it. */
function markStreet(scan: Scan, first: number, last: number): void {
  if (!scan.opensClause(first) && isHouse(scan, first - 1)) scan.markTokens('ADDRESS', first - 1, last)
  else scan.markTokens('ADDRESS', first, /^,? $/.test(scan.gap(last + 1)) && isHouse(scan, last + 1) ? last + 1 : last)
}

function markFound(scan: Scan, { type, known }: Value, key: string, found: number, end: number): void {
  const lead = type === 'PHONE' ? scan.lower.slice(Math.max(0, found - 9), found) : ''
  const start = found - lead.length + lead.search(/(?:\+\d{1,3}[ -]?\(?|\()?\d{0,3}$/)
  const inWord = isAlphanumeric(scan.lower, start - 1) || isAlphanumeric(scan.lower, end)
  if (inWord && (key.length < DISTINCT_LENGTH || (!known && /^\d+$/.test(key)))) return
  // A number that was once mistaken for a phone's must not go from where it is called an order's.
  const isOrder = type === 'PHONE' && labelAt(scan, start, end).direct.has('reference')
  if (!known && (isOrder || isCoincidence(scan, start, end))) return
  if (type === 'ADDRESS' && !/\d/.test(key)) markStreet(scan, scan.indexAt(start), scan.indexAt(end - 1))
  else scan.mark(type, start, end)
}

/** Marks values however they are spaced. Only a stretch of the text that has the checksum of one is hashed. */
function markAnywhere(scan: Scan, finder: Finder): void {
  const text = squeeze(scan.lower)
  const sums = checksumsOf(text)
  let positions: number[] | undefined
  const lengths = finder.indexes.flatMap(({ checksumsByLength }) => [...checksumsByLength])
  // The longest come first, and what lies inside one is passed over, so no text can give more finds than it has letters.
  const endsByStart = new Uint32Array(text.length)
  for (const [length, checksums] of lengths.sort(([a], [b]) => b - a)) {
    // Multiplied by this, the checksum of what precedes a stretch cancels its share in the sum at the stretch's end.
    let cancel = CHECKSUM_MODULUS - 1
    for (let i = 0; i < length; i++) cancel = (cancel * CHECKSUM_BASE) % CHECKSUM_MODULUS
    for (let at = 0, reached = 0; at + length <= text.length; at++) {
      reached = Math.max(reached, endsByStart[at] ?? 0)
      if (at + length <= reached) continue
      if (!checksums.has(((sums[at + length] ?? 0) + (sums[at] ?? 0) * cancel) % CHECKSUM_MODULUS)) continue
      positions ??= positionsIn(scan.lower)
      const key = text.slice(at, at + length)
      const marked = scan.spans.length
      for (const value of finder.find(key))
        if (value.checksum !== undefined && value.ending === undefined)
          markFound(scan, value, key, positions[at] ?? 0, (positions[at + length - 1] ?? 0) + 1)
      if (scan.spans.length > marked) endsByStart[at] = at + length
    }
  }
}

/** Hashes each run of words that has as many letters and digits as one of the values without a checksum. */
function markWholeWords(scan: Scan, finder: Finder): void {
  const digits = scan.tokens.map(({ hasDigit }, i) => (hasDigit ? countDigits(scan.word(i)) : 0))
  for (let first = 0; first < scan.tokens.length; first++) {
    let length = 0
    let count = 0
    for (let last = first; last < first + MAX_GROUPS && scan.has(last); last++) {
      length += scan.length(last)
      count += digits[last] ?? 0
      const hasLead = count === length && length > PHONE_DIGITS && length <= PHONE_DIGITS + MAX_LEAD
      if (!hasLead && !finder.hasShape(length, count)) continue
      const { start } = scan.at(first)
      const { end } = scan.at(last)
      const key = squeeze(scan.lower.slice(start, end))
      const phones = hasLead ? finder.findWhole(key.slice(-PHONE_DIGITS), PHONE_DIGITS) : []
      for (const { type, known } of [
        ...finder.findWhole(key, count),
        ...phones.filter(({ type }) => type === 'PHONE')
      ]) {
        // A name is judged by the words around it.
        const isName = type === 'PERSON' && count === 0
        if (!isName && (known || !isCoincidence(scan, start, end))) scan.mark(type, start, end)
      }
    }
  }
}

/** Marks every form of the values in a text. */
export function markValues(scan: Scan, finder: Finder): void {
  const hasType = (type: string): boolean => finder.indexes.some(({ types }) => types.has(type))
  if (finder.indexes.some(({ checksumsByLength }) => checksumsByLength.size > 0)) markAnywhere(scan, finder)
  if (finder.indexes.some(({ digitsByLength }) => digitsByLength.size > 0)) markWholeWords(scan, finder)
  if (hasType('PERSON')) markNames(scan, finder)
  if (!hasType('BIRTH_DATE') || !scan.hasDigits) return
  for (const { key, start, end } of findDates(scan))
    if (finder.findWhole(key, countDigits(key)).length > 0) scan.mark('BIRTH_DATE', start, end)
}
