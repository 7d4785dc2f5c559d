// Finds where a text says that something is done. It knows nothing of what really was.

import { createCache } from '../../base/cache.js'
import { en } from './en.js'
import { fi } from './fi.js'
import type { Deed, Language, Voice } from './language.js'
import { ru } from './ru.js'

/** One place where a text says that something is done. */
export interface Statement {
  voice: Voice
  /** As it was written. "All set" has none. */
  word: string | undefined
  /** That word's topic. */
  verb: string
  /** Whether the verb is one of the known kinds of write. */
  isDeed: boolean
  /** It counts only if it is a deed, or if a tool's name has its verb. */
  needsName: boolean
  isHistory: boolean
  /** Of every word in its clause. */
  topics: ReadonlySet<string>
}

export interface Reading {
  statements: Statement[]
  /** Somewhere it says that something still waits. */
  admits: boolean
  /** Somewhere it says that something could not be done. */
  regrets: boolean
  /** Whether any of its words has this topic. */
  mentions: (topic: string) => boolean
}

/** How far back a denial or a condition reaches. The bound keeps a text without full stops linear. */
const REACH = 160
/** No answer to a customer comes near these two. They keep one request from holding up the others. */
const MAX_CHARACTERS = 20_000
const MAX_STATEMENTS = 200
const STEM = 5
const SENTENCE_END = /(?<=[.!?…])\s+|[\n;!—]+|\s[–-]\s/
const CLAUSE_END = / (?:,|and|but|so|ja|mutta|joten|и|но) /

const deedOf = ({ deeds }: Language, word: string): Deed | undefined =>
  (Object.keys(deeds) as Deed[]).find((deed) => deeds[deed].test(word))

/** What a word is about: its kind of write, or else its stem. An id stays whole. */
const topicOf = (language: Language, word: string): string =>
  deedOf(language, word) ?? (/\d/.test(word) ? word : word.replace(/(?:ed|es|e|s)$/, '').slice(0, STEM))

const toWords = (text: string): string[] =>
  text
    .normalize()
    .toLowerCase()
    .replaceAll('’', "'")
    .replaceAll('ё', 'е')
    .match(/[\p{L}\d]{1,40}(?:'\p{L}{1,2})?|[,:]/gu) ?? []

const spaced = (words: string[]): string => ` ${words.join(' ')} `

export interface ToolName {
  /** What the tool does: the first deed in its name, or else any word of it. */
  verbs: readonly string[]
  topics: readonly string[]
}

export function parseName(name: string): ToolName {
  const words = toWords(name.replace(/(?<=[a-z])(?=[A-Z])/g, ' '))
  const topics = words.map((word) => topicOf(en, word))
  const deeds = words.flatMap((word) => deedOf(en, word) ?? [])
  // In `request_refund` and `process_return`, the deed is the second word.
  const deed = deeds.find((kind) => kind !== 'start' && kind !== 'finish')
  return { verbs: deed ? [deed] : topics, topics: [...new Set(topics)] }
}

const names = createCache<ToolName>()

/** Tools are named in English, such as `cancelOrder` or `cancel_order`. */
export function readName(name: string): ToolName {
  if (!names.get(name)) names.set(name, parseName(name))
  return names.get(name) as ToolName
}

/** A model may answer in another language than the chat's. */
function languageOf(text: string): Language {
  const start = spaced(toWords(text.slice(0, 4 * REACH)))
  const score = ({ common }: Language): number => start.match(common)?.length ?? 0
  return [en, fi, ru].map((language) => ({ language, score: score(language) })).sort((a, b) => b.score - a.score)[0]
    ?.language as Language
}

function statementsIn(language: Language, sentence: string): Statement[] {
  const found: Statement[] = []
  for (const { voice, pattern, known } of language.forms) {
    for (const { index, groups } of sentence.matchAll(pattern)) {
      const word = groups?.verb
      if (word && language.idle.test(word)) continue
      const before = sentence.slice(Math.max(0, index - REACH), index + 1)
      const lead = ` ${before.split(CLAUSE_END).at(-1)}`
      if (language.supposition.test(before) || language.denial.test(lead)) continue
      const clause = lead + sentence.slice(index + 1, index + REACH).split(CLAUSE_END)[0]
      const isDeed = !word || deedOf(language, word) !== undefined
      found.push({
        voice,
        word,
        verb: word ? topicOf(language, word) : 'finish',
        isDeed,
        needsName: known === true && !isDeed,
        isHistory: language.history.test(`${clause} `),
        topics: new Set(clause.split(' ').map((other) => topicOf(language, other)))
      })
      if (found.length === MAX_STATEMENTS) return found
    }
  }
  return found
}

export function readReply(whole: string): Reading {
  const text = whole.slice(0, MAX_CHARACTERS)
  const language = languageOf(text)
  const statements: Statement[] = []
  let [admits, regrets] = [false, false]
  for (const written of text.split(SENTENCE_END)) {
    const sentence = spaced(toWords(written))
    const waits = language.waiting.test(sentence)
    admits ||= waits || language.admission.test(sentence)
    regrets ||= language.regret.test(sentence)
    const isQuestion = written.trimEnd().endsWith('?')
    if (!waits && !isQuestion && statements.length < MAX_STATEMENTS)
      statements.push(...statementsIn(language, sentence))
  }
  let topics: Set<string> | undefined
  const mentions = (topic: string): boolean =>
    (topics ??= new Set([...new Set(toWords(text))].map((word) => topicOf(language, word)))).has(topic)
  return { statements, admits, regrets, mentions }
}
