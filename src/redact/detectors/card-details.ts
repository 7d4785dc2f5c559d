import { Cue, Word } from '../languages/language.js'
import { matchAt, type Scan } from '../text/scan.js'

const REACH = 10
const MONTH = '(?:0?[1-9]|1[0-2])'
const YEAR = '(?:20)?[2-4]\\d'
const EXPIRY = new RegExp(`(?<!\\d[./-])(?:${MONTH} ?/ ?|(?:0[1-9]|1[0-2])[.-])${YEAR}(?![\\da-z]|[./-]\\d)`, 'y')
/** Forms that are an expiry date only where one is announced: 1128, "11 28", "March 2029". */
const ANNOUNCED_EXPIRY = new RegExp(
  `(?:(?:0[1-9]|1[0-2]) ?${YEAR}|(?<!\\d )\\p{L}{3,10} '?(?:20[2-4]\\d|[23]\\d$))(?![\\da-z]|[./-]\\d)`,
  'uy'
)

/** Marks an expiry date that starts at a token, and returns its last token or -1. */
function markExpiry(scan: Scan, i: number, announced: boolean): number {
  const { start, numeric, word } = scan.at(i)
  const loose = announced && (numeric || word & Word.month || scan.word(i) === 'may')
  const found =
    (numeric && matchAt(EXPIRY, scan.lower, start)) || (loose && matchAt(ANNOUNCED_EXPIRY, scan.lower, start))
  if (!found) return -1
  scan.mark('CARD', start, start + found[0].length)
  return scan.indexAt(start + found[0].length - 1)
}

/** Three digits that end a clause, or four straight after the expiry date. */
function isSecurityCode(scan: Scan, i: number, afterExpiry: boolean): boolean {
  if (!/^\d{3,4}$/.test(scan.word(i)) || scan.isQuantity(i) || /^[.,:/-]$/.test(scan.gap(i + 1))) return false
  if (afterExpiry) return true
  const isAmount = scan.at(i - 1).word & Word.common && !(scan.at(i - 1).word & Word.link)
  return (
    scan.length(i) === 3 &&
    !isAmount &&
    (scan.gap(i + 1) !== ' ' || !scan.at(i + 1).numeric) &&
    !/[#$€£]/.test(scan.gap(i))
  )
}

/** What people type after a card's number: its expiry date and security code, in either order. */
function markFollowing(scan: Scan, from: number): void {
  let expiryEnd = -2
  for (let i = from; i < from + REACH && scan.has(i); i++) {
    if (scan.at(i).cue & (Cue.reference | Cue.postcode | Cue.address | Cue.phone) && !(scan.at(i).word & Word.link))
      return
    const announced =
      ((scan.at(i - 1).cue | scan.at(i - 2).cue) & Cue.expiry) !== 0 ||
      (i === 0 && (scan.asked & ~(Cue.card | Cue.date)) === Cue.expiry)
    const last =
      expiryEnd < 0
        ? markExpiry(scan, i, announced || (i === from && scan.length(i + 1) <= 3 && scan.at(i + 1).numeric))
        : -1
    if (last >= 0) i = expiryEnd = last
    else if (isSecurityCode(scan, i, i === expiryEnd + 1) && (expiryEnd >= 0 || i === from))
      scan.markTokens('SECRET', i, i)
  }
}

export function detectCardDetails(scan: Scan): void {
  const cards = scan.spans.filter(({ type }) => type === 'CARD')
  for (const { end } of cards) markFollowing(scan, scan.indexAt(end))
  if (scan.asked & Cue.expiry && cards.length === 0) markFollowing(scan, 0)
  if (cards.length === 0 && !scan.phrases.some(({ cue }) => cue & Cue.card)) return
  for (const { cue, last } of scan.phrases) if (cue & Cue.expiry) markFollowing(scan, last + 1)
}
