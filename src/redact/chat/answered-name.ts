import { FAMILY_NAME, isGivenName, isJoined, isListedName, isOrdinary, isUnknown } from '../detectors/name-parts.js'
import { isCompany, isGoods } from '../detectors/named-things.js'
import { markUnlessThing } from '../detectors/weigh-name.js'
import { Cue, Word } from '../languages/language.js'
import type { Scan } from '../text/scan.js'
import { Listed } from '../words/lists.js'

const MAX_PARTS = 6
const INTERJECTION = /^[b-df-hj-np-tv-xz]{3,}$|(.)\1\1/
const SMALL_TALK = Word.common | Word.filler | Word.link | Word.determiner | Word.request

function mayBePart(scan: Scan, i: number): boolean {
  const { hasDigit, word, cue, capital } = scan.at(i)
  if (!scan.has(i) || hasDigit) return false
  if (word & Word.month && (scan.at(i - 1).numeric || scan.at(i + 1).numeric)) return false
  if (scan.length(i) === 1)
    return scan.gap(i + 1).startsWith("'") ? /^[od]$/.test(scan.word(i)) : capital && scan.word(i) !== 'i'
  if (!(word & SMALL_TALK) && !cue) return true
  if (cue & (Cue.title | Cue.relative | Cue.greeting | Cue.person | Cue.name)) return false
  if (word & Word.particle && scan.gap(i + 1) === ' ' && (scan.gap(i) === ' ' || (capital && scan.at(i + 1).capital)))
    return !scan.at(i + 1).hasDigit
  // "will ferreira", "Anna Case", "May".
  const isBeside = (other: number): boolean => scan.gap(Math.max(i, other)) === ' ' && isUnknown(scan, other)
  if (capital && !scan.opensSentence(i) && isListedName(scan, i)) return true
  if (word & (Word.filler | Word.link | Word.determiner)) return false
  // "Sen" is an everyday word, but not in English.
  if (
    scan.isEnglish &&
    !cue &&
    !(scan.listed(i) & Listed.english) &&
    (isBeside(i - 1) || (isBeside(i + 1) && isGivenName(scan, i)))
  )
    return true
  return isGivenName(scan, i) && (scan.tokens.length === 1 || (isBeside(i + 1) && (capital || scan.length(i) > 3)))
}

/** "Hmmm", "brb", or in a language whose words the lists know too few of, "venaa vähän". */
function isRemark(scan: Scan, from: number, to: number): boolean {
  if (from === to) return INTERJECTION.test(scan.word(from)) && !isListedName(scan, from)
  const words = Array.from({ length: to - from + 1 }, (_, i) => from + i)
  if (
    scan.isEnglish ||
    scan.at(to).capital ||
    (words.length === 2 && isUnknown(scan, to) && scan.length(to) > 5) ||
    words.some((i) => isGivenName(scan, i) || FAMILY_NAME.test(scan.word(i)))
  )
    return false
  return words.some((i) => isOrdinary(scan, i) && !(scan.at(i).word & Word.particle))
}

function markRun(scan: Scan, from: number, to: number): void {
  const isWhole =
    scan.gap(from) !== ' ' && (scan.gap(to + 1) !== ' ' || scan.at(to + 1).hasDigit) && !scan.gap(from).endsWith("'")
  const endsClause = scan.gap(to + 1) !== ' ' || (scan.at(to + 1).cue & (Cue.phone | Cue.birth)) !== 0
  const isIntroduced = (scan.at(from - 1).word & (Word.copula | Word.determiner) || scan.at(from - 1).cue) !== 0
  const isName = (i: number): boolean => {
    if (isOrdinary(scan, i) || scan.length(i) === 1) return false
    if (isGivenName(scan, i)) return true
    const standsOut = scan.at(i).capital && !scan.opensSentence(i) && !scan.isGerman
    return (
      isUnknown(scan, i) &&
      (isWhole ||
        standsOut ||
        (i > from && FAMILY_NAME.test(scan.word(i))) ||
        scan.isEnglish ||
        (endsClause && isIntroduced && scan.tokens.length <= 4))
    )
  }
  const mayBeName = (i: number): boolean =>
    isListedName(scan, i) ||
    (scan.listed(i) & Listed.rareName) !== 0 ||
    isUnknown(scan, i) ||
    (scan.at(i).capital && (isWhole || !scan.opensSentence(i)))
  let first = from
  let last = to
  // Somebody who gives a name its capital gives one to all of it.
  const hasCapital = scan.tokens.slice(from + 1, to + 1).some(({ capital }) => capital)
  const isLeadIn = (i: number): boolean =>
    !scan.isEnglish && hasCapital && !scan.at(i).capital && !isListedName(scan, i) && !(scan.at(i).word & Word.particle)
  const isNounAfter = (i: number): boolean =>
    scan.at(i - 1).capital && !scan.at(i).capital && !isListedName(scan, i) && isGoods(scan, i)
  while (first <= last && (!mayBeName(first) || isLeadIn(first))) first++
  while (last >= first && (!mayBeName(last) || isNounAfter(last))) last--
  const parts = Array.from({ length: last - first + 1 }, (_, i) => first + i)
  const isQuestion = /^ ?\?/.test(scan.text.slice(scan.at(to).end, scan.at(to).end + 2))
  const isBare = isWhole && !isQuestion && (to - from < 2 || (to - from === 2 && mayBeName(from + 1)))
  // "Wizz Air".
  if ((to > from && isCompany(scan, to)) || isRemark(scan, from, to)) return
  // In a bare answer, the word beside a name is its other half, whatever it means.
  if (
    isBare &&
    (parts.some((i) => isName(i) || isListedName(scan, i)) ||
      (to - from + 1 === scan.tokens.length && (from === to || parts.length > to - from)))
  )
    // A question that was not understood may have been about a thing.
    return scan.asked & Cue.name ? scan.markTokens('PERSON', from, to) : markUnlessThing(scan, from, to)
  const isListed =
    parts.length > 0 &&
    parts.every((i) => isListedName(scan, i)) &&
    (scan.at(first).capital
      ? !scan.opensSentence(first)
      : endsClause &&
        last === to &&
        scan.tokens.length <= 5 &&
        (scan.isEnglish || isGivenName(scan, first) || scan.at(from - 1).word & Word.copula))
  if (parts.some(isName) || (isListed && !isQuestion)) markUnlessThing(scan, first, last, scan.answered ? 0 : 2)
}

/** Finds the name in the answer to a question that asked for one. Its words need no capital and may be everyday ones. */
export function markAnsweredName(scan: Scan, covered: Uint8Array): void {
  const isFree = (i: number): boolean => !covered[i] && mayBePart(scan, i)
  for (let first = 0; first < scan.tokens.length; first++) {
    if (!isFree(first)) continue
    let last = first
    while (last - first < MAX_PARTS && isJoined(scan, last + 1) && isFree(last + 1)) last++
    markRun(scan, first, last)
    first = last
  }
}
