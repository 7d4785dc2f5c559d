// What the word lists say of a single word, in any of its forms.
import { LruMap } from 'toad-cache'
import { endingPattern, languages } from '../languages/index.js'
import type { Tags } from '../tags.js'
import type { Scan } from '../text/scan.js'
import { lookUp, type WordList } from '../words/lists.js'

const FAMILY_NAME = endingPattern('familyName')
const MAX_LENGTH = 30
const COMMON_NAMES = new Set(languages.flatMap(({ words }) => words.givenName?.split(/\s+/) ?? []))

/** The names that a word may be a form of, in any language. */
export const basesOf = (word: string): string[] => languages.flatMap(({ uninflect }) => uninflect?.(word) ?? [])

const romanize = (word: string): string =>
  languages.reduce((latin, language) => language.romanize?.(latin) ?? latin, word)

/** A word with the names that it may be a form of, and the lists that hold each of those names. */
interface Forms {
  words: string[]
  bases: Tags<WordList>[]
}

/** Several rules ask about the same word, and its forms take long to work out. */
const formsByWord = new LruMap<Forms>(500)

function formsOf(word: string): Forms {
  if (word.length > MAX_LENGTH) return { words: [], bases: [] }
  const cached = formsByWord.get(word)
  if (cached) return cached
  const words = [...new Set([word, ...basesOf(word)])]
  const forms = { words, bases: words.filter((base) => base.length > 3 && base !== word).map((base) => lookUp(base)) }
  formsByWord.set(word, forms)
  return forms
}

/** A token and the names that it may be a form of. English has only the possessive. */
export function formsAt(scan: Scan, i: number): string[] {
  const word = scan.word(i)
  return scan.isEnglish && !word.endsWith('s') && /^[a-z]/.test(word) ? [word] : formsOf(word).words
}

/** Whether a token is a given name in some case other than the nominative: "Марии", "Eetun". */
export function isInflected(scan: Scan, i: number): boolean {
  const { words, bases } = formsOf(scan.word(i))
  if (/[еиуыю]$|lle$/.test(scan.word(i))) return words.length > 1
  // "Ивана" is a name too, but far more often Иван's.
  if (scan.isListed(i, 'given')) return words.slice(1).some((base) => COMMON_NAMES.has(base))
  return bases.some((lists) => lists.has('given'))
}

/** Whether some tokens are a name that was seen before, in any grammatical case. */
export function isSameName(scan: Scan, first: number, last: number, name: string): boolean {
  if (scan.lower.charCodeAt(scan.at(first).start) !== name.charCodeAt(0)) return false
  const parts = name.split(/[ .'-]+/)
  const isPart = (part: string, i: number): boolean =>
    formsOf(part).words.some((form) => formsAt(scan, first + i).includes(form))
  return parts.length === last - first + 1 && parts.every(isPart)
}

/** Whether a token is an everyday word. In an English text, the words of other languages do not count. */
export function isOrdinary(scan: Scan, i: number): boolean {
  if (scan.is(i, 'common') || scan.isListed(i, 'english')) return true
  return (scan.isListed(i, 'other') || scan.is(i, 'filler', 'request') || !scan.at(i).asks.isEmpty) && !scan.isEnglish
}

/** A capital that only a name explains. A quotation, a value in JSON and a German noun have one whatever they are. */
export const standsOut = (scan: Scan, i: number): boolean =>
  scan.at(i).capital && !scan.opensSentence(i) && !scan.gap(i).endsWith('"') && !scan.isGerman

/** A word that only a name or a brand would explain. */
export function isUnknown(scan: Scan, i: number): boolean {
  const { hasDigit, cue, word } = scan.at(i)
  if (scan.length(i) <= 2 || hasDigit || !cue.isEmpty || word.hasOtherThan('givenName')) return false
  return !isOrdinary(scan, i) && (scan.isListed(i, 'given') || !scan.isListed(i, 'place'))
}

export const endsLikeSurname = (scan: Scan, i: number): boolean =>
  scan.length(i) <= MAX_LENGTH && FAMILY_NAME.test(scan.word(i))

/** Whether a token, or a name that it may be a form of, is in one of some lists. */
export function isFormOf(scan: Scan, i: number, ...lists: WordList[]): boolean {
  if (scan.isListed(i, ...lists)) return true
  // An English word can only be a possessive, and most capitalised words are English.
  if (scan.isListed(i, 'english') && !scan.word(i).endsWith('s')) return false
  return formsOf(scan.word(i)).bases.some((base) => base.hasAny(lists))
}

/** So many words are a name somewhere that one in Latin letters needs a capital or a family name to bear it out. */
function romanizedForms(scan: Scan, i: number): Tags<WordList>[] {
  const word = scan.word(i)
  if (/^[a-zà-ž]/.test(word)) return []
  const isBorneOut = standsOut(scan, i) || endsLikeSurname(scan, i + 1)
  if (!isBorneOut && !scan.at(i).capital) return []
  // The word that opens a sentence must be the name itself: "Найдены" is no form of Nayden.
  const forms = isBorneOut || scan.tokens.length === 1 ? formsOf(word).words : [word]
  return forms.filter((form) => form.length > 3).map((form) => lookUp(romanize(form)))
}

function mayBeFormOfName(scan: Scan, i: number): boolean {
  if (scan.isListed(i, 'english', 'place') || scan.at(i).hasDigit || scan.length(i) < 4) return false
  const isWord = scan.isListed(i, 'other') || scan.is(i, 'filler') || !scan.at(i).asks.isEmpty
  if ((isWord && !standsOut(scan, i)) || isFormOf(scan, i, 'brand')) return false
  // "Olefin" is no Finnish genitive in an English sentence.
  return !(scan.word(i).endsWith('n') && scan.tokens.length > 4 && scan.isEnglish)
}

/** A listed given name, or a form of one that is not a word itself. */
export function isGivenName(scan: Scan, i: number): boolean {
  if (scan.isListed(i, 'given') || scan.is(i, 'givenName')) return true
  if (!mayBeFormOfName(scan, i)) return false
  const isName = (lists: Tags<WordList>): boolean =>
    lists.has('given') && !lists.has('place', 'english') && (!lists.has('other') || standsOut(scan, i))
  return formsOf(scan.word(i)).bases.some(isName) || romanizedForms(scan, i).some(isName)
}

/** A given name that is no everyday word as well. */
export const isOnlyAName = (scan: Scan, i: number): boolean => isGivenName(scan, i) && !isOrdinary(scan, i)

export const isListedName = (scan: Scan, i: number): boolean => scan.isListed(i, 'family') || isGivenName(scan, i)

/** How many tokens from this one on name a country or a large city. */
export function placeLength(scan: Scan, i: number): number {
  if (scan.isListed(i, 'opensPlace')) {
    const two = `${scan.word(i)}_${scan.word(i + 1)}`
    if (lookUp(`${two}_${scan.word(i + 2)}`).has('place')) return 3
    if (lookUp(two).has('place')) return 2
  }
  return scan.isListed(i, 'place') ? 1 : 0
}
