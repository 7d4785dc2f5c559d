import { ENGLISH_WORDS } from './english.generated.js'
import { FAMILY_NAMES_THAT_ARE_WORDS, GIVEN_NAMES, NAMES_THAT_ARE_RARE_WORDS, RARE_NAMES } from './names.generated.js'
import { BRANDS, LISTED_NAMESAKES } from './namesakes.generated.js'
import { NAMESAKES } from './namesakes.js'
import { FOODS, PERSON_NOUNS, THING_NOUNS } from './nouns.generated.js'
import { OTHER_WORDS } from './other-languages.generated.js'
import { PLACES } from './places.generated.js'
import { MORE_RARE_NAMES } from './rare-names.js'
import { SURNAMES } from './surnames.generated.js'
import { WordTable } from './word-table.js'

/** The word lists. A word may be in several. */
export const Listed = {
  english: 1 << 0,
  /** A frequent word of one of the other languages. */
  other: 1 << 1,
  given: 1 << 2,
  /** A given name that is also a word, though not a frequent one. */
  rareWord: 1 << 3,
  /** A family name that is also a word. */
  family: 1 << 4,
  /** A country, a US state or a large city. `_` joins the words of its name. */
  place: 1 << 5,
  /** The first of the words of a place's name. */
  opensPlace: 1 << 6,
  /** The first two words of the name of a famous person, a character, a brand or a dish, joined by `_`. */
  namesake: 1 << 7,
  /** A given name that few people have, or that is mostly a word: "Wren". */
  rareName: 1 << 8,
  /** A family name that is neither a word nor a given name. */
  surname: 1 << 9,
  /** An English noun for an object, a food, a plant, an animal or a place. */
  thingNoun: 1 << 10,
  food: 1 << 11,
  /** An English noun for a person: "bride". */
  personNoun: 1 << 12,
  /** A chain whose name is one word, and nobody's. */
  brand: 1 << 13
} as const

const SOURCES: [string, number][] = [
  [ENGLISH_WORDS, Listed.english],
  [OTHER_WORDS, Listed.other],
  [GIVEN_NAMES, Listed.given],
  [NAMES_THAT_ARE_RARE_WORDS, Listed.rareWord],
  [FAMILY_NAMES_THAT_ARE_WORDS, Listed.family],
  [PLACES, Listed.place],
  [LISTED_NAMESAKES, Listed.namesake],
  [NAMESAKES, Listed.namesake],
  [RARE_NAMES, Listed.rareName],
  [MORE_RARE_NAMES, Listed.rareName],
  [BRANDS, Listed.brand],
  [SURNAMES, Listed.surname],
  [THING_NOUNS, Listed.thingNoun],
  [FOODS, Listed.food],
  [PERSON_NOUNS, Listed.personNoun]
]

/** Built on first use, so that a process which redacts nothing does not pay for it. */
let table: WordTable | undefined

/** The lists that hold a lower-case word, or the one in a range of a text, as bits of `Listed`. */
export function lookUp(text: string, start = 0, end = text.length): number {
  table ??= new WordTable([...SOURCES, [PLACES.match(/(?<!\S)[^\s_]+(?=_)/g)?.join(' ') ?? '', Listed.opensPlace]])
  return table.get(text, start, end)
}
