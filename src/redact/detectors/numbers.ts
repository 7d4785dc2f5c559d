import { Cue } from '../languages/language.js'
import { findNumbers } from '../text/numbers.js'
import type { Scan } from '../text/scan.js'
import { detectCard, detectSpreadCards } from './card.js'
import { detectDocuments, isRussianPassport } from './documents.js'
import { detectAccount, detectIbans } from './iban.js'
import { detectIdentityCodes, detectNationalIdNumber } from './national-id.js'
import { detectPhone } from './phone.js'

const MANY_DIGITS = /\d(?:[ ()./\n_,-]{0,3}\d){5}|\d{4} {4}/

/** Offers each long number to the detectors, the most exacting first. */
export function detectNumbers(scan: Scan): void {
  detectDocuments(scan)
  if (!MANY_DIGITS.test(scan.lower)) return
  detectIbans(scan)
  detectIdentityCodes(scan)
  detectSpreadCards(scan)
  findNumbers(scan).forEach((run, position) => {
    if (detectCard(scan, run) || detectAccount(scan, run) || detectNationalIdNumber(scan, run)) return
    const isPassport =
      run.label.direct & Cue.passport || (!run.label.near && !run.embedded && isRussianPassport(run.text))
    if (isPassport) scan.mark('PASSPORT', run.start, run.end)
    else detectPhone(scan, run, position)
  })
}
