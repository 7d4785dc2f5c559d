import { de } from './de.js'
import { en } from './en.js'
import { es } from './es.js'
import { fi } from './fi.js'
import { fr } from './fr.js'
import type { Language, Signs } from './language.js'
import { ru } from './ru.js'
import { sv } from './sv.js'

export const languages: readonly Language[] = [en, ru, fi, de, es, fr, sv]

/** The alternatives of one of the `Signs` of some languages, as the source of a regular expression. */
export const signSource = (kind: keyof Signs, some: readonly Language[]): string =>
  some
    .flatMap(({ signs }) => signs[kind].split(/\s+/))
    .join('|')
    .replaceAll('_', ' ')
    .replaceAll('%', '[a-zà-ÿ]*')
    .replaceAll('~', '[a-zà-ÿа-я]{0,4}')
    .replace(/\((?!\?)/g, '(?:')

/** Matches a word that ends in one of the ways that the languages list. */
export function endingPattern(kind: keyof Language['endings']): RegExp {
  return new RegExp(`(?:${languages.flatMap(({ endings }) => endings[kind] ?? []).join('|')})$`)
}
