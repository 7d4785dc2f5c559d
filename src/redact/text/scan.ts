import type { Cue, WordClass } from '../languages/language.js'
import { Tags } from '../tags.js'
import type { Range, Span } from '../types.js'
import { lookUp, type WordList } from '../words/lists.js'
import { lowerCase } from './fold.js'
import { BLANK, blankQuantities } from './quantities.js'
import { newToken, type Phrase, type Run, type Token, tag, tokenize } from './tokens.js'

/** How many English words an English question counts for in its answer. */
const ENGLISH_LEAD = 3
const NO_TOKEN = newToken('', 0, 0, false)

/** What the turns before a text say about it. */
export interface Setting {
  /** What the question before this turn asked for. */
  asked?: readonly Cue[]
  /** Whether the user has already answered that question. */
  answered?: boolean
  /** Whether that question was in English. A name and a number are too few words to tell by. */
  english?: boolean
  /** Given names that the chat has shown to be a product's or a place's. */
  things?: readonly string[]
}

/** One folded text, read once for all detectors, and what they have found in it. Tokens are named by their index. */
export class Scan {
  readonly text: string
  readonly lower: string
  readonly role: string
  readonly tokens: Token[]
  readonly phrases: Phrase[]
  readonly spans: Span[] = []
  readonly hasDigits: boolean
  readonly inChat: boolean
  readonly asked: Tags<Cue>
  readonly answered: boolean
  readonly things: readonly string[]
  /** What this turn adds to `things`. */
  readonly newThings: Range[] = []
  readonly #englishLead: number
  #withoutQuantities: string | undefined
  #isEnglish: boolean | undefined
  #isGerman: boolean | undefined

  constructor(text: string, role: string, setting?: Setting) {
    const { asked, answered = false, english, things = [] } = setting ?? {}
    this.inChat = setting !== undefined
    this.asked = new Tags(asked)
    this.answered = answered
    this.things = things
    this.#englishLead = english ? ENGLISH_LEAD : 0
    this.text = text
    this.role = role
    this.lower = lowerCase(text)
    this.tokens = tokenize(text, this.lower)
    this.hasDigits = /\d/.test(text)
    this.phrases = tag(this.lower, this.tokens)
  }

  get withoutQuantities(): string {
    this.#withoutQuantities ??= this.hasDigits ? blankQuantities(this.lower) : this.lower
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
        if (this.isListed(i, 'english')) return lead + 1
        return capital || this.isListed(i, 'given') ? lead : lead - 1
      }, this.#englishLead) > 0
    return this.#isEnglish
  }

  get isGerman(): boolean {
    this.#isGerman ??= this.tokens.some(({ word }) => word.has('german')) && !this.isEnglish
    return this.#isGerman
  }

  /** Whether a token is in any of some word classes. */
  is(index: number, ...classes: WordClass[]): boolean {
    return this.at(index).word.hasAny(classes)
  }

  /** Whether a token is part of any of some cues. */
  isCue(index: number, ...cues: Cue[]): boolean {
    return this.at(index).cue.hasAny(cues)
  }

  /** Whether a token is in any of some word lists. */
  isListed(index: number, ...lists: WordList[]): boolean {
    const token = this.at(index)
    token.listed ??= lookUp(token.lower)
    return token.listed.hasAny(lists)
  }

  has(index: number): boolean {
    return index >= 0 && index < this.tokens.length
  }

  /** A token, or an empty one beyond either end. */
  at(index: number): Token {
    return this.has(index) ? (this.tokens[index] as Token) : NO_TOKEN
  }

  word(index: number): string {
    return this.at(index).lower
  }

  /** A token as it was written. */
  written(index: number): string {
    return this.text.slice(this.at(index).start, this.at(index).end)
  }

  length(index: number): number {
    return this.at(index).end - this.at(index).start
  }

  /** Whether a token has letters, all of them capitals. */
  isShouted(index: number): boolean {
    return this.at(index).capital && this.written(index) === this.written(index).toUpperCase()
  }

  opensSentence(index: number): boolean {
    return this.opensClause(index) && /[.!?\n]/.test(this.gap(index))
  }

  /** Whether anything but a space stands before a token. */
  opensClause(index: number): boolean {
    return this.gap(index) !== ' '
  }

  endsClause(index: number): boolean {
    return this.opensClause(index + 1)
  }

  /** The last token of the run that starts at one, and goes on for at most `limit` more. */
  runEnd(first: number, limit: number, goesOn: (index: number) => boolean): number {
    let last = first
    while (last - first < limit && this.has(last + 1) && goesOn(last + 1)) last++
    return last
  }

  /** Each run of tokens that are parts and are joined. One that would be longer than `limit` is cut. */
  runs(limit: number, isPart: (index: number) => boolean, isJoined: (index: number) => boolean): Run[] {
    const runs: Run[] = []
    for (let first = 0; first < this.tokens.length; first++) {
      if (!isPart(first)) continue
      const last = this.runEnd(first, limit, (i) => isJoined(i) && isPart(i))
      runs.push({ first, last })
      first = last
    }
    return runs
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
    return this.at(index).gap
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

/** The numbers from one to another, both included. */
export function indexes(first: number, last: number): number[] {
  const all: number[] = []
  for (let i = first; i <= last; i++) all.push(i)
  return all
}

/** Runs a sticky or global pattern from a position. */
export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at
  return pattern.exec(text)
}
