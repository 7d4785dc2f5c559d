import { de } from './de.js'
import { en } from './en.js'
import { es } from './es.js'
import { fi } from './fi.js'
import { fr } from './fr.js'
import type { Language, Sign } from './language.js'
import { ru } from './ru.js'
import { sv } from './sv.js'

export const languages: readonly Language[] = [en, ru, fi, de, es, fr, sv]

const SHORTHANDS: Record<string, string> = { _: ' ', '%': '[a-zà-ž]{0,30}', '~': '[a-zà-žа-я]{0,4}', '(': '(?:' }

/** The alternatives of a sign of some languages, as the source of a regular expression. */
export function signSource(kind: Sign, some: readonly Language[]): string {
  const source = some.flatMap(({ signs }) => signs[kind]?.split(/\s+/) ?? []).join('|')
  return source.replace(/[_%~]|\((?!\?)/g, (mark) => SHORTHANDS[mark] ?? mark)
}

/** Matches a word that ends in one of the ways that the languages list. */
export function endingPattern(kind: keyof Language['endings']): RegExp {
  return new RegExp(`(?:${languages.flatMap(({ endings }) => endings[kind] ?? []).join('|')})$`)
}

/** One of the lists of what people dictate, from every language. */
export const spokenWords = (kind: keyof Language['spoken']): string[] =>
  languages.flatMap(({ spoken }) => spoken[kind]?.split(/\s+/) ?? [])
