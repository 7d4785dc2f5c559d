import type { CountryCode } from 'libphonenumber-js/min'

/** Phrases that say what stands near them. The longest phrase wins: "gift card" beats "card". */
export type Cue =
  | 'card' // A payment card's number follows, which becomes CARD.
  | 'account' // A bank account's number: IBAN.
  | 'phone' // PHONE.
  | 'nationalId' // Any identity or licence number: NATIONAL_ID.
  | 'passport' // PASSPORT.
  | 'birth' // BIRTH_DATE.
  | 'username' // USERNAME.
  | 'plate' // A vehicle's: PLATE.
  | 'expiry' // A card's expiry date: CARD.
  | 'postcode' // ADDRESS, in a chat.
  | 'password' // SECRET, as are the next two.
  | 'secretWord' // A secret follows that is an ordinary word: "maiden name".
  | 'pin' // A short numeric secret follows: a PIN, a CVV, a one-time code.
  | 'code' // Means little without other evidence.
  | 'number' // So does this.
  | 'reference' // A veto: the number after it is an order's, an invoice's, a parcel's or the like, and stays.
  | 'version' // A veto for what looks like an IP address.
  | 'address' // An address follows, in any letter case.
  | 'place' // An address may follow: "send it to".
  | 'name' // A name follows, in any letter case: "my name is".
  | 'title' // Nearly any word after it is a name: "Mr", "Dr".
  | 'person' // A name may follow: "this is".
  | 'relative' // A name may follow, in any letter case: "sister", "neighbour".
  | 'greeting' // The name of whoever is addressed may follow: "hello", "thanks".
  | 'health' // It is itself a condition, a treatment or a prescription drug, and is redacted.
  | 'diagnosis' // A condition follows, whatever its name.
  | 'thing' // A brand, which is no person whatever it is named after. In a question: a product, a shop or a place.
  | 'date' // A date that is nobody's birth date. A phrase that is also under `birth` may be either: "birthday".
  | 'neutral' // Means nothing. It hides a shorter cue, as "phone case" hides "phone".
  | 'email' // Only in questions.
  | 'customerAccount' // Only in questions: an account that need not be a bank's.
  | 'again' // Only in questions: the one before it stands again. "That doesn't match", "And the rest?".

/** Classes of single words. A word may be in several. */
export type WordClass =
  | 'common' // Too common to be a name, a street or a password.
  | 'filler' // Part of a reply but not of the answer in it: "wait", "sure". It may be a name elsewhere.
  | 'link' // May stand between a cue and its value: "number", "is".
  | 'copula' // "Is".
  | 'my'
  | 'conjunction' // Ends a clause: "and", "but".
  | 'joiner' // Joins two names or two codes: "and", "or".
  | 'preposition'
  | 'towards' // "To": in "refund the order to …", the number is not the order's.
  | 'determiner' // "The", "your": what follows is a thing, even if it has a person's name.
  | 'pronoun' // "He", "her": somebody has just been spoken of.
  | 'month' // Keeps a date's words out of names and addresses. Leave out those that another language lists.
  | 'weekday'
  | 'request' // Makes a question of a sentence with no question mark: "please", "enter".
  | 'never' // Makes a warning of a request.
  | 'which' // Asks for a thing if a noun for one follows.
  | 'givenName' // The most common ones. The word lists have the rest.
  | 'particle' // Stays in lower case inside a name: "van", "de".
  | 'personVerb' // Follows a person far more often than a company: "told", "lives".
  | 'by' // Joins a work to its maker: "a novel by".
  | 'venue' // "Airport", "hospital": a name beside it is the place's.
  | 'travel' // "Ride", "directions": a name after "to" or "from" is then a place's.
  | 'vehicle' // Shows that a number plate may stand nearby: "car", "Toyota".
  | 'street' // A street type that follows the name: "road".
  | 'maybeStreet' // One that is also an everyday word: "way", "close".
  | 'streetBefore' // One that precedes the name: "rue", "ул".
  | 'ambiguous' // A `streetBefore` that is also an everyday word: "via", "площадь".
  | 'streetName' // Names a street with no type after it: "Main", "Fifth".
  | 'unit' // Part of a building: "apt", "кв".
  | 'certainUnit' // A `unit` that proves an address by itself: "apt", but not "room".
  | 'house' // A `unit` that stands between a street's name and its number: "дом".
  | 'message' // Shows that a code was sent to prove identity: "sms".
  | 'keyIn' // "Type", "try": the number after it is a code that opens something.
  | 'fresh' // "New", "temporary": said of a code that the assistant gives out.
  | 'healthDetail' // Belongs to the condition next to it: "chronic", "disorder".
  | 'you' // Shows that the assistant speaks about the user's health: "your".
  | 'advice' // Shows advice, not a statement: "if", "can".
  | 'guidance' // Shows that the assistant gives medical guidance: "dose", "mg".
  | 'echo' // Shows that the assistant repeats what it was told, even amid guidance: "noted", "mentioned".
  | 'german' // Shows that the text is German, where every noun has a capital.

/** What stands beside a name and shows whose it is. */
export type Sign =
  | 'goods' // What is named after people and also owned by them: "the Billy bookcase".
  | 'works' // What bears the name of its maker or hero, in any grammatical case: "a novel by …", "памятник …".
  | 'finishes' // Colours, materials and what else describes goods and not people: "the grey Oscar".
  | 'beforeThing' // "Bought", "tickets for".
  | 'afterThing' // "In stock".
  | 'beforePerson' // "Tell", "love from".
  | 'afterPerson' // "Can come".
  | 'maybeBeforePerson' // More often before a person than before a thing: "for", "added".
  | 'maybeAfterPerson' // More often after one: "dropped it".
  | 'records' // What is filed under a person's name: "the Okafor booking".

/** What the rules know about a language, all in lower case. docs/redaction.md says how the lists are written. */
export interface Language {
  cues: Partial<Record<Cue, string>>
  /** What a question asks for, besides its cues. A phrase here overrides the same phrase in `cues`. */
  asks: Partial<Record<Cue, string>>
  words: Partial<Record<WordClass, string>>
  signs: Partial<Record<Sign, string>>
  /** Regular expressions for all twelve months, in order, by which dates are read. */
  months: string
  /** The words for the numbers from zero on, in order. `|` separates two words for one number. */
  numbers: string
  /** The sounds that people make between digits, and their words for the signs of a mail address. */
  spoken: Partial<Record<'pause' | 'at' | 'dot', string>>
  /** Regular expression for currencies and units, which make the number before them a quantity. */
  measures: string
  /**
   * Regular expressions for the ends of words. A `street` is a street type joined to its name, and a `streetName` counts
   * only with a capital. A `surname` is a name by itself, a `familyName` only beside another capitalised word. A `state`
   * describes a password or a name instead of being one: "expired".
   */
  endings: Partial<Record<'street' | 'streetName' | 'health' | 'surname' | 'familyName' | 'state', string>>
  /** Countries whose national phone numbers are recognised without a cue or separators. */
  phoneRegions?: CountryCode[]
  /** The other forms that a name takes in a sentence. Takes and gives lower case. */
  inflect?: (name: string) => string[]
  /** The names that a word may be a form of. */
  uninflect?: (word: string) => string[]
  /** A word in Latin letters, in which the list of given names is far longer. */
  romanize?: (word: string) => string
}
