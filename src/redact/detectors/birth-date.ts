import { findDates, type WrittenDate } from '../text/dates.js'
import { indexes, type Scan } from '../text/scan.js'
import type { Phrase } from '../text/tokens.js'

const REACH = 6
/** Nobody writes to customer service about an order or a journey from before this year. */
const LONG_AGO = 2005
/** From this year on, a date may as well be a booking's as a child's birth. */
const RECENT = 2024
const OLD_YEAR = /(?:19\d|200)\d/
/** 19840618, 180684 or a year alone. */
const DIGITS_ONLY = /^(?:\d{8}|\d{6}|(?:19|20)\d\d)$/

export const isRecent = ({ year }: WrittenDate): boolean => year === undefined || year >= RECENT

/** "For her birthday on 12 June" is when a gift should arrive, so a recent date must follow its cue closely. */
function isBirthDateAt(scan: Scan, { cue, last }: Phrase, i: number, date: WrittenDate): boolean {
  if (!isRecent(date)) return true
  // "On" is Finnish for "is".
  const isLink = (at: number): boolean => scan.is(at, 'link') && !(scan.word(at) === 'on' && scan.isEnglish)
  return cue.has('date') ? indexes(last + 1, i - 1).every(isLink) : i <= last + 3
}

function markBesideCue(scan: Scan, phrase: Phrase, byToken: Map<number, WrittenDate>): void {
  const { first, last } = phrase
  for (let i = last + 1; i <= last + REACH && scan.has(i); i++) {
    const date = byToken.get(i)
    if (date && isBirthDateAt(scan, phrase, i, date)) return scan.mark('BIRTH_DATE', date.start, date.end)
    if (!date && DIGITS_ONLY.test(scan.word(i)) && i <= last + 2) return scan.markTokens('BIRTH_DATE', i, i)
    if (date || scan.isCue(i, 'reference') || /[!?]/.test(scan.gap(i + 1))) break
  }
  // "12.04.2011 г.р.", "3 May 1980 is my date of birth".
  const before = [first - 1, first - 3].map((i) => byToken.get(i)).find((date) => date && !isRecent(date))
  if (before) scan.mark('BIRTH_DATE', before.start, before.end)
}

/** Of several dates in one answer, the latest is the journey or the appointment, if it can be. */
function markAnswer(scan: Scan, dates: WrittenDate[]): void {
  const earliest = dates.reduce((year, date) => Math.min(year, date.year ?? Infinity), Infinity)
  const latest = dates.reduce((year, date) => Math.max(year, date.year ?? 0), 0)
  const isOther = (date: WrittenDate): boolean =>
    isRecent(date) || (scan.asked.has('date') && date.year === latest && latest >= LONG_AGO && earliest < latest)
  const old = dates.filter((date) => !isOther(date) || (date.year === earliest && earliest < latest))
  const isAnswer = ({ start }: WrittenDate): boolean =>
    scan.indexAt(start) <= REACH &&
    !(scan.isEnglish && /^(?:on|for|until|by|from)$/.test(scan.word(scan.indexAt(start) - 1)))
  for (const { start, end } of old.length > 0 ? old : dates.slice(0, 1).filter(isAnswer))
    scan.mark('BIRTH_DATE', start, end)
  if (dates.length > 0 || scan.tokens.length > REACH + 1) return
  // "The fifteenth of September 1990" and "19900915" are the whole of their turn.
  const last = scan.tokens.length - 1
  if (DIGITS_ONLY.test(scan.word(last)) && (last === 0 || scan.is(last - 1, 'month')))
    scan.markTokens('BIRTH_DATE', 0, last)
}

export function detectBirthDates(scan: Scan): void {
  const cues = scan.phrases.filter(({ cue }) => cue.has('birth'))
  const asked = scan.asked.has('birth')
  const volunteered = scan.inChat && scan.role === 'user' && OLD_YEAR.test(scan.lower)
  if (cues.length === 0 && !asked && !volunteered) return
  const dates = findDates(scan)
  const byToken = new Map<number, WrittenDate>()
  for (const date of dates) byToken.set(scan.indexAt(date.start), date).set(scan.indexAt(date.end - 1), date)
  for (const phrase of cues) markBesideCue(scan, phrase, byToken)
  if (asked) markAnswer(scan, dates)
  if (!volunteered) return
  for (const { start, end, year = RECENT } of dates) {
    if (year < LONG_AGO && scan.word(scan.indexAt(start) - 1) !== 'since') scan.mark('BIRTH_DATE', start, end)
  }
}
