import { languages } from '../languages/index.js'
import type { Range } from '../types.js'
import type { Scan } from './scan.js'

export interface WrittenDate extends Range {
  year: number | undefined
  /** The same for every way to write the date. Day and month are unordered, because 3/4 is written both ways. */
  key: string
}

const MONTHS = Array.from({ length: 12 }, (_, i) => languages.map(({ months }) => months.split(' ')[i]).join('|'))
const MONTH_PATTERNS = MONTHS.map((month) => new RegExp(`^(?:${month})$`))
const MONTH = `(${MONTHS.join('|')})(?![a-zа-яäöé])\\.?`
const ORDINAL = '(?:st|nd|rd|th|er|\\.|:[ae]|-?го|º)?'
const YEAR = "['-]?((?:19|20)\\d\\d|\\d\\d)(?![\\d:]|[.,/-]\\d)"
const DATE = new RegExp(
  `(?<![\\da-z]|\\d[./-])(?:${[
    '((?:19|20)\\d\\d)[-./ ](\\d\\d?)[-./ ](\\d\\d?)(?!\\d|[-./]\\d)',
    `(\\d\\d?)(?:[-./]|\\.? )(\\d\\d?)(?:[-./]|\\.? )${YEAR}`,
    `(\\d\\d?)${ORDINAL}[ /-]?(?:of |de )?${MONTH}(?:,?[ /-]?(?:del? |of )?${YEAR})?`,
    `${MONTH} (?:the )?(\\d\\d?)(?!\\d)(?:st|nd|rd|th)?(?:,? ${YEAR})?`
  ].join('|')})`,
  'g'
)
/** A year of two digits from here on is in the twentieth century. */
const CENTURY_PIVOT = 35

const monthNumber = (month: string): number => Number(month) || MONTH_PATTERNS.findIndex((name) => name.test(month)) + 1

export function findDates(scan: Scan, from = 0, to?: number): WrittenDate[] {
  const dates: WrittenDate[] = []
  scan.each(DATE, scan.lower.slice(from, to), (match, start, end) => {
    const parts = match.slice(1).filter(Boolean)
    const [first = '', second = '', written] = match[1] ? parts.toReversed() : parts
    const [low = 0, high = 0] = [first, second].map(monthNumber).sort((a, b) => a - b)
    if (low < 1 || low > 12 || high > 31) return
    const short = Number(written)
    const year = written === undefined ? undefined : short > 99 ? short : short + (short < CENTURY_PIVOT ? 2000 : 1900)
    const key = `${low}-${high}-${year ?? ''}`
    dates.push({ start: from + start, end: from + end - Number(match[0].endsWith('.')), year, key })
  })
  return dates
}

/** The key of a date whose year, month and day are three numbers in any order, as in `{"day":19,"month":7,"year":1984}`. */
export function keyOfParts(text: string): string | undefined {
  const [low = 0, high = 0, year = 0, ...more] = (text.match(/\d+/g) ?? []).map(Number).sort((a, b) => a - b)
  return more.length === 0 && low <= 12 && high <= 31 && year >= 1900 ? `${low}-${high}-${year}` : undefined
}
