import { createHmac, randomBytes } from 'node:crypto'
import { detectEmails } from '../detectors/email.js'
import { detectFields } from '../detectors/fields.js'
import { compileRules, detect, redactWith } from '../redactor.js'
import { outside } from '../spans.js'
import { Tags } from '../tags.js'
import { fold } from '../text/fold.js'
import { Scan, type Setting } from '../text/scan.js'
import type { KnownValue, RedactorOptions, Span } from '../types.js'
import { Finder } from '../values/finder.js'
import { knownValues, toStored } from '../values/known.js'
import { markValues } from '../values/mark.js'
import type { Hash, Value } from '../values/value.js'
import { markAnswers } from './answers.js'
import { type ChatMemory, EMPTY, listsOf, remember, unknownTo, upgraded, valuesIn, valuesOnly } from './memory.js'
import { markNeighbours } from './neighbours.js'
import { asksTheSame, questionAfter } from './question.js'
import { markIssued } from './secrets.js'
import { joinSplit, survivesQuestion } from './split.js'
import { thingsAfter } from './things.js'
import { withoutCities } from './towns.js'

export interface ChatTurn {
  /** `user` answers questions. `tool` and `system` ask none. Any other role, such as `assistant` or `staff`, may ask one. */
  role: string
  /** For a tool, its input or output as JSON. */
  text: string
}

/** What is known about a chat from outside its text. */
export interface ChatFacts {
  /** Who is logged in. The id becomes `[REDACTED:USER_ID]`, unless it is a number of five digits or fewer. */
  login?: { id?: string | null; name?: string | null; email?: string | null; phone?: string | null }
  /** Values that are personal for certain, such as fields marked so in a tool's schema. */
  known?: readonly KnownValue[]
  /** A tool's input or output, as a JSON value. Its personal fields are found by their names. */
  fields?: unknown
}

/** Says which types are to stay in the text. */
type Spare = (type: string) => boolean

export interface ChatRedactorOptions extends RedactorOptions {
  /**
   * A keyed hash, such as an HMAC, that gives a short string. The memory holds values only through it. A PIN is
   * easily found by trying, so the key must be secret. It must be the same wherever one chat's memory is used.
   */
  hash: Hash
}

/**
 * Redacts a chat turn by turn. It keeps no state and does no I/O: the caller holds each chat's `ChatMemory`, starting from
 * `empty`, and may store it as JSON. Every method is a function of its arguments, so a caller that loses a race for the
 * memory can load it and step again.
 *
 * To get exactly what `redactChat` gives, rewrite the text that `step` gave, with the latest memory. Rewriting a rewritten
 * text hides as much, but may give two placeholders where there would be one.
 */
export interface ChatRedactor {
  readonly empty: ChatMemory
  /** Adds facts. Teaching the same ones again changes nothing, and gives back the same object. */
  teach(memory: ChatMemory, facts: ChatFacts): ChatMemory
  /** Redacts the next turn, but for the types that it is told to `spare`. Its cost depends on the turn's length and not on the chat's. */
  step(memory: ChatMemory, turn: ChatTurn, spare?: Spare): { text: string; memory: ChatMemory }
  /**
   * Applies the remembered values to a text that is already redacted, such as an earlier turn or a note. It runs no other
   * rule and learns nothing. `role` defaults to `user`, which hides the most. It too may be told to `spare` some types.
   */
  rewrite(memory: ChatMemory, text: string, role?: string, spare?: Spare): string
}

