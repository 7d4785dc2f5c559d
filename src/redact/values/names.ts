import { LruMap } from 'toad-cache'
import { basesOf, isGivenName, isJoined, isNamePart, isOrdinary, isUnknown, lastPart } from '../detectors/name-parts.js'
import { languages } from '../languages/index.js'
import { Word } from '../languages/language.js'
import type { Scan } from '../text/scan.js'
import { Listed } from '../words/lists.js'
import type { PlainValue } from './value.js'

const formsByName = new LruMap<Set<string>>(500)
const ACCENTED = /[\xc0-\u024f\u0370-\u03ff\u1e00-\u1eff]/
/** Letters that are no plain letter with an accent. */
const PLAIN: Record<string, string> = { ß: 'ss', æ: 'ae', ø: 'o', ł: 'l', đ: 'd', ð: 'd', þ: 'th', ı: 'i' }
/** As passports and tickets write them. */
const SPELLED_OUT: Record<string, string> = { ä: 'ae', ö: 'oe', ø: 'oe', ü: 'ue', å: 'aa' }

const replacing = (word: string, letters: Record<string, string>): string =>
  word.replace(/[^a-z]/g, (letter) => letters[letter] ?? letter)

/** People and systems drop accents, or spell them out: Käsebier, Kasebier, KAESEBIER. */
function spellingsOf(word: string): string[] {
  if (!ACCENTED.test(word)) return [word]
  const spellings = [word, replacing(word, SPELLED_OUT)].map((spelling) => replacing(spelling, PLAIN))
  return [...new Set(spellings.map((spelling) => spelling.normalize('NFD').replace(/\p{M}/gu, '')))]
}

/** The opening letters that all forms of a name share. Only a word that has them is worth the forms. */
const stemOf = (name: string): string => name.slice(0, Math.min(3, Math.max(1, name.length - 2)))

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

const NO = 0
/** An everyday word as well, which is the name only beside another part of it. */
const MAYBE = 1
const YES = 2

function judge(scan: Scan, i: number, exact: boolean, known: boolean): number {
  const { capital, word } = scan.at(i)
  if (!exact && !known) {
    if (word & Word.common || (scan.listed(i) & Listed.english && (!capital || scan.opensSentence(i)))) return NO
    return !isOrdinary(scan, i) || (capital && (!scan.opensSentence(i) || scan.listed(i) & Listed.given)) ? YES : MAYBE
  }
  if (word & (Word.common | Word.month | Word.particle)) {
    // "May 31", "Will you call?"
    const isDate = (word & Word.month || scan.word(i) === 'may') && (scan.at(i - 1).numeric || scan.at(i + 1).numeric)
    const isVerb =
      scan.opensSentence(i) &&
      scan.gap(i + 1) === ' ' &&
      /^(?:i|you|we|it|that|this|the|they|there|do)$/.test(scan.word(i + 1))
    return capital && !isDate && !isVerb ? YES : MAYBE
  }
  // MIA is an airport.
  if (!known && scan.length(i) === 3 && scan.isShouted(i) && scan.role !== 'user') return MAYBE
  if (capital || known) return YES
  if (scan.length(i) < 3) return MAYBE
  if (!isOrdinary(scan, i)) return YES
  // Assistants and tools give a name its capital, and nobody is "the bill".
  return scan.role === 'user' && !(scan.at(i - 1).word & Word.determiner && scan.gap(i) === ' ') ? YES : MAYBE
}

/** Takes in the rest of a name, of which only a part was known. */
function markWhole(scan: Scan, i: number, exact: boolean): void {
  const before = i - 1
  const opensName =
    isJoined(scan, i) &&
    isNamePart(scan, before, !scan.at(i).capital) &&
    !isOrdinary(scan, before) &&
    (isGivenName(scan, before) ||
      (isUnknown(scan, before) &&
        (scan.isEnglish || (scan.at(before).capital && !scan.opensSentence(before) && !scan.isGerman))))
  const last = exact || /[а-я]/.test(scan.word(i)) ? lastPart(scan, i) : i
  scan.markTokens('PERSON', opensName && scan.inChat ? before : i, scan.inChat ? last : i)
}

/** Marks the parts of names, in any letter case and inflection. */
export function markNames(scan: Scan, names: PlainValue[]): void {
  const sought = names.flatMap(({ key, known = false }) => spellingsOf(key).map((name) => ({ name, known })))
  const initials = sought.map(({ name }) => name.charCodeAt(0))
  const found = new Map<number, { verdict: number; exact: boolean }>()
  const compare = (i: number, word: string): void => {
    for (let n = initials.indexOf(word.charCodeAt(0)); n >= 0; n = initials.indexOf(word.charCodeAt(0), n + 1)) {
      const { name = '', known = false } = sought[n] ?? {}
      const exact = word === name
      if (!exact && !(word.startsWith(stemOf(name)) && formsOf(name).has(word))) continue
      const verdict = judge(scan, i, exact, known)
      if (verdict > (found.get(i)?.verdict ?? NO)) found.set(i, { verdict, exact })
    }
  }
  for (let i = 0; i < scan.tokens.length; i++) for (const word of spellingsOf(scan.word(i))) compare(i, word)
  const isBeside = (i: number, other: number): boolean =>
    found.has(other) && /^(?:[ _./^-]|, )$/.test(scan.gap(Math.max(i, other))) && scan.word(i) !== scan.word(other)
  for (const [i, { verdict, exact }] of found) {
    if (verdict === YES || isBeside(i, i - 1) || isBeside(i, i + 1)) markWhole(scan, i, exact)
  }
}
