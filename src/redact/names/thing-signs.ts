// What shows a name to be a thing's. A weight of 1 is a hint, 2 is enough by itself, and 3 outweighs a sign of a person.
import { indexes, type Scan } from '../text/scan.js'
import { signAfter, wordSign } from '../text/signs.js'
import { isNamesake } from './namesakes.js'
import { followsTrade, isFiledUnder, mayFollowPersonPhrase } from './person-signs.js'
import { isPartOfTitle, namesThing } from './titles.js'
import { isFormOf, isGivenName, isInflected, isListedName, isOrdinary, isSameName } from './words.js'

export const isGoods = wordSign('goods')
export const isWorks = wordSign('works')
const isFinish = wordSign('finishes')
const precedesTrade = signAfter('afterThing')
const isNoun = (scan: Scan, i: number): boolean => isGoods(scan, i) || isWorks(scan, i)

/** Longer than the second half of "Jun-seo". */
const MIN_COMPOUND = 6
const MAX_ANSWER = 12

/** "Sofia-kulmasohva", "Alvar Aalto -kierros", but not "Liisa-mummo". */
function endsCompound(scan: Scan, i: number): boolean {
  if (!/^ ?-$/.test(scan.gap(i)) || !scan.at(i - 1).capital || isGivenName(scan, i)) return false
  const isLongWord = !scan.at(i).capital && scan.length(i) >= MIN_COMPOUND
  return isNoun(scan, i) || (isLongWord && !scan.isCue(i, 'relative', 'title'))
}

/** In Spanish, "a" comes before a person, and "im" is German only in German. */
function isDeterminer(scan: Scan, i: number): boolean {
  if (!scan.is(i, 'determiner') || scan.endsClause(i)) return false
  return scan.word(i) === 'a' ? scan.isEnglish : !scan.isCue(i, 'person') || scan.isGerman
}

/** "Two Reubens". */
const isCounted = (scan: Scan, first: number, last: number): boolean =>
  /^(?:\d|two|three|four|five|six) \S+s$/.test(`${scan.word(first - 1)} ${scan.word(last)}`) &&
  !scan.isListed(last, 'given', 'surname', 'family')

/** "Un Seat León". In English, a clause may follow a noun: "the sofa Ann bought". */
function weighArticleAndNoun(scan: Scan, first: number): number {
  const noun = first - 1
  if (scan.isCue(noun, 'title', 'relative') || scan.is(noun, 'common') || !isDeterminer(scan, noun - 1)) return 0
  return scan.isGerman || (scan.isEnglish && !scan.at(noun).capital) ? 1 : 2
}

/** People take no article, and nobody buys them: "the Amelia", "a brown leather Oscar". */
function weighLeadIn(scan: Scan, first: number, last: number): number {
  if (scan.opensClause(first) || isFiledUnder(scan, first, last)) return 0
  const before = scan.word(first - 1)
  // Parents say "my Anna".
  if (isDeterminer(scan, first - 1)) return /^(?:my|our)$/.test(before) ? 2 : 3
  if (scan.isEnglish && /^(?:at|in|near|via)$/.test(before)) return 3
  if ((isFinish(scan, first - 1) && !scan.at(first - 1).capital) || isCounted(scan, first, last)) return 2
  if (followsTrade(scan, first)) return last === first && !scan.isEnglish && isInflected(scan, first) ? 0 : 2
  return weighArticleAndNoun(scan, first)
}

/** A noun with a capital looks like the last part of the name: "Billy Bookcase", "Wilma Dock". */
function weighLastPart(scan: Scan, first: number, last: number): number | undefined {
  if (last === first) return undefined
  // Only English and German give a noun a capital there.
  const mayBeNoun = scan.isEnglish || scan.isGerman || !scan.at(last).capital
  if (mayBeNoun && isNoun(scan, last) && !scan.isListed(last, 'surname') && !isListedName(scan, last))
    return last === first + 1 && isInflected(scan, first) ? 0 : 3
  if (last > first + 1 && scan.is(last, 'street', 'maybeStreet', 'venue')) return 2
  return namesThing(scan, last) || isWorks(scan, last) ? 1 : undefined
}

/** "The Amelia sofa", but not "Ann Berg cabin 12", "Ann Berg room please" or, with no apostrophe, "Annas coat". */
function weighEnglishNoun(scan: Scan, first: number, last: number): number {
  const noun = last + 1
  const isPossessive =
    scan.word(last).endsWith('s') && !scan.isListed(last, 'given') && isFormOf(scan, last, 'given', 'rareName')
  if (last === first && isPossessive) return 0
  if (isGoods(scan, noun)) return 3
  const isAssigned = /^(?:home|house|office|room|seat)s?$/.test(scan.word(noun))
  if (!scan.isListed(noun, 'thingNoun') || !scan.at(noun).cue.isEmpty || isAssigned) return 0
  return last > first || scan.isListed(noun, 'food') ? 2 : 1
}

/** "Set" is a verb in "Ann Berg set up the account". */
const hasObject = (scan: Scan, i: number): boolean =>
  scan.isEnglish &&
  !scan.endsClause(i) &&
  (scan.at(i + 1).numeric || scan.is(i + 1, 'determiner') || /^(?:up|it|me|us|as)$/.test(scan.word(i + 1)))

