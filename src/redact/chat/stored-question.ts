import type { Cue } from '../languages/language.js'
import type { Question } from './question.js'

/** Version 0.2.0 stored cues as the bits of a number, in this order. */
const CUES_BY_BIT =
  `card account phone nationalId passport reference version password pin code number address place name
  person health diagnosis neutral secretWord birth username plate expiry postcode title relative greeting thing email date
  again`.split(/\s+/) as Cue[]

const namesOf = (stored: number | readonly Cue[] = []): readonly Cue[] =>
  typeof stored === 'number' ? CUES_BY_BIT.filter((_, bit) => (stored >> bit) & 1) : stored

/** Reads a question that any version has stored. */
export function upgradeQuestion(stored: Question): Question {
  return { ...stored, asked: namesOf(stored.asked), raised: namesOf(stored.raised) }
}
