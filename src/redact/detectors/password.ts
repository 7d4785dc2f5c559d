import { endingPattern } from '../languages/index.js'
import { matchAt, type Scan } from '../text/scan.js'
import type { Phrase } from '../text/tokens.js'

const REACH = 6
const ASSIGNED = /^(["'*]{0,2} ?(?:=>|[:=]) ?\*{0,2} ?)(?:"(.{0,200}?)"(?![^\s,;.&)}\]])|'([^'\n]{1,200})'|(\S))/
const QUOTED = /["'«`]([^"'»`\n]{3,100})["'»`]/y
const VALUE_END = /\s|[&;]\w{1,40}=|",|"\}|,"|$/g
const STATES = endingPattern('state')

/** The characters up to the next space, less the punctuation of the sentence or the query string around them. */
function valueAt(scan: Scan, at: number): string {
  let end = matchAt(VALUE_END, scan.text, at)?.index ?? at
  while (end > at && '.,;:)}"\'»?'.includes(scan.text.charAt(end - 1))) end--
  return scan.text.slice(at, end)
}

export function looksLikePassword(value: string): boolean {
  if (value.length < 4 || value.length > 2000) return value.length > 2000
  const isOther = /^https?:|^\[REDACTED|^\d{1,3}-\p{L}+$|@.+\.\w/u.test(value)
  return !isOther && /\d|\p{Ll}\p{Lu}|[_@#$%^&+!]\p{L}/u.test(value)
}

/** "My password is sunshine" ends with the password. "… is too short" and "… is expired" only describe it. */
function endOfPlainWords(scan: Scan, from: number): number {
  for (let i = from; i < from + 24; i++) {
    const { word, cue, end, numeric } = scan.at(i)
    const isEveryday = word.has('common', 'link') || !cue.isEmpty || numeric || STATES.test(scan.word(i))
    const endsClause = !/^[ '-]$/.test(scan.gap(i + 1)) || scan.is(i + 1, 'conjunction')
    // A passphrase of three words or more may well hold an everyday one.
    if (isEveryday && (i > from || endsClause || !scan.at(i + 1).word.isEmpty || scan.endsClause(i + 1))) return 0
    if (endsClause) return end - scan.at(from).start > 3 ? end : 0
  }
  return 0
}

function markValue(scan: Scan, start: number, value: string): number {
  if (value) scan.mark('SECRET', start, start + value.length)
  return start + value.length
}

/** `password: x`, `"token": "x"`, `pwd=x`. Returns where the value ends, or 0. */
function markAssigned(scan: Scan, key: number): number {
  const { end } = scan.at(key)
  const assigned = ASSIGNED.exec(scan.text.slice(end, end + 210))
  if (!assigned) return 0
  const start = end + (assigned[1]?.length ?? 0)
  const quoted = assigned[2] ?? assigned[3]
  if (quoted !== undefined) return markValue(scan, start + 1, quoted)
  // These are ruled out before the value is read: reading a long one again for every cue in it is quadratic.
  const next = scan.at(key + 1)
  const isKey = next.cue.has('password') && /^ ?[:=]/.test(scan.gap(key + 2))
  if (isKey || /^(?:[{[]|https?:)/.test(scan.text.slice(start, start + 6))) return 0
  const value = valueAt(scan, start)
  const isWord = next.word.has('common') && value.length === next.end - next.start
  return value.length > 2 && !isWord ? markValue(scan, start, value) : 0
}

/** The quoted or password-like value that follows a token. Digits alone count only straight after the cue. */
function markShaped(scan: Scan, i: number, start: number, isDirect: boolean): number {
  const quoted = isDirect && matchAt(QUOTED, scan.text, start)?.[1]
  if (quoted) return markValue(scan, start + 1, quoted)
  const value = valueAt(scan, start)
  // Digests are blanked like dates and amounts, but a key may well be one.
  const isQuantity = scan.isQuantity(i + 1) && !/\p{L}{3}|[\da-f]{24}/iu.test(value)
  if (isQuantity || !looksLikePassword(value)) return 0
  return isDirect || /\p{L}/u.test(value) ? markValue(scan, start, value) : 0
}

/** Plain words are a password only where they are declared to be one: "my password is sunshine". */
function markWords(scan: Scan, { cue, first, last }: Phrase, i: number, start: number): number {
  const words = scan.text.slice(start, endOfPlainWords(scan, i + 1))
  const isAnswer = !scan.is(i + 1, 'common', 'link') && !scan.isCue(i + 1, 'person') && scan.length(i + 1) > 2
  if (cue.has('secretWord') && isAnswer) return markValue(scan, start, words || valueAt(scan, start))
  // Russian needs no "is" after "my password", and a word in Latin letters stands out in it.
  const omitsCopula = /[а-я]/.test(scan.word(last)) && (scan.is(first - 1, 'my') || /^[a-z]/.test(scan.word(last + 1)))
  const isDeclared = i === last ? omitsCopula : scan.is(i, 'copula')
  return isDeclared && words ? markValue(scan, start, words) : 0
}

/** The sentence ends, or another cue takes over. "Password1" is no cue, but the password. */
function endsSubject(scan: Scan, i: number): boolean {
  if (!scan.has(i) || /[.?!]\s|["\]}],/.test(scan.gap(i))) return true
  const isWholeWord = !scan.at(i).hasDigit && /^[:=\s]/.test(scan.gap(i + 1))
  return isWholeWord && scan.isCue(i, 'reference', 'phone', 'card', 'password')
}

/** Returns where the password ends, or 0. */
function markPasswordAfter(scan: Scan, phrase: Phrase): number {
  const lastLink = scan.runEnd(phrase.last, REACH, (i) => scan.is(i, 'link') || scan.gap(i) === "'")
  for (let i = phrase.last; i <= phrase.last + REACH; i++) {
    const gap = scan.gap(i + 1)
    const isDirect = i <= lastLink
    const assignedEnd = isDirect && /[:=]/.test(gap) ? markAssigned(scan, i) : 0
    if (assignedEnd || endsSubject(scan, i + 1)) return assignedEnd
    const space = Math.max(gap.lastIndexOf(' '), gap.lastIndexOf('\n'))
    if (space < 0) continue
    const start = scan.at(i).end + space + 1
    const end = markShaped(scan, i, start, isDirect) || (isDirect && markWords(scan, phrase, i, start))
    if (end) return end
  }
  return 0
}

/** "Tried Maple#2211 as the password", "hunter2 is my password". */
function markPasswordBefore(scan: Scan, { first }: Phrase): void {
  const link = first - 2
  if (!(scan.is(link, 'copula') || scan.word(link) === 'as') || !scan.is(first - 1, 'link') || scan.opensClause(link))
    return
  const { end } = scan.at(link - 1)
  const value = /\S{6,}$/.exec(scan.text.slice(Math.max(0, end - 64), end))?.[0] ?? ''
  if (/\p{L}/u.test(value) && looksLikePassword(value)) scan.mark('SECRET', end - value.length, end)
}

export function detectPasswords(scan: Scan): void {
  let covered = 0
  for (const phrase of scan.phrases) {
    if (scan.at(phrase.first).start < covered) continue
    if (phrase.cue.has('password', 'secretWord')) covered = markPasswordAfter(scan, phrase)
    if (phrase.cue.has('password')) markPasswordBefore(scan, phrase)
  }
}
