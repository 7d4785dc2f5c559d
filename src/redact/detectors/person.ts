import { endingPattern } from '../languages/index.js'
import { Cue, Word } from '../languages/language.js'
import type { Scan } from '../text/scan.js'
import type { Phrase } from '../text/tokens.js'

const SURNAME = endingPattern('surname')
const FAMILY_NAME = endingPattern('familyName')
const MAX_PARTS = 4

function isNamePart(scan: Scan, i: number, anyCase = false): boolean {
  const { capital, hasDigit, word, cue, start, end } = scan.at(i)
  if (!scan.has(i) || hasDigit || !(capital || anyCase)) return false
  if (end - start === 1) return capital && !/^[iя]$/.test(scan.word(i))
  return !(word & (Word.common | Word.month)) && !cue
}

function isShouted(scan: Scan, i: number): boolean {
  const word = scan.text.slice(scan.at(i).start, scan.at(i).end)
  return word === word.toUpperCase()
}

function isJoined(scan: Scan, i: number): boolean {
  const gap = scan.gap(i)
  if (gap === ' ' || gap === '-' || gap === '') return true
  const afterInitial = scan.at(i - 1).end - scan.at(i - 1).start === 1
  return afterInitial && (gap === '. ' || gap === '.' || gap === "'")
}

function lastPart(scan: Scan, first: number, anyCase = false): number {
  let last = first
  while (last - first < MAX_PARTS && isJoined(scan, last + 1)) {
    if (isNamePart(scan, last + 1, anyCase && last - first < 2)) last++
    else if (scan.at(last + 1).word & Word.particle && isJoined(scan, last + 2) && isNamePart(scan, last + 2)) last += 2
    else break
  }
  return last
}

function markAfterCue(scan: Scan, { cue, last: cueEnd }: Phrase): void {
  const first = scan.at(cueEnd + 1).word & Word.copula ? cueEnd + 2 : cueEnd + 1
  const gap = scan.gap(first)
  const certain = (cue & Cue.name) !== 0
  // "name" in JSON is as often a product's.
  const leadsOn = certain ? /^[ :="*-]{1,8}$/ : /^[,:?*]{0,3}[ \n]{1,6}$/
  const afterTitle = gap === '. ' && /^(?:mr|mrs|ms|dr|prof|terv)$/.test(scan.word(cueEnd))
  if (!leadsOn.test(gap) && !afterTitle) return
  const anyCase = certain && !scan.at(first).capital && (scan.role !== 'assistant' || gap !== ' ')
  if (
    !isNamePart(scan, first, anyCase) &&
    !(certain && scan.at(first).capital && !scan.at(first).hasDigit && gap !== ' ')
  )
    return
  const last = lastPart(scan, first, anyCase)
  const { start, end } = scan.at(first)
  const shouted = !certain && isShouted(scan, first)
  if (!shouted || (end - start === 1 && last > first)) scan.markTokens('PERSON', first, last)
}

/** A name with no cue: a common given name, a patronymic or surname ending, or an initial between two capitals. */
function markByShape(scan: Scan, i: number): number {
  const { word, start, end } = scan.at(i)
  const given = (word & Word.givenName) !== 0
  const initial = end - start === 1 && /^\. ?$/.test(scan.gap(i + 1))
  const ends = (pattern: RegExp): boolean => end - start > 4 && end - start < 30 && pattern.test(scan.word(i))
  const secondOfPair = scan.gap(i) === ' ' && isNamePart(scan, i - 1) && ends(FAMILY_NAME)
  if (!given && !initial && !secondOfPair && !ends(SURNAME)) return i
  // MIA is an airport.
  if (end - start === 3 && isShouted(scan, i)) return i
  if (!isNamePart(scan, i)) return i
  const opensSentence = (at: number): boolean => at === 0 || /[.!?\n]/.test(scan.gap(at))
  const last = lastPart(scan, i)
  const before =
    isJoined(scan, i) &&
    isNamePart(scan, i - 1) &&
    (!opensSentence(i - 1) || !given || FAMILY_NAME.test(scan.word(i - 1)))
  if (initial && !(last > i && (before || last > i + 1) && scan.at(last).end - scan.at(before ? i - 1 : i).start > 6))
    return i
  if (!given && last === i && !before && opensSentence(i)) return i
  scan.markTokens('PERSON', before ? i - 1 : i, last)
  return last
}

export function detectPersons(scan: Scan): void {
  for (const phrase of scan.phrases) if (phrase.cue & (Cue.name | Cue.person)) markAfterCue(scan, phrase)
  for (let i = 0; i < scan.tokens.length; i++) if (scan.at(i).capital) i = markByShape(scan, i)
}
