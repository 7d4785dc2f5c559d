import { Cue } from '../languages/language.js'
import { groupsOf, type NumberRun } from '../text/numbers.js'
import type { Scan } from '../text/scan.js'
import { isEan13, passesLuhn } from './checksums.js'

/** The prefixes and lengths that card networks issue. */
const ISSUED =
  /^(?:[2-68]\d{15}|(?:3[47]\d\d|1800|2131)\d{11}|3[0689]\d{12}|4\d{12}|(?:4\d|5[06-8]|6\d|22|35)\d{16,17})$/
const IN_FOURS = /^[2-6]\d{3}([ -])\d{4}\1\d{4}\1\d{4}$/
/** Narrower than `ISSUED`: the ranges of the large networks, which gift and loyalty cards keep out of. */
const NETWORK = /^(?:4|5[1-5]|220[0-4]|22[2-9]|2[3-7]|3[47]|35[2-8]|6011|62|64[4-9]|65)/
const AS_PRINTED = /^\d{4}([ -])(?:\d{4}\1\d{4}\1\d{4}|\d{6}\1\d{5})$/
const OVER_LINES = /\b\d{4}(?:(?: ?\n ?|, ?| {1,9})\d{4}){3}\b/g

export function isCardNumber(digits: string): boolean {
  return ISSUED.test(digits) && passesLuhn(digits) && !isEan13(digits)
}

/** Evidence that outweighs a veto. */
const isPrintedCard = ({ text, digits, embedded }: NumberRun): boolean =>
  !embedded && AS_PRINTED.test(text) && NETWORK.test(digits) && isCardNumber(digits)

function isWholeCard({ digits, text, label, embedded }: NumberRun): boolean {
  if (digits.length > 19 || text.startsWith('+')) return false
  // A mistyped card number gives away as much as a right one.
  if (label.direct & Cue.card) return true
  if (label.near & Cue.card && (digits.length === 16 || passesLuhn(digits))) return true
  if (label.any & Cue.card && !embedded && passesLuhn(digits)) return true
  if (IN_FOURS.test(text) && !(label.near & Cue.reference)) return true
  return isCardNumber(digits) && (!embedded || /\D/.test(text) || !label.near)
}

/** Finds cards that run into other digits, such as an expiry date or a second card. */
function markInside(scan: Scan, run: NumberRun): boolean {
  const groups = groupsOf(run)
  const before = scan.spans.length
  for (let first = 0; first < groups.length; first++) {
    let digits = ''
    for (
      let last = first, group = groups[last];
      group && group.digits.length >= 4 && digits.length < 16;
      group = groups[++last]
    ) {
      digits += group.digits
      if (digits.length < 15 || !isCardNumber(digits)) continue
      if (NETWORK.test(digits) || !(run.label.direct & Cue.reference))
        scan.mark('CARD', groups[first]?.start ?? run.start, group.end)
      break
    }
  }
  return scan.spans.length > before
}

export function detectCard(scan: Scan, run: NumberRun): boolean {
  if (run.digits.length < 12) return false
  const vetoed = run.label.direct & (Cue.reference | Cue.nationalId)
  const printed = isPrintedCard(run)
  if (vetoed && !printed && run.digits.length <= 19) return false
  if (!printed && !isWholeCard(run)) return run.digits.length > 16 && !run.embedded && markInside(scan, run)
  scan.mark('CARD', run.start, run.end)
  return true
}

/** Cards typed one group to a line, or with commas. */
export function detectSpreadCards(scan: Scan): void {
  scan.each(OVER_LINES, scan.lower, ([text], start, end) => {
    if (/[\n,]| {4}/.test(text) && isCardNumber(text.replace(/\D/g, ''))) scan.mark('CARD', start, end)
  })
}
