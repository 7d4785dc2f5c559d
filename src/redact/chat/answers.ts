import { isHouse, isName } from '../detectors/address-parts.js'
import { isGivenName, isOrdinary, isUnknown, placeLength } from '../detectors/name-parts.js'
import { looksLikePassword } from '../detectors/password.js'
import { pinAt } from '../detectors/pin.js'
import { markPostcode } from '../detectors/postcode.js'
import { isCoinedWord, isHandle } from '../detectors/username.js'
import { Cue, Word } from '../languages/language.js'
import { type Chunk, chunksOf } from '../text/chunks.js'
import { labelAt } from '../text/label.js'
import type { Scan } from '../text/scan.js'
import { markAnsweredName } from './answered-name.js'

/** An answer stands near the start of its turn. */
const REACH = 40
const SHORT = 8
const SMALL_TALK = Word.common | Word.filler | Word.link
const STRONG_PASSWORD = /^(?=.*\p{Ll})(?=.*\d)(?=.*[!#$%&*@^][\p{L}\d]|.*\p{Lu}.*\d[!#$%*]$)\p{L}[^/=]{7,40}$/u
const ISSUED_PASSWORD = /^(?=.*\p{Ll}.*\p{Lu})(?=.*\d)[^/:]{8,40}$/u
const NEW = /^(?:new|temporary|uusi|новый|neuer?|nuevo|nouveau|nya?)$/
const TRY = /^(?:try|use|enter|type|kokeile|käytä|syötä|попробуйте|введите|наберите|pruebe|prueba|essayez|tapez|prova)$/
const TYPED = /^(?:typed?|enter(?:ed)?|press(?:ed)?|punch(?:ed)?)$/
const API_KEY = /^[a-z]{2,8}_(?:live|test|prod)_[A-Za-z\d]{16,}$/
const BARE_HANDLE = /^@|^\p{Ll}{2,}[._][\p{Ll}\d._]+$/u
const SPELLED_DIGITS = 6

/** One user turn, with the parts of it that no detector has claimed. */
interface Reply {
  scan: Scan
  chunks: Chunk[]
  isFree: (i: number) => boolean
}

const isReference = (scan: Scan, i: number): boolean =>
  (labelAt(scan, scan.at(i).start).direct & Cue.reference) !== 0 || /[#-]$/.test(scan.gap(i))

/** The words of a short reply that are left after its small talk: "it's lighthouse". */
function markRemainingWords({ scan, isFree }: Reply, type: string): void {
  if (scan.tokens.length > SHORT || scan.text.includes('?')) return
  const isSmallTalk = (i: number): boolean => (scan.at(i).word & SMALL_TALK) !== 0 || scan.at(i).cue !== 0
  let first = 0
  while (scan.has(first) && (isSmallTalk(first) || !isFree(first))) first++
  let last = first - 1
  while (isFree(last + 1) && !isSmallTalk(last + 1) && (last < first || /^[ '-]?$/.test(scan.gap(last + 1)))) last++
  const isStated =
    first === 0 || scan.gap(first) !== ' ' || scan.at(first - 1).word & Word.link || scan.word(first - 1) === 'its'
  if (last >= first && isStated && scan.gap(last + 1) !== ' ') scan.markTokens(type, first, last)
}

function markPins({ scan, chunks, isFree }: Reply): void {
  for (let i = 0; i < REACH && scan.has(i); i++) {
    const pin = isFree(i) && scan.at(i).numeric && !/^[.,:/]$/.test(scan.gap(i)) ? pinAt(scan, i) : undefined
    const endsLongerNumber = scan.gap(i) === ' ' && isFree(i - 1) && scan.at(i - 1).hasDigit
    const isCounted = scan.gap(i) === ' ' && scan.at(i - 1).word & Word.determiner && scan.isEnglish
    // "EA 227" is a fault's.
    const hasSeries = scan.gap(i) === ' ' && scan.length(i - 1) <= 2 && scan.isShouted(i - 1) && !scan.at(i - 1).word
    if (!pin || endsLongerNumber || isCounted || hasSeries || isReference(scan, i) || scan.gap(i + 1) === '/') continue
    scan.mark('SECRET', scan.at(i).start, scan.at(i).start + pin.length)
    i = scan.indexAt(scan.at(i).start + pin.length - 1)
  }
  // Backup codes and door codes have letters too.
  if (chunks.length > 4 || scan.asked & Cue.reference) return
  for (const { text, start, end, first } of chunks) {
    const isCode = /^(?:(?=.*\d)(?=.*[a-z])[a-z\d-]{6,30}|\d{1,3}[ab]\d{1,3})$/i.test(text)
    if (isCode && !scan.isQuantity(first) && !isReference(scan, first)) scan.mark('SECRET', start, end)
  }
}

function markPassword(reply: Reply): void {
  const { scan, chunks } = reply
  const found = chunks.filter(
    ({ text, first }) =>
      // In a sentence, "PayPal" is a brand.
      looksLikePassword(text) &&
      (chunks.length <= 2 || /\P{L}/u.test(text)) &&
      !scan.isQuantity(first) &&
      !isReference(scan, first)
  )
  for (const { start, end } of found) scan.mark('SECRET', start, end)
  if (found.length === 0) markRemainingWords(reply, 'SECRET')
}

/** While a password or a PIN is being talked about, the assistant may give a new one: "Yours is now Tq7m-Vx42". */
export function markIssuedSecret(scan: Scan, asked: number): void {
  if (!(asked & (Cue.password | Cue.pin)) || !/\d/.test(scan.text)) return
  for (const { text, start, end, first } of chunksOf(scan)) {
    const isNew = scan.at(first - 1).word & Word.copula && [2, 3].some((back) => NEW.test(scan.word(first - back)))
    const isPin = asked & Cue.pin && /^\d{4,8}$/.test(text) && (isNew || TRY.test(scan.word(first - 1)))
    const isPassword = asked & Cue.password && ISSUED_PASSWORD.test(text) && !isReference(scan, first)
    if ((isPin && !scan.isQuantity(first)) || isPassword) scan.mark('SECRET', start, end)
  }
}

/** "I type 4471 and it blinks". */
function markTypedCode({ scan, isFree }: Reply): void {
  for (let i = 1; i < REACH && scan.has(i) && !(scan.asked & Cue.reference); i++) {
    const isCode = scan.at(i).numeric && /^\d{4,6}$/.test(scan.word(i)) && TYPED.test(scan.word(i - 1))
    if (isCode && scan.word(i - 2) === 'i' && isFree(i) && !scan.isQuantity(i)) scan.markTokens('SECRET', i, i)
  }
}

/** The part of a mail address before its at sign, sent alone. */
function markMailbox({ scan, chunks }: Reply): void {
  const [only] = chunks
  if (only?.first === 0 && only.last === scan.tokens.length - 1 && isHandle(only) && /^\p{Ll}{3}/u.test(only.text))
    scan.mark('EMAIL', only.start, only.end)
}

function markUsername({ scan, chunks }: Reply): void {
  const isBare = chunks.length === 1
  const found =
    chunks.find(
      (chunk) => isHandle(chunk) && !scan.isQuantity(chunk.first) && !(scan.at(chunk.first - 1).cue & Cue.reference)
    ) ??
    chunks.find((chunk) =>
      isBare
        ? /^[\p{L}\d-]{3,}$/u.test(chunk.text) && !(scan.at(0).word & SMALL_TALK)
        : (scan.isEnglish || (chunk.first === 0 && isUnknown(scan, 0) && (scan.at(1).word & Word.conjunction) !== 0)) &&
          isCoinedWord(scan, chunk)
    )
  if (found) scan.mark('USERNAME', found.start, found.end)
}

/** Documents have too many formats to list: groups of letters and digits, with five digits or more, or the last four alone. */
function markDocument({ scan, isFree }: Reply, type: string): void {
  const isGroup = (i: number): boolean =>
    isFree(i) &&
    (scan.at(i).hasDigit
      ? !scan.isQuantity(i)
      : scan.length(i) <= 2 && (scan.isShouted(i) || !(scan.at(i).word & Word.common)))
  // "Passport number and flight?"
  const isSecondAnswer = (i: number): boolean =>
    (scan.asked & Cue.reference) !== 0 && scan.at(i - 1).hasDigit && scan.length(i - 1) > 5
  for (let first = 0; first < REACH && scan.has(first); first++) {
    if (!isGroup(first)) continue
    let last = first
    while (
      last < first + SHORT &&
      /^[ ./-]$/.test(scan.gap(last + 1)) &&
      isGroup(last + 1) &&
      !isSecondAnswer(last + 1)
    )
      last++
    const text = scan.lower.slice(scan.at(first).start, scan.at(last).end)
    const isLastFour = type === 'NATIONAL_ID' && scan.tokens.length === 1 && /^\d{4}$/.test(text)
    const isLong = text.replace(/\D/g, '').length >= (/^\d+$/.test(text) ? 6 : 5)
    if ((isLong || isLastFour) && !isReference(scan, first)) {
      scan.markTokens(type, first, last)
      if (isSecondAnswer(last + 1)) return
    }
    first = last
  }
}

/** Where an address was asked for, a stretch with a name and a house number is one, with or without a street type. */
function markAddress({ scan, isFree }: Reply): void {
  const isPart = (i: number): boolean =>
    isHouse(scan, i) ||
    (scan.at(i).word & (Word.particle | Word.unit)) !== 0 ||
    (isName(scan, i, true) && !(scan.at(i).word & Word.filler)) ||
    (scan.length(i) === 1 && scan.gap(i + 1).startsWith('/'))
  for (let first = 0; first < REACH && scan.has(first); first++) {
    if (!isPart(first)) continue
    let last = first
    while (
      last < first + SHORT &&
      /^(?:[./]? |[/'-])$/.test(scan.gap(last + 1)) &&
      isPart(last + 1) &&
      !(scan.at(last).numeric && scan.gap(last + 1) === '. ')
    )
      last++
    const parts = Array.from({ length: last - first + 1 }, (_, i) => first + i)
    const isNumbered = parts.some((i) => isHouse(scan, i) && isFree(i) && !isReference(scan, i))
    const isNamed = parts.some((i) => !scan.at(i).hasDigit && scan.length(i) > 2)
    const standsAlone = scan.gap(first) !== ' ' && scan.gap(last + 1) !== ' '
    // A house may have a name in place of a number. What stands last is the town.
    const isHouseName =
      standsAlone &&
      last > first &&
      scan.gap(last + 1) === ', ' &&
      scan.at(first).capital &&
      scan.at(last).capital &&
      isFree(first) &&
      placeLength(scan, first) === 0
    if (isHouseName) scan.markTokens('ADDRESS', first, last)
    else if (
      isNumbered &&
      isNamed &&
      (standsAlone ||
        (parts.length > 2 && scan.at(first).numeric && scan.gap(last + 1) !== ' ') ||
        parts.some((i) => !scan.at(i).hasDigit && !isOrdinary(scan, i)))
    )
      scan.markTokens('ADDRESS', first, last)
    first = last
  }
}

function markPostcodes({ scan, isFree }: Reply): void {
  for (let i = 0; i < REACH && scan.has(i); i++) {
    const isLettered = !scan.at(i).numeric
    const isSure = scan.asked & Cue.postcode || isLettered || scan.length(i) === 5 || placeLength(scan, i + 1) > 0
    if (isFree(i) && scan.at(i).hasDigit && isSure && !isReference(scan, i)) markPostcode(scan, i)
  }
}

/** "Oh seven seven double oh …". */
function markSpelledNumber(scan: Scan): void {
  for (let first = 0; first < REACH && scan.has(first); first++) {
    let last = first - 1
    while (scan.at(last + 1).word & Word.digit) last++
    const isPin = scan.asked & Cue.pin && last - first >= 2
    if (isPin || last - first + 1 >= SPELLED_DIGITS)
      scan.markTokens(isPin ? 'SECRET' : scan.asked & Cue.card ? 'CARD' : 'PHONE', first, last)
    first = Math.max(first, last)
  }
}

/** Whatever the question was, these shapes are not an order's or a product's. */
function markByShape({ scan, chunks }: Reply): void {
  for (const chunk of chunks) {
    if (
      (STRONG_PASSWORD.test(chunk.text) || API_KEY.test(chunk.text)) &&
      !/@.+\./.test(chunk.text) &&
      !/^\p{L}+#\d+$/u.test(chunk.text.replace(/^\p{Lu}/u, '-')) &&
      !scan.at(chunk.first).cue
    )
      scan.mark('SECRET', chunk.start, chunk.end)
    else if (
      chunks.length === 1 &&
      BARE_HANDLE.test(chunk.text) &&
      isHandle(chunk) &&
      !(scan.asked & (Cue.reference | Cue.thing))
    )
      scan.mark('USERNAME', chunk.start, chunk.end)
  }
}

/** "Nguemo/Haas" is a name even after a question that was not understood. */
const isOnlyNames = (scan: Scan): boolean =>
  scan.tokens.length > 1 &&
  scan.tokens.length <= 4 &&
  scan.tokens.some((_, i) => isUnknown(scan, i)) &&
  scan.tokens.every(
    ({ capital }, i) => (isUnknown(scan, i) || isGivenName(scan, i)) && (capital || isGivenName(scan, 0))
  )

/** What each kind of question makes of a reply, the most exacting first. */
const READERS: [asked: number, read: (reply: Reply) => void][] = [
  [Cue.passport, (reply) => markDocument(reply, 'PASSPORT')],
  [Cue.nationalId, (reply) => markDocument(reply, 'NATIONAL_ID')],
  [Cue.address, markAddress],
  [Cue.address | Cue.postcode, markPostcodes],
  [Cue.pin, markPins],
  [Cue.username, markUsername],
  [Cue.email, markMailbox],
  [Cue.password, markPassword],
  [Cue.secretWord, (reply) => markRemainingWords(reply, 'SECRET')],
  [Cue.diagnosis, (reply) => markRemainingWords(reply, 'HEALTH')]
]

/** Finds what a user's turn holds only because of the question before it. It runs after the detectors. */
export function markAnswers(scan: Scan): void {
  const mayBeCoined = /[\d._@]/.test(scan.text)
  const chunks = mayBeCoined || scan.asked & (Cue.username | Cue.password) ? chunksOf(scan) : []
  const reply = (): Reply => {
    const covered = scan.covered()
    return { scan, chunks: chunks.filter(({ first }) => !covered[first]), isFree: (i) => scan.has(i) && !covered[i] }
  }
  for (const [asked, read] of READERS) if (scan.asked & asked) read(reply())
  if (mayBeCoined) for (const read of [markByShape, markTypedCode]) read(reply())
  markSpelledNumber(scan)
  if (
    !(scan.asked & Cue.name) &&
    !((scan.asked & ~(Cue.passport | Cue.nationalId)) === Cue.person && isOnlyNames(scan))
  )
    return
  // The detectors may have found half of the name, so names do not count as claimed.
  markAnsweredName(scan, scan.covered('PERSON'))
}
