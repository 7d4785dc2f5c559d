import { languages } from '../languages/index.js'
import { Cue, Word } from '../languages/language.js'

/** A trie of every language's words and phrases, so that one pass finds them all, however many there are. */
export interface Entry {
  /** Most entries have one child, which is kept apart with its letter. The others are indexed by theirs. */
  letter: number
  first: Entry | undefined
  others: (Entry | undefined)[] | undefined
  cue: number
  word: number
  asks: number
  /** The same, for entries that allow any ending. */
  stemCue: number
  stemWord: number
  stemAsks: number
}

const STEM = { cue: 'stemCue', word: 'stemWord', asks: 'stemAsks' } as const

const blank = (): Entry => ({
  letter: -1,
  first: undefined,
  others: undefined,
  cue: 0,
  word: 0,
  asks: 0,
  stemCue: 0,
  stemWord: 0,
  stemAsks: 0
})

export const lexicon: Entry = blank()

/** For each character code, its number among the letters that the lexicon uses, or 0. */
const letters = new Uint8Array(0x10000)
let letterCount = 0

export function childOf(entry: Entry, code: number): Entry | undefined {
  const letter = letters[code] ?? 0
  return letter === entry.letter ? entry.first : entry.others?.[letter]
}

function addChild(entry: Entry, code: number): Entry {
  const letter = letters[code] || ++letterCount
  letters[code] = letter
  const child = blank()
  if (entry.first) {
    entry.others ??= []
    entry.others[letter] = child
  } else {
    entry.letter = letter
    entry.first = child
  }
  return child
}

function expand(pattern: string): string[] {
  const choice = /\(([^()]*)\)/.exec(pattern)
  if (!choice?.[1]) return [pattern]
  return choice[1].split('|').flatMap((option) => expand(pattern.replace(choice[0], option)))
}

function add(phrase: string, field: keyof typeof STEM, bit: number): void {
  let entry = lexicon
  for (const char of phrase.replace('*', '').replaceAll("'", ' '))
    entry = childOf(entry, char.charCodeAt(0)) ?? addChild(entry, char.charCodeAt(0))
  entry[phrase.endsWith('*') ? STEM[field] : field] |= bit
}

const list = (text: string | undefined, separator: RegExp): string[] =>
  (text?.split(separator).flatMap(expand) ?? []).flatMap((entry) =>
    // People leave apostrophes out: "trader joes", "jhabite".
    entry.includes("'") ? [entry, entry.replaceAll("'", '')] : entry
  )

for (const { cues, asks, words, inflect } of languages) {
  for (const [kind, bit] of Object.entries(Cue)) {
    for (const phrase of list(cues[kind as keyof typeof Cue], /,\s*/)) add(phrase, 'cue', bit)
    for (const phrase of list(asks[kind as keyof typeof Cue], /,\s*/)) add(phrase, 'asks', bit)
  }
  for (const [kind, bit] of Object.entries(Word)) {
    for (const word of list(words[kind as keyof typeof Word], /\s+/)) {
      add(word, 'word', bit)
      if (bit === Word.givenName) for (const form of inflect?.(word) ?? []) add(form, 'word', bit)
    }
  }
}
