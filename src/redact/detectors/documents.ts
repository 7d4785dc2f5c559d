import { indexes, matchAt, type Scan } from '../text/scan.js'
import type { Phrase } from '../text/tokens.js'

const REACH = 8
const YEAR = /^(?:19|20)\d\d$/

/** A series in letters or digits, then the number, perhaps with "номер" or "№" between them. */
const DOCUMENT =
  /(?:[ivx]{1,4}-[а-я]{2} ?№? ?|[a-zа-я]{1,5}(?=\d)|[a-z]{1,2}[ -])?\d[a-zа-я\d]{0,19}(?:(?:[ .-]|,? ?(?:№|номер|no\.?|n) ?:? ?| [a-zа-я]{2} (?=\d{6}))\d[a-z\d]{0,19}){0,6}(?: [a-d]\b)?/y

function documentAt(scan: Scan, i: number): string | undefined {
  const { start, capital, hasDigit } = scan.at(i)
  const isSeries = scan.length(i) <= 3 && capital && (scan.at(i + 1).numeric || scan.gap(i + 1) === '-')
  const value = (hasDigit || isSeries ? matchAt(DOCUMENT, scan.withoutQuantities, start)?.[0] : undefined) ?? ''
  const digits = value.replace(/\D/g, '').length
  return digits >= 6 || (digits >= 3 && /^[a-z\d]{8,}$/.test(value)) ? value : undefined
}

const isFourDigits = (scan: Scan, i: number): boolean => /^\d{4}$/.test(scan.word(i)) && !scan.isQuantity(i)

/** "SSN is 2944", "2944 is the last 4 of my SSN": the last four digits are what proves who is calling. */
function markLastFour(scan: Scan, { first, last }: Phrase, end: number): void {
  const stated = scan.runEnd(last, REACH, (i) => scan.is(i, 'link')) + 1
  const after = indexes(last + 1, end).find((i) => isFourDigits(scan, i) && (i === stated || !YEAR.test(scan.word(i))))
  const before = indexes(first - REACH, first - 2).find((i) => isFourDigits(scan, i) && scan.is(i + 1, 'copula'))
  const found = after ?? (before !== undefined && scan.opensClause(before) ? before : undefined)
  if (found !== undefined) scan.markTokens('NATIONAL_ID', found, found)
}

/** Passports, licences and other documents have too many formats to list, so the words before them decide. */
export function detectDocuments(scan: Scan): void {
  const isOtherSubject = (i: number): boolean =>
    (scan.isCue(i, 'reference', 'phone', 'card', 'account') && !scan.is(i, 'link')) || scan.gap(i).endsWith('+')
  let covered = 0
  for (const phrase of scan.phrases) {
    if (!phrase.cue.has('passport', 'nationalId') || scan.at(phrase.last + 1).start < covered) continue
    const end = scan.runEnd(phrase.last, REACH, (i) => !isOtherSubject(i))
    const first = indexes(phrase.last + 1, end).find((i) => documentAt(scan, i))
    if (first !== undefined) {
      covered = scan.at(first).start + (documentAt(scan, first)?.length ?? 0)
      scan.mark(phrase.cue.has('passport') ? 'PASSPORT' : 'NATIONAL_ID', scan.at(first).start, covered)
    } else if (phrase.cue.has('nationalId')) markLastFour(scan, phrase, end)
  }
}
