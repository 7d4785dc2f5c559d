import { endingPattern } from '../languages/index.js'
import { Cue, Word } from '../languages/language.js'
import type { Scan } from '../text/scan.js'
import type { Phrase } from '../text/tokens.js'
import { Listed } from '../words/lists.js'
import {
  FAMILY_NAME,
  isFormOf,
  isGivenName,
  isJoined,
  isListedName,
  isNamePart,
  isOrdinary,
  isUnknown,
  lastPart,
  placeLength
} from './name-parts.js'
import { followsPersonPhrase, isSpokenOf, isSubject } from './person-signs.js'
import { markIfPerson, markUnlessThing } from './weigh-name.js'

const SURNAME = endingPattern('surname')
const NAME_CUES = Cue.name | Cue.person | Cue.title | Cue.relative | Cue.greeting
const NATIONALITY = /(?:i[ae]n|ish|ese|can)$/
/** Airports and schools are named with these titles. */
const HONOUR = /^(?:sir|dame)$/
const ACRONYM = /^[B-DF-HJ-NP-TV-XZ]{3,5}$/
const ABBREVIATED = /^(?:mr|mrs|ms|mx|dr|dra|prof|rev|sr|sra|srta|mme|mlle|terv)$/

const endsClause = (scan: Scan, i: number): boolean => !/^[ '-]?$/.test(scan.gap(i + 1))

/** After a cue that is often followed by something else: "this is Ridiculous", "my son bought it". */
function isLikelyName(scan: Scan, i: number, cue: number): boolean {
  const { capital, word } = scan.at(i)
  if (scan.length(i) === 1) return capital && lastPart(scan, i) > i
  if (scan.isShouted(i) && !(scan.length(i) > 3 && isGivenName(scan, i) && !isOrdinary(scan, i))) return false
  const hasSurname = isJoined(scan, i + 1) && scan.at(i + 1).capital === capital && isUnknown(scan, i + 1)
  if (isOrdinary(scan, i)) {
    if (!capital) return hasSurname && scan.isEnglish && isGivenName(scan, i) && !(word & Word.filler)
    return isGivenName(scan, i) ? !(word & Word.filler) : isListedName(scan, i) && endsClause(scan, i) && !scan.isGerman
  }
  if (isGivenName(scan, i))
    return capital || !(scan.listed(i) & Listed.rareWord) || (cue & Cue.relative) !== 0 || scan.isEnglish
  if (!isUnknown(scan, i) || (scan.isEnglish && NATIONALITY.test(scan.word(i)) && !hasSurname && cue & Cue.person))
    return false
  if (capital) return !scan.isGerman || hasSurname || !(cue & Cue.greeting) || endsClause(scan, i)
  return (
    scan.role === 'user' &&
    scan.isEnglish &&
    (hasSurname ||
      (cue & Cue.relative) !== 0 ||
      (endsClause(scan, i) && scan.length(i) > 4 && !/ed$|ing$|ly$/.test(scan.word(i))))
  )
}

function markAfterCue(scan: Scan, { cue, first: cueStart, last: cueEnd }: Phrase): void {
  const isStated = scan.at(cueEnd + 1).word & Word.copula && !(cue & (Cue.title | Cue.greeting))
  let first = isStated ? cueEnd + 2 : cueEnd + 1
  if (scan.word(first) === 's' && scan.gap(first) === "'") return
  const certain = (cue & Cue.name) !== 0
  // "My surname is now Hawk".
  const isAdverb = scan.at(first).word & (Word.common | Word.filler) && !scan.at(first).capital
  if (certain && isStated && isAdverb && scan.gap(first + 1) === ' ' && isNamePart(scan, first + 1)) first++
  const gap = scan.gap(first)
  // "name" in JSON is as often a product's.
  const leadsOn = certain ? /^[ :="*-]{1,8}$/ : cue & Cue.title ? /^ $/ : /^[,:?*]{0,3}[ \n]{1,6}\(?$/
  if (!leadsOn.test(gap) && !(gap === '. ' && ABBREVIATED.test(scan.word(cueEnd)))) return
  const start = first
  while (
    first < start + 2 &&
    scan.at(first).word & Word.particle &&
    scan.length(first) > 1 &&
    (cue & Cue.title || certain) &&
    scan.at(first + 1).capital
  )
    first++
  const { capital, hasDigit, word } = scan.at(first)
  const anyCase = scan.role !== 'assistant' || gap !== ' '
  const isGreeted = cue & Cue.greeting && scan.role === 'assistant' && endsClause(scan, first) && !(word & Word.filler)
  // Will and May are names too, where a name is due.
  const isDue =
    capital &&
    !hasDigit &&
    (certain
      ? gap !== ' ' || isGivenName(scan, first)
      : cue & Cue.title
        ? isListedName(scan, first)
        : isGreeted && (isListedName(scan, first) || (gap === ', ' && scan.isEnglish && isNamePart(scan, first))))
  // "MR. The ticket" ends a sentence.
  if (gap === '. ' && word & Word.common) return
  if (
    !capital &&
    !hasDigit &&
    scan.length(first) === 1 &&
    /^\. ?$/.test(scan.gap(first + 1)) &&
    isUnknown(scan, first + 1)
  )
    return scan.markTokens('PERSON', first, lastPart(scan, first + 1))
  if (!isDue) {
    if (!isNamePart(scan, first, anyCase)) return
    const isFree = certain
      ? capital || !(word & Word.filler)
      : cue & Cue.title && (capital ? !scan.isShouted(first) || scan.length(first) > 3 : isUnknown(scan, first))
    if (!isFree && !isLikelyName(scan, first, cue)) {
      const mayBeName = cue & Cue.relative || isFormOf(scan, first, Listed.given | Listed.family | Listed.rareName)
      if (mayBeName && !capital && scan.role === 'user') scan.newSuspects.push(scan.at(first))
      return
    }
  }
  let last = lastPart(scan, first)
  // After "my name is", the family name may be any word.
  if (
    certain &&
    !capital &&
    last === first &&
    isJoined(scan, last + 1) &&
    isNamePart(scan, last + 1, true) &&
    endsClause(scan, last + 1)
  )
    last++
  // In Russian, a title has a capital in mid-sentence only in a thing's name: "Дядя Ваня".
  if (/^[А-Я][а-я]/.test(scan.written(cueStart)) && scan.gap(cueStart) === ' ' && cue & (Cue.title | Cue.relative))
    markUnlessThing(scan, cueStart, last)
  else if (certain || (cue & Cue.title && !HONOUR.test(scan.word(cueEnd)))) scan.markTokens('PERSON', start, last)
  // "It's" also leads to the answer to "Which brand?".
  else markUnlessThing(scan, first, last, cue & Cue.person && scan.asked & Cue.thing ? 1 : 3)
}

/** Whom the assistant addresses: "That's booked, Dov." and "Koua, it is on its way." */
function isAddressed(scan: Scan, i: number): boolean {
  if (scan.role !== 'assistant' || !(scan.gap(i) === ', ' || scan.opensSentence(i))) return false
  const last = lastPart(scan, i)
  const after = scan.has(last + 1) ? scan.gap(last + 1) : scan.text.slice(scan.at(last).end)
  if (after === ' ' || scan.isShouted(i) || (placeLength(scan, i) > 0 && !isGivenName(scan, i))) return false
  if (scan.opensSentence(i)) {
    const isName = isGivenName(scan, i)
      ? !isOrdinary(scan, i)
      : isUnknown(scan, i) && scan.isEnglish && !scan.word(i).endsWith('ly')
    return after === ', ' && isName && (!scan.at(last + 1).capital || scan.word(last + 1) === 'i' || scan.isGerman)
  }
  const closesList = scan.at(i - 1).capital && !scan.opensSentence(i - 1)
  // "I've ended it, Dov, and …": a pronoun or an adverb cannot be the first item of a list.
  const isAside =
    after === ', ' && last === i && (scan.at(i - 1).word & Word.common) !== 0 && !scan.at(last + 1).capital
  if (scan.gap(i) !== ', ' || closesList || !(/^[.!?]/.test(after) || isAside)) return false
  return isGivenName(scan, i) || (last === i && isUnknown(scan, i))
}

/** Whether a capitalised word opens a name by what the lists say of it. */
function isListedOpening(scan: Scan, i: number): boolean {
  if (!isGivenName(scan, i))
    return isUnknown(scan, i) && !scan.isGerman && isSpokenOf(scan, i) && !(scan.listed(i) & Listed.brand)
  if (scan.length(i) < 3 || (scan.isShouted(i) && scan.length(i) < 5) || scan.gap(i + 1) === '' || scan.gap(i) === '')
    return false
  const next = scan.gap(i + 1) === ' ' && isNamePart(scan, i + 1)
  if (placeLength(scan, i) > ((next && !scan.isShouted(i + 1) && scan.role === 'user') || isSubject(scan, i) ? 1 : 0))
    return false
  // "Delta Dental" and "Silja Serenade" are not people.
  if (next && isOrdinary(scan, i + 1) && !isListedName(scan, i + 1) && !scan.isGerman) return false
  const hasSurname = next && (isUnknown(scan, i + 1) || (!isOrdinary(scan, i + 1) && isGivenName(scan, i + 1)))
  if (isSubject(scan, i)) return true
  if (scan.listed(i) & Listed.english && scan.isEnglish)
    return hasSurname && scan.role === 'user' && !scan.opensSentence(i)
  const mayBeWord = isOrdinary(scan, i) || (scan.listed(i) & Listed.rareWord) !== 0
  if (scan.isGerman)
    return !mayBeWord || (scan.listed(i) & Listed.other ? hasSurname && !scan.opensSentence(i) : !scan.opensSentence(i))
  return (
    !mayBeWord ||
    (hasSurname && !isOrdinary(scan, i)) ||
    !scan.opensSentence(i) ||
    (scan.isEnglish && !isOrdinary(scan, i))
  )
}

/** A name with no cue: a given name, a patronymic or surname ending, or an initial between two capitals. */
function markCapitalised(scan: Scan, i: number): number {
  // "20 Franken".
  if (!isNamePart(scan, i) || (scan.at(i - 1).numeric && scan.isQuantity(i))) return i
  // Most capitals only open a sentence.
  const listed = scan.listed(i)
  if (
    listed & (Listed.english | Listed.other) &&
    !(listed & (Listed.given | Listed.family | Listed.rareName)) &&
    scan.suspects.length === 0 &&
    !scan.at(i).word &&
    scan.opensSentence(i)
  )
    return i
  const length = scan.length(i)
  const ends = (pattern: RegExp): boolean => length > 4 && length < 30 && pattern.test(scan.word(i))
  const addressed = isAddressed(scan, i)
  const isCommonName =
    scan.at(i).word & Word.givenName &&
    !(length === 3 && scan.isShouted(i)) &&
    !(scan.at(i).word & Word.request && scan.opensSentence(i) && scan.at(i + 1).asks)
  const given = addressed || isCommonName || isListedOpening(scan, i)
  const initial = length === 1 && /^\. ?$/.test(scan.gap(i + 1))
  const secondOfPair = scan.gap(i) === ' ' && isNamePart(scan, i - 1) && ends(FAMILY_NAME)
  if (!given && !initial && !secondOfPair && !(ends(SURNAME) && (!isOrdinary(scan, i) || listed & Listed.family))) {
    const opensName = scan.gap(i) !== ' ' || !isNamePart(scan, i - 1) || scan.opensSentence(i - 1)
    if (opensName) markIfPerson(scan, i)
    return i
  }
  const last = lastPart(scan, i)
  const before =
    isJoined(scan, i) &&
    isNamePart(scan, i - 1) &&
    !ACRONYM.test(scan.written(i - 1)) &&
    (!scan.opensSentence(i - 1) ||
      !given ||
      (scan.isEnglish && isUnknown(scan, i - 1)) ||
      FAMILY_NAME.test(scan.word(i - 1)))
  const first = before ? i - 1 : i
  if (initial) {
    const isTitle = scan.word(i) === 'm' && !scan.isEnglish
    const opensName =
      scan.inChat && scan.gap(i).endsWith(' ') && !scan.at(i - 1).hasDigit && scan.isEnglish && isUnknown(scan, last)
    if (!(last > i && (before || last > i + 1 || isTitle || opensName) && scan.at(last).end - scan.at(first).start > 6))
      return i
  }
  if (!given && last === i && !before && scan.opensSentence(i)) return i
  if (addressed && (last === i || !scan.opensSentence(i))) scan.markTokens('PERSON', first, last)
  // The most common names are the likeliest to be people's, and a single message has no later turn to catch one.
  else markUnlessThing(scan, first, last, addressed || (isCommonName && (last === first || !scan.inChat)) ? 1 : 0)
  return last
}

/** Only a given name that is no word at all stands out with no capital and no cue. */
function markLowerCase(scan: Scan, i: number): number {
  const { word, cue, hasDigit } = scan.at(i)
  if (word & ~Word.givenName || cue || hasDigit || scan.length(i) < 3) return i
  const listed = scan.listed(i)
  if (
    listed & (Listed.english | Listed.place) ||
    (listed & Listed.other && !(listed & Listed.given)) ||
    isOrdinary(scan, i)
  )
    return i
  if (!/\s$/.test(scan.gap(i)) || /^[._@/-]$/.test(scan.gap(i + 1))) return i
  const isSure =
    listed & Listed.given
      ? !(listed & (Listed.rareWord | Listed.other)) && scan.length(i) > 3
      : word !== 0 || (/[а-я]/.test(scan.word(i)) && scan.length(i) > 6 && isGivenName(scan, i))
  const inEnglish = (): boolean =>
    scan.isEnglish &&
    !(listed & Listed.brand) &&
    (isSubject(scan, i) || (isGivenName(scan, i) && isJoined(scan, i + 1) && isUnknown(scan, i + 1)))
  // Only Russian verbs tell a person from a thing well enough for a word that no list has.
  const inRussian = (): boolean =>
    scan.inChat &&
    scan.gap(i + 1) === ' ' &&
    /[а-я]/.test(scan.word(i)) &&
    (scan.at(i + 1).word & Word.personVerb) !== 0 &&
    isUnknown(scan, i)
  if (!isSure && !inEnglish() && !inRussian() && !(word && scan.isEnglish)) {
    if (scan.inChat && followsPersonPhrase(scan, i) && !(listed & Listed.brand)) scan.newSuspects.push(scan.at(i))
    return i
  }
  const last = lastPart(scan, i)
  markUnlessThing(scan, i, last)
  return last
}

export function detectPersons(scan: Scan): void {
  for (const phrase of scan.phrases) if (phrase.cue & NAME_CUES) markAfterCue(scan, phrase)
  for (let i = 0; i < scan.tokens.length; i++) {
    if (scan.at(i).capital) i = markCapitalised(scan, i)
    else if (scan.role === 'user') i = markLowerCase(scan, i)
  }
}