const NOTHING_ASKED: Setting = {}
const STRING_OR_BARE_PLACEHOLDER = /"[^"\\]*(?:\\.[^"\\]*)*"?|(?<=[:,[]\s{0,40})(\[REDACTED:\w+\])(?=\s*[,\]}])/g

/** A number that is redacted becomes a string, so that a tool's JSON stays JSON. */
const keepJson = (text: string, role: string): string =>
  role === 'tool' && text.includes('[REDACTED:') && /" ?:/.test(text)
    ? text.replace(STRING_OR_BARE_PLACEHOLDER, (whole, bare) => (bare ? `"${whole}"` : whole))
    : text

function loginValues({ id, name, email, phone }: NonNullable<ChatFacts['login']>): KnownValue[] {
  // A short number would take amounts with it, and tells nobody anything.
  const values = { USER_ID: /^\d{1,5}$/.test(id ?? '') ? '' : id, PERSON: name, EMAIL: email, PHONE: phone }
  return Object.entries(values).flatMap(([type, value]) => (value ? { value, type: type as keyof typeof values } : []))
}

export function createChatRedactor({ hash, ...options }: ChatRedactorOptions): ChatRedactor {
  if (typeof hash !== 'function')
    throw new TypeError('createChatRedactor() needs `hash`, a keyed hash from a string to a string.')
  const rules = compileRules(options)

  /** What the host names outright is redacted even inside kept text. */
  function recall(scan: Scan, lists: (readonly Value[])[], spare?: Spare): Span[] {
    const spansOf = (onlyKnown: boolean): Span[] => {
      const isSought = ({ type, known }: Value): boolean => !spare?.(type) && (known === true || !onlyKnown)
      // In a label no value is certain, or Bill would take `bill-faq` with him.
      const weigh = (value: Value): Value => (scan.role === 'label' ? { ...value, known: undefined } : value)
      markValues(scan, new Finder(lists, hash, (values) => values.filter(isSought).map(weigh)))
      return scan.spans.splice(0)
    }
    if (lists.every((values) => values.length === 0)) return []
    const kept = rules.kept(scan)
    const all = spansOf(false)
    return kept.length === 0 ? all : [...spansOf(true), ...outside(all, kept)]
  }

  function teach(stored: ChatMemory, { login = {}, known = [], fields }: ChatFacts): ChatMemory {
    const memory = upgraded(stored, hash)
    const values = [...loginValues(login), ...known].flatMap(knownValues).flatMap((value) => toStored(value, hash))
    if (fields === undefined) return remember(memory, unknownTo(memory, values))
    const json = JSON.stringify(fields, (_, field) => (typeof field === 'bigint' ? String(field) : field)) ?? ''
    const scan = new Scan(fold(json).text, 'tool', NOTHING_ASKED)
    detectEmails(scan)
    detectFields(scan)
    const found = valuesIn(scan, outside(scan.spans, rules.kept(scan)), hash)
    return remember(memory, unknownTo(memory, [...values, ...found]))
  }

  function step(stored: ChatMemory, turn: ChatTurn, spare?: Spare): { text: string; memory: ChatMemory } {
    if (typeof turn?.role !== 'string' || typeof turn.text !== 'string')
      throw new TypeError('A turn must have a `role` and a `text`, both strings.')
    const { role, text } = turn
    const isUser = role === 'user'
    const before = upgraded(stored, hash)
    let memory = before
    const { asked, answered, english } = (isUser && before.question) || NOTHING_ASKED
    const setting = { asked, answered, english, things: before.things }
    const redacted = redactWith(text, role, setting, (scan) => {
      const split = isUser ? joinSplit(scan, before.tail, hash) : { earlier: [], tail: before.tail }
      detect(scan)
      if (isUser) markAnswers(scan)
      else if (role !== 'tool') markIssued(scan, new Tags(before.question?.asked))
      if (role !== 'tool') markNeighbours(scan)
      const detected = outside(withoutCities(scan, scan.spans.splice(0)), rules.kept(scan))
      const recalled = recall(scan, listsOf(before), spare)
      // A name that was recalled may have brought its other half with it.
      const grown = recalled.filter(
        ({ type, start, end }) => type === 'PERSON' && / /.test(scan.text.slice(start, end))
      )
      const found = [...detected, ...grown]
      const fresh = found.length > 0 ? unknownTo(before, [...split.earlier, ...valuesIn(scan, found, hash)]) : []
      const repeated = recall(scan, [fresh], spare)
      const question = questionAfter(scan, detected, before.question)
      // A question about something else ends a value that was being typed.
      const isNewQuestion = !isUser && question && !asksTheSame(question, before.question)
      const tail = isNewQuestion && !survivesQuestion(split.tail) ? undefined : split.tail
      rules.markPatterns(scan)
      const spans = [...scan.spans, ...recalled, ...detected, ...repeated]
      memory = { ...valuesOnly(remember(before, fresh)), things: thingsAfter(scan, spans), question, tail }
      return spare ? spans.filter(({ type }) => !spare(type)) : spans
    })
    return { text: keepJson(redacted, role), memory }
  }

  function rewrite(memory: ChatMemory, text: string, role = 'user', spare?: Spare): string {
    const lists = listsOf(upgraded(memory, hash))
    const isEmpty = lists.every((values) => values.length === 0)
    const hidden = isEmpty ? text : redactWith(text, role, NOTHING_ASKED, (scan) => recall(scan, lists, spare))
    return keepJson(hidden, role)
  }

  return { empty: EMPTY, teach, step, rewrite }
}

/** As `rewrite`, with values that are at hand in the clear. Even a secret is then found inside a longer word. */
export function rewriteWith(finder: Finder, text: string, role: string): string {
  if (finder.indexes.length === 0) return text
  const hidden = redactWith(text, role, NOTHING_ASKED, (scan) => {
    markValues(scan, finder)
    return scan.spans
  })
  return keepJson(hidden, role)
}

export interface RedactChatOptions extends RedactorOptions, ChatFacts {}

/**
 * Redacts a whole chat: each turn with the question before it, and with every value caught in any turn, earlier or later.
 * It gives a copy of each turn, with its `text` replaced.
 */
export function redactChat<Turn extends ChatTurn>(turns: readonly Turn[], options: RedactChatOptions = {}): Turn[] {
  if (!Array.isArray(turns as unknown))
    throw new TypeError('redactChat() takes an array of turns, each with a `role` and a `text`.')
  const { login, known, fields, ...rules } = options
  const key = randomBytes(32)
  const hash: Hash = (text) => createHmac('sha256', key).update(text).digest('base64url')
  const chat = createChatRedactor({ ...rules, hash })
  let memory = chat.teach(chat.empty, { login, known, fields })
  const stepped = turns.map((turn) => {
    const step = chat.step(memory, turn)
    memory = step.memory
    return { ...turn, text: step.text }
  })
  return stepped.map((turn) => ({ ...turn, text: chat.rewrite(memory, turn.text, turn.role) }))
}
