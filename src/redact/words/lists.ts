import { AUTHORS_AND_ARTISTS } from './artists.generated.js'
import { ENGLISH_WORDS } from './english.generated.js'
import { FAMILY_NAMES_THAT_ARE_WORDS, GIVEN_NAMES, NAMES_THAT_ARE_RARE_WORDS } from './names.generated.js'
import { NAMESAKES } from './namesakes.js'
import { OTHER_WORDS } from './other-languages.generated.js'
import { PLACES } from './places.generated.js'
import { WordTable } from './word-table.js'

/** The word lists. A word may be in several. */
export const Listed = {
  english: 1 << 0,
  /** A frequent word of one of the other languages. */
  other: 1 << 1,
  given: 1 << 2,
  /** A given name that is also a word, though not a frequent one. */
  rareWord: 1 << 3,
  /** A family name. Only those that are also words are listed: any other word may be one. */
  family: 1 << 4,
  /** A country, a US state or a large city. `_` joins the words of its name. */
  place: 1 << 5,
  /** The first of the words of a place's name. */
  opensPlace: 1 << 6,
  /** The first two words of the name of an author, an artist or a character, joined by `_`. */
  publicName: 1 << 7
} as const

const SOURCES: [string, number][] = [
  [ENGLISH_WORDS, Listed.english],
  [OTHER_WORDS, Listed.other],
  [GIVEN_NAMES, Listed.given],
  [NAMES_THAT_ARE_RARE_WORDS, Listed.rareWord],
  [FAMILY_NAMES_THAT_ARE_WORDS, Listed.family],
  [PLACES, Listed.place],
  [AUTHORS_AND_ARTISTS, Listed.publicName],
  [NAMESAKES, Listed.publicName]
]

/** Built on first use, so that a process which redacts nothing does not pay for it. */
let table: WordTable | undefined

/** The lists that hold a lower-case word, or the one in a range of a text, as bits of `Listed`. */
export function lookUp(text: string, start = 0, end = text.length): number {
  table ??= new WordTable([...SOURCES, [PLACES.match(/(?<!\S)[^\s_]+(?=_)/g)?.join(' ') ?? '', Listed.opensPlace]])
  return table.get(text, start, end)
}
