// What shows a name to be a person's. The phrases themselves are each language's `signs`.
import type { Scan } from '../text/scan.js'
import { signAfter, signBefore, wordSign } from '../text/signs.js'
import { isOrdinary } from './words.js'

export const isRecord = wordSign('records')
export const followsTrade = signBefore('beforeThing')
export const followsPersonPhrase = signBefore('beforePerson')
export const mayFollowPersonPhrase = signBefore('maybeBeforePerson')
const precedesPersonPhrase = signAfter('afterPerson')
const mayPrecedePersonPhrase = signAfter('maybeAfterPerson')

const PRONOUN_REACH = 5

/** The other languages may put the verb first, and Russian its object next: "заберет торт Анна". */
function followsOwnVerb(scan: Scan, first: number, last: number): boolean {
  if (scan.opensClause(first) || scan.isEnglish) return false
  const isFinnishPlace = /(?:ss|st|ll)[aä]$/.test(scan.word(last))
  if (scan.is(first - 1, 'personVerb')) return !followsTrade(scan, first) && !isFinnishPlace
  const endsRussianClause = scan.endsClause(last) && /[а-я]/.test(scan.word(first))
  return endsRussianClause && scan.is(first - 2, 'personVerb') && !followsTrade(scan, first - 1)
}

/** "Loke has asthma", "Wren ist schwanger". */
const isIll = (scan: Scan, last: number): boolean =>
  /^(?:has|is|hat|ist|tiene|est|har|är)$/.test(scan.word(last + 1)) &&
  (scan.isCue(last + 2, 'health') || scan.isCue(last + 3, 'health'))

/** It does what people do: "Tevita told me", "idris can collect it", "me and Briar". */
export function isSubject(scan: Scan, first: number, last = first): boolean {
  if (scan.isShouted(last) || scan.gap(first) === '') return false
  const isCompanion = scan.word(first - 2) === 'me' && scan.is(first - 1, 'joiner')
  if (isCompanion || isIll(scan, last) || followsOwnVerb(scan, first, last)) return true
  return !scan.endsClause(last) && (scan.is(last + 1, 'personVerb') || precedesPersonPhrase(scan, last))
}

/** "It's for Zephyrine, she is 6": a pronoun follows, and nobody else stands before it whom it could mean. */
export function isSpokenOf(scan: Scan, first: number, last = first): boolean {
  if (scan.isShouted(last) || scan.gap(last + 1) === '' || scan.opensClause(first)) return false
  const isOtherName = (i: number): boolean =>
    (i < first || i > last) && scan.at(i).capital && scan.isListed(i, 'given') && !isOrdinary(scan, i)
  for (let i = first - PRONOUN_REACH; i <= last + PRONOUN_REACH; i++) {
    // "A Lego set for her" says nothing of Lego.
    if (scan.is(i, 'pronoun')) return i > last && scan.word(i) !== 'him' && scan.word(i - 1) !== 'for'
    if (scan.isCue(i, 'relative', 'title') || isOtherName(i)) return false
  }
  return false
}

/** "Greta's room", but not "Tom Clancy's Rainbow Six" or "at Denny's". */
const isOwner = (scan: Scan, last: number): boolean =>
  scan.lower.startsWith("'s ", scan.at(last).end) && !scan.at(last + 2).capital && !scan.is(last + 2, 'common')

/** "The Okafor booking". */
export const isFiledUnder = (scan: Scan, first: number, last: number): boolean =>
  scan.is(first - 1, 'determiner') && !scan.endsClause(last) && isRecord(scan, last + 1)

/** A noun for a person that names no thing as well. */
export const isPersonNoun = (scan: Scan, i: number): boolean =>
  scan.isListed(i, 'personNoun') && !scan.isListed(i, 'thingNoun')

/** "I bought Olivia a coat", and the Finnish cases for "to" and "from" a person. */
const isRecipient = (scan: Scan, first: number, last: number): boolean =>
  scan.isEnglish
    ? followsTrade(scan, first) && !scan.endsClause(last) && scan.is(last + 1, 'determiner')
    : /[aeiouyäö]l(?:le|t[aä])$/.test(scan.word(last))

function weighWordsBefore(scan: Scan, first: number, last: number): number {
  if (followsPersonPhrase(scan, first)) return 2
  return mayFollowPersonPhrase(scan, first) || isRecipient(scan, first, last) ? 1 : 0
}

function weighWordsAfter(scan: Scan, first: number, last: number): number {
  if (isSubject(scan, first, last)) return 3
  const isFiled = scan.word(first - 1) === 'the' && isFiledUnder(scan, first, last)
  return isOwner(scan, last) || isFiled || mayPrecedePersonPhrase(scan, last) ? 2 : 0
}

/** How much speaks for a name being a person's, on the scale of `weighThing`. */
export const weighPerson = (scan: Scan, first: number, last: number): number =>
  weighWordsBefore(scan, first, last) + weighWordsAfter(scan, first, last) + Number(isSpokenOf(scan, first, last))
