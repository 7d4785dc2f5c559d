import { isHouse } from '../detectors/address-parts.js'
import { Cue } from '../languages/language.js'
import { findDates } from '../text/dates.js'
import { labelAt } from '../text/label.js'
import type { Scan } from '../text/scan.js'
import { isAlphanumeric } from '../text/tokens.js'
import { markNames } from './names.js'
import {
  countDigits,
  type Hash,
  type HashedValue,
  PHONE_DIGITS,
  type PlainValue,
  squeeze,
  UNSPACED,
  type Value
} from './value.js'

/** A value this long is itself even inside a longer word. */
const DISTINCT_LENGTH = 8
const MAX_GROUPS = 8

/** For each letter and digit of a text, its position. */
function positionsIn(lower: string): number[] {
  const positions: number[] = []
  for (const { 0: run, index } of lower.matchAll(/[\p{L}\p{N}]+/gu))
    for (let i = 0; i < run.length; i++) positions.push(index + i)
  return positions
}

/** A short number turns up by chance, as an amount, in a date or as an order's. */
function isCoincidence(scan: Scan, start: number, end: number): boolean {
  const first = scan.indexAt(start)
  const last = scan.indexAt(end - 1)
  const isJoined = (gap: number, other: number): boolean => /^[.,:/-]$/.test(scan.gap(gap)) && scan.at(other).hasDigit
  if (!scan.at(first).numeric || end - start >= DISTINCT_LENGTH + last - first) return false
  if (
    scan.isQuantity(first) ||
    isJoined(first, first - 1) ||
    isJoined(last + 1, last + 1) ||
    /[.:,]/.test(scan.text.slice(start, end))
  )
    return true
  return scan.gap(first).endsWith('#') || (labelAt(scan, start, end).direct & Cue.reference) !== 0
}

function markFound(scan: Scan, { type, key, known }: PlainValue, found: number, end: number): void {
  const prefix =
    type === 'PHONE' ? /(?:\+\d{1,3}[ -]?\(?|\()?\d{0,3}$/.exec(scan.lower.slice(Math.max(0, found - 9), found)) : null
  const start = found - (prefix?.[0].length ?? 0)
  const inWord = isAlphanumeric(scan.lower, start - 1) || isAlphanumeric(scan.lower, end)
  if (inWord && (key.length < DISTINCT_LENGTH || (!known && /^\d+$/.test(key)))) return
  if (!known && isCoincidence(scan, start, end)) return
  // A number that was once mistaken for a phone's must not go from where it is called an order's.
  if (!known && type === 'PHONE' && labelAt(scan, start, end).direct & Cue.reference) return
  if (type !== 'ADDRESS' || /\d/.test(key)) return scan.mark(type, start, end)
  const first = scan.indexAt(start)
  const last = scan.indexAt(end - 1)
  const numberFirst = scan.gap(first) === ' ' && isHouse(scan, first - 1)
  scan.markTokens(
    type,
    first - Number(numberFirst),
    last + Number(!numberFirst && /^,? $/.test(scan.gap(last + 1)) && isHouse(scan, last + 1))
  )
}

/** Marks values however they are spaced. */
function markPlain(scan: Scan, values: PlainValue[]): void {
  const text = squeeze(scan.lower)
  let positions: number[] | undefined
  for (const value of values) {
    const { key } = value
    if (key.length > text.length) continue
    for (let at = text.indexOf(key); at >= 0; at = text.indexOf(key, at + key.length)) {
      positions ??= positionsIn(scan.lower)
      markFound(scan, value, positions[at] ?? 0, (positions[at + key.length - 1] ?? 0) + 1)
    }
  }
}

/** How many digits may stand before a value's own. Of a phone number, only the end is remembered. */
const leadOf = ({ type, length }: HashedValue): number => (type === 'PHONE' && length === PHONE_DIGITS ? 4 : 0)

/** Hashes each run of tokens that has the shape of one of the values. */
function markHashed(scan: Scan, values: HashedValue[], hash: Hash): void {
  const longest = Math.max(...values.map((value) => value.length + leadOf(value)))
  const digits = scan.tokens.map(({ hasDigit }, i) => (hasDigit ? countDigits(scan.word(i)) : 0))
  const hashes = new Map<string, string>()
  for (let first = 0; first < scan.tokens.length; first++) {
    let length = 0
    let count = 0
    for (let last = first; last < first + MAX_GROUPS && scan.has(last) && length < longest; last++) {
      length += scan.length(last)
      count += digits[last] ?? 0
      for (const value of values) {
        const lead = length - value.length
        if (lead < 0 || lead > leadOf(value) || value.digits + lead !== count) continue
        const { start } = scan.at(first)
        const { end } = scan.at(last)
        const key = squeeze(scan.lower.slice(start, end)).slice(lead)
        const digest = hashes.get(key) ?? hash(key)
        hashes.set(key, digest)
        if (digest === value.hash && !isCoincidence(scan, start, end)) scan.mark(value.type, start, end)
      }
    }
  }
}

/** Marks every form of the values in a text. Hashed values need the function that hashed them. */
export function markValues(scan: Scan, values: readonly Value[], hash?: Hash): void {
  const names: PlainValue[] = []
  const dates: string[] = []
  const plain: PlainValue[] = []
  const secrets: HashedValue[] = []
  for (const value of values) {
    if ('hash' in value) secrets.push(value)
    else if (value.type === 'PERSON' && !/\d/.test(value.key) && !UNSPACED.test(value.key)) names.push(value)
    else if (value.type === 'BIRTH_DATE' && value.key.includes('-')) dates.push(value.key)
    else plain.push(value)
  }
  if (plain.length > 0) markPlain(scan, plain)
  const hasDigits = scan.tokens.some(({ hasDigit }) => hasDigit)
  const possible = hasDigits ? secrets : secrets.filter(({ digits }) => digits === 0)
  if (possible.length > 0 && hash) markHashed(scan, possible, hash)
  if (names.length > 0) markNames(scan, names)
  if (dates.length === 0 || !hasDigits) return
  for (const { key, start, end } of findDates(scan)) if (dates.includes(key)) scan.mark('BIRTH_DATE', start, end)
}
