import type { CountryCode } from 'libphonenumber-js/min'

/** Phrases that say what stands near them. The longest phrase wins: "gift card" beats "card". */
export const Cue = {
  card: 1 << 0,
  account: 1 << 1,
  phone: 1 << 2,
  nationalId: 1 << 3,
  passport: 1 << 4,
  /** A veto: the number after it is an order, an invoice, a parcel or the like. */
  reference: 1 << 5,
  /** A veto for what looks like an IP address. */
  version: 1 << 6,
  password: 1 << 7,
  /** A short numeric secret follows: a PIN, a CVV, a one-time code. */
  pin: 1 << 8,
  /** "Code" or "number": it means little without other evidence. */
  code: 1 << 9,
  number: 1 << 10,
  /** An address follows, in any letter case. */
  address: 1 << 11,
  /** An address may follow. */
  place: 1 << 12,
  /** A name follows, in any letter case. */
  name: 1 << 13,
  /** A name follows if the next word has a capital. */
  person: 1 << 14,
  /** A condition, a treatment or a prescription drug. */
  health: 1 << 15,
  /** A condition follows, whatever its name. */
  diagnosis: 1 << 16,
  /** Means nothing. It hides a shorter cue, as "phone case" hides "phone". */
  neutral: 1 << 17,
  /** A secret follows that is an ordinary word: "maiden name". */
  secretWord: 1 << 18,
  birth: 1 << 19,
  username: 1 << 20,
  plate: 1 << 21,
  expiry: 1 << 22,
  postcode: 1 << 23,
  /** "Mr", "Dr": nearly any word after it is a name. */
  title: 1 << 24,
  /** "Sister", "neighbour": a name may follow, in any letter case. */
  relative: 1 << 25,
  /** "Hello", "thanks": the name of whoever is addressed may follow. */
  greeting: 1 << 26,
  /** A brand, which is no person whatever it is named after. In a question: a product, a shop or a place. */
  thing: 1 << 27,
  /** Only in questions. */
  email: 1 << 28,
  /** A date that is nobody's birth date. Beside `birth`, it may be either: "birthday". */
  date: 1 << 29,
  /** Only in questions: the one before it stands again. "That doesn't match", "And the rest?". */
  again: 1 << 30
} as const

/** Classes of single words. A word may be in several. */
export const Word = {
  /** Too common to be a name, a street or a password. */
  common: 1 << 0,
  /** May stand between a cue and its value: "number", "is". */
  link: 1 << 1,
  month: 1 << 2,
  street: 1 << 3,
  /** A street type that is also an everyday word: "way", "close". */
  maybeStreet: 1 << 4,
  /** A street type that precedes the name: "rue", "ул". */
  streetBefore: 1 << 5,
  /** Part of a building: "apt", "кв". */
  unit: 1 << 6,
  /** Stays in lower case inside a name: "van", "de". */
  particle: 1 << 7,
  givenName: 1 << 8,
  /** Belongs to the condition next to it: "chronic", "disorder". */
  healthDetail: 1 << 9,
  /** Shows that the assistant speaks about the user: "your". */
  you: 1 << 10,
  /** Shows that a code was sent to prove identity: "sms". */
  message: 1 << 11,
  /** A `streetBefore` that is also an everyday word: "via", "площадь". */
  ambiguous: 1 << 12,
  /** A `unit` that proves an address by itself: "apt", but not "room". */
  certainUnit: 1 << 13,
  /** Stands between a street's name and its number: "дом". */
  house: 1 << 14,
  /** "Is". */
  copula: 1 << 15,
  /** "My". */
  my: 1 << 16,
  /** "And", "but". */
  conjunction: 1 << 17,
  /** Shows advice, not a statement: "if", "can". */
  advice: 1 << 18,
  /** "To": in "refund the order to …", the number is not the order's. */
  towards: 1 << 19,
  /** Opens the name of a street: "old", "northern". */
  streetAdjective: 1 << 20,
  /** Shows that the assistant gives medical guidance: "dose", "mg". */
  guidance: 1 << 21,
  /** Shows that the assistant repeats what it was told, even amid guidance: "noted", "mentioned". */
  echo: 1 << 22,
  /** "The", "your": what follows is a thing, even if it has a person's name. */
  determiner: 1 << 23,
  /** "Airport", "hospital": a name beside it is the place's. */
  venue: 1 << 24,
  /** Shows that a number plate may stand nearby: "car", "Toyota". */
  vehicle: 1 << 25,
  /** Follows a person far more often than a company: "told", "lives". */
  personVerb: 1 << 26,
  /** Makes a question of a sentence with no question mark: "please", "enter". */
  request: 1 << 27,
  /** Part of a reply but not of the answer in it: "wait", "sure". Unlike a `common` word, it may be a name elsewhere. */
  filler: 1 << 28,
  /** Shows that the text is German, where every noun has a capital. */
  german: 1 << 29,
  /** A digit, spelled out. */
  digit: 1 << 30,
  /** "He", "her": somebody has just been spoken of. */
  pronoun: 1 << 31
} as const

/**
 * What stands beside a name and shows whose it is: regular expressions for whole words, separated by white space.
 * In a phrase, `_` stands for a space. `%` allows any beginning, for compounds, and `~` an ending of up to four letters.
 */
export interface Signs {
  /** What is named after people and also owned by them: "the Billy bookcase", "диван Моника". English has WordNet's nouns too. */
  goods: string
  /** What bears the name of its maker or hero, in any grammatical case: "a novel by …", "памятник …". */
  works: string
  /** Colours, materials and what else describes goods and not people: "the grey Oscar". */
  finishes: string
  /** Phrases before a thing: "bought", "tickets for". */
  beforeThing: string
  /** Phrases after a thing: "in stock". */
  afterThing: string
  /** Phrases before a person: "tell", "love from". */
  beforePerson: string
  /** Phrases after a person, besides a `personVerb`: "can come". */
  afterPerson: string
  /** Phrases that come before a person more often than before a thing: "for", "added". */
  maybeBeforePerson: string
  /** What is filed under a person's name: "the Okafor booking". */
  records: string
}

/**
 * What the detectors know about a language. All languages apply to every text, because people mix them.
 * Lists are in lower case and separated by commas (phrases) or white space (words). A final `*` allows any
 * ending, and `a(b|c|)` stands for `ab`, `ac` and `a`.
 */
export interface Language {
  cues: Partial<Record<keyof typeof Cue, string>>
  /** What a question asks for, besides its cues. A phrase here overrides the same phrase in `cues`. */
  asks: Partial<Record<keyof typeof Cue, string>>
  words: Partial<Record<keyof typeof Word, string>>
  signs: Signs
  /** Regular expressions for the twelve months, in order. */
  months: string
  /** Regular expression for currencies and units, which make the number before them a quantity. */
  measures: string
  /**
   * Regular expressions for the ends of words. A `streetName` counts only with a capital. A `surname` is a name by itself, a `familyName` only beside another
   * capitalised word. A `state` describes a password instead of being one: "expired".
   */
  endings: {
    street?: string
    streetName?: string
    health?: string
    surname?: string
    familyName?: string
    state?: string
  }
  /** Countries whose national phone numbers are recognised without a cue or separators. */
  phoneRegions: CountryCode[]
  /** The other forms that a name takes in a sentence. Takes and gives lower case. */
  inflect?: (name: string) => string[]
  /** The names that a word may be a form of. */
  uninflect?: (word: string) => string[]
  /** A word in Latin letters, in which the list of given names is far longer. */
  romanize?: (word: string) => string
}
