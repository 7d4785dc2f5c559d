import { Cue, Word } from '../languages/language.js'
import type { Scan } from '../text/scan.js'
import { signAfter, signBefore, wordSign } from '../text/signs.js'
import { Listed } from '../words/lists.js'
import { isOrdinary } from './name-parts.js'

export const isRecord = wordSign('records')
export const followsTrade = signBefore('beforeThing')
export const followsPersonPhrase = signBefore('beforePerson')
const precedesPersonPhrase = signAfter('afterPerson')
export const mayFollowPersonPhrase = signBefore('maybeBeforePerson')

const PRONOUN_REACH = 5
const HAS = /^(?:has|is|hat|ist|tiene|est|har|är)$/

/** "Tevita told me", "idris can collect it", "me and Briar", "Loke has asthma". */
export function isSubject(scan: Scan, first: number, last = first): boolean {
  if (scan.isShouted(last) || scan.gap(first) === '') return false
  if (scan.word(first - 1) === 'and' && scan.word(first - 2) === 'me' && scan.gap(last + 1) !== '') return true
  if (HAS.test(scan.word(last + 1)) && [2, 3].some((ahead) => scan.at(last + ahead).cue & Cue.health)) return true
  // The other languages may put the verb first, and Russian its object next.
  if (scan.gap(first) === ' ' && !scan.isEnglish) {
    const isWhere = /(?:ss|st|ll)[aä]$/.test(scan.word(last))
    if (scan.at(first - 1).word & Word.personVerb && !followsTrade(scan, first) && !isWhere) return true
    const endsRussianClause = scan.gap(last + 1) !== ' ' && /[а-я]/.test(scan.word(first))
    if (endsRussianClause && scan.at(first - 2).word & Word.personVerb && !followsTrade(scan, first - 1)) return true
  }
  return (
    scan.gap(last + 1) === ' ' && ((scan.at(last + 1).word & Word.personVerb) !== 0 || precedesPersonPhrase(scan, last))
  )
}

/** "It's for Zephyrine, she is 6": a pronoun follows, and nobody else stands before it whom it could mean. */
export function isSpokenOf(scan: Scan, first: number, last = first): boolean {
  if (scan.isShouted(last) || scan.gap(last + 1) === '' || scan.gap(first) !== ' ') return false
  for (let at = first - PRONOUN_REACH; at <= last + PRONOUN_REACH; at++) {
    const { word, cue, capital } = scan.at(at)
    if (word & Word.pronoun)
      return at > last && scan.word(at) !== 'him' && !(scan.word(at) === 'her' && scan.word(at - 1) === 'for')
    const isOther = (at < first || at > last) && capital && scan.listed(at) & Listed.given && !isOrdinary(scan, at)
    if (cue & (Cue.relative | Cue.title) || isOther) return false
  }
  return false
}

/** "Greta's room", but not "Tom Clancy's Rainbow Six" or "at Denny's". */
const isOwner = (scan: Scan, last: number): boolean =>
  scan.gap(last + 1) === "'" &&
  scan.word(last + 1) === 's' &&
  scan.gap(last + 2) === ' ' &&
  !scan.at(last + 2).capital &&
  !(scan.at(last + 2).word & Word.common)

/** A noun for a person that names no thing as well. */
export const isPersonNoun = (scan: Scan, i: number): boolean =>
  (scan.listed(i) & (Listed.personNoun | Listed.thingNoun)) === Listed.personNoun

/** "The bride Anna". With a capital, the noun is part of a title: "Captain Morgan". */
const followsPersonNoun = (scan: Scan, first: number): boolean =>
  scan.gap(first) === ' ' &&
  !scan.at(first - 1).capital &&
  !scan.at(first - 1).word &&
  isPersonNoun(scan, first - 1) &&
  scan.isEnglish

/** "I bought Olivia a coat", and the Finnish cases for "to" and "from" a person. */
const isRecipient = (scan: Scan, first: number, last: number): boolean =>
  scan.isEnglish
    ? followsTrade(scan, first) && scan.gap(last + 1) === ' ' && (scan.at(last + 1).word & Word.determiner) !== 0
    : /[aeiouyäö]l(?:le|t[aä])$/.test(scan.word(last))

/** "Lucas dropped it". */
const precedesPastTense = (scan: Scan, last: number): boolean =>
  scan.gap(last + 1) === ' ' &&
  /[^e]ed$|^(?:got|had|took|made|left|lost|sent|bought|gave|ate)$/.test(scan.word(last + 1)) &&
  scan.gap(last + 2) === ' ' &&
  /^(?:it|them|me|us|the|a|my|our|his|her)$/.test(scan.word(last + 2))

/** How much speaks for a name being a person's, on the scale of `weighThing`. */
export function weighPerson(scan: Scan, first: number, last: number): number {
  const before = followsPersonPhrase(scan, first)
    ? 2
    : mayFollowPersonPhrase(scan, first) || followsPersonNoun(scan, first) || isRecipient(scan, first, last)
      ? 1
      : 0
  const isFiled = scan.gap(last + 1) === ' ' && isRecord(scan, last + 1) && scan.word(first - 1) === 'the'
  const after = isSubject(scan, first, last)
    ? 3
    : isOwner(scan, last) || isFiled || precedesPastTense(scan, last)
      ? 2
      : 0
  return before + after + (isSpokenOf(scan, first, last) ? 1 : 0)
}
