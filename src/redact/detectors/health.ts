import { endingPattern } from '../languages/index.js'
import { Cue, Word } from '../languages/language.js'
import type { Scan } from '../text/scan.js'

const ENDING = endingPattern('health')
const JOINED = /^[ '-]$/

/** The assistant may explain a condition or a dose; it may not repeat that the user has it. */
function isDisclosure(scan: Scan, index: number): boolean {
  if (scan.role !== 'assistant') return true
  for (let i = index - 1; i >= index - 5 && !/[.,!?\n]/.test(scan.gap(i + 1)); i--) {
    if (scan.at(i).word & Word.you) return !((scan.at(i - 1).word | scan.at(i + 1).word) & Word.advice)
  }
  return false
}

/** Takes in the words that qualify a condition: "type 2", "breast", "второго типа". */
function markCondition(scan: Scan, from: number, to: number): void {
  if (!isDisclosure(scan, from)) return
  const isDetail = (i: number): boolean => (scan.at(i).word & Word.healthDetail) !== 0
  const isGrade = (i: number): boolean => /^(?:[1-4bcs]|i{1,3}|iv)$/.test(scan.word(i))
  const isGradeAfter = (i: number): boolean =>
    isGrade(i + 1) && (isDetail(i) || isDetail(i + 2) || !/^[\di]$/.test(scan.word(i + 1)))
  let first = from
  let last = to
  while (
    from - first < 4 &&
    JOINED.test(scan.gap(first)) &&
    (isDetail(first - 1) || (isGrade(first - 1) && isDetail(first - 2)))
  )
    first--
  while (last - to < 4 && JOINED.test(scan.gap(last + 1)) && (isDetail(last + 1) || isGradeAfter(last))) last++
  scan.markTokens('HEALTH', first, last)
}

function markDiagnosis(scan: Scan, cueEnd: number): void {
  let first = cueEnd + 1
  while (first < cueEnd + 3 && (scan.at(first).word & Word.link || /^an?$/.test(scan.word(first)))) first++
  if (/[.,!?]/.test(scan.gap(first))) return
  const belongs = (i: number): boolean => {
    const { word, numeric, cue } = scan.at(i)
    return scan.has(i) && !numeric && !(word & (Word.common | Word.month)) && !(cue & Cue.reference)
  }
  if (!belongs(first)) return
  let last = first
  while (last < first + 3 && /^[ '.-]$/.test(scan.gap(last + 1)) && belongs(last + 1)) last++
  markCondition(scan, first, last)
}

export function detectHealth(scan: Scan): void {
  for (const { cue, first, last } of scan.phrases) {
    if (cue & Cue.health) markCondition(scan, first, last)
    if (cue & Cue.diagnosis) markDiagnosis(scan, last)
  }
  scan.tokens.forEach(({ start, end, cue, word, hasDigit }, i) => {
    const length = end - start
    if (length >= 5 && length < 40 && !cue && !word && !hasDigit && ENDING.test(scan.word(i))) markCondition(scan, i, i)
  })
}
