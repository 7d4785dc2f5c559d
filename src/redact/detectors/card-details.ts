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

/** "Expires 1128", the answer to a question for nothing else, or "11 28" straight after the card's number. */
function isAnnounced(scan: Scan, i: number, from: number): boolean {
  if (scan.isCue(i - 1, 'expiry') || scan.isCue(i - 2, 'expiry')) return true
  if (i === 0 && scan.asked.has('expiry') && !scan.asked.hasOtherThan('expiry', 'card', 'date')) return true
  return i === from && scan.at(i + 1).numeric && scan.length(i + 1) <= 3
}

function expiryAt(scan: Scan, i: number, from: number): string | undefined {
  const { start, numeric } = scan.at(i)
  if (!numeric && !scan.is(i, 'month')) return undefined
  const announced = isAnnounced(scan, i, from) ? matchAt(ANNOUNCED_EXPIRY, scan.lower, start) : null
  return (matchAt(EXPIRY, scan.lower, start) ?? announced)?.[0]
}

/** Three digits that end a clause, or four straight after the expiry date. */
function isSecurityCode(scan: Scan, i: number, afterExpiry: boolean): boolean {
  if (!/^\d{3,4}$/.test(scan.word(i)) || scan.isQuantity(i) || /^[.,:/-]$/.test(scan.gap(i + 1))) return false
  if (afterExpiry) return true
  const isAmount = (scan.is(i - 1, 'common') && !scan.is(i - 1, 'link')) || /[#$€£]/.test(scan.gap(i))
  return scan.length(i) === 3 && !isAmount && (scan.endsClause(i) || !scan.at(i + 1).numeric)
}

/** What people type after a card's number: its expiry date and security code, in either order. */
function markFollowing(scan: Scan, from: number): void {
  let expiryEnd = -2
  for (let i = from; i < from + REACH && scan.has(i); i++) {
    if (scan.isCue(i, 'reference', 'postcode', 'address', 'phone') && !scan.is(i, 'link')) return
    const expiry = expiryEnd < 0 ? expiryAt(scan, i, from) : undefined
    if (expiry) {
      const { start } = scan.at(i)
      scan.mark('CARD', start, start + expiry.length)
      i = expiryEnd = scan.indexAt(start + expiry.length - 1)
    } else if ((expiryEnd >= 0 || i === from) && isSecurityCode(scan, i, i === expiryEnd + 1))
      scan.markTokens('SECRET', i, i)
  }
}

export function detectCardDetails(scan: Scan): void {
  const cards = scan.spans.filter(({ type }) => type === 'CARD')
  for (const { end } of cards) markFollowing(scan, scan.indexAt(end))
  if (scan.asked.has('expiry') && cards.length === 0) markFollowing(scan, 0)
  if (cards.length === 0 && !scan.phrases.some(({ cue }) => cue.has('card'))) return
  for (const { cue, last } of scan.phrases) if (cue.has('expiry')) markFollowing(scan, last + 1)
}
