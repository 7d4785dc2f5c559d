import { findNumbers } from '../text/numbers.js';
import type { Scan } from '../text/scan.js';
import { detectCard, detectSpreadCards } from './card.js';
import { detectDocuments, isRussianPassport } from './documents.js';
import { detectAccount, detectIbans } from './iban.js';
import { detectIdentityCodes, detectNationalIdNumber } from './national-id.js';
import { detectPhone } from './phone.js';

/** Offers each long number to the detectors, the most exacting first. */
export function detectNumbers(scan: Scan): void {
  detectDocuments(scan);
  const runs = findNumbers(scan);
  if (runs.length === 0) return;
  detectIbans(scan);
  detectIdentityCodes(scan);
  detectSpreadCards(scan);
  runs.forEach((run, position) => {
    if (detectCard(scan, run) || detectAccount(scan, run) || detectNationalIdNumber(scan, run)) return;
    if (!run.label.near && !run.embedded && isRussianPassport(run.text)) scan.mark('PASSPORT', run.start, run.end);
    else detectPhone(scan, run, position);
  });
}
