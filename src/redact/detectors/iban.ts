import { countrySpecs, isValidIBAN } from 'ibantools'
import { labelAt } from '../text/label.js'
import type { NumberRun } from '../text/numbers.js'
import type { Scan } from '../text/scan.js'
import { isAlphanumeric } from '../text/tokens.js'
import { squeeze } from '../values/value.js'

const START = /(?<![a-z\d])[a-z]{2} ?\d\d(?=[ .-]{0,2}[a-z\d])/g
const LOOSE = /[a-z]{2} ?\d\d(?:[ -]?[a-z]{4})?(?:[ -]?\d){8,30}/y
const RUSSIAN_ACCOUNT = /^4[02]\d{3}(?:810|643|840|978)\d{12}$/

const formats = new Map(
  Object.entries(countrySpecs).flatMap(([country, { chars, bban_regexp: bban }]) =>
    chars && bban ? [[country.toLowerCase(), { chars, bban: new RegExp(bban) }] as const] : []
  )
)

/** How many letters and digits a country's IBANs have. */
export const ibanLength = (country: string): number | undefined => formats.get(country)?.chars

/** Where the text has held so many letters and digits, or -1 if something else comes first. */
function endAfter(text: string, start: number, count: number): number {
  let at = start
  for (let seen = 0, gap = 0; seen < count; at++) {
    if (isAlphanumeric(text, at)) {
      seen++
      gap = 0
    } else if (++gap > 2 || !/[ .\n-]/.test(text.charAt(at))) return -1
  }
  return isAlphanumeric(text, at) ? -1 : at
}

export function detectIbans(scan: Scan): void {
  const { lower } = scan
  let covered = 0
  scan.each(START, lower, (_, start) => {
    const format = formats.get(lower.slice(start, start + 2))
    if (!format || start < covered || scan.isQuantity(scan.indexAt(start))) return
    const end = endAfter(lower, start, format.chars)
    const iban = squeeze(lower.slice(start, Math.max(start, end))).toUpperCase()
    const { direct, near } = labelAt(scan, start)
    // Words can have the shape too ("at 10 …"), so the checksum may be wrong only if it is written like an IBAN.
    const looksRight = lower.charAt(start + 2) !== ' ' && !direct.has('reference') && /\d{6}/.test(iban)
    LOOSE.lastIndex = start
    if (format.bban.test(iban.slice(4)) && (looksRight || isValidIBAN(iban))) covered = end
    else if (near.has('account') && !lower.startsWith('is ', start) && LOOSE.test(lower)) covered = LOOSE.lastIndex
    else return
    scan.mark('IBAN', start, covered)
  })
}

/** Domestic account numbers, which are as sensitive as IBANs and share their placeholder. */
export function isAccount(scan: Scan, { text, digits, label, start, embedded }: NumberRun): boolean {
  if (RUSSIAN_ACCOUNT.test(digits)) return !label.direct.has('reference')
  if (embedded || !label.near.has('account')) return false
  if (digits.length === 20) return true
  // In Russian, "счёт № 123456" is an invoice.
  if (label.direct.has('account')) return !/счет/.test(scan.lower.slice(Math.max(0, start - 20), start))
  // Beside other answers, it is the one that is too long for a PIN and not grouped as a phone number is.
  return scan.asked.has('account') && text === digits && digits.length > 6
}
