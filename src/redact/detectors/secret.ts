import { endingPattern } from '../languages/index.js'
import { Cue, Word } from '../languages/language.js'
import { BLANK } from '../text/quantities.js'
import type { Scan } from '../text/scan.js'
import type { Phrase } from '../text/tokens.js'

const REACH = 6
const ASSIGNED = /^(["'*]{0,2} ?(?:=>|[:=]) ?\*{0,2} ?)(?:"(.{0,200}?)"(?![^\s,;.&)}\]])|'([^'\n]{1,200})'|(\S))/
const QUOTED = /["'«`]([^"'»`\n]{3,100})["'»`]/y
const CHUNK = /\S+/y
const PIN = /(?:\d{3}[ -]\d{3}|\d(?: \d){2,7}|\d\d(?:[ -]\d\d){1,2}|\d{3,8})(?![\da-z]|[.,-]\d)/y
const STATES = endingPattern('state')

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at
  return pattern.exec(text)
}

/** The characters up to the next space, less the punctuation of the sentence or the query string around them. */
function valueAt(scan: Scan, at: number): string {
  const chunk = matchAt(CHUNK, scan.text, at)?.[0] ?? ''
  let end = chunk.search(/[&;]\w{1,40}=|",|"\}|$/)
  while (end > 0 && '.,;:)}"\'»?'.includes(chunk.charAt(end - 1))) end--
  return chunk.slice(0, end)
}

function looksLikePassword(value: string): boolean {
  if (value.length < 4 || value.length > 2000) return value.length > 2000
  return (
    !/^https?:|^\[REDACTED|^\d{1,3}-\p{L}+$|@.+\.\w/u.test(value) && /\d|\p{Ll}\p{Lu}|[_@#$%^&+!]\p{L}/u.test(value)
  )
}

/** "My password is sunshine" ends with the password. "… is too short" and "… is expired" only describe it. */
function endOfPlainWords(scan: Scan, from: number): number {
  for (let i = from; i < from + 24; i++) {
    const { word, cue, end, numeric } = scan.at(i)
    const isEveryday = word & (Word.common | Word.link) || cue || numeric || STATES.test(scan.word(i))
    const endsClause = !/^[ '-]$/.test(scan.gap(i + 1)) || scan.at(i + 1).word & Word.conjunction
    // A passphrase of three words or more may well hold an everyday one.
    if (isEveryday && (i > from || endsClause || scan.at(i + 1).word || scan.gap(i + 2) !== ' ')) return 0
    if (endsClause) return end - scan.at(from).start > 3 ? end : 0
  }
  return 0
}

/** Returns where the password ends, or 0. */
function markPassword(scan: Scan, { cue, first, last }: Phrase): number {
  const mark = (start: number, value: string): number => {
    scan.mark('SECRET', start, start + value.length)
    return start + value.length
  }
  // Russian needs no "is" after "my password", and a word in Latin letters stands out in it.
  const omitsCopula =
    /[а-я]/.test(scan.word(last)) && (scan.at(first - 1).word & Word.my || /^[a-z]/.test(scan.word(last + 1)))
  let stated = false
  for (let i = last; i <= last + REACH && scan.has(i); i++) {
    const { end } = scan.at(i)
    const gap = scan.gap(i + 1)
    const next = scan.at(i + 1)
    const direct: boolean = i === last || stated
    const assigned = /[:=]/.test(gap) && ASSIGNED.exec(scan.text.slice(end, end + 210))
    if (assigned && direct) {
      const start = end + (assigned[1]?.length ?? 0)
      const quoted = assigned[2] ?? assigned[3]
      if (quoted !== undefined) return quoted ? mark(start + 1, quoted) : 0
      const value = valueAt(scan, start)
      const isWord = next.word & Word.common && value.length === next.end - next.start
      const isKey = /^ ?[:=]/.test(scan.gap(i + 2)) && next.cue & Cue.password
      if (value.length > 2 && !isWord && !isKey && !/^(?:[{[]|https?:)/.test(value)) return mark(start, value)
    }
    if (!scan.has(i + 1) || /[.?!]\s|["\]}],/.test(gap) || next.cue & (Cue.reference | Cue.phone | Cue.card)) return 0
    // The next cue looks further by itself.
    if (next.cue & Cue.password && gap === ' ' && scan.gap(i + 2) === ' ') return 0
    if (!gap.includes(' ') && !gap.includes('\n')) continue
    const start = end + Math.max(gap.lastIndexOf(' '), gap.lastIndexOf('\n')) + 1
    const quoted = direct && matchAt(QUOTED, scan.text, start)?.[1]
    if (quoted) return mark(start + 1, quoted)
    const value = valueAt(scan, start)
    const isQuantity = scan.withoutQuantities.charAt(next.start) === BLANK && !/\p{L}{3}/u.test(value)
    if (looksLikePassword(value) && !isQuantity && (direct || /\p{L}/u.test(value))) return mark(start, value)
    if (cue & Cue.secretWord && direct && !(next.word & (Word.common | Word.link)) && value.length > 2)
      return mark(start, scan.text.slice(start, endOfPlainWords(scan, i + 1)) || value)
    const declared = (stated && scan.at(i).word & Word.copula) || (i === last && omitsCopula)
    const wordsEnd = declared ? endOfPlainWords(scan, i + 1) : 0
    if (wordsEnd) return mark(start, scan.text.slice(start, wordsEnd))
    stated = direct && (next.word & Word.link) !== 0
  }
  return 0
}

/** "Tried Maple#2211 as the password", "hunter2 is my password". */
function markPasswordBefore(scan: Scan, { first }: Phrase): void {
  const link = first - 2
  if (!(scan.at(link).word & Word.link) || !(scan.at(first - 1).word & Word.link) || scan.gap(link) !== ' ') return
  if (scan.at(link).word & (Word.conjunction | Word.towards | Word.my) || scan.word(link) === 'the') return
  const end = scan.at(link - 1).end
  const value =
    scan.text
      .slice(Math.max(0, end - 64), end)
      .split(/\s/)
      .at(-1) ?? ''
  if (value.length >= 6 && /\p{L}/u.test(value) && looksLikePassword(value))
    scan.mark('SECRET', end - value.length, end)
}

function markPin(scan: Scan, { cue, first, last }: Phrase): void {
  let certain = (cue & Cue.pin) !== 0
  let direct = true
  for (let i = first - 4; i < first; i++) certain ||= (scan.at(i).word & Word.message) !== 0
  // "771204 is the code".
  const before = [first - 2, first - 3].find((i) => /^\d{4,8}$/.test(scan.word(i)) && scan.at(i + 1).word & Word.copula)
  if (before !== undefined && !(scan.at(before - 1).cue & Cue.reference)) scan.markTokens('SECRET', before, before)
  for (let i = last + 1; i <= last + REACH && scan.has(i); i++) {
    const token = scan.at(i)
    if (token.cue & (Cue.reference | Cue.account) && !(token.word & Word.link)) return
    if (token.numeric) {
      const pin = matchAt(PIN, scan.withoutQuantities, token.start)?.[0]
      if (!pin || /^ \d{3}/.test(scan.lower.slice(token.start + pin.length, token.start + pin.length + 4))) continue
      if (certain || (direct && (pin.length >= 4 || scan.spans.at(-1)?.type === 'CARD')))
        scan.mark('SECRET', token.start, token.start + pin.length)
      return
    }
    certain ||= (token.word & Word.message) !== 0
    direct &&= (token.word & Word.link) !== 0
  }
}

/** "cvv123" is one token, so it is no cue. */
const GLUED_PIN = /^(?:cv[vc]|pin)\d{3,6}$/

export function detectSecrets(scan: Scan): void {
  let covered = 0
  for (const phrase of scan.phrases) {
    if (scan.at(phrase.first).start < covered) continue
    if (phrase.cue & (Cue.password | Cue.secretWord)) covered = markPassword(scan, phrase)
    if (phrase.cue & Cue.password) markPasswordBefore(scan, phrase)
    if (phrase.cue & (Cue.pin | Cue.code)) markPin(scan, phrase)
  }
  scan.tokens.forEach(({ hasDigit, numeric, start, end }, i) => {
    if (hasDigit && !numeric && GLUED_PIN.test(scan.word(i))) scan.mark('SECRET', start + 3, end)
  })
}
