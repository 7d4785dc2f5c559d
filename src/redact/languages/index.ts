import { en } from './en.js'
import { fi } from './fi.js'
import type { Language } from './language.js'
import { ru } from './ru.js'

export const languages: readonly Language[] = [en, ru, fi]

/** Matches a word that ends in one of the ways that the languages list. */
export function endingPattern(kind: keyof Language['endings']): RegExp {
  return new RegExp(`(?:${languages.flatMap(({ endings }) => endings[kind] ?? []).join('|')})$`)
}
