import { LruMap } from 'toad-cache'
import { endingPattern, languages } from '../languages/index.js'
import { Cue, Word } from '../languages/language.js'
import type { Scan } from '../text/scan.js'
import { Listed, lookUp } from '../words/lists.js'

export const FAMILY_NAME = endingPattern('familyName')
const WORDS = Listed.english | Listed.other
const NEVER_A_NAME = Word.common | Word.month
const MAX_PARTS = 4
const MAX_LENGTH = 30
const COMMON_NAMES = new Set(languages.flatMap(({ words }) => words.givenName?.split(/\s+/) ?? []))

/** The names that a word may be a form of, in any language. */
export function basesOf(word: string): string[] {
  const bases: string[] = []
  for (const { uninflect } of languages) if (uninflect) bases.push(...uninflect(word))
  return bases
}

const romanize = (word: string): string =>
  languages.reduce((latin, language) => language.romanize?.(latin) ?? latin, word)

/** A word and the names that it may be a form of, with the bits of `Listed` for those, as written and in Latin letters. */
interface Forms {
  words: string[]
  bases: number[]
  romanised?: number[]
}

/** Several rules ask about the same word, and its forms take long to work out. */
const formsByWord = new LruMap<Forms>(500)

function formsOf(word: string): Forms {
  if (word.length > MAX_LENGTH) return { words: [], bases: [] }
  const cached = formsByWord.get(word)
  if (cached) return cached
  const words = [word, ...basesOf(word)].filter((form, i, all) => all.indexOf(form) === i)
  const bases = words.filter((base) => base.length > 3 && base !== word)
  const forms = { words, bases: bases.map((base) => lookUp(base)) }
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
  if (scan.listed(i) & Listed.given) return words.slice(1).some((base) => COMMON_NAMES.has(base))
  return bases.some((bits) => bits & Listed.given)
}

