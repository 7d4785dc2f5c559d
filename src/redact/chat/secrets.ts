// Passwords, codes and user names that only the course of a chat gives away.
import { looksLikePassword } from '../detectors/password.js'
import { pinAt } from '../detectors/pin.js'
import { markUsualPlates } from '../detectors/plate.js'
import { isCoinedWord, isHandle } from '../detectors/username.js'
import type { Cue } from '../languages/language.js'
import type { Tags } from '../tags.js'
import { type Chunk, chunksOf } from '../text/chunks.js'
import { isReference } from '../text/label.js'
import type { Scan } from '../text/scan.js'
import { isSmallTalk, markRemainingWords, REACH, type Reply } from './reply.js'

const STRONG_PASSWORD = /^(?=.*\p{Ll})(?=.*\d)(?=.*[!#$%&*@^][\p{L}\d]|.*\p{Lu}.*\d[!#$%*]$)\p{L}[^/=]{7,40}$/u
const ISSUED_PASSWORD = /^(?=.*\p{Ll}.*\p{Lu})(?=.*\d)[^/:]{8,40}$/u
const API_KEY = /^[a-z]{2,8}_(?:live|test|prod)_[A-Za-z\d]{16,}$/
/** A mail address, or a word with a number sign: "order#123". */
const NO_PASSWORD = /@.+\.|^\p{Ll}\p{L}*#\d+$/u
/** Backup codes and door codes have letters too. */
const LETTERED_CODE = /^(?:(?=.*\d)(?=.*[a-z])[a-z\d-]{6,30}|\d{1,3}[ab]\d{1,3})$/i
const BARE_HANDLE = /^@|^\p{Ll}{2,}[._][\p{Ll}\d._]+$/u

const mayBeSecret = (scan: Scan, i: number): boolean => !scan.isQuantity(i) && !isReference(scan, i)

/** Whether a number goes on from the word before it: a longer number or an amount ("the 250"). */
function continuesOther({ scan, isFree }: Reply, i: number): boolean {
  if (scan.opensClause(i)) return /^[.,:/]$/.test(scan.gap(i))
  if (scan.at(i - 1).hasDigit) return isFree(i - 1)
  return scan.is(i - 1, 'determiner') && scan.isEnglish
}

export function markPins(reply: Reply): void {
  const { scan, chunks, isFree } = reply
  for (let i = 0; i < REACH && scan.has(i); i++) {
    const pin = isFree(i) && scan.gap(i + 1) !== '/' ? pinAt(scan, i) : undefined
    if (!pin || continuesOther(reply, i) || isReference(scan, i)) continue
    scan.mark('SECRET', scan.at(i).start, scan.at(i).start + pin.length)
    i = scan.indexAt(scan.at(i).start + pin.length - 1)
  }
  if (chunks.length > 4 || scan.asked.has('reference')) return
  for (const { text, start, end, first } of chunks)
    if (LETTERED_CODE.test(text) && mayBeSecret(scan, first)) scan.mark('SECRET', start, end)
}

export function markPassword(reply: Reply): void {
  const { scan, chunks } = reply
  // In a sentence, "PayPal" is a brand.
  const isPassword = ({ text, first }: Chunk): boolean =>
    looksLikePassword(text) && (chunks.length <= 2 || /\P{L}/u.test(text)) && mayBeSecret(scan, first)
  const found = chunks.filter(isPassword)
  for (const { start, end } of found) scan.mark('SECRET', start, end)
  if (found.length === 0) markRemainingWords(reply, 'SECRET')
}

export function markUsername({ scan, chunks }: Reply): void {
  const isNamed = (chunk: Chunk): boolean => isHandle(chunk) && mayBeSecret(scan, chunk.first)
  // Outside English, an unknown word may be any word, unless it opens the reply as the first of two answers.
  const isWord = (chunk: Chunk): boolean =>
    chunks.length === 1
      ? /^[\p{L}\d-]{3,}$/u.test(chunk.text) && !isSmallTalk(scan, 0)
      : (scan.isEnglish || (chunk.first === 0 && scan.is(1, 'conjunction'))) && isCoinedWord(scan, chunk)
  const found = chunks.find(isNamed) ?? chunks.find(isWord)
  if (found) scan.mark('USERNAME', found.start, found.end)
}

/** "We type 4471 and it blinks", "try 7715". */
const isKeyedIn = (scan: Scan, { text, first }: Chunk): boolean =>
  scan.is(first - 1, 'keyIn') && /^(?!20[123]\d$)\d{4,6}$/.test(text) && !scan.isQuantity(first)

/** Whatever the question was, these are not an order's or a product's. */
export function markUnasked({ scan, chunks }: Reply): void {
  const mayBeOther = scan.asked.has('reference', 'thing')
  for (const chunk of chunks) {
    const { text, start, end, first } = chunk
    const isShaped = (STRONG_PASSWORD.test(text) || API_KEY.test(text)) && !NO_PASSWORD.test(text)
    const isCode = !scan.asked.has('reference') && isKeyedIn(scan, chunk)
    if (isCode || (isShaped && scan.at(first).cue.isEmpty)) scan.mark('SECRET', start, end)
    else if (chunks.length === 1 && !mayBeOther && BARE_HANDLE.test(text) && isHandle(chunk))
      scan.mark('USERNAME', start, end)
  }
}

/** The assistant may give out a code, or another value of the kind that it asked for: "The new one is 8830". */
export function markIssued(scan: Scan, topics: Tags<Cue>): void {
  if (topics.has('plate')) markUsualPlates(scan)
  if (!topics.has('password') && !/\d{4}/.test(scan.text)) return
  for (const chunk of chunksOf(scan)) {
    const { text, start, end, first } = chunk
    const isNew = scan.is(first - 1, 'copula') && (scan.is(first - 2, 'fresh') || scan.is(first - 3, 'fresh'))
    const isPin =
      isKeyedIn(scan, chunk) || (topics.has('pin') && /^\d{4,8}$/.test(text) && (isNew || scan.is(first - 1, 'keyIn')))
    const isPassword = topics.has('password') && ISSUED_PASSWORD.test(text)
    if ((isPin || isPassword) && mayBeSecret(scan, first)) scan.mark('SECRET', start, end)
  }
}
