import { languages } from '../languages/index.js'
import type { Cue, WordClass } from '../languages/language.js'
import { noTags, type Tags } from '../tags.js'

/** What the languages say of a word or a phrase. */
export interface Meaning {
  word: Tags<WordClass>
  cue: Tags<Cue>
  /** What it asks for, if it stands in a question. */
  asks: Tags<Cue>
}

/** A trie of every language's words and phrases, so that one pass finds them all, however many there are. */
export interface Entry {
  /** The meaning of a word that ends here, and of one that goes on with any ending. */
  whole: Meaning
  stem: Meaning
  /** Most entries have one child, which is kept apart with its letter. The others are indexed by theirs. */
  letter: number
  first: Entry | undefined
  others: (Entry | undefined)[] | undefined
}

export const NO_MEANING: Meaning = { word: noTags(), cue: noTags(), asks: noTags() }
export const SPACE = 32

const blank = (): Entry => ({ whole: NO_MEANING, stem: NO_MEANING, letter: -1, first: undefined, others: undefined })

export const lexicon: Entry = blank()

/** Letters are numbered from 1 as they are first used, which keeps the arrays of children short. */
const numbers = new Uint16Array(0x10000)
let letterCount = 0

export function childOf(entry: Entry, code: number): Entry | undefined {
  const letter = numbers[code] ?? 0
  return letter === entry.letter ? entry.first : entry.others?.[letter]
}

function childFor(entry: Entry, code: number): Entry {
  const letter = (numbers[code] ||= ++letterCount)
  if (!entry.first) entry.letter = letter
  return letter === entry.letter ? (entry.first ??= blank()) : ((entry.others ??= [])[letter] ??= blank())
}

function add(phrase: string, field: keyof Meaning, name: string): void {
  let entry = lexicon
  for (const char of phrase.replace('*', '').replaceAll("'", ' ')) entry = childFor(entry, char.charCodeAt(0))
  const part = phrase.endsWith('*') ? 'stem' : 'whole'
  entry[part] = { ...entry[part], [field]: (entry[part][field] as Tags<string>).with([name]) }
}

function expand(pattern: string): string[] {
  const choice = /\(([^()]*)\)/.exec(pattern)
  if (!choice?.[1]) return [pattern]
  return choice[1].split('|').flatMap((option) => expand(pattern.replace(choice[0], option)))
}

/** People leave apostrophes out: "trader joes", "jhabite". */
function spellings(list: string, separator: RegExp): string[] {
  const entries = list.split(separator).flatMap(expand)
  return entries.flatMap((entry) => (entry.includes("'") ? [entry, entry.replaceAll("'", '')] : entry))
}

/** A word has the classes of all its stems, and the cue of the longest. */
function combine(stem: Meaning, own: Meaning): Meaning {
  if (own === NO_MEANING) return stem
  const longest = (field: 'cue' | 'asks'): Tags<Cue> => (own[field].isEmpty ? stem : own)[field]
  return { word: own.word.with(stem.word.names), cue: longest('cue'), asks: longest('asks') }
}

function inherit(entry: Entry, stem: Meaning): void {
  entry.stem = combine(stem, entry.stem)
  entry.whole = combine(entry.stem, entry.whole)
  const visit = (child?: Entry): void =>
    child && inherit(child, child === childOf(entry, SPACE) ? NO_MEANING : entry.stem)
  visit(entry.first)
  entry.others?.forEach(visit)
}

for (const { cues, asks, words, inflect } of languages) {
  for (const [cue, list] of Object.entries(cues)) for (const phrase of spellings(list, /,\s*/)) add(phrase, 'cue', cue)
  for (const [cue, list] of Object.entries(asks)) for (const phrase of spellings(list, /,\s*/)) add(phrase, 'asks', cue)
  for (const [kind, list] of Object.entries(words)) for (const word of spellings(list, /\s+/)) add(word, 'word', kind)
  for (const name of words.givenName?.split(/\s+/) ?? [])
    for (const form of inflect?.(name) ?? []) add(form, 'word', 'givenName')
}
inherit(lexicon, NO_MEANING)
