import { matchAt, type Scan } from '../text/scan.js'

const REACH = 4
/** British and Canadian. */
const LETTERED = '(?:[a-z]{1,2}\\d[a-z\\d]? ?\\d[abd-hjlnp-uw-z]{2}|[a-z]\\d[a-z] ?\\d[a-z]\\d)'
const POSTCODE = new RegExp(
  `(?<!#)(?:${LETTERED}|[a-z]\\d[\\dw] [a-z\\d]{4}|\\d{5}-\\d{3,4}|\\d{3} \\d\\d|\\d\\d-\\d{3}|\\d{4,6})(?![\\da-z]|[.,/-]\\d)`,
  'y'
)
const UNMISTAKABLE = new RegExp(`(?=\\w{2,4} )${LETTERED}(?![\\da-z])`, 'y')

/** The postcode that starts at a token. */
export function postcodeAt(scan: Scan, i: number): string | undefined {
  // "NE8 3TB" ends like a disk's size.
  const text = scan.asked.has('address', 'postcode') && !scan.at(i).numeric ? scan.lower : scan.withoutQuantities
  return scan.at(i).hasDigit ? matchAt(POSTCODE, text, scan.at(i).start)?.[0] : undefined
}

export function markPostcode(scan: Scan, i: number): void {
  const postcode = postcodeAt(scan, i)
  if (postcode) scan.mark('ADDRESS', scan.at(i).start, scan.at(i).start + postcode.length)
}

/** A postcode that stands alone narrows down who somebody is only together with the rest of a chat. */
export function detectPostcodes(scan: Scan): void {
  if (!scan.inChat) return
  for (const { cue, last } of scan.phrases)
    if (cue.has('postcode')) markPostcode(scan, scan.runEnd(last, REACH - 1, (i) => scan.is(i, 'link', 'common')) + 1)
  scan.tokens.forEach(({ hasDigit, numeric, start }, i) => {
    const isShaped = hasDigit && !numeric && scan.at(i + 1).numeric && matchAt(UNMISTAKABLE, scan.lower, start)
    if (isShaped && !scan.isCue(i - 1, 'reference')) markPostcode(scan, i)
  })
}
