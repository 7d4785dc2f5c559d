import type { Tags } from '../tags.js'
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

/** Each list is words that white space separates. `_` joins the words of a name. A word may be in several lists. */
const LISTS = {
  english: ENGLISH_WORDS,
  other: OTHER_WORDS, // Frequent words of the other languages.
  given: GIVEN_NAMES,
  rareWord: NAMES_THAT_ARE_RARE_WORDS, // Given names that are also words, though not frequent ones.
  rareName: `${RARE_NAMES} ${MORE_RARE_NAMES}`, // Given names that few people have, or that are mostly words: "Wren".
  family: FAMILY_NAMES_THAT_ARE_WORDS,
  surname: SURNAMES, // Family names that are neither words nor given names.
  place: PLACES, // Countries, US states and large cities.
  opensPlace: PLACES.match(/(?<!\S)[^\s_]+(?=_)/g)?.join(' ') ?? '', // The first words of those that have several.
  namesake: `${LISTED_NAMESAKES} ${NAMESAKES}`, // The first two words of what bears a famous name.
  brand: BRANDS, // Chains whose name is one word, and nobody's.
  thingNoun: THING_NOUNS, // English nouns for objects, foods, plants, animals and places.
  food: FOODS,
  personNoun: PERSON_NOUNS // English nouns for people: "bride".
}

export type WordList = keyof typeof LISTS

/** Built on first use, so that a process which redacts nothing does not pay for it. */
let table: WordTable<WordList> | undefined

/** The lists that hold a lower-case word. */
export function lookUp(word: string): Tags<WordList> {
  table ??= new WordTable(LISTS)
  return table.get(word)
}
