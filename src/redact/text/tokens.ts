import type { Range } from '../types.js'
import { childOf, type Entry, lexicon } from './lexicon.js'

/** A run of letters and digits. */
export interface Token extends Range {
  capital: boolean
  /** Starts with a digit. */
  numeric: boolean
  hasDigit: boolean
  /** Bits of `Word`. */
  word: number
  /** Bits of `Cue`, on every token of the phrase. */
  cue: number
  /** Bits of `Cue`: what the phrase that starts here asks for, if it stands in a question. */
  asks: number
  /** Bits of `Listed`, once `Scan.listed` has looked the word up. */
  listed: number | undefined
}

/** A cue phrase, with the positions of its first and last token. */
export interface Phrase {
  cue: number
  first: number
  last: number
}

const OTHER = 0
const LOWER = 1
const UPPER = 2
const DIGIT = 3
const SPACE = 32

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

export function tokenize(text: string): Token[] {
  const tokens: Token[] = []
  for (let at = 0; at < text.length; ) {
    const first = kindAt(text, at)
    if (first === OTHER) {
      at++
      continue
    }
    const start = at++
    let hasDigit = first === DIGIT
    for (let kind = kindAt(text, at); kind !== OTHER; kind = kindAt(text, ++at)) {
      // Keys in camel case are phrases: phoneNumber, accessToken.
      if (kind === UPPER && first !== DIGIT && !hasDigit && at - start > 2 && isHump(text, at)) break
      if (kind === DIGIT) hasDigit = true
    }
    tokens.push({
      start,
      end: at,
      capital: first === UPPER,
      numeric: first === DIGIT,
      hasDigit,
      word: 0,
      cue: 0,
      asks: 0,
      listed: undefined
    })
  }
  return tokens
}

function isHump(text: string, at: number): boolean {
  return kindAt(text, at - 1) === LOWER && kindAt(text, at - 2) === LOWER && kindAt(text, at + 1) === LOWER
}

/** Marks the tokens with their word classes and cues, and returns the cue phrases in order. */
export function tag(lower: string, tokens: Token[]): Phrase[] {
  const phrases: Phrase[] = []
  let taken = -1
  let asked = -1
  for (let first = 0; first < tokens.length; first++) {
    let entry: Entry | undefined = lexicon
    let cue = 0
    let last = first
    let asks = 0
    let lastAsking = first
    for (let i = first, token = tokens[i]; token && entry; token = tokens[++i]) {
      let found = 0
      let sought = 0
      let word = 0
      for (let at = token.start; entry && at < token.end; at++) {
        entry = childOf(entry, lower.charCodeAt(at))
        if (!entry) break
        found = entry.stemCue || found
        sought = entry.stemAsks || sought
        word |= entry.stemWord
      }
      if (entry) {
        found = entry.cue || found
        sought = entry.asks || sought
      }
      if (i === first) token.word = word | (entry?.word ?? 0)
      if (found) {
        cue = found
        last = i
      }
      if (sought || found) {
        asks = sought || found
        lastAsking = i
      }
      const following = tokens[i + 1]
      if (!following || following.start - token.end > 2 || lower.charAt(token.end) === ',') break
      entry = entry && childOf(entry, SPACE)
    }
    const opening = tokens[first]
    if (opening && asks && lastAsking > asked) {
      opening.asks = asks
      asked = lastAsking
    }
    if (!cue || last <= taken) continue
    phrases.push({ cue, first, last })
    for (let i = first, token = tokens[i]; token && i <= last; token = tokens[++i]) token.cue = cue
    taken = last
  }
  return phrases
}
