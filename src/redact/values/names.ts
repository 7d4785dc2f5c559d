import { LruMap } from 'toad-cache'
import { languages } from '../languages/index.js'
import { isJoined, isNamePart, isPartOfDate, lastPart } from '../names/parts.js'
import { basesOf, isOnlyAName, isOrdinary, isUnknown, standsOut } from '../names/words.js'
import type { Scan } from '../text/scan.js'
import { checksumsOf } from './checksum.js'
import type { Finder } from './finder.js'
import type { Value } from './value.js'

const formsByName = new LruMap<Set<string>>(500)
const ACCENTED = /[\xc0-\u024f\u0370-\u03ff\u1e00-\u1eff]/
/** Letters that are no plain letter with an accent. */
const PLAIN: Record<string, string> = { ß: 'ss', æ: 'ae', ø: 'o', ł: 'l', đ: 'd', ð: 'd', þ: 'th', ı: 'i' }
/** As passports and tickets write them. */
const SPELLED_OUT: Record<string, string> = { ä: 'ae', ö: 'oe', ø: 'oe', ü: 'ue', å: 'aa' }

const replacing = (word: string, letters: Record<string, string>): string =>
  word.replace(/[^a-z]/g, (letter) => letters[letter] ?? letter)

/** People and systems drop accents, or spell them out: Käsebier, Kasebier, KAESEBIER. */
export function spellingsOf(word: string): string[] {
  if (!ACCENTED.test(word)) return [word]
  const spellings = [word, replacing(word, SPELLED_OUT)].map((spelling) => replacing(spelling, PLAIN))
  return [...new Set(spellings.map((spelling) => spelling.normalize('NFD').replace(/\p{M}/gu, '')))]
}

/** A name may have been caught in any case, so its forms are those of every name that it may be a form of. */
function formsOf(name: string): Set<string> {
  const cached = formsByName.get(name)
  if (cached) return cached
  const bases = name.length > 2 ? [name, ...basesOf(name).filter((base) => base.length > 3)] : []
  const inflected = bases.flatMap((base) => languages.flatMap(({ inflect }) => inflect?.(base) ?? []))
  const forms = new Set([...bases, ...inflected])
  formsByName.set(name, forms)
  return forms
}

/** The opening letters that all forms of a name share. */
export function stemOf(name: string): string {
  let stem = name
  for (const form of formsOf(name)) while (stem.length > 1 && !form.startsWith(stem)) stem = stem.slice(0, -1)
  return stem
}

const NO = 0
/** An everyday word as well, which is the name only beside another part of it. */
const MAYBE = 1
const YES = 2

/** A word that would be an inflected form of a name that the chat has shown. */
function judgeForm(scan: Scan, i: number): number {
  const isMarked = scan.at(i).capital && !scan.opensSentence(i)
  if (scan.is(i, 'common') || (scan.isListed(i, 'english') && !isMarked)) return NO
  return isMarked || !isOrdinary(scan, i) || (scan.at(i).capital && scan.isListed(i, 'given')) ? YES : MAYBE
}

/** "Will you call?" */
const opensQuestion = (scan: Scan, i: number): boolean =>
  scan.opensSentence(i) && !scan.endsClause(i) && /^(?:i|you|we|it|that|this|the|they|there|do)$/.test(scan.word(i + 1))

function judge(scan: Scan, i: number, known: boolean): number {
  const { capital } = scan.at(i)
  if (scan.is(i, 'common', 'month', 'particle'))
    return capital && !isPartOfDate(scan, i) && !opensQuestion(scan, i) ? YES : MAYBE
  if (known) return YES
  // MIA is an airport.
  if (capital) return scan.length(i) === 3 && scan.isShouted(i) && scan.role !== 'user' ? MAYBE : YES
  // Assistants and tools give a name its capital, and nobody is "the bill".
  const isWord = isOrdinary(scan, i) && (scan.role !== 'user' || (scan.is(i - 1, 'determiner') && !scan.opensClause(i)))
  return isWord || scan.length(i) < 3 ? MAYBE : YES
}

/** Takes in the rest of a name, of which only a part was known. */
function markWhole(scan: Scan, i: number, exact: boolean): void {
  if (!scan.inChat) return scan.markTokens('PERSON', i, i)
  const isPartBefore = isJoined(scan, i) && isNamePart(scan, i - 1, !scan.at(i).capital)
  const isName = isOnlyAName(scan, i - 1) || (isUnknown(scan, i - 1) && (scan.isEnglish || standsOut(scan, i - 1)))
  const last = exact || /[а-я]/.test(scan.word(i)) ? lastPart(scan, i) : i
  scan.markTokens('PERSON', isPartBefore && isName ? i - 1 : i, last)
}

/** Calls back for each name that a word is a form of. */
function eachName(finder: Finder, word: string, visit: (name: string, value: Value) => void): void {
  const sums = checksumsOf(word)
  for (const { endingsByChecksum } of finder.indexes) {
    for (let length = 1; length <= word.length; length++) {
      for (const ending of endingsByChecksum.get(sums[length] ?? 0) ?? []) {
        const name = word.slice(0, length) + ending
        for (const value of finder.find(name))
          if (value.ending !== undefined && (name === word || formsOf(name).has(word))) visit(name, value)
      }
    }
  }
}

/** Marks the parts of names, in any letter case and inflection. */
export function markNames(scan: Scan, finder: Finder): void {
  const found = new Map<number, { verdict: number; exact: boolean }>()
  for (let i = 0; i < scan.tokens.length; i++) {
    const weigh = (exact: boolean, { known }: Value): void => {
      const verdict = exact || known ? judge(scan, i, known === true) : judgeForm(scan, i)
      const best = found.get(i)?.verdict ?? NO
      if (verdict > best || (verdict === best && best !== NO && exact)) found.set(i, { verdict, exact })
    }
    for (const word of spellingsOf(scan.word(i))) eachName(finder, word, (name, value) => weigh(name === word, value))
    // The first format of the memory kept only the hash of a name once a handoff had closed.
    for (const value of finder.findWhole(scan.word(i), 0)) if (value.type === 'PERSON') weigh(true, value)
  }
  const isBeside = (i: number, other: number): boolean =>
    found.has(other) && /^(?:[ _./^-]|, )$/.test(scan.gap(Math.max(i, other))) && scan.word(i) !== scan.word(other)
  for (const [i, { verdict, exact }] of found) {
    if (verdict === YES || isBeside(i, i - 1) || isBeside(i, i + 1)) markWhole(scan, i, exact)
  }
}
