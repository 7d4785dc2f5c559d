import type { Span } from '../types.js'
import { lowerCase } from './fold.js'
import { blankQuantities } from './quantities.js'
import { type Phrase, type Token, tag, tokenize } from './tokens.js'

const NO_TOKEN: Token = { start: 0, end: 0, capital: false, numeric: false, hasDigit: false, word: 0, cue: 0 }

/** One folded text, read once for all detectors, and what they have found in it. */
export class Scan {
  readonly text: string
  readonly lower: string
  readonly role: string
  readonly tokens: Token[]
  readonly phrases: Phrase[]
  readonly spans: Span[] = []
  #withoutQuantities: string | undefined

  constructor(text: string, role: string) {
    this.text = text
    this.role = role
    this.lower = lowerCase(text)
    this.tokens = tokenize(text)
    this.phrases = tag(this.lower, this.tokens)
  }

  get withoutQuantities(): string {
    this.#withoutQuantities ??= blankQuantities(this.lower)
    return this.#withoutQuantities
  }

  has(index: number): boolean {
    return index >= 0 && index < this.tokens.length
  }

  /** A token, or an empty one beyond either end. */
  at(index: number): Token {
    return this.has(index) ? (this.tokens[index] ?? NO_TOKEN) : NO_TOKEN
  }

  word(index: number): string {
    const { start, end } = this.at(index)
    return this.lower.slice(start, end)
  }

  /** What stands between a token and the one before it. Beyond either end, a paragraph break. */
  gap(index: number): string {
    if (index < 1 || index >= this.tokens.length) return '\n\n'
    return this.text.slice(this.at(index - 1).end, this.at(index).start)
  }

  /** The first token that ends after a position. */
  indexAt(position: number): number {
    let low = 0
    for (let high = this.tokens.length; low < high; ) {
      const middle = (low + high) >> 1
      if (this.at(middle).end > position) high = middle
      else low = middle + 1
    }
    return low
  }

  mark(type: string, start: number, end: number): void {
    this.spans.push({ type, start, end })
  }

  markTokens(type: string, first: number, last: number): void {
    this.mark(type, this.at(first).start, this.at(last).end)
  }

  /** Calls back for each match of a global pattern. Unlike `matchAll`, it does not copy the pattern. */
  each(pattern: RegExp, text: string, visit: (match: RegExpExecArray, start: number, end: number) => void): void {
    pattern.lastIndex = 0
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) visit(match, match.index, pattern.lastIndex)
  }
}

/** Runs a sticky or global pattern from a position. */
export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at
  return pattern.exec(text)
}
