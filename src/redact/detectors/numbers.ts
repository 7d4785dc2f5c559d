import { findNumbers, findPausedNumbers, type NumberRun } from '../text/numbers.js'
import type { Scan } from '../text/scan.js'
import { isCard, markCardsInside, markPausedCards } from './card.js'
import { detectDocuments } from './documents.js'
import { detectIbans, isAccount } from './iban.js'
import { detectIdentityCodes, isNationalId } from './national-id.js'
import { detectPhone, isPausedPhone } from './phone.js'

const MANY_DIGITS = /\d(?:[ ()./\n_,-]{0,3}\d){5}|\d{4} {4}/
const RUSSIAN_PASSPORT = /^[1-9]\d ?\d\d \d{6}$/
const DECIMAL = /^(?:0|[1-9]\d*)\.\d+$/

function typeOf(scan: Scan, run: NumberRun): string | undefined {
  const { text, label, embedded } = run
  if (isCard(run)) return 'CARD'
  if (isAccount(scan, run)) return 'IBAN'
  if (isNationalId(run)) return 'NATIONAL_ID'
  const isPassport = label.direct.has('passport') || (label.near.isEmpty && RUSSIAN_PASSPORT.test(text))
  return isPassport && !embedded ? 'PASSPORT' : undefined
}

/** Offers each long number to the detectors, the most exacting first. */
export function detectNumbers(scan: Scan): void {
  if (scan.hasDigits) detectDocuments(scan)
  if (!MANY_DIGITS.test(scan.lower)) return
  detectIbans(scan)
  detectIdentityCodes(scan)
  for (const run of findPausedNumbers(scan)) {
    if (markPausedCards(scan, run)) continue
    if (run.label.direct.has('nationalId') && run.digits.length >= 9) scan.mark('NATIONAL_ID', run.start, run.end)
    else if (isPausedPhone(run)) scan.mark('PHONE', run.start, run.end)
  }
  findNumbers(scan).forEach((run, position) => {
    if (DECIMAL.test(run.text) && !run.label.direct.has('card')) return
    const type = typeOf(scan, run)
    if (type) scan.mark(type, run.start, run.end)
    else if (!markCardsInside(scan, run)) detectPhone(scan, run, position)
  })
}
