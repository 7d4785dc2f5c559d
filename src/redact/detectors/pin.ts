import { indexes, matchAt, type Scan } from '../text/scan.js'
import type { Phrase } from '../text/tokens.js'

const REACH = 6
const PIN = /(?:\d{4} \d{4}|\d{3}[ -]\d{3}|\d\d?(?: \d\d?){2,7}|\d\d(?:[ -]\d\d){1,2}|\d{3,8})(?![\da-z]|[.,-]\d)/y
/** "cvv123" is one token, so it is no cue. */
const GLUED_PIN = /^(?:cv[vc]|pin)\d{3,6}$/

/** The short code that starts at a token, unless it is the start of a longer number. */
export function pinAt(scan: Scan, i: number): string | undefined {
  const { start, numeric } = scan.at(i)
  const pin = numeric ? matchAt(PIN, scan.withoutQuantities, start)?.[0] : undefined
  return pin && !/^ \d{3}/.test(scan.lower.slice(start + pin.length, start + pin.length + 4)) ? pin : undefined
}

/** "771204 is the code". */
function markPinBefore(scan: Scan, { first }: Phrase): void {
  const pin = [first - 2, first - 3].find((i) => /^\d{4,8}$/.test(scan.word(i)) && scan.is(i + 1, 'copula'))
  if (pin !== undefined && !scan.endsClause(pin) && !scan.isQuantity(pin) && !scan.isCue(pin - 1, 'reference'))
    scan.markTokens('SECRET', pin, pin)
}

/** Marks a code, and the others of its length that the user is unsure between: "1596 or 9503". */
function markGuesses(scan: Scan, first: number, length: number): void {
  for (let i = first, guesses = 0; guesses < REACH; guesses++) {
    const { start } = scan.at(i)
    scan.mark('SECRET', start, start + length)
    const next = scan.indexAt(start + length)
    i = scan.runEnd(next - 1, 2, (at) => scan.is(at, 'joiner', 'filler')) + 1
    if (scan.opensSentence(next) || pinAt(scan, i)?.length !== length) return
  }
}

/** "Code" alone is a secret's only if it was sent in a message, or if the number follows at once. */
function markPinAfter(scan: Scan, { cue, first, last }: Phrase): void {
  const end = scan.runEnd(last, REACH, (i) => !scan.isCue(i, 'reference', 'account') || scan.is(i, 'link'))
  const direct = scan.runEnd(last, REACH, (i) => scan.is(i, 'link')) + 1
  // A door code may have a letter in it.
  const codeAt = (i: number): string | undefined =>
    cue.has('pin') && i === direct && /^\d+\p{L}\d+$/u.test(scan.word(i)) ? scan.word(i) : pinAt(scan, i)
  const at = indexes(last + 1, end).find(codeAt)
  if (at === undefined) return
  const length = codeAt(at)?.length ?? 0
  const isCertain = cue.has('pin') || indexes(first - 4, at).some((i) => scan.is(i, 'message'))
  if (isCertain || (at === direct && (length >= 4 || scan.spans.at(-1)?.type === 'CARD'))) markGuesses(scan, at, length)
}

export function detectPins(scan: Scan): void {
  for (const phrase of scan.phrases) {
    if (!phrase.cue.has('pin', 'code')) continue
    markPinBefore(scan, phrase)
    markPinAfter(scan, phrase)
  }
  scan.tokens.forEach(({ hasDigit, numeric, start, end }, i) => {
    if (hasDigit && !numeric && GLUED_PIN.test(scan.word(i))) scan.mark('SECRET', start + 3, end)
  })
}
