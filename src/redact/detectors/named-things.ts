import { Cue, Word } from '../languages/language.js'
import type { Scan } from '../text/scan.js'
import { signAfter, wordSign } from '../text/signs.js'
import { Listed } from '../words/lists.js'
import { isFormOf, isGivenName, isInflected, isListedName, isOrdinary, isSameName, placeLength } from './name-parts.js'
import { isNamesake } from './namesakes.js'
import { followsTrade, isRecord, mayFollowPersonPhrase } from './person-signs.js'

export const isGoods = wordSign('goods')
export const isWorks = wordSign('works')
const isFinish = wordSign('finishes')
const precedesTrade = signAfter('afterThing')

/** "X200" is a model. A longer code after a name is that person's document or booking. */
const MAX_MODEL = 5
/** Longer than the second half of "Jun-seo". */
const MIN_COMPOUND = 6
const MAX_ANSWER = 12
/** Joins a work to its maker: "a novel by", "el concierto de". */
const BY = /^(?:by|called|named|de|d|von|av|med)$/
const QUANTITY = /^(?:one|two|three|four|five|six|dozen|another)$/
/** What is somebody's even with no apostrophe: "Ann Berg room please". */
const ASSIGNED = /^(?:home|house|office|room|seat)s?$/
const PRICE = /^ (?:at|for|за|für|por|à|för) (?:[$€£]\d|\d[\d ,.]{0,8}[€₽])/

const namesThing = (scan: Scan, i: number): boolean =>
  (scan.at(i).word & Word.venue) !== 0 || (scan.at(i).cue & Cue.thing) !== 0

/** A word for a firm or a venue that is nobody's family name, as Hall and Park are. */
export const isCompany = (scan: Scan, i: number): boolean => namesThing(scan, i) && !(scan.listed(i) & Listed.family)

/** A name that is part of a place's, a firm's or a model's: "Victoria station", "Ford Sierra", "Archer AX55". */
function isPartOfTitle(scan: Scan, first: number, last: number): boolean {
  for (let i = first; i <= last && last > first; i++) if (isCompany(scan, i)) return true
  if (last > first && scan.at(first).word & Word.vehicle) return true
  if (scan.gap(first).endsWith('«') || placeLength(scan, first - 1) > 1 || placeLength(scan, first) > 1) return true
  const before = scan.at(first - 1)
  const isJoined = /^[ -]$/.test(scan.gap(first)) || (scan.gap(first) === '. ' && scan.word(first - 1) === 'st')
  if (
    isJoined &&
    (namesThing(scan, first - 1) || (before.word & Word.vehicle && (before.capital || !scan.at(first).capital)))
  )
    return true
  if (scan.gap(last + 1) === ' & ' && !isGivenName(scan, last + 1)) return true
  const after = scan.gap(last + 1) === "'" && scan.word(last + 2) !== '' ? last + 2 : last + 1
  const isModel = scan.at(after).capital && scan.at(after).hasDigit && scan.length(after) <= MAX_MODEL
  return (
    /^[ -]$/.test(scan.gap(after)) &&
    (isModel || (namesThing(scan, after) && (after === last + 1 || scan.at(after).capital)))
  )
}

/** "Sofia-kulmasohva", "Alvar Aalto -kierros", but not "Liisa-mummo". */
function opensCompound(scan: Scan, first: number, last: number): boolean {
  for (let i = first + 1; i <= last + 1; i++) {
    if (!/^ ?-$/.test(scan.gap(i)) || !scan.at(i - 1).capital || isGivenName(scan, i)) continue
    if (isGoods(scan, i) || isWorks(scan, i)) return true
    if (!scan.at(i).capital && !(scan.at(i).cue & (Cue.relative | Cue.title)) && scan.length(i) >= MIN_COMPOUND)
      return true
  }
  return false
}

/** In Spanish, "a" comes before a person, and "im" is German only in German. */
function isDeterminer(scan: Scan, i: number): boolean {
  const { word, cue } = scan.at(i)
  if (!(word & Word.determiner) || scan.gap(i + 1) !== ' ') return false
  return !(cue & Cue.person && !scan.isGerman) && (scan.word(i) !== 'a' || scan.isEnglish)
}

