// Names that nothing announces: they are known by the word lists, by their endings, or by where they stand.
import { endingPattern } from '../languages/index.js'
import type { Scan } from '../text/scan.js'
import { isJoined, isNamePart, lastPart } from './parts.js'
import { followsPersonPhrase, isSpokenOf, isSubject } from './person-signs.js'
import { markIfPerson, markUnlessThing } from './weigh.js'
import { endsLikeSurname, isGivenName, isListedName, isOnlyAName, isOrdinary, isUnknown, placeLength } from './words.js'

const SURNAME = endingPattern('surname')

/** "Koua, it is on its way." */
function isAddressedFirst(scan: Scan, i: number, last: number): boolean {
  const opensList = scan.at(last + 1).capital && scan.word(last + 1) !== 'i' && !scan.isGerman
  if (scan.gap(last + 1) !== ', ' || opensList) return false
  return isOnlyAName(scan, i) || (isUnknown(scan, i) && scan.isEnglish && !scan.word(i).endsWith('ly'))
}

/** "That's booked, Dov." and "I've ended it, Dov, and …", but not the last item of a list. */
function isAddressedLast(scan: Scan, i: number, last: number): boolean {
  const closesList = scan.at(i - 1).capital && !scan.opensSentence(i - 1)
  const isAside = scan.gap(i + 1) === ', ' && scan.is(i - 1, 'common') && !scan.at(i + 1).capital
  const endsSentence = /[.!?]/.test(scan.text.charAt(scan.at(last).end))
  return !closesList && (endsSentence || isAside) && (isGivenName(scan, i) || (last === i && isUnknown(scan, i)))
}

function isAddressed(scan: Scan, i: number): boolean {
  if (scan.role !== 'assistant' || scan.isShouted(i) || (placeLength(scan, i) > 0 && !isGivenName(scan, i)))
    return false
  if (scan.opensSentence(i)) return isAddressedFirst(scan, i, lastPart(scan, i))
  return scan.gap(i) === ', ' && isAddressedLast(scan, i, lastPart(scan, i))
}

/** One of the most common given names, unless it is an airport's code or the verb of a request: "Anna osoite". */
const isCommonName = (scan: Scan, i: number): boolean =>
  scan.is(i, 'givenName') &&
  !(scan.length(i) === 3 && scan.isShouted(i)) &&
  !(scan.is(i, 'request') && scan.opensSentence(i) && !scan.at(i + 1).asks.isEmpty)

const hasNextPart = (scan: Scan, i: number): boolean => !scan.endsClause(i) && isNamePart(scan, i + 1)

/** A city, or the start of a brand: "Delta Dental" and "Silja Serenade" are not people. */
function opensOtherName(scan: Scan, i: number): boolean {
  const goesOn = hasNextPart(scan, i)
  const mayBePerson = (goesOn && !scan.isShouted(i + 1) && scan.role === 'user') || isSubject(scan, i)
  if (placeLength(scan, i) > (mayBePerson ? 1 : 0)) return true
  return goesOn && isOrdinary(scan, i + 1) && !isListedName(scan, i + 1) && !scan.isGerman
}

/** A given name that is also a word needs a surname, or a capital that only a name explains. */
function isWordShownToBeName(scan: Scan, i: number): boolean {
  const hasSurname = hasNextPart(scan, i) && (isUnknown(scan, i + 1) || isOnlyAName(scan, i + 1))
  const isMidSentence = !scan.opensSentence(i)
  if (scan.isListed(i, 'english') && scan.isEnglish) return hasSurname && isMidSentence && scan.role === 'user'
  if (scan.isGerman) return isMidSentence && (hasSurname || !scan.isListed(i, 'other'))
  return isMidSentence || (!isOrdinary(scan, i) && (hasSurname || scan.isEnglish))
}

function opensListedName(scan: Scan, i: number): boolean {
  if (!isGivenName(scan, i))
    return isUnknown(scan, i) && !scan.isGerman && isSpokenOf(scan, i) && !scan.isListed(i, 'brand')
  const isCode = scan.length(i) < (scan.isShouted(i) ? 5 : 3) || scan.gap(i) === '' || scan.gap(i + 1) === ''
  if (isCode || opensOtherName(scan, i)) return false
  const mayBeWord = isOrdinary(scan, i) || scan.isListed(i, 'rareWord')
  return !mayBeWord || isSubject(scan, i) || isWordShownToBeName(scan, i)
}

/** "Olegovna" by itself, and "Volkov" after another capitalised word. */
function hasSurnameEnding(scan: Scan, i: number): boolean {
  if (scan.length(i) < 5 || scan.length(i) > 30) return false
  const isSecond = !scan.opensClause(i) && isNamePart(scan, i - 1)
  if (isSecond && endsLikeSurname(scan, i)) return true
  const isAlone = scan.opensSentence(i) && lastPart(scan, i) === i
  return SURNAME.test(scan.word(i)) && !isAlone && (!isOrdinary(scan, i) || scan.isListed(i, 'family'))
}

