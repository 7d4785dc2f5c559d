// What a user's turn holds only because of the question before it.
import { isHouse, isPlaceWord } from '../detectors/address-parts.js'
import { markPostcode } from '../detectors/postcode.js'
import { isHandle } from '../detectors/username.js'
import type { Cue } from '../languages/language.js'
import { markAnsweredName } from '../names/answered.js'
import { isOrdinary, placeLength } from '../names/words.js'
import { chunksOf } from '../text/chunks.js'
import { isReference } from '../text/label.js'
import { indexes, type Scan } from '../text/scan.js'
import type { Run } from '../text/tokens.js'
import { markRemainingWords, REACH, type Reply, SHORT } from './reply.js'
import { markPassword, markPins, markUnasked, markUsername } from './secrets.js'

/** The part of a mail address before its at sign, sent alone. */
function markMailbox({ scan, chunks: [only] }: Reply): void {
  if (only?.first === 0 && only.last === scan.tokens.length - 1 && isHandle(only) && /^\p{Ll}{3}/u.test(only.text))
    scan.mark('EMAIL', only.start, only.end)
}

/** Documents have too many formats to list: groups of letters and digits, with five digits or more, or the last four alone. */
function markDocument({ scan, isFree }: Reply, type: string): void {
  const isSeries = (i: number): boolean => scan.length(i) <= 2 && (scan.isShouted(i) || !scan.is(i, 'common', 'link'))
  const isGroup = (i: number): boolean =>
    i < REACH && isFree(i) && (scan.at(i).hasDigit ? !scan.isQuantity(i) : isSeries(i))
  // "Passport number and flight?"
  const isSecondAnswer = (i: number): boolean =>
    scan.asked.has('reference') && scan.at(i - 1).hasDigit && scan.length(i - 1) > 5
  const isFound = scan.answered || scan.spans.some((span) => span.type === type)
  const wantsLastFour = type === 'NATIONAL_ID' && !isFound && scan.tokens.length <= SHORT
  for (const { first, last } of scan.runs(SHORT, isGroup, (i) => /^[ ./-]$/.test(scan.gap(i)) && !isSecondAnswer(i))) {
    const text = scan.lower.slice(scan.at(first).start, scan.at(last).end)
    const isLong = text.replace(/\D/g, '').length >= (/^\d+$/.test(text) ? 6 : 5)
    const isLastFour = wantsLastFour && /^\d{4}$/.test(text) && !scan.is(first - 1, 'preposition')
    if ((!isLong && !isLastFour) || isReference(scan, first)) continue
    scan.markTokens(type, first, last)
    if (isLastFour || isSecondAnswer(last + 1) || scan.length(last + 1) === 4) return
  }
}

/** A house may have a name in place of a number. What stands after it is the town. */
function isHouseName(scan: Scan, { first, last }: Run): boolean {
  const isTitled = last > first && scan.at(first).capital && scan.at(last).capital
  return isTitled && scan.opensClause(first) && scan.gap(last + 1) === ', ' && placeLength(scan, first) === 0
}

/** Where an address was asked for, a stretch with a name and a house number is one, with or without a street type. */
function isStreetLine({ scan, isFree }: Reply, { first, last }: Run): boolean {
  const parts = indexes(first, last)
  const words = parts.filter((i) => !scan.at(i).hasDigit)
  const isNumbered = parts.some((i) => isHouse(scan, i) && isFree(i) && !isReference(scan, i))
  if (!isNumbered || !words.some((i) => scan.length(i) > 2)) return false
  const opens = scan.opensClause(first) || (parts.length > 2 && scan.at(first).numeric)
  return (opens && scan.endsClause(last)) || words.some((i) => !isOrdinary(scan, i))
}

function markAddress(reply: Reply): void {
  const { scan, isFree } = reply
  // The letter of "19 a" or "c/ Mayor".
  const isLetter = (i: number): boolean =>
    scan.length(i) === 1 && (scan.gap(i + 1).startsWith('/') || (i === 1 && isHouse(scan, 0)))
  const isWord = (i: number): boolean =>
    scan.is(i, 'particle', 'unit') || (isPlaceWord(scan, i, true) && !scan.is(i, 'filler'))
  const isPart = (i: number): boolean => i < REACH && (isHouse(scan, i) || isWord(i) || isLetter(i))
  const isJoined = (i: number): boolean =>
    /^(?:[./]? |[/'-])$/.test(scan.gap(i)) && !(scan.at(i - 1).numeric && scan.gap(i) === '. ')
  for (const run of scan.runs(SHORT, isPart, isJoined))
    if ((isFree(run.first) && isHouseName(scan, run)) || isStreetLine(reply, run))
      scan.markTokens('ADDRESS', run.first, run.last)
}

function markPostcodes({ scan, isFree }: Reply): void {
  for (let i = 0; i < REACH && scan.has(i); i++) {
    if (!isFree(i) || !scan.at(i).hasDigit || isReference(scan, i)) continue
    const isSure =
      scan.asked.has('postcode') || !scan.at(i).numeric || scan.length(i) === 5 || placeLength(scan, i + 1) > 0
    if (isSure) markPostcode(scan, i)
  }
}

/** What each kind of question makes of a reply, the most exacting first. */
const READERS: [asked: Cue[], read: (reply: Reply) => void][] = [
  [['passport'], (reply) => markDocument(reply, 'PASSPORT')],
  [['nationalId'], (reply) => markDocument(reply, 'NATIONAL_ID')],
  [['address'], markAddress],
  [['address', 'postcode'], markPostcodes],
  [['pin'], markPins],
  [['username'], markUsername],
  [['email'], markMailbox],
  [['password'], markPassword],
  [['secretWord'], (reply) => markRemainingWords(reply, 'SECRET')],
  [['diagnosis'], (reply) => markRemainingWords(reply, 'HEALTH')]
]

/** It runs after the detectors, and reads what they have left. */
export function markAnswers(scan: Scan): void {
  const mayBeCoined = /[\d_@]|\.\S/.test(scan.text)
  const chunks = mayBeCoined || scan.asked.has('username', 'password') ? chunksOf(scan) : []
  const reply = (): Reply => {
    const covered = scan.covered()
    return { scan, chunks: chunks.filter(({ first }) => !covered[first]), isFree: (i) => scan.has(i) && !covered[i] }
  }
  for (const [asked, read] of READERS) if (scan.asked.hasAny(asked)) read(reply())
  if (mayBeCoined) markUnasked(reply())
  markAnsweredName(scan)
}
