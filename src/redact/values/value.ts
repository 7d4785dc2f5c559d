import { isOrdinary, placeLength } from '../detectors/name-parts.js'
import { postcodeAt } from '../detectors/postcode.js'
import { Word } from '../languages/language.js'
import { findDates, keyOfParts } from '../text/dates.js'
import type { Scan } from '../text/scan.js'
import type { Span } from '../types.js'

/** Something personal, reduced to what all the ways of writing it share. */
export interface PlainValue {
  type: string
  /** One part of a name, a date as `findDates` gives it, or else the value's letters and digits in lower case. */
  key: string
  /** The host named it outright. */
  known?: true
}

/** A value that can be recognised but not read back. Its other fields say which parts of a text are worth hashing. */
export interface Value {
  type: string
  hash: string
  known?: true
  /** How many letters and digits it has. */
  length: number
  /** How many of those are digits. Such a value is looked for only as whole words. */
  digits?: number
  /** Lets it be found anywhere in a text. It would give a PIN away, so a secret has none. */
  checksum?: number
  /** The letters of a name that change as it is inflected. The checksum is then that of the letters before them. */
  ending?: string
}

export type HashedValue = Value & { digits: number }

export type Hash = (text: string) => string

/** Longer values are keys and prose, which the detectors find again or nobody repeats. */
export const MAX_KEY = 128
export const PHONE_DIGITS = 9
const STREET_TYPE = Word.street | Word.maybeStreet

/** Chinese, Japanese and Korean, which are not cut into tokens. A name in them is looked for as it stands. */
export const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}ー]+/u

export const squeeze = (lower: string): string => lower.replace(/[^\p{L}\p{N}]+/gu, '')

export const countDigits = (text: string): number => text.length - text.replace(/\d/g, '').length

export const isSecret = (type: string): boolean => type === 'CARD' || type === 'SECRET'

const CONTACT_TYPES = new Set(['PERSON', 'EMAIL', 'PHONE', 'ADDRESS', 'USERNAME', 'USER_ID'])
export const isContact = (type: string): boolean => CONTACT_TYPES.has(type)

export const hashed = (type: string, key: string, hash: Hash): HashedValue => ({
  type,
  hash: hash(key),
  length: key.length,
  digits: countDigits(key)
})

export const CHECKSUM_BASE = 1031
export const CHECKSUM_MODULUS = 1_000_003

/** The checksum of each beginning of a text, by its length. */
export function checksumsOf(text: string): number[] {
  const sums = [0]
  for (let i = 0; i < text.length; i++)
    sums.push(((sums[i] ?? 0) * CHECKSUM_BASE + text.charCodeAt(i)) % CHECKSUM_MODULUS)
  return sums
}

function nameParts(scan: Scan, first: number, last: number): string[] {
  const parts: string[] = []
  for (let i = first; i <= last; i++) {
    const isParticle = scan.at(i).word & Word.particle && i < last
    if (scan.length(i) > 1 && !scan.at(i).hasDigit && !isParticle) parts.push(scan.word(i))
  }
  return parts
}

/** The street's name and the postcode, which come back without the rest of the address. */
function addressParts(scan: Scan, first: number, last: number): string[] {
  const parts: string[] = []
  const isStreetWord = (i: number): boolean => i <= last && !scan.at(i).hasDigit && !(scan.at(i).word & Word.unit)
  let from = first
  while (from <= last && !(isStreetWord(from) && scan.length(from) > 2)) from++
  let to = from
  while (
    isStreetWord(to + 1) &&
    /^\.? $|^-$/.test(scan.gap(to + 1)) &&
    (to === from || !(scan.at(to).word & STREET_TYPE))
  )
    to++
  const isStreet =
    from <= last &&
    placeLength(scan, from) <= to - from &&
    (to > from || (scan.length(from) > 5 && !isOrdinary(scan, from)))
  // A long Russian name is sought without the ending of its case.
  if (isStreet)
    parts.push(
      squeeze(scan.lower.slice(scan.at(from).start, scan.at(to).end)).replace(/(?<=[а-я]{8})(?:ая|ой|ую)$/, '')
    )
  for (let i = first + 1; i <= last; i++) {
    const postcode = squeeze(postcodeAt(scan, i) ?? '')
    if (postcode.length > 4) parts.push(postcode)
  }
  return parts
}

/** The keys by which the value in a span is recognised elsewhere. */
export function keysOf(scan: Scan, { type, start, end }: Span): string[] {
  const whole = squeeze(scan.lower.slice(start, end))
  if (type === 'PERSON' && UNSPACED.test(whole)) return scan.lower.slice(start, end).match(/\p{L}+/gu) ?? []
  if (whole.length < 2 || whole.length > MAX_KEY) return []
  const first = scan.indexAt(start)
  const last = scan.indexAt(end - 1)
  switch (type) {
    case 'PERSON':
      return /\d/.test(whole) ? [whole] : nameParts(scan, first, last)
    case 'PHONE':
      // It is typed with or without its country code.
      return [whole.slice(-PHONE_DIGITS)]
    case 'ADDRESS':
      return [whole, ...addressParts(scan, first, last)]
    case 'BIRTH_DATE':
      return [findDates(scan, start, end)[0]?.key ?? keyOfParts(scan.lower.slice(start, end)) ?? whole]
    default:
      return [whole]
  }
}
