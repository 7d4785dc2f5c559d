// The name in the answer to a question that asked for one. Its words need no capital and may be everyday ones.
import { indexes, type Scan } from '../text/scan.js'
import type { Run } from '../text/tokens.js'
import { isJoined, isPartOfDate } from './parts.js'
import { isGoods } from './thing-signs.js'
import { isCompany } from './titles.js'
import { markUnlessThing } from './weigh.js'
import { endsLikeSurname, isGivenName, isListedName, isOnlyAName, isOrdinary, isUnknown, standsOut } from './words.js'

/** Words in a row, with no small talk among them. */
interface Stretch extends Run {
  /** Nothing else stands in its clause. */
  isWhole: boolean
}

const MAX_PARTS = 6
/** "Hmmm", "brb", or the letters of a code. */
const UNSPEAKABLE = /^[b-df-hj-np-tv-xz]{3,}$|(.)\1\1/

/** Small talk or a cue that is a name all the same: "will ferreira", "Anna Case", "May". */
function isDisguisedName(scan: Scan, i: number): boolean {
  const { capital, cue } = scan.at(i)
  if (capital && !scan.opensSentence(i) && isListedName(scan, i) && !scan.isShouted(i)) return true
  if (scan.is(i, 'filler', 'link', 'determiner')) return false
  const followsUnknown = !scan.opensClause(i) && isUnknown(scan, i - 1)
  const opensName = !scan.endsClause(i) && isUnknown(scan, i + 1) && isGivenName(scan, i)
  // "Sen" is an everyday word, but not in English.
  if (scan.isEnglish && cue.isEmpty && !scan.isListed(i, 'english')) return followsUnknown || opensName
  return opensName && (capital || scan.length(i) > 3)
}

/** The O of O'Neil, or an initial. */
const isLetterOfName = (scan: Scan, i: number): boolean =>
  scan.gap(i + 1).startsWith("'") ? /^[od]$/.test(scan.word(i)) : scan.at(i).capital && scan.word(i) !== 'i'

function isParticle(scan: Scan, i: number): boolean {
  if (!scan.is(i, 'particle') || scan.endsClause(i) || scan.at(i + 1).hasDigit) return false
  return !scan.opensClause(i) || (scan.at(i).capital && scan.at(i + 1).capital)
}

function mayBePart(scan: Scan, i: number): boolean {
  if (scan.at(i).hasDigit || isPartOfDate(scan, i) || UNSPEAKABLE.test(scan.word(i))) return false
  if (scan.length(i) === 1) return isLetterOfName(scan, i)
  if (scan.at(i).cue.isEmpty && !scan.is(i, 'common', 'filler', 'link', 'determiner', 'request')) return true
  if (scan.tokens.length === 1)
    return !scan.is(i, 'filler', 'link', 'determiner') && !scan.isCue(i, 'greeting') && isGivenName(scan, i)
  if (scan.isCue(i, 'title', 'relative', 'greeting', 'person', 'name') || scan.is(i, 'weekday')) return false
  return isParticle(scan, i) || isDisguisedName(scan, i)
}

/** "Wizz Air", or in a language whose words the lists know too few of, "venaa vähän". */
function isOtherReply(scan: Scan, { first, last }: Stretch): boolean {
  if (first === last) return false
  if (isCompany(scan, last)) return true
  const words = indexes(first, last)
  const endsInName = scan.at(last).capital || (words.length === 2 && isUnknown(scan, last) && scan.length(last) > 5)
  if (scan.isEnglish || endsInName || words.some((i) => isGivenName(scan, i) || endsLikeSurname(scan, i))) return false
  return words.some((i) => isOrdinary(scan, i) && !scan.is(i, 'particle'))
}

const endsAnswer = (scan: Scan, last: number): boolean =>
  scan.endsClause(last) || scan.isCue(last + 1, 'phone', 'birth')

/** "Se on zorbek". */
const isShortStatement = (scan: Scan, { first, last }: Run): boolean =>
  (scan.is(first - 1, 'copula', 'determiner') || !scan.at(first - 1).cue.isEmpty) &&
  endsAnswer(scan, last) &&
  scan.tokens.length <= 4

/** Whether a word of the run can be nothing but a name. */
function isSurelyName(scan: Scan, run: Stretch, i: number): boolean {
  if (isOrdinary(scan, i) || scan.length(i) === 1) return false
  // "I'm rivera" names no town.
  if (isGivenName(scan, i) || (scan.isCue(i - 1, 'person') && scan.isListed(i, 'place'))) return true
  if (!isUnknown(scan, i)) return false
  const isSurname = i > run.first && endsLikeSurname(scan, i)
  return run.isWhole || scan.isEnglish || standsOut(scan, i) || isSurname || isShortStatement(scan, run)
}

