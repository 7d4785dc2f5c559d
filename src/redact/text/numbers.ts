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

export function findNumbers(scan: Scan): NumberRun[] {
  const runs: NumberRun[] = []
  const { lower } = scan
  scan.each(RUN, scan.withoutQuantities, ([match], at, end) => {
    if (match.length < 6) return
    const start = match.startsWith('(') && !match.includes(')') ? at + 1 : at
    const text = lower.slice(start, end)
    const digits = text.replace(/\D/g, '')
    if (digits.length < 6) return
    const before = lower.charAt(start - 1)
    const embedded =
      (/^\d/.test(text) &&
        (isAlphanumeric(lower, start - 1) ||
          before === '#' ||
          (/[-_]/.test(before) && isAlphanumeric(lower, start - 2)))) ||
      (isAlphanumeric(lower, end) && !/^(?:x|ext)\d/.test(lower.slice(end, end + 4)))
    runs.push({ start, end, text, digits, embedded, label: labelAt(scan, start, end) })
  })
  return runs
}

/** The groups of digits in a run, at their positions in the text. */
export function groupsOf(run: NumberRun): (Range & { digits: string })[] {
  let from = 0
  return (run.text.match(/\d+/g) ?? []).map((digits) => {
    const at = run.text.indexOf(digits, from)
    from = at + digits.length
    return { digits, start: run.start + at, end: run.start + from }
  })
}
