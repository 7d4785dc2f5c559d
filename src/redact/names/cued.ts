// Names that a cue announces. There is one rule for each strength of cue.
import { endingPattern } from '../languages/index.js'
import type { Scan } from '../text/scan.js'
import type { Phrase } from '../text/tokens.js'
import { isJoined, isNamePart, lastPart } from './parts.js'
import { markUnlessThing } from './weigh.js'
import { isFormOf, isGivenName, isListedName, isOnlyAName, isOrdinary, isUnknown } from './words.js'

const NATIONALITY = /(?:i[ae]n|ish|ese|can)$/
const STATE = endingPattern('state')
const ABBREVIATED = /^(?:mr|mrs|ms|mx|dr|dra|prof|rev|sr|sra|srta|mme|mlle|terv)$/

const standsLast = (scan: Scan, i: number): boolean => !/^[ '-]?$/.test(scan.gap(i + 1))

const hasSurname = (scan: Scan, i: number): boolean =>
  isJoined(scan, i + 1) && scan.at(i + 1).capital === scan.at(i).capital && isUnknown(scan, i + 1)

/** An assistant gives a name its capital. */
const mayOpenName = (scan: Scan, i: number): boolean =>
  isNamePart(scan, i, scan.role !== 'assistant' || scan.opensClause(i))

/** The dot of "Mrs." ends no sentence, unless an everyday word follows. */
const followsAbbreviation = (scan: Scan, i: number): boolean =>
  scan.gap(i) === '. ' && ABBREVIATED.test(scan.word(i - 1)) && !scan.is(i, 'common')

/** Where the name proper starts in "van der Berg" or "j. okafor". */
function afterPrefix(scan: Scan, start: number): number {
  if (scan.length(start) === 1 && /^\. ?$/.test(scan.gap(start + 1)) && isUnknown(scan, start + 1)) return start + 1
  return scan.runEnd(start, 2, (i) => scan.is(i - 1, 'particle') && scan.length(i - 1) > 1 && scan.at(i).capital)
}

/** After "my name is", any word is a name, unless it says what is wrong with the name. */
function isStatedName(scan: Scan, i: number): boolean {
  const { capital, hasDigit } = scan.at(i)
  if (capital)
    return !hasDigit && (scan.opensClause(i) || isNamePart(scan, i) || isGivenName(scan, i) || hasSurname(scan, i))
  const isState = isOrdinary(scan, i) && !isListedName(scan, i) && STATE.test(scan.word(i))
  return mayOpenName(scan, i) && !isState && (!scan.is(i, 'filler') || isOnlyAName(scan, i))
}

/** "My name is …", "surname: …". */
function markStated(scan: Scan, cue: Phrase): void {
  let start = cue.last + (scan.is(cue.last + 1, 'copula') ? 2 : 1)
  // "My surname is now Hawk".
  const isAdverb = scan.is(start - 1, 'copula') && scan.is(start, 'common', 'filler') && !scan.at(start).capital
  if (isAdverb && !scan.endsClause(start) && isNamePart(scan, start + 1)) start++
  const first = afterPrefix(scan, start)
  if (!/^[ :="*-]{1,8}$/.test(scan.gap(start)) || !isStatedName(scan, first)) return
  // A family name in lower case may be any word.
  const isWordLast = !scan.at(first).capital && isJoined(scan, first + 1) && isNamePart(scan, first + 1, true)
  const last = Math.max(lastPart(scan, first), isWordLast && standsLast(scan, first + 1) ? first + 1 : first)
  // "The name is …" also answers "Which restaurant?", and goes on from "the restaurant".
  const mayBeThing = scan.word(cue.first) === 'the' && scan.asked.has('thing') && !scan.asked.has('name')
  if (mayBeThing) markUnlessThing(scan, start, last)
  else scan.markTokens('PERSON', start, last)
}

/** "Mr …", "Frau …". */
function markTitled(scan: Scan, cue: Phrase): void {
  const start = cue.last + 1
  if (scan.opensClause(start) && !followsAbbreviation(scan, start)) return
  const first = afterPrefix(scan, start)
  const isName = scan.at(first).capital
    ? isListedName(scan, first) || (isNamePart(scan, first) && (!scan.isShouted(first) || scan.length(first) !== 3))
    : mayOpenName(scan, first) && isUnknown(scan, first)
  // Airports and schools are named "Sir …", so that title is weighed like a weaker cue.
  if (isName && scan.word(cue.last) !== 'sir') scan.markTokens('PERSON', start, lastPart(scan, first))
  else markIntroduced(scan, cue)
}

/** "This is Grace", "this is mark okafor", but not "this is Ridiculous". */
function isWordUsedAsName(scan: Scan, i: number, { cue }: Phrase): boolean {
  if (scan.is(i, 'filler')) return false
  if (scan.at(i).capital)
    return isGivenName(scan, i) || (isListedName(scan, i) && standsLast(scan, i) && !scan.isGerman)
  // "My daughter juniper has a rash".
  const isSubject = cue.has('relative') && (scan.is(i + 1, 'copula', 'personVerb') || scan.word(i + 1) === 'has')
  return (
    scan.isEnglish && (isSubject ? isFormOf(scan, i, 'given', 'rareName') : hasSurname(scan, i) && isGivenName(scan, i))
  )
}

/** "This is Tevita" and "my son tevita", but not "I'm Canadian" or "i'm gutted". */
function isUnknownUsedAsName(scan: Scan, i: number, { cue }: Phrase): boolean {
  if (hasSurname(scan, i) && (scan.at(i).capital || scan.isEnglish)) return true
  if (scan.isEnglish && NATIONALITY.test(scan.word(i)) && cue.has('person')) return false
  if (scan.at(i).capital) return !(scan.isGerman && cue.has('greeting')) || standsLast(scan, i)
  if (scan.role !== 'user' || !scan.isEnglish) return false
  return cue.has('relative') || (standsLast(scan, i) && scan.length(i) > 4 && !STATE.test(scan.word(i)))
}

function isLikelyName(scan: Scan, i: number, cue: Phrase): boolean {
  if (scan.length(i) === 1) return lastPart(scan, i) > i
  if (scan.isShouted(i)) return scan.length(i) > 3 && isOnlyAName(scan, i)
  if (isOrdinary(scan, i)) return isWordUsedAsName(scan, i, cue)
  if (!isGivenName(scan, i)) return isUnknown(scan, i) && isUnknownUsedAsName(scan, i, cue)
  return scan.at(i).capital || !scan.isListed(i, 'rareWord') || cue.cue.has('relative') || scan.isEnglish
}

/** "Thanks, Will." An assistant greets nothing but people. */
function isGreeted(scan: Scan, i: number, { cue }: Phrase): boolean {
  if (!cue.has('greeting') || scan.role !== 'assistant' || !scan.at(i).capital) return false
  if (!standsLast(scan, i) || scan.is(i, 'filler')) return false
  return isListedName(scan, i) || (scan.gap(i) === ', ' && scan.isEnglish && isNamePart(scan, i))
}

/** "This is …", "my son …" and "hello …" are as often followed by something else. */
function markIntroduced(scan: Scan, phrase: Phrase): void {
  const isStated = scan.is(phrase.last + 1, 'copula') && !phrase.cue.has('title', 'greeting')
  const first = phrase.last + (isStated ? 2 : 1)
  if (!/^[,:?*]{0,3}[ \n]{1,6}\(?$/.test(scan.gap(first)) && !followsAbbreviation(scan, first)) return
  if (!isGreeted(scan, first, phrase) && !(mayOpenName(scan, first) && isLikelyName(scan, first, phrase))) return
  // "It's" also leads to the answer to "Which brand?".
  markUnlessThing(scan, first, lastPart(scan, first), phrase.cue.has('person') && scan.asked.has('thing') ? 1 : 3)
}

export function detectCuedNames(scan: Scan): void {
  for (const phrase of scan.phrases) {
    if (phrase.cue.has('name')) markStated(scan, phrase)
    else if (phrase.cue.has('title')) markTitled(scan, phrase)
    else if (phrase.cue.has('person', 'relative', 'greeting')) markIntroduced(scan, phrase)
  }
}