/** People take no article, and nobody buys or counts them: "the Amelia", "a brown leather Oscar", "two Reubens". */
function weighLeadIn(scan: Scan, first: number, last: number): number {
  if (scan.gap(first) !== ' ') return 0
  if (isDeterminer(scan, first - 1)) {
    if (scan.gap(last + 1) === ' ' && isRecord(scan, last + 1)) return 0
    // Parents say "my Anna".
    return /^(?:my|our)$/.test(scan.word(first - 1)) ? 2 : 3
  }
  if (scan.isEnglish && /^(?:at|in|near|via)$/.test(scan.word(first - 1))) return 3
  if (isFinish(scan, first - 1) && !scan.at(first - 1).capital) return 2
  if (followsTrade(scan, first)) return last === first && !scan.isEnglish && isInflected(scan, first) ? 0 : 2
  const { capital, cue, word } = scan.at(first - 1)
  // A number before a name in the singular is a seat's or a line's.
  if (scan.at(first - 1).numeric)
    return scan.word(last).endsWith('s') && !(scan.listed(last) & (Listed.given | Listed.surname | Listed.family))
      ? 2
      : 0
  if (QUANTITY.test(scan.word(first - 1))) return scan.at(first - 2).cue || isDeterminer(scan, first - 2) ? 0 : 2
  if (cue & (Cue.title | Cue.relative) || word & Word.common || !isDeterminer(scan, first - 2)) return 0
  // "Un Seat León", "mes lunettes Alain Afflelou". In English, a clause may follow a noun: "the sofa Ann bought".
  return scan.isGerman || (scan.isEnglish && !capital) ? 1 : 2
}

/** English puts the noun after the name. The other languages may, but there it is as often a verb's object or what the person owns. */
function weighNounAfter(scan: Scan, first: number, last: number): number {
  const isFull = last > first
  // Only English and German give a noun a capital there.
  const mayBeNoun = (scan.isEnglish || scan.isGerman || !scan.at(last).capital) && !(scan.listed(last) & Listed.surname)
  if (isFull && mayBeNoun && !isListedName(scan, last) && (isGoods(scan, last) || isWorks(scan, last)))
    return last === first + 1 && isInflected(scan, first) ? 0 : 3
  const street = scan.gap(last + 1) === ' ' && scan.at(last + 1).capital ? last + 1 : last
  if (street > first + 1 && scan.at(street).word & (Word.street | Word.maybeStreet | Word.venue)) return 2
  if (isFull && (namesThing(scan, last) || isWorks(scan, last))) return 1
  const noun = scan.gap(last + 1) === "'" && isWorks(scan, last + 2) ? last + 2 : last + 1
  const next = scan.at(noun + 1)
  // Not in "Ann Berg set up the account" or "Ann Berg cabin 12".
  const hasObject = next.numeric || next.word & Word.determiner || /^(?:up|it|me|us|as)$/.test(scan.word(noun + 1))
  if (scan.gap(noun) !== ' ' || (scan.isEnglish && hasObject && scan.gap(noun + 1) === ' ')) return 0
  if (isWorks(scan, noun)) return isFull || !isGivenName(scan, first) ? 3 : 1
  if (!scan.isEnglish) {
    if (!isGoods(scan, noun)) return 0
    return isInflected(scan, first) || /[aeiouyäö]n$/.test(scan.word(last)) ? 0 : 2
  }
  // People leave the apostrophe out: "Annas coat".
  if (
    !isFull &&
    !(scan.listed(last) & Listed.given) &&
    isFormOf(scan, last, Listed.given | Listed.rareName) &&
    scan.word(last).endsWith('s')
  )
    return 0
  if (isGoods(scan, noun)) return 3
  if (!(scan.listed(noun) & Listed.thingNoun) || scan.at(noun).cue || ASSIGNED.test(scan.word(noun))) return 0
  return isFull || scan.listed(noun) & Listed.food ? 2 : 1
}

