import type { Range } from '../types.js'
import { type Label, labelAt } from './label.js'
import type { Scan } from './scan.js'
import { isAlphanumeric } from './tokens.js'

/** Digits as people type a long number: in groups, with spaces, dashes, dots or brackets between them. */
export interface NumberRun extends Range {
  text: string
  digits: string
  label: Label
  /** Part of a longer code, such as ORD-2026-118834 or #88412907. */
  embedded: boolean
}

const RUN = /(?:\(?\+ ?)?\(?\d+(?:(?:[./_]|\)? ?[ -]? ?\(?)\d+){0,40}/g

/** The same with a pause, as speech is written down or one group is typed to a line: "4111. 1111. 1111. 1111". */
const PAUSED_RUN =
  /(?<![\w#]|\d[.,/-])\+?\d{1,7}(?:(?:[.,]{0,3} {0,9}\n ?|[.,]{0,3} {1,9}|,(?=\d{4}))\d{1,7}(?!\w|[./:]\d)){1,20}/g

function isEmbedded(lower: string, start: number, end: number): boolean {
  const before = lower.charAt(start - 1)
  const followsCode =
    isAlphanumeric(lower, start - 1) || before === '#' || (/[-_]/.test(before) && isAlphanumeric(lower, start - 2))
  const hasExtension = /^(?:x|ext)\d/.test(lower.slice(end, end + 4))
  return (followsCode && /\d/.test(lower.charAt(start))) || (isAlphanumeric(lower, end) && !hasExtension)
}

function findRuns(scan: Scan, pattern: RegExp): NumberRun[] {
  const runs: NumberRun[] = []
  scan.each(pattern, scan.withoutQuantities, ([match], at, end) => {
    const start = match.startsWith('(') && !match.includes(')') ? at + 1 : at
    const text = scan.lower.slice(start, end)
    const digits = text.replace(/\D/g, '')
    if (digits.length < 6) return
    const embedded = isEmbedded(scan.lower, start, end)
    runs.push({ start, end, text, digits, embedded, label: labelAt(scan, start, end) })
  })
  return runs
}

export const findNumbers = (scan: Scan): NumberRun[] => findRuns(scan, RUN)

export const findPausedNumbers = (scan: Scan): NumberRun[] =>
  findRuns(scan, PAUSED_RUN).filter(({ text }) => /[.,\n]| {4}/.test(text))

/** The groups of digits in a run, at their positions in the text. */
export function groupsOf(run: NumberRun): (Range & { digits: string })[] {
  let from = 0
  return (run.text.match(/\d+/g) ?? []).map((digits) => {
    const at = run.text.indexOf(digits, from)
    from = at + digits.length
    return { digits, start: run.start + at, end: run.start + from }
  })
}
