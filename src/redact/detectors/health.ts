import { endingPattern } from '../languages/index.js'
import type { WordClass } from '../languages/language.js'
import { indexes, type Scan } from '../text/scan.js'

const ENDING = endingPattern('health')
const JOINED = /^[ '-]$/

const CLAUSE_END = /[.,;!?\n]/
const GLUED_DOSE = /^\d+(?:mg|mcg|ml|мг|мл)$/
const CLAUSE_REACH = 8
const GUIDANCE_REACH = 25

/** The nearest word of a class in the same clause, before or after a token, or -1. */
function findInClause(scan: Scan, index: number, step: 1 | -1, wordClass: WordClass): number {
  for (let i = index + step; Math.abs(i - index) <= CLAUSE_REACH; i += step) {
    if (!scan.is(i, wordClass)) continue
    const between = scan.text.slice(scan.at(Math.min(i, index)).end, scan.at(Math.max(i, index)).start)
    return CLAUSE_END.test(between) ? -1 : i
  }
  return -1
}

const isInGuidance = (scan: Scan, index: number): boolean =>
  indexes(index - GUIDANCE_REACH, index + GUIDANCE_REACH).some(
    (i) => scan.is(i, 'guidance') || (scan.at(i).numeric && GLUED_DOSE.test(scan.word(i)))
  )

/**
 * The assistant may explain a condition or a dose; it may not repeat that somebody has it. There are countless ways
 * to repeat it, so its mention counts as one unless it stands in medical guidance.
 */
function isDisclosure(scan: Scan, index: number): boolean {
  if (scan.role !== 'assistant' && scan.role !== 'label') return true
  const you = findInClause(scan, index, -1, 'you')
  if (you >= 0 && index - you <= 5) {
    if (!scan.is(you - 1, 'advice') && !scan.is(you + 1, 'advice')) return true
    if (scan.is(you - 1, 'advice') && index - you <= 3) return false
  }
  if (scan.role === 'label') return false
  const isEchoed = findInClause(scan, index, -1, 'echo') >= 0 || findInClause(scan, index, 1, 'echo') >= 0
  return isEchoed || !isInGuidance(scan, index)
}

/** Takes in the words that qualify a condition: "type 2", "breast", "второго типа". */
function markCondition(scan: Scan, from: number, to: number): void {
  if (!isDisclosure(scan, from)) return
  const isDetail = (i: number): boolean => scan.is(i, 'healthDetail')
  const isGrade = (i: number): boolean => /^(?:[1-4bcs]|i{1,3}|iv)$/.test(scan.word(i))
  const isGradeAfter = (i: number): boolean =>
    isGrade(i + 1) && (isDetail(i) || isDetail(i + 2) || !/^[\di]$/.test(scan.word(i + 1)))
  const isDetailBefore = (i: number): boolean => isDetail(i) || (isGrade(i) && isDetail(i - 1))
  let first = from
  while (from - first < 4 && JOINED.test(scan.gap(first)) && isDetailBefore(first - 1)) first--
  const last = scan.runEnd(to, 4, (i) => JOINED.test(scan.gap(i)) && (isDetail(i) || isGradeAfter(i - 1)))
  scan.markTokens('HEALTH', first, last)
}

function markDiagnosis(scan: Scan, cueEnd: number): void {
  const first = scan.runEnd(cueEnd, 2, (i) => scan.is(i, 'link') || /^an?$/.test(scan.word(i))) + 1
  const belongs = (i: number): boolean =>
    !scan.at(i).numeric && !scan.is(i, 'common', 'month') && !scan.isCue(i, 'reference')
  if (!scan.has(first) || /[.,!?]/.test(scan.gap(first)) || !belongs(first)) return
  const last = scan.runEnd(first, 3, (i) => /^[ '.-]$/.test(scan.gap(i)) && belongs(i))
  markCondition(scan, first, last)
}

export function detectHealth(scan: Scan): void {
  for (const { cue, first, last } of scan.phrases) {
    if (cue.has('health')) markCondition(scan, first, last)
    if (cue.has('diagnosis')) markDiagnosis(scan, last)
  }
  scan.tokens.forEach(({ start, end, cue, word, hasDigit }, i) => {
    const length = end - start
    if (length >= 5 && length < 40 && cue.isEmpty && word.isEmpty && !hasDigit && ENDING.test(scan.word(i)))
      markCondition(scan, i, i)
  })
}
