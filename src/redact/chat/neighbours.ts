import { isRecent } from '../detectors/birth-date.js'
import {
  isFormOf,
  isGivenName,
  isJoined,
  isListedName,
  isNamePart,
  isOrdinary,
  isUnknown,
  lastPart,
  placeLength
} from '../detectors/name-parts.js'
import { markUnlessThing } from '../detectors/weigh-name.js'
import { Cue, Word } from '../languages/language.js'
import { findDates } from '../text/dates.js'
import { matchAt, type Scan } from '../text/scan.js'
import { Listed } from '../words/lists.js'

/** What people type straight after a name. */
const DETAILS = new Set(['BIRTH_DATE', 'PHONE', 'PASSPORT', 'NATIONAL_ID', 'EMAIL', 'ADDRESS'])
const DETAIL_CUES = Cue.birth | Cue.phone | Cue.passport | Cue.nationalId
const FIELD_GAP = /^(?:[,;]? | [|/-] |[\t\n])$/
const PHONE = /(?:[2-9]\d{9}|0[1-9](?:[ /]?\d){8,9})(?![\da-z]|[ .-]\d)/y
const PASSPORT = /^(?=.{8,9}$)[a-z]{0,2}\d{6,9}[a-z]?$/
const MAX_PARTS = 4
const AND = /^(?:and|or|ja|tai|и|или|und|oder|y|et|ou|och|eller)$/

function markName(scan: Scan, covered: Uint8Array, first: number, last: number): void {
  if (!covered.subarray(first, last + 1).every(Boolean)) markUnlessThing(scan, first, last)
}

/** "Yes, Brzezinski, born 12.1.15": a clause of its own, with a word that only a name would explain. */
function markNameBefore(scan: Scan, covered: Uint8Array, detail: number, isAddress: boolean): void {
  const last = scan.at(detail - 1).cue & DETAIL_CUES ? detail - 2 : detail - 1
  const isPart = (i: number): boolean =>
    isNamePart(scan, i, scan.isEnglish) &&
    !covered[i] &&
    !(scan.at(i).word & Word.filler) &&
    (scan.at(i).capital || !isOrdinary(scan, i))
  if (!isPart(last) || !FIELD_GAP.test(scan.gap(last + 1))) return
  let first = last
  while (last - first < MAX_PARTS && isJoined(scan, first) && isPart(first - 1)) first--
  const parts = Array.from({ length: last - first + 1 }, (_, i) => first + i)
  // One word before an address is its town or its house.
  const isEnough =
    last > first || (scan.at(last).capital && !isAddress && !scan.isShouted(last) && !scan.opensSentence(last))
  if (scan.gap(first) !== ' ' && isEnough && placeLength(scan, first) === 0 && parts.some((i) => isUnknown(scan, i)))
    markName(scan, covered, first, last)
}

/** "Björk och Haddad", "Oisín and Briar": what is listed with a name, and ends or opens its clause, is another. */
function markPartners(scan: Scan, covered: Uint8Array, first: number, last: number): void {
  const isName = (i: number): boolean =>
    !covered[i] &&
    isNamePart(scan, i, !scan.at(first).capital && (scan.isEnglish || isGivenName(scan, i))) &&
    !scan.isShouted(i) &&
    (scan.isGerman
      ? isGivenName(scan, i)
      : isUnknown(scan, i) ||
        (scan.at(i).capital &&
          !scan.opensSentence(i) &&
          (isListedName(scan, i) || isFormOf(scan, i, Listed.rareName)) &&
          placeLength(scan, i) === 0))
  const isAnd = (i: number): boolean => AND.test(scan.word(i)) && scan.gap(i) === ' ' && scan.gap(i + 1) === ' '
  const next = isAnd(last + 1) ? last + 2 : /^ ?[/&+] ?$/.test(scan.gap(last + 1)) ? last + 1 : -1
  if (isName(next) && scan.gap(lastPart(scan, next) + 1) !== ' ') markName(scan, covered, next, lastPart(scan, next))
  const isAnswer = scan.asked & Cue.name && first === 2 && isGivenName(scan, 0) && !scan.at(0).word
  if (isAnd(first - 1) && (isAnswer || (isName(first - 2) && scan.at(first - 2).capital)))
    markName(scan, covered, first - 2, first - 2)
}

/** Finds what is personal because of the value beside it. It runs after everything else that reads the turn. */
export function markNeighbours(scan: Scan): void {
  if (scan.spans.length === 0) return
  const covered = scan.covered()
  const hasNames = scan.role === 'user' && scan.spans.some(({ type }) => type === 'PERSON')
  const dates = new Map((hasNames ? findDates(scan) : []).map((date) => [scan.indexAt(date.start), date]))
  for (const { type, start, end } of scan.spans.slice()) {
    if (scan.role === 'user' && DETAILS.has(type))
      markNameBefore(scan, covered, scan.indexAt(start), type === 'ADDRESS')
    if (type !== 'PERSON') continue
    const last = scan.indexAt(end - 1)
    markPartners(scan, covered, scan.indexAt(start), last)
    // "Tapio Rask s. 3.4.-71".
    const date = dates.get(scan.length(last + 1) === 1 && !scan.at(last + 1).numeric ? last + 2 : last + 1)
    if (date && !isRecent(date)) scan.mark('BIRTH_DATE', date.start, date.end)
    // These digits could be an order's, but not straight after a name, unless an order was asked for and they have no trunk zero.
    const { start: next } = scan.at(last + 1)
    const phone =
      (FIELD_GAP.test(scan.gap(last + 1)) || scan.gap(last + 1) === '. ') &&
      !covered[last + 1] &&
      matchAt(PHONE, scan.lower, next)?.[0]
    if (phone && (phone.startsWith('0') || !(scan.asked & (Cue.reference | Cue.account))))
      scan.mark('PHONE', next, next + phone.length)
    // The second traveller's passport is not asked for by name again.
    else if (
      scan.seen & Cue.passport &&
      FIELD_GAP.test(scan.gap(last + 1)) &&
      PASSPORT.test(scan.word(last + 1)) &&
      !(scan.asked & Cue.reference)
    )
      scan.markTokens('PASSPORT', last + 1, last + 1)
  }
}