function mayBeName(scan: Scan, run: Stretch, i: number): boolean {
  if (isListedName(scan, i) || scan.isListed(i, 'rareName') || isUnknown(scan, i) || isSurelyName(scan, run, i))
    return true
  return scan.at(i).capital && (run.isWhole || !scan.opensSentence(i))
}

/** The run without the words at its ends that cannot be names. Somebody who gives a name its capital gives one to all of it. */
function partsOfName(scan: Scan, run: Stretch): number[] {
  const words = indexes(run.first, run.last)
  const isPlain = (i: number): boolean => !scan.at(i).capital && !isListedName(scan, i)
  const hasCapital = !scan.isEnglish && words.slice(1).some((i) => scan.at(i).capital)
  const first = words.find((i) => mayBeName(scan, run, i) && !(hasCapital && isPlain(i) && !scan.is(i, 'particle')))
  const isNoun = (i: number): boolean => scan.at(i - 1).capital && isPlain(i) && isGoods(scan, i)
  const last = words.findLast((i) => mayBeName(scan, run, i) && !isNoun(i))
  return indexes(first ?? Infinity, last ?? -1)
}

/** In a reply of a word or two, the word beside a name is its other half, whatever it means. */
function isBareName(scan: Scan, run: Stretch, parts: number[]): boolean {
  const length = run.last - run.first + 1
  if (!run.isWhole || length > (mayBeName(scan, run, run.first + 1) ? 3 : 2)) return false
  if (parts.some((i) => isSurelyName(scan, run, i) || isListedName(scan, i))) return true
  return length === scan.tokens.length && (length === 1 || parts.length === length)
}

/** Words that are all names as well: "it's Rose Hill", "just say mark". */
function areListedNames(scan: Scan, run: Stretch, parts: number[]): boolean {
  const [first] = parts
  if (first === undefined || !parts.every((i) => isListedName(scan, i))) return false
  if (scan.at(first).capital)
    return !scan.opensSentence(first) || (isGivenName(scan, first) && scan.is(first + 1, 'copula'))
  if (parts.at(-1) !== run.last || !endsAnswer(scan, run.last) || scan.tokens.length > 5) return false
  return scan.isEnglish || isGivenName(scan, first) || scan.is(run.first - 1, 'copula')
}

/** The question speaks for a name only until it is answered, and not for one deep in a remark: "… at the Hilton". */
const isAside = (scan: Scan, { first }: Run): boolean =>
  scan.answered || (first > 4 && scan.is(first - 1, 'determiner') && scan.isEnglish)

function markRun(scan: Scan, run: Stretch): void {
  if (isOtherReply(scan, run)) return
  const parts = partsOfName(scan, run)
  const isQuestion = /^ ?\?/.test(scan.text.slice(scan.at(run.last).end, scan.at(run.last).end + 2))
  if (!isQuestion && isBareName(scan, run, parts)) {
    // A question that was not understood may have been about a thing.
    if (scan.asked.has('name')) scan.markTokens('PERSON', run.first, run.last)
    else markUnlessThing(scan, run.first, run.last)
  } else if (parts.some((i) => isSurelyName(scan, run, i)) || (!isQuestion && areListedNames(scan, run, parts)))
    markUnlessThing(scan, Math.min(...parts), Math.max(...parts), isAside(scan, run) ? 0 : 2)
}

/** "Nguemo/Haas" is a name even after a question that was not understood. */
function isNothingButNames(scan: Scan): boolean {
  if (scan.tokens.length < 2 || scan.tokens.length > 4) return false
  const words = indexes(0, scan.tokens.length - 1)
  const isName = (i: number): boolean =>
    (isUnknown(scan, i) || isGivenName(scan, i)) && (scan.at(i).capital || isGivenName(scan, 0))
  return words.every(isName) && words.some((i) => isUnknown(scan, i))
}

export function markAnsweredName(scan: Scan): void {
  const isOpenQuestion = scan.asked.has('person') && !scan.asked.hasOtherThan('person', 'passport', 'nationalId')
  if (!scan.asked.has('name') && !(isOpenQuestion && isNothingButNames(scan))) return
  // The detectors may have found half of the name, so names do not count as claimed.
  const covered = scan.covered('PERSON')
  const isFree = (i: number): boolean => !covered[i] && mayBePart(scan, i)
  for (const { first, last } of scan.runs(MAX_PARTS, isFree, (i) => isJoined(scan, i))) {
    const isIntroduced = scan.isCue(first - 1, 'person') && isOnlyAName(scan, first) && scan.isEnglish
    const opens = isIntroduced || (scan.opensClause(first) && !scan.gap(first).endsWith("'"))
    markRun(scan, { first, last, isWhole: opens && (scan.endsClause(last) || scan.at(last + 1).hasDigit) })
  }
}
