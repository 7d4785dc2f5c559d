// What is personal because of the value beside it.
import { isRecent } from '../detectors/birth-date.js'
import { isJoined, isNamePart, lastPart } from '../names/parts.js'
import { markUnlessThing } from '../names/weigh.js'
import { isFormOf, isGivenName, isListedName, isOrdinary, isUnknown, placeLength, standsOut } from '../names/words.js'
import { findDates } from '../text/dates.js'
import { indexes, matchAt, type Scan } from '../text/scan.js'

/** What people type straight after a name. */
const DETAILS = new Set(['BIRTH_DATE', 'PHONE', 'PASSPORT', 'NATIONAL_ID', 'EMAIL', 'ADDRESS'])
const FIELD_GAP = /^(?:[,;]? | [|/-] |\n)$/
const PHONE = /(?:[2-9]\d{9}|0[1-9](?:[ /]?\d){8,9})(?![\da-z]|[ .-]\d)/y
const MAX_PARTS = 4

/** "Yes, Brzezinski, born 12.1.15": a clause of its own, with a word that only a name would explain. */
function markNameBefore(scan: Scan, covered: Uint8Array, detail: number, type: string): void {
  const last = scan.isCue(detail - 1, 'birth', 'phone', 'passport', 'nationalId') ? detail - 2 : detail - 1
  const isMarked = (i: number): boolean => (scan.at(i).capital || !isOrdinary(scan, i)) && !scan.is(i, 'filler')
  const isPart = (i: number): boolean => isNamePart(scan, i, scan.isEnglish) && !covered[i] && isMarked(i)
  if (!isPart(last) || !FIELD_GAP.test(scan.gap(last + 1))) return
  let first = last
  while (last - first < MAX_PARTS && isJoined(scan, first) && isPart(first - 1)) first--
  // One word before an address is its town or its house.
  const isEnough =
    last > first || (scan.at(last).capital && type !== 'ADDRESS' && !scan.isShouted(last) && !scan.opensSentence(last))
  const isName = placeLength(scan, first) === 0 && indexes(first, last).some((i) => isUnknown(scan, i))
  if (scan.opensClause(first) && isEnough && isName) markUnlessThing(scan, first, last)
}

function mayBePartner(scan: Scan, i: number, anyCase: boolean): boolean {
  if (!isNamePart(scan, i, anyCase) || scan.isShouted(i)) return false
  if (scan.isGerman) return isGivenName(scan, i)
  const isListed = standsOut(scan, i) && (isListedName(scan, i) || isFormOf(scan, i, 'rareName'))
  return isUnknown(scan, i) || (isListed && placeLength(scan, i) === 0)
}

const joinsNames = (scan: Scan, i: number): boolean =>
  scan.is(i, 'joiner') && !scan.opensClause(i) && !scan.endsClause(i)

/** "Björk och Haddad", "Oisín and Briar": what is listed with a name, and ends or opens its clause, is another. */
function markPartners(scan: Scan, covered: Uint8Array, first: number, last: number): void {
  const next = joinsNames(scan, last + 1) ? last + 2 : last + 1
  const isListed = next > last + 1 || /^ ?[/&+] ?$/.test(scan.gap(next))
  const anyCase = !scan.at(first).capital && (scan.isEnglish || isGivenName(scan, next))
  if (isListed && !covered[next] && mayBePartner(scan, next, anyCase) && scan.endsClause(lastPart(scan, next)))
    markUnlessThing(scan, next, lastPart(scan, next))
  const previous = first - 2
  if (!joinsNames(scan, first - 1) || covered[previous]) return
  const opensAnswer = previous === 0 && scan.asked.has('name') && isGivenName(scan, 0)
  if (opensAnswer || mayBePartner(scan, previous, false)) markUnlessThing(scan, previous, previous)
}

/** These digits could be an order's, but not straight after a name, unless an order was asked for. */
function markNumberAfter(scan: Scan, i: number): void {
  if (!FIELD_GAP.test(scan.gap(i)) && scan.gap(i) !== '. ') return
  const { start } = scan.at(i)
  const phone = matchAt(PHONE, scan.lower, start)?.[0]
  const mayBeOther = scan.asked.has('reference', 'account', 'customerAccount')
  if (phone && (phone.startsWith('0') || !mayBeOther)) scan.mark('PHONE', start, start + phone.length)
}

/** It runs after everything else that reads the turn. */
export function markNeighbours(scan: Scan): void {
  if (scan.spans.length === 0) return
  const covered = scan.covered()
  const hasNames = scan.role === 'user' && scan.spans.some(({ type }) => type === 'PERSON')
  const dates = new Map((hasNames ? findDates(scan) : []).map((date) => [scan.indexAt(date.start), date]))
  for (const { type, start, end } of scan.spans.slice()) {
    if (scan.role === 'user' && DETAILS.has(type)) markNameBefore(scan, covered, scan.indexAt(start), type)
    if (type !== 'PERSON') continue
    const next = scan.indexAt(end)
    markPartners(scan, covered, scan.indexAt(start), next - 1)
    if (!covered[next]) markNumberAfter(scan, next)
    // A letter may stand for "born": "Tapio Rask s. 3.4.-71".
    const date = dates.get(next) ?? (scan.length(next) === 1 ? dates.get(next + 1) : undefined)
    if (date && !isRecent(date)) scan.mark('BIRTH_DATE', date.start, date.end)
  }
}
