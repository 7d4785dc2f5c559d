import { Word } from '../languages/language.js'
import type { Range, Span } from '../types.js'
import { Listed, lookUp } from '../words/lists.js'
import { lowerCase } from './fold.js'
import { BLANK, blankQuantities } from './quantities.js'
import { type Phrase, type Token, tag, tokenize } from './tokens.js'

/** How many English words an English question counts for in its answer. */
const ENGLISH_LEAD = 3

const NO_TOKEN: Token = {
  start: 0,
  end: 0,
  capital: false,
  numeric: false,
  hasDigit: false,
  word: 0,
  cue: 0,
  asks: 0,
  listed: 0
}

/** What the turns before a text say about it. */
export interface Setting {
  /** Bits of `Cue`: what the question before this turn asked for. */
  asked: number
  answered?: boolean
  /** Bits of `Cue`: kinds of value that the chat has held, of which another may come with no cue. */
  seen?: number
  /** Whether that question was in English. A name and a number are too few words to tell by. */
  english?: boolean
  /** Given names that the chat has shown to be a product's or a place's. */
  things?: readonly string[]
  /** Words, as they were written, that stood where a name would. */
  suspects?: readonly string[]
}

/** One folded text, read once for all detectors, and what they have found in it. */
export class Scan {
  readonly text: string
  readonly lower: string
  readonly role: string
  readonly tokens: Token[]
  readonly phrases: Phrase[]
  readonly spans: Span[] = []
  /** Whether the text is a turn of a chat. */
  readonly inChat: boolean
  /** Bits of `Cue`: what the question before this turn asked for. */
  readonly asked: number
  /** Whether the user has already answered that question. */
  readonly answered: boolean
  /** Bits of `Cue`: kinds of value that the chat has held. */
  readonly seen: number
  /** What earlier turns showed about names, and what this one adds. */
  readonly things: readonly string[]
  readonly suspects: readonly string[]
  readonly newThings: Range[] = []
  readonly newSuspects: Range[] = []
  /** For each token, 1 if it stands in medical guidance. The health detector fills it in when it first asks. */
  nearGuidance: Uint8Array | undefined
  readonly #englishLead: number
  #withoutQuantities: string | undefined
  #isEnglish: boolean | undefined
  #isGerman: boolean | undefined

  constructor(text: string, role: string, setting?: Setting) {
    this.inChat = setting !== undefined
    this.asked = setting?.asked ?? 0
    this.answered = setting?.answered ?? false
    this.seen = setting?.seen ?? 0
    this.things = setting?.things ?? []
    this.suspects = setting?.suspects ?? []
    this.#englishLead = setting?.english ? ENGLISH_LEAD : 0
    this.text = text
    this.role = role
    this.lower = lowerCase(text)
    this.tokens = tokenize(text)
    this.phrases = tag(this.lower, this.tokens)
  }

  get withoutQuantities(): string {
    this.#withoutQuantities ??= this.tokens.some(({ hasDigit }) => hasDigit) ? blankQuantities(this.lower) : this.lower
    return this.#withoutQuantities
  }

  /** Whether a token is part of a date, a time, an amount or a digest. */
  isQuantity(index: number): boolean {
    return this.withoutQuantities.charAt(this.at(index).start) === BLANK
  }

  /** Whether most of the words are English, leaving out names. */
  get isEnglish(): boolean {
    this.#isEnglish ??=
      this.tokens.reduce((lead, { hasDigit, capital, start, end }, i) => {
        if (hasDigit || end - start < 2) return lead
        return this.listed(i) & Listed.english ? lead + 1 : capital || this.listed(i) & Listed.given ? lead : lead - 1
      }, this.#englishLead) > 0
    return this.#isEnglish
  }

  get isGerman(): boolean {
    this.#isGerman ??= this.tokens.some(({ word }) => word & Word.german) && !this.isEnglish
    return this.#isGerman
  }

  /** The word lists that hold a token, as bits of `Listed`. */
  listed(index: number): number {
    const token = this.at(index)
    token.listed ??= token.hasDigit ? 0 : lookUp(this.lower, token.start, token.end)
    return token.listed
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

  /** A token as it was written. */
  written(index: number): string {
    const { start, end } = this.at(index)
    return this.text.slice(start, end)
  }

  length(index: number): number {
    return this.at(index).end - this.at(index).start
  }

  /** Whether a token has letters, all of them capitals. */
  isShouted(index: number): boolean {
    return this.at(index).capital && this.written(index) === this.written(index).toUpperCase()
  }

  opensSentence(index: number): boolean {
    return /[.!?\n]/.test(this.gap(index))
  }

  /** For each token, whether it is part of something found so far, of any type but one. */
  covered(except?: string): Uint8Array {
    const covered = new Uint8Array(this.tokens.length)
    for (const { type, start, end } of this.spans) {
      if (type !== except) covered.fill(1, this.indexAt(start), this.indexAt(end - 1) + 1)
    }
    return covered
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
