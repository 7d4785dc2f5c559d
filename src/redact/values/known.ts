import { findDates } from '../text/dates.js'
import { fold } from '../text/fold.js'
import { Scan } from '../text/scan.js'
import type { KnownValue, RedactionType } from '../types.js'
import { keysOf, MAX_KEY, type PlainValue, squeeze } from './value.js'

function guessType(scan: Scan): RedactionType {
  const value = scan.lower
  const [date] = findDates(scan)
  if (date?.year && date.start === 0 && date.end === value.length) return 'BIRTH_DATE'
  if (value.includes('@')) return 'EMAIL'
  if (/^\+?[\d ()-]{7,}$/.test(value)) return value.replace(/\D/g, '').length > 15 ? 'CARD' : 'PHONE'
  if (/^[a-z]{2}\d\d[a-z\d ]{11,}$/.test(value)) return 'IBAN'
  return /\d/.test(value) && value.includes(' ') ? 'ADDRESS' : 'PERSON'
}

/** What to look for, given a value that the host knows. */
export function knownValues(known: KnownValue): PlainValue[] {
  const scan = new Scan(fold(typeof known === 'string' ? known : known.value).text.trim(), 'label')
  const type = typeof known === 'string' ? guessType(scan) : known.type
  const whole = squeeze(scan.lower)
  // A short id such as "42" would take amounts and dates with it.
  if (typeof known === 'string' && /^\d{1,4}$/.test(whole)) return []
  const keys = whole.length > MAX_KEY ? [whole] : keysOf(scan, { type, start: 0, end: scan.text.length })
  return keys.map((key) => ({ type, key, known: true }))
}
