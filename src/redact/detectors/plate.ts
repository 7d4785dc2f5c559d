import { isReference } from '../text/label.js'
import { indexes, type Scan } from '../text/scan.js'

const REACH = 5
const ANY_PLATE = /^(?=.*\d)(?=.*\D).{5,9}$/
const alone = (formats: string[]): RegExp =>
  new RegExp(`(?<![\\p{L}\\d#-])(?:${formats.join('|')})(?![\\p{L}\\d]|-[\\p{L}\\d])`, 'giu')
const RUSSIAN_LETTER = '[авекмнорстух]'
/** Russian, French and Italian, and British. */
const UNMISTAKABLE = alone([
  `${RUSSIAN_LETTER} ?\\d{3} ?${RUSSIAN_LETTER}{2} ?\\d{2,3}`,
  '[a-z]{2}-\\d{3}-[a-z]{2}',
  '[a-z]{2}[0-26-7]\\d [a-z]{3}'
])
/** British, German, Finnish and Swedish, Spanish, and American. Order and product codes have the same shapes. */
const USUAL = alone([
  '[a-z]{2}\\d\\d ?[a-z]{3}',
  '[a-zäöü]{1,3}-[a-z]{1,2}[ -]?\\d{1,4}[eh]?',
  '[a-zåäö]{3}[ -]?\\d\\d[a-z\\d]',
  '\\d{4}[ -]?[b-df-hj-np-tv-z]{3}',
  '\\d[a-z]{3}\\d{3}'
])

function isGroup(scan: Scan, i: number): boolean {
  if (scan.at(i).hasDigit) return scan.length(i) <= 9 && !(scan.isQuantity(i) && !scan.at(i - 1).capital)
  const isWord = scan.isListed(i, 'english')
  if (!scan.has(i) || scan.length(i) > (scan.isShouted(i) && !isWord ? 4 : 3) || scan.is(i, 'vehicle')) return false
  if (scan.isShouted(i) || scan.gap(i) === '-' || scan.gap(i + 1) === '-') return true
  return !isWord && !scan.is(i, 'common', 'filler', 'link', 'determiner') && scan.at(i).cue.isEmpty
}

/** Marks a plate of any country that starts at a token, and returns its last token or -1. */
function markAnyPlate(scan: Scan, first: number): number {
  if (!isGroup(scan, first) || scan.gap(first) === '-') return -1
  const last = scan.runEnd(first, 3, (i) => /^[ ·-]$/.test(scan.gap(i)) && isGroup(scan, i))
  const plate = indexes(first, last).map((i) => scan.word(i))
  if (!ANY_PLATE.test(plate.join('')) || scan.isCue(first - 1, 'reference') || scan.word(first - 1) === 'the') return -1
  scan.markTokens('PLATE', first, last)
  return last
}

function markAnswer(scan: Scan): void {
  for (let i = 0; i < scan.tokens.length; i++) i = Math.max(i, markAnyPlate(scan, i))
  // Half of a plate, sent by itself.
  const isHalf = scan.tokens.length === 1 && /^[A-Z\d]{1,4}$/.test(scan.written(0)) && !scan.isListed(0, 'english')
  if (isHalf && !scan.asked.hasOtherThan('plate')) scan.markTokens('PLATE', 0, 0)
}

function markFormats(scan: Scan, formats: RegExp): void {
  scan.each(formats, scan.text, ([plate], start, end) => {
    const first = scan.indexAt(start)
    // "For 120" and "AB12 and" are not plates.
    const areGroups = isGroup(scan, first) && isGroup(scan, scan.indexAt(end - 1))
    const hasWord = plate.includes(' ') && plate !== plate.toUpperCase() && !areGroups
    if (!hasWord && !scan.isQuantity(first) && !isReference(scan, first)) scan.mark('PLATE', start, end)
  })
}

/** Marks the formats that are a plate's only while a vehicle is being talked about. */
export const markUsualPlates = (scan: Scan): void => markFormats(scan, USUAL)

export function detectPlates(scan: Scan): void {
  if (scan.asked.has('plate')) markAnswer(scan)
  if (!scan.hasDigits) return
  for (const { cue, last } of scan.phrases)
    if (cue.has('plate')) indexes(last + 1, last + REACH).find((i) => markAnyPlate(scan, i) >= 0 || scan.at(i).hasDigit)
  markFormats(scan, UNMISTAKABLE)
  if (scan.asked.has('plate') || scan.tokens.some(({ word }) => word.has('vehicle'))) markUsualPlates(scan)
}
