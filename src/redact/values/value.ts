import { postcodeAt } from '../detectors/postcode.js'
import { isOrdinary, placeLength } from '../names/words.js'
import { findDates, keyOfParts } from '../text/dates.js'
import { indexes, type Scan } from '../text/scan.js'
import { UNSPACED } from '../text/tokens.js'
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

export const squeeze = (lower: string): string => lower.replace(/[^\p{L}\p{N}]+/gu, '')

export const countDigits = (text: string): number => text.length - text.replace(/\d/g, '').length

export const isSecret = (type: string): boolean => type === 'CARD' || type === 'SECRET'

const CONTACT_TYPES = new Set(['PERSON', 'EMAIL', 'PHONE', 'ADDRESS', 'USERNAME', 'USER_ID'])
export const isContact = (type: string): boolean => CONTACT_TYPES.has(type)

export function hashed(type: string, key: string, hash: Hash): HashedValue {
  return { type, hash: hash(key), length: key.length, digits: countDigits(key) }
}

const nameParts = (scan: Scan, first: number, last: number): string[] =>
  indexes(first, last)
    .filter((i) => scan.length(i) > 1 && !scan.at(i).hasDigit && (i === last || !scan.is(i, 'particle')))
    .map((i) => scan.word(i))

/** The name of an address's street, unless it is a town's or an everyday word. */
function streetName(scan: Scan, first: number, last: number): string[] {
  const isWord = (i: number): boolean => i <= last && !scan.at(i).hasDigit && !scan.is(i, 'unit')
  const from = indexes(first, last).find((i) => isWord(i) && scan.length(i) > 2)
  if (from === undefined) return []
  const followsType = (i: number): boolean => i > from + 1 && scan.is(i - 1, 'street', 'maybeStreet')
  const to = scan.runEnd(from, Infinity, (i) => isWord(i) && /^\.? $|^-$/.test(scan.gap(i)) && !followsType(i))
  if (placeLength(scan, from) > to - from || (to === from && (scan.length(from) <= 5 || isOrdinary(scan, from))))
    return []
  // A long Russian name is sought without the ending of its case.
  return [squeeze(scan.lower.slice(scan.at(from).start, scan.at(to).end)).replace(/(?<=[а-я]{8})(?:ая|ой|ую)$/, '')]
}

const postcodes = (scan: Scan, first: number, last: number): string[] =>
  indexes(first, last).flatMap((i) => squeeze(postcodeAt(scan, i) ?? '').match(/.{5,}/) ?? [])

/** The keys by which the value in a span is recognised elsewhere. */
export function keysOf(scan: Scan, { type, start, end }: Span): string[] {
  const whole = squeeze(scan.lower.slice(start, end))
  if (type === 'PERSON' && UNSPACED.test(whole)) return scan.lower.slice(start, end).match(/\p{L}+/gu) ?? []
  if (whole.length < 2 || whole.length > MAX_KEY) return []
  const first = scan.indexAt(start)
  const last = scan.indexAt(end - 1)
  if (type === 'PERSON' && !/\d/.test(whole)) return nameParts(scan, first, last)
  // A phone number is typed with or without its country code, and a street or a postcode without the rest.
  if (type === 'PHONE') return [whole.slice(-PHONE_DIGITS)]
  if (type === 'ADDRESS') return [whole, ...streetName(scan, first, last), ...postcodes(scan, first + 1, last)]
  if (type !== 'BIRTH_DATE') return [whole]
  return [findDates(scan, start, end)[0]?.key ?? keyOfParts(scan.lower.slice(start, end)) ?? whole]
}