/** Whether the word before belongs to the name. One that opens its sentence has a capital whatever it is. */
function hasPartBefore(scan: Scan, i: number, isGiven: boolean): boolean {
  if (!isJoined(scan, i) || !isNamePart(scan, i - 1)) return false
  if (!scan.opensSentence(i - 1) || !isGiven) return true
  return (scan.isEnglish && isUnknown(scan, i - 1)) || endsLikeSurname(scan, i - 1)
}

/** "Tevita K. Fonua", "J. R. Okafor", the French "M. Kerbrat", and in a chat "J. Okafor". */
function isInitial(scan: Scan, i: number): boolean {
  if (scan.length(i) > 1 || !/^\. ?$/.test(scan.gap(i + 1))) return false
  const last = lastPart(scan, i)
  if (last === i || scan.length(last) < 3) return false
  if (last > i + 1 || hasPartBefore(scan, i, false)) return true
  if (!scan.isEnglish) return scan.word(i) === 'm'
  return scan.inChat && scan.gap(i).endsWith(' ') && !scan.at(i - 1).hasDigit && isUnknown(scan, last)
}

/** Most capitals only open a sentence. In "20 Franken", the word is a unit. */
function isPlainCapital(scan: Scan, i: number): boolean {
  if (!isNamePart(scan, i) || (scan.at(i - 1).numeric && scan.isQuantity(i))) return true
  const isOnlyWord = scan.isListed(i, 'english', 'other') && !scan.isListed(i, 'given', 'family', 'rareName')
  return isOnlyWord && scan.opensSentence(i) && scan.at(i).word.isEmpty
}

/** Marks the name that a capitalised word belongs to, and returns the last token that it has dealt with. */
function markCapitalised(scan: Scan, i: number): number {
  const addressed = isAddressed(scan, i)
  const common = isCommonName(scan, i)
  const isGiven = addressed || common || opensListedName(scan, i)
  if (!isGiven && !isInitial(scan, i) && !hasSurnameEnding(scan, i)) {
    if (!hasNextPart(scan, i - 1) || !isNamePart(scan, i - 1) || scan.opensSentence(i - 1)) markIfPerson(scan, i)
    return i
  }
  const first = hasPartBefore(scan, i, isGiven) ? i - 1 : i
  const last = lastPart(scan, i)
  // The most common names are the likeliest to be people's, and a single message has no later turn to catch one.
  const isLikely = addressed || (common && (last === first || !scan.inChat))
  if (addressed && (last === i || !scan.opensSentence(i))) scan.markTokens('PERSON', first, last)
  else markUnlessThing(scan, first, last, Number(isLikely))
  return last
}

/** With no capital and no cue, a word must be a given name and nothing else, or do what people do. */
function isLowerCaseName(scan: Scan, i: number): boolean {
  const isNoWord = !scan.isListed(i, 'rareWord', 'other') && scan.length(i) > 3
  if (scan.isListed(i, 'given') ? isNoWord : scan.is(i, 'givenName')) return true
  if (/[а-я]/.test(scan.word(i))) {
    // Only Russian verbs tell a person from a thing well enough for a word that no list has.
    const acts = scan.inChat && !scan.endsClause(i) && scan.is(i + 1, 'personVerb')
    return acts || (scan.length(i) > 6 && isGivenName(scan, i))
  }
  if (!scan.isEnglish || scan.isListed(i, 'brand')) return false
  const hasSurname = isGivenName(scan, i) && isJoined(scan, i + 1) && isUnknown(scan, i + 1)
  return scan.is(i, 'givenName') || hasSurname || isSubject(scan, i) || (scan.inChat && followsPersonPhrase(scan, i))
}

function markLowerCase(scan: Scan, i: number): number {
  if (scan.isListed(i, 'english', 'place') || !isUnknown(scan, i)) return i
  const isInHandle = !/\s$/.test(scan.gap(i)) || /^[._@/-]$/.test(scan.gap(i + 1))
  if (isInHandle || (scan.isListed(i, 'other') && !scan.isListed(i, 'given'))) return i
  if (!isLowerCaseName(scan, i)) return i
  const last = lastPart(scan, i)
  markUnlessThing(scan, i, last)
  return last
}

export function detectUncuedNames(scan: Scan): void {
  for (let i = 0; i < scan.tokens.length; i++) {
    if (scan.at(i).capital) i = isPlainCapital(scan, i) ? i : markCapitalised(scan, i)
    else if (scan.role === 'user') i = markLowerCase(scan, i)
  }
}