/** English puts the noun after the name. In the other languages, a noun after an inflected name is what the person owns. */
function weighNounAfter(scan: Scan, first: number, last: number): number {
  const noun = scan.gap(last + 1) === "'" && isWorks(scan, last + 2) ? last + 2 : last + 1
  if (scan.opensClause(noun) || hasObject(scan, noun)) return 0
  if (isWorks(scan, noun)) return last > first || !isGivenName(scan, first) ? 3 : 1
  if (scan.isEnglish) return weighEnglishNoun(scan, first, last)
  const isGenitive = isInflected(scan, first) || /[aeiouyäö]n$/.test(scan.word(last))
  return isGoods(scan, noun) && !isGenitive ? 2 : 0
}

/** A noun with a capital, as in German or at the start of a sentence, looks like the first part of the name. */
const opensWithNoun = (scan: Scan, first: number, last: number): boolean =>
  last > first && isNoun(scan, first) && !scan.isListed(first, 'given', 'surname') && isGivenName(scan, first + 1)

/** "Steak Diane", "диван Моника". An inflected name is the owner's, unless it agrees with the noun: "пиццу Маргариту". */
function weighGoodsBefore(scan: Scan, noun: number, first: number): number {
  if (scan.isEnglish) {
    // "Sage Whitlock" is no dish.
    const isName = scan.at(noun).capital && isFormOf(scan, noun, 'given', 'rareName')
    return (scan.isListed(noun, 'food') && !isName) || (noun < first - 1 && isGoods(scan, noun)) ? 2 : 0
  }
  const agrees = /[ую]$/.test(scan.word(noun)) && /[ую]$/.test(scan.word(first))
  return isGoods(scan, noun) && (agrees || !isInflected(scan, first)) ? 3 : 0
}

/** "A novel by Ines Marlow", "a sofa called Amelia". A given name alone may be the owner's: "el libro de Ana". */
function weighNounBefore(scan: Scan, first: number, last: number): number {
  if (!/^[ ']$/.test(scan.gap(first))) return 0
  const isBy = scan.is(first - 1, 'by')
  const isLinked = isBy || scan.is(first - 1, 'copula') || /^(?:called|named)$/.test(scan.word(first - 1))
  const noun = isLinked ? first - 2 : first - 1
  if (!isWorks(scan, noun)) return isBy ? 0 : weighGoodsBefore(scan, noun, first)
  return last === first && (isBy || isInflected(scan, first)) && isGivenName(scan, first) ? 1 : 3
}

/** The answer to "Which brand?" is a brand. */
function weighQuestion(scan: Scan, first: number, last: number): number {
  if (!scan.asked.has('thing') || scan.asked.has('name') || scan.answered || scan.tokens.length > MAX_ANSWER) return 0
  // After a noun it is somebody's: "the lamp Priya sent me".
  const followsWord =
    !scan.opensClause(first) && !scan.is(first - 1, 'filler', 'link', 'determiner') && scan.word(first - 1) !== 'just'
  if (followsWord && !scan.at(first - 1).capital && !scan.at(first - 1).hasDigit) return 1
  const goesOn = !scan.endsClause(last)
  if (last > first || (goesOn && (scan.at(last + 1).numeric || isFinish(scan, last + 1)))) return 3
  // One name that opens a sentence is its subject: "Liisa kaatui".
  return (goesOn && !scan.isEnglish) || isInflected(scan, first) ? 1 : 2
}

/** "Queen Elizabeth", "Albert Dock": an everyday word that has a capital in mid-sentence belongs to a title. */
function hasEverydayPart(scan: Scan, first: number, last: number): boolean {
  if (last === first || !scan.inChat || scan.isGerman) return false
  const isName = (i: number): boolean => isListedName(scan, i) || scan.isListed(i, 'rareName') || scan.length(i) < 3
  const isEveryday = (i: number): boolean => scan.at(i).capital && isOrdinary(scan, i) && !isName(i)
  if (isEveryday(last) && scan.isListed(last, 'thingNoun')) return true
  return isEveryday(first) && !scan.opensSentence(first) && !scan.isListed(first, 'personNoun')
}

const isKnownThing = (scan: Scan, first: number, last: number): boolean =>
  scan.things.some((thing) => isSameName(scan, first, last, thing)) ||
  isNamesake(scan, first, last) ||
  indexes(first + 1, last + 1).some((i) => endsCompound(scan, i))

/** How much speaks for a name being a thing's. */
export function weighThing(scan: Scan, first: number, last: number): number {
  if (isPartOfTitle(scan, first, last)) return 5
  const isForSale = precedesTrade(scan, last) && !mayFollowPersonPhrase(scan, first)
  const nounAfter = weighLastPart(scan, first, last) ?? weighNounAfter(scan, first, last)
  const weight =
    (isKnownThing(scan, first, last) ? 3 : 0) +
    weighLeadIn(scan, first, last) +
    Math.max(nounAfter, weighNounBefore(scan, opensWithNoun(scan, first, last) ? first + 1 : first, last)) +
    weighQuestion(scan, first, last) +
    (isForSale || hasEverydayPart(scan, first, last) ? 2 : 0) +
    // The people whom an assistant speaks of have mostly come up before, and are remembered.
    Number(scan.inChat && scan.role === 'assistant')
  // However many signs there are, a verb that only people do outweighs them.
  return Math.min(weight, 4)
}
