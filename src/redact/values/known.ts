import { findDates } from '../text/dates.js'
import { fold } from '../text/fold.js'
import { Scan } from '../text/scan.js'
import { UNSPACED } from '../text/tokens.js'
import type { KnownValue, RedactionType } from '../types.js'
import { checksumsOf } from './checksum.js'
import { Finder } from './finder.js'
import { spellingsOf, stemOf } from './names.js'
import { type Hash, hashed, isSecret, keysOf, MAX_KEY, type PlainValue, squeeze, type Value } from './value.js'

function guessType(scan: Scan): RedactionType {
  const value = scan.lower
  const [date] = findDates(scan)
  if (date?.year && date.start === 0 && date.end === value.length) return 'BIRTH_DATE'
  if (value.includes('@')) return 'EMAIL'
  if (/^\+?[\d ()-]{7,}$/.test(value)) return value.replace(/\D/g, '').length > 15 ? 'CARD' : 'PHONE'
  if (/^[a-z]{2}\d\d[a-z\d ]{11,}$/.test(value)) return 'IBAN'
  return /\d/.test(value) && value.includes(' ') ? 'ADDRESS' : 'PERSON'
}

/** Each part begins with the last letter of the one before, so that together they become one placeholder. */
function partsOf(long: string): string[] {
  const parts: string[] = []
  for (let at = 0; at + MAX_KEY < long.length; at += MAX_KEY - 1) parts.push(long.slice(at, at + MAX_KEY))
  return [...parts, long.slice(-MAX_KEY)]
}

/** What to look for, given a value that the host knows. */
export function knownValues(known: KnownValue): PlainValue[] {
  const scan = new Scan(fold(typeof known === 'string' ? known : known.value).text.trim(), 'label')
  const type = typeof known === 'string' ? guessType(scan) : known.type
  const whole = squeeze(scan.lower)
  // A short id such as "42" would take amounts and dates with it.
  if (typeof known === 'string' && /^\d{1,4}$/.test(whole)) return []
  const keys = whole.length > MAX_KEY ? partsOf(whole) : keysOf(scan, { type, start: 0, end: scan.text.length })
  return keys.map((key) => ({ type, key, known: true }))
}

function toFindable({ key, ...value }: PlainValue, hash: Hash): Value[] {
  if (value.type === 'BIRTH_DATE' && key.includes('-')) return [{ ...value, ...hashed(value.type, key, hash) }]
  const isName = value.type === 'PERSON' && !/\d/.test(key) && !UNSPACED.test(key)
  return (isName ? spellingsOf(key) : [key]).map((text) => {
    const stem = isName ? stemOf(text) : text
    const checksum = checksumsOf(stem).at(-1)
    const ending = isName && { ending: text.slice(stem.length) }
    return { ...value, hash: hash(text), length: text.length, checksum, ...ending }
  })
}

/** A value as a chat's memory holds it. */
export const toStored = (value: PlainValue, hash: Hash): Value[] =>
  isSecret(value.type)
    ? [{ ...hashed(value.type, value.key, hash), ...(value.known && { known: true }) }]
    : toFindable(value, hash)

/** For values that are not going to be stored, and so need no hiding. */
export function finderOf(known: readonly KnownValue[]): Finder {
  const asItIs: Hash = (text) => text
  return new Finder([known.flatMap(knownValues).flatMap((value) => toFindable(value, asItIs))], asItIs)
}