/** "Steak Diane", "диван Моника", "a novel by Ines Marlow". An inflected name is the owner's or the recipient's: "букет Марии". */
function weighNounBefore(scan: Scan, first: number, last: number): number {
  // A noun that has a capital, as in German or at the start of a sentence, looks like a part of the name.
  if (
    last > first &&
    isGivenName(scan, first + 1) &&
    !(scan.listed(first) & (Listed.given | Listed.surname)) &&
    (isGoods(scan, first) || isWorks(scan, first))
  )
    return isInflected(scan, first + 1) && isGoods(scan, first) ? 0 : 3
  if (!/^[ ']$/.test(scan.gap(first))) return 0
  const isLinked = BY.test(scan.word(first - 1)) || (scan.at(first - 1).word & Word.copula) !== 0
  const noun = isLinked ? first - 2 : first - 1
  if (isWorks(scan, noun)) {
    const isOwned =
      last === first && (isInflected(scan, first) || BY.test(scan.word(first - 1))) && isGivenName(scan, first)
    return isOwned ? 1 : 3
  }
  if (BY.test(scan.word(first - 1)) && !/^(?:called|named)$/.test(scan.word(first - 1))) return 0
  // "Sage Whitlock" is no dish.
  const isFood =
    scan.listed(noun) & Listed.food && !(scan.at(noun).capital && isFormOf(scan, noun, Listed.given | Listed.rareName))
  if (scan.isEnglish) return isFood || (isLinked && isGoods(scan, noun)) ? 2 : 0
  const agrees = /[ую]$/.test(scan.word(noun)) && /[ую]$/.test(scan.word(first))
  return isGoods(scan, noun) && (agrees || !isInflected(scan, first)) ? 3 : 0
}

/** The answer to "Which brand?" is a brand, and surely so if nothing but small talk stands before it. */
function weighQuestion(scan: Scan, first: number, last: number): number {
  if (!(scan.asked & Cue.thing) || scan.asked & Cue.name || scan.answered || scan.tokens.length > MAX_ANSWER) return 0
  for (let i = first - 1; i >= 0 && scan.gap(i + 1) === ' '; i--)
    if (
      !(
        scan.at(i).word & (Word.filler | Word.link | Word.determiner) ||
        scan.at(i).hasDigit ||
        scan.at(i).capital ||
        /^(?:i|just|only|says)$/.test(scan.word(i))
      )
    )
      return 1
  if (last > first || (scan.gap(last + 1) === ' ' && (scan.at(last + 1).numeric || isFinish(scan, last + 1)))) return 3
  // One name that opens a sentence is its subject: "Liisa kaatui".
  const goesOn = scan.gap(last + 1) === ' ' && !scan.isEnglish
  return goesOn || (isInflected(scan, first) && !scan.at(first - 1).capital) ? 1 : 2
}

/** "Queen Elizabeth", "Albert Dock": an everyday word that has a capital in mid-sentence belongs to a title. */
function hasEverydayPart(scan: Scan, first: number, last: number): boolean {
  if (last === first || !scan.inChat || scan.isGerman) return false
  const isEveryday = (i: number): boolean =>
    scan.length(i) > 2 && isOrdinary(scan, i) && !isListedName(scan, i) && !(scan.listed(i) & Listed.rareName)
  if (isEveryday(last) && scan.at(last).capital && scan.listed(last) & Listed.thingNoun) return true
  return (
    isEveryday(first) &&
    scan.at(first).capital &&
    !scan.opensSentence(first) &&
    !(scan.listed(first) & Listed.personNoun)
  )
}

/** How much speaks for a name being a thing's: 1 for a hint, 2 for what is enough by itself, and more for what outweighs a sign of a person. */
export function weighThing(scan: Scan, first: number, last: number): number {
  if (isPartOfTitle(scan, first, last)) return 5
  const { end } = scan.at(last)
  const isKnown = scan.things.some((thing) => isSameName(scan, first, last, thing)) || isNamesake(scan, first, last)
  const weight =
    (isKnown || opensCompound(scan, first, last) ? 3 : 0) +
    weighLeadIn(scan, first, last) +
    Math.max(weighNounAfter(scan, first, last), weighNounBefore(scan, first, last)) +
    weighQuestion(scan, first, last) +
    (hasEverydayPart(scan, first, last) || (precedesTrade(scan, last) && !mayFollowPersonPhrase(scan, first)) ? 2 : 0) +
    (PRICE.test(scan.lower.slice(end, end + 20)) ? 1 : 0) +
    // The people whom an assistant speaks of have mostly come up before, and are remembered.
    (scan.inChat && scan.role === 'assistant' ? 1 : 0)
  // However many signs there are, a verb that only people do outweighs them.
  return Math.min(weight, 4)
}