/** Whether some tokens are a name that was seen before, in any grammatical case. */
export function isSameName(scan: Scan, first: number, last: number, name: string): boolean {
  if (scan.lower.charCodeAt(scan.at(first).start) !== name.charCodeAt(0)) return false
  const parts = name.split(/[ .'-]+/)
  return (
    parts.length === last - first + 1 &&
    parts.every((part, i) => formsOf(part).words.some((form) => formsAt(scan, first + i).includes(form)))
  )
}

/** Whether a token is an everyday word. In an English text, the words of other languages do not count. */
export function isOrdinary(scan: Scan, i: number): boolean {
  const listed = scan.listed(i)
  if (scan.at(i).word & Word.common || listed & Listed.english) return true
  return (
    (listed & Listed.other || scan.at(i).word & (Word.filler | Word.request) || scan.at(i).asks) !== 0 &&
    !scan.isEnglish
  )
}

/** A quotation, a value in JSON and a German noun have a capital whatever they are. */
export const standsOut = (scan: Scan, i: number): boolean =>
  scan.at(i).capital && !scan.opensSentence(i) && !scan.gap(i).endsWith('"') && !scan.isGerman

/** A word that only a name or a brand would explain. */
export function isUnknown(scan: Scan, i: number): boolean {
  const { hasDigit, word, cue } = scan.at(i)
  if (scan.length(i) <= 2 || hasDigit || cue || word & ~Word.givenName) return false
  return !isOrdinary(scan, i) && !isPlace(scan, i)
}

/** Whether a token, or a name that it may be a form of, is in one of some lists. */
export function isFormOf(scan: Scan, i: number, lists: number): boolean {
  const listed = scan.listed(i)
  if (listed & lists) return true
  // An English word can only be a possessive, and most capitalised words are English.
  if (listed & Listed.english && !scan.word(i).endsWith('s')) return false
  return formsOf(scan.word(i)).bases.some((bits) => bits & lists)
}

/** A listed given name, or a form of one that is not a word itself. */
export function isGivenName(scan: Scan, i: number): boolean {
  const listed = scan.listed(i)
  if (listed & Listed.given || scan.at(i).word & Word.givenName) return true
  if (listed & (Listed.english | Listed.place) || scan.at(i).hasDigit || scan.length(i) < 4 || scan.length(i) > 20)
    return false
  const isMarked = standsOut(scan, i)
  if ((listed & WORDS || scan.at(i).asks) && !isMarked) return false
  // "Olefin" is no Finnish genitive in an English sentence.
  if (isFormOf(scan, i, Listed.brand) || (scan.word(i).endsWith('n') && scan.tokens.length > 4 && scan.isEnglish))
    return false
  // So many short words are a name somewhere that a romanised one needs a capital or a family name to bear it out.
  const word = scan.word(i)
  const mayRomanize = !/^[a-zà-ÿ]/.test(word) && (scan.at(i).capital || FAMILY_NAME.test(scan.word(i + 1)))
  const excluded = Listed.place | (isMarked ? Listed.english : WORDS)
  const forms = formsOf(word)
  const isName = (bits: number): boolean => (bits & (Listed.given | excluded)) === Listed.given
  if (forms.bases.some(isName)) return true
  if (!mayRomanize) return false
  forms.romanised ??= forms.words.filter((form) => form.length > 3).map((form) => lookUp(romanize(form)))
  return forms.romanised.some(isName)
}

export const isListedName = (scan: Scan, i: number): boolean =>
  (scan.listed(i) & Listed.family) !== 0 || isGivenName(scan, i)

/** How many tokens from this one on name a country or a large city. */
export function placeLength(scan: Scan, i: number): number {
  if (!(scan.listed(i) & Listed.opensPlace)) return scan.listed(i) & Listed.place ? 1 : 0
  const two = `${scan.word(i)}_${scan.word(i + 1)}`
  if (lookUp(`${two}_${scan.word(i + 2)}`) & Listed.place) return 3
  if (lookUp(two) & Listed.place) return 2
  return scan.listed(i) & Listed.place ? 1 : 0
}

const isPlace = (scan: Scan, i: number): boolean => (scan.listed(i) & (Listed.place | Listed.given)) === Listed.place

export function isNamePart(scan: Scan, i: number, anyCase = false): boolean {
  const { capital, hasDigit, word, cue } = scan.at(i)
  if (!scan.has(i) || hasDigit || !(capital || anyCase)) return false
  if (scan.length(i) === 1) return capital && !/^[iя]$/.test(scan.word(i))
  return !(word & NEVER_A_NAME) && !cue
}

export function isJoined(scan: Scan, i: number): boolean {
  const gap = scan.gap(i)
  if (gap === ' ' || gap === '-' || gap === '') return true
  return scan.length(i - 1) === 1 && (gap === '. ' || gap === '.' || gap === "'")
}

/** Whether a word carries on a name that was typed with no capitals. */
export function isLowerCasePart(scan: Scan, i: number): boolean {
  if (!isNamePart(scan, i, true) || scan.at(i).word & Word.filler) return false
  if (scan.gap(i) === '-') return true
  const endsClause = scan.gap(i + 1) !== ' ' || (scan.at(i + 1).word & Word.common) !== 0
  if (isOrdinary(scan, i)) return endsClause && (scan.listed(i) & Listed.family) !== 0
  // The lists know too few words of the other languages to take every unknown one for a name.
  const next = scan.at(i + 1)
  const standsLast = scan.gap(i + 1) !== ' ' || next.numeric || (next.cue & (Cue.phone | Cue.birth)) !== 0
  return (
    isUnknown(scan, i) &&
    (scan.isEnglish || standsLast || (scan.listed(i) & Listed.given) !== 0 || FAMILY_NAME.test(scan.word(i)))
  )
}

/** A German noun has a capital too: "Quirins Termin". */
const isCapitalPart = (scan: Scan, i: number): boolean =>
  isNamePart(scan, i) &&
  !(scan.at(i).word & Word.vehicle) &&
  !((scan.listed(i) & (Listed.other | Listed.given | Listed.family)) === Listed.other && scan.isGerman)

/** The last token of the name that starts at one. */
export function lastPart(scan: Scan, first: number): number {
  const isPart = (i: number): boolean =>
    isCapitalPart(scan, i) || ((!scan.at(first).capital || scan.gap(i) === '-') && isLowerCasePart(scan, i))
  const isParticle = (i: number): boolean =>
    (scan.at(i).word & Word.particle) !== 0 && scan.length(i) > 1 && isJoined(scan, i + 1)
  let last = first
  while (last - first < MAX_PARTS && isJoined(scan, last + 1)) {
    if (isPart(last + 1)) last++
    else if (isParticle(last + 1) && isPart(last + 2)) last += 2
    else if (isParticle(last + 1) && isParticle(last + 2) && isPart(last + 3)) last += 3
    else break
  }
  return last
}
