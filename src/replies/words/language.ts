/** Kinds of write, so that words in any of the languages can be matched with a tool's English name. */
export type Deed =
  | 'cancel'
  | 'refund'
  | 'return'
  | 'exchange'
  | 'book'
  | 'change'
  | 'add'
  | 'remove'
  | 'pay'
  | 'buy'
  | 'send'
  | 'block'
  | 'activate'
  | 'enrol'
  /** Bringing in a person. */
  | 'escalate'
  /** Any write at all: "processed", "completed". */
  | 'finish'
  /** Said of a write that has gone through, and also of a name or a detail. */
  | 'confirm'
  /** Setting a write going, which is true of one that is under way: "submitted". */
  | 'start'

/**
 * How a sentence says that something is done. `own`: the assistant has just done it. `event`: it has happened.
 * `state`: it is so, as it may always have been.
 */
export type Voice = 'own' | 'event' | 'state'

/** Every pattern is for lower-case words with one space on each side. A comma or a colon is a word. */
export interface Language {
  /** Short words by which a text is told to be in this language. */
  common: RegExp
  /** The group `verb`, if a form has one, says what was done. With `known`, it counts only if it is a deed or in a tool's name. */
  forms: { voice: Voice; pattern: RegExp; known?: true }[]
  /** How the words for each deed begin. The first deed that fits counts. */
  deeds: Record<Deed, RegExp>
  /** Verbs that change nothing: looking, telling and preparing. */
  idle: RegExp
  /** Earlier in a clause, these deny it. */
  denial: RegExp
  /** Earlier in a sentence, these make it a condition, a plan or somebody else's word. */
  supposition: RegExp
  /** The sentence itself says that the thing is still to happen. */
  waiting: RegExp
  /** The reply asks the user to agree, or says that something is under way. */
  admission: RegExp
  /** The reply owns up to a failure. */
  regret: RegExp
  /** The sentence speaks of an earlier time. */
  history: RegExp
}

/** Any of these whole words or phrases. `*` stands for the rest of a word. */
export const phrases = (alternatives: string, flags = ''): RegExp =>
  new RegExp(` (?:${alternatives.replaceAll('*', '[^ ]*')})(?= )`, `u${flags}`)

export const form = (voice: Voice, pattern: string, known?: true): Language['forms'][number] => ({
  voice,
  pattern: phrases(pattern, 'g'),
  ...(known && { known })
})

export const beginning = (alternatives: string): RegExp => new RegExp(`^(?:${alternatives})`, 'u')
