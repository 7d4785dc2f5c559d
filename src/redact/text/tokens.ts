import type { Cue } from '../languages/language.js'
import type { Tags } from '../tags.js'
import type { Range } from '../types.js'
import type { WordList } from '../words/lists.js'
import { childOf, type Entry, lexicon, type Meaning, NO_MEANING, SPACE } from './lexicon.js'

/** A run of letters and digits. Every token of a phrase has its `cue`, and the first has its `asks`. */
export interface Token extends Range, Meaning {
  lower: string
  /** What stands between it and the token before it. */
  gap: string
  capital: boolean
  /** Starts with a digit. */
  numeric: boolean
  hasDigit: boolean
  /** The word lists that hold it, once `Scan.isListed` has looked it up. */
  listed: Tags<WordList> | undefined
}

/** Tokens in a row, by the indexes of the first and the last. */
export interface Run {
  first: number
  last: number
}

export interface Phrase extends Run {
  cue: Tags<Cue>
}

/** Chinese, Japanese and Korean, which are not cut into tokens. A name in them is looked for as it stands. */
export const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}ー]+/u

const OTHER = 0
const LOWER = 1
const UPPER = 2
const DIGIT = 3

const kinds = Uint8Array.from({ length: 0x2000 }, (_, code) => {
  const char = String.fromCharCode(code)
  if (/\d/.test(char)) return DIGIT
  if (/\p{Lu}/u.test(char)) return UPPER
  return /\p{L}/u.test(char) ? LOWER : OTHER
})

function kindAt(text: string, at: number): number {
  if (at >= text.length) return OTHER
  const code = text.charCodeAt(at)
  return code < kinds.length ? (kinds[code] ?? OTHER) : OTHER
}

export function isAlphanumeric(text: string, at: number): boolean {
  return at >= 0 && kindAt(text, at) !== OTHER
}

export function newToken(lower: string, start: number, first: number, hasDigit: boolean, gap = '\n\n'): Token {
  const { word, cue, asks } = NO_MEANING
  const [end, capital, numeric] = [start + lower.length, first === UPPER, first === DIGIT]
  return { start, end, lower, gap, capital, numeric, hasDigit, word, cue, asks, listed: undefined }
}

const isHump = (text: string, at: number): boolean =>
  kindAt(text, at - 1) === LOWER && kindAt(text, at - 2) === LOWER && kindAt(text, at + 1) === LOWER

export function tokenize(text: string, lower: string): Token[] {
  const tokens: Token[] = []
  for (let at = 0; at < text.length; ) {
    const first = kindAt(text, at)
    const start = at++
    if (first === OTHER) continue
    let hasDigit = first === DIGIT
    for (let kind = kindAt(text, at); kind !== OTHER; kind = kindAt(text, ++at)) {
      // Keys in camel case are phrases: phoneNumber, accessToken.
      if (kind === UPPER && !hasDigit && at - start > 2 && isHump(text, at)) break
      if (kind === DIGIT) hasDigit = true
    }
    const gap = tokens.length > 0 ? text.slice(tokens[tokens.length - 1]?.end, start) : undefined
    tokens.push(newToken(lower.slice(start, at), start, first, hasDigit, gap))
  }
  return tokens
}

/** Follows the letters of a token through the trie. Past its last entry, a word has that entry's `stem`. */
function follow(from: Entry, lower: string, { start, end }: Token): { meaning: Meaning; entry?: Entry } {
  let entry = from
  for (let at = start; at < end; at++) {
    const child = childOf(entry, lower.charCodeAt(at))
    if (!child) return { meaning: entry.stem, entry: undefined }
    entry = child
  }
  return { meaning: entry.whole, entry }
}

/** The first half of "couldn't" is no name, whatever it is. */
const isNegation = (lower: string, { end }: Token): boolean =>
  lower.charAt(end) === "'" && lower.startsWith("n't", end - 1)

const joinsPhrase = (next: Token | undefined): boolean =>
  next !== undefined && next.gap.length <= 2 && next.gap[0] !== ','

/** Gives the tokens their meanings, and returns the cue phrases in order. A phrase inside a longer one does not count. */
export function tag(lower: string, tokens: Token[]): Phrase[] {
  const phrases: Phrase[] = []
  let askedUntil = -1
  tokens.forEach((token, first) => {
    let phrase: Phrase | undefined
    let from: Entry | undefined = lexicon
    for (let last = first, part = tokens[last]; from && part; part = tokens[++last]) {
      const { meaning, entry } = follow(from, lower, part)
      if (last === first) token.word = isNegation(lower, token) ? meaning.word.with(['common']) : meaning.word
      if (!meaning.cue.isEmpty) phrase = { cue: meaning.cue, first, last }
      const asks = meaning.asks.isEmpty ? meaning.cue : meaning.asks
      if (!asks.isEmpty && last > askedUntil) [token.asks, askedUntil] = [asks, last]
      from = entry && joinsPhrase(tokens[last + 1]) ? childOf(entry, SPACE) : undefined
    }
    if (!phrase || tokens[phrase.last]?.cue.isEmpty === false) return
    phrases.push(phrase)
    for (const part of tokens.slice(first, phrase.last + 1)) part.cue = phrase.cue
  })
  return phrases
}
