import { labelAt } from '../text/label.js'
import type { NumberRun } from '../text/numbers.js'
import type { Scan } from '../text/scan.js'
import { isHetu, isPersonalInn, isSnils } from './checksums.js'

const SSN = /^(?!000|666|9)\d{3}([ .-])(?!00)\d\d\1(?!0000)\d{4}$/
const SNILS = /^\d{3}-\d{3}-\d{3}[ -]\d\d$/
const HETU = /\b((?:0[1-9]|[12]\d|3[01])(?:0[1-9]|1[0-2])\d\d)( ?[-+a-fu-y] ?| ?)(\d{3})([\da-y])\b/g
const BRITISH_NINO = /\b[a-ceghj-pr-tw-z]{2} ?\d\d ?\d\d ?\d\d ?[a-d]\b/g

export function isNationalId({ text, digits, label, embedded }: NumberRun): boolean {
  if (embedded || label.direct.has('reference', 'phone') || text.startsWith('+')) return false
  if (label.direct.has('nationalId') || SSN.test(text) || SNILS.test(text)) return true
  return label.near.isEmpty && (isPersonalInn(text) || (/^[1-69][^(]*$/.test(text) && isSnils(digits)))
}

/** Identity codes that mix letters and digits. */
export function detectIdentityCodes(scan: Scan): void {
  scan.each(HETU, scan.lower, ([, date = '', century = '', serial = '', check = ''], start, end) => {
    const valid = isHetu(date + serial, check)
    const hasLetter = /[a-z]/.test(century + check)
    const vetoed = labelAt(scan, start).direct.has('reference', 'phone')
    const found = century.trim() ? (valid && hasLetter) || !vetoed : valid && hasLetter && !vetoed
    if (found) scan.mark('NATIONAL_ID', start, end)
  })
  scan.each(BRITISH_NINO, scan.lower, (_, start, end) => {
    const capitals = /^[A-Z]{2}/.test(scan.text.slice(start, end))
    if (capitals && !labelAt(scan, start).near.has('reference')) scan.mark('NATIONAL_ID', start, end)
  })
}
