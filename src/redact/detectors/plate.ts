import { Cue, Word } from '../languages/language.js'
import { labelAt } from '../text/label.js'
import type { Scan } from '../text/scan.js'
import { Listed } from '../words/lists.js'

const REACH = 5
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
  if (!scan.has(i)) return false
  if (scan.at(i).hasDigit) return scan.length(i) <= 9 && !(scan.isQuantity(i) && !scan.at(i - 1).capital)
  if (
    scan.length(i) > (scan.isShouted(i) && !(scan.listed(i) & Listed.english) ? 4 : 3) ||
    scan.at(i).word & Word.vehicle
  )
    return false
  if (scan.isShouted(i) || scan.gap(i) === '-' || scan.gap(i + 1) === '-') return true
  return !(
    scan.at(i).word & (Word.common | Word.filler | Word.link | Word.determiner) ||
    scan.at(i).cue ||
    scan.listed(i) & Listed.english
  )
}

/** Marks a plate of any country that starts at a token, and returns its last token or -1. */
function markAnyPlate(scan: Scan, first: number): number {
  let plate = ''
  let last = first - 1
  while (last < first + 3 && isGroup(scan, last + 1) && (last < first || /^[ ·-]$/.test(scan.gap(last + 1))))
    plate += scan.word(++last)
  if (plate.length < 5 || plate.length > 9 || !/\d/.test(plate) || !/\D/.test(plate)) return -1
  if (scan.gap(first) === '-' || scan.at(first - 1).cue & Cue.reference || scan.word(first - 1) === 'the') return -1
  scan.markTokens('PLATE', first, last)
  return last
}

export function detectPlates(scan: Scan): void {
  if (!(scan.asked & Cue.plate) && !scan.tokens.some(({ hasDigit }) => hasDigit)) return
  for (const { cue, last } of scan.phrases) {
    for (let i = last + 1; cue & Cue.plate && i <= last + REACH; i++)
      if (markAnyPlate(scan, i) >= 0 || scan.at(i).hasDigit) break
  }
  if (scan.asked & Cue.plate) for (let i = 0; i < scan.tokens.length; i++) i = Math.max(i, markAnyPlate(scan, i))
  else if (scan.seen & Cue.plate && scan.asked === Cue.person && scan.tokens.length <= 3) markAnyPlate(scan, 0)
  // Half of a plate, sent by itself.
  if (
    scan.asked === Cue.plate &&
    scan.tokens.length === 1 &&
    scan.length(0) <= 4 &&
    isGroup(scan, 0) &&
    (scan.at(0).hasDigit || scan.isShouted(0)) &&
    !(scan.listed(0) & Listed.english)
  )
    scan.markTokens('PLATE', 0, 0)
  const aboutVehicle = (scan.asked | scan.seen) & Cue.plate || scan.tokens.some(({ word }) => word & Word.vehicle)
  const markFormat = ([plate]: RegExpExecArray, start: number, end: number): void => {
    const first = scan.indexAt(start)
    // "For 120" and "AB12 and" are not plates.
    const isPlain =
      plate === plate.toUpperCase() ||
      !plate.includes(' ') ||
      (isGroup(scan, first) && isGroup(scan, scan.indexAt(end - 1)))
    if (isPlain && !scan.isQuantity(first) && !(labelAt(scan, start).direct & Cue.reference))
      scan.mark('PLATE', start, end)
  }
  scan.each(UNMISTAKABLE, scan.text, markFormat)
  if (aboutVehicle) scan.each(USUAL, scan.text, markFormat)
}
