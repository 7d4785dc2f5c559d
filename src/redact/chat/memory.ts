import { isOrdinary } from '../names/words.js'
import { inOrder } from '../spans.js'
import { indexes, type Scan } from '../text/scan.js'
import { REDACTION_TYPES, type Span } from '../types.js'
import { indexOf } from '../values/finder.js'
import { toStored } from '../values/known.js'
import { type Hash, isSecret, keysOf, type PlainValue, type Value } from '../values/value.js'
import type { Question } from './question.js'
import type { Tail } from './split.js'
import { upgradeQuestion } from './stored-question.js'

const VERSION = 2

/**
 * What a chat has shown so far. It is plain JSON, is never changed in place, and never loses a value. Only `revision` is
 * for callers to read. Its values are hashed, but a name is easily guessed, so store it encrypted and never serve it.
 */
export interface ChatMemory {
  /** Of the format. The first format has none. */
  readonly version?: number
  /** Grows whenever a value is added. While it stays the same, earlier turns need no rewriting. */
  readonly revision: number
  /** The latest values. They are kept apart, so that adding one does not mean indexing all of them again. */
  readonly values: readonly Value[]
  readonly older?: readonly Value[]
  /** Given names that turned out to be things'. */
  readonly things?: readonly string[]
  readonly question?: Question
  readonly tail?: Tail
}

export const EMPTY: ChatMemory = { version: VERSION, revision: 0, values: [] }

/** Once there are more of the latest values than this, they join the older ones. */
export const MAX_LATEST = 128

export const listsOf = ({ older, values }: ChatMemory): (readonly Value[])[] => (older ? [older, values] : [values])

/** A memory without what it holds about the last turns. */
export const valuesOnly = ({ version, revision, values, older }: ChatMemory): ChatMemory =>
  older ? { version, revision, values, older } : { version, revision, values }

/** A memory in today's format. The first one held most values in the clear. */
export function upgraded(memory: ChatMemory, hash: Hash): ChatMemory {
  if (memory.version === VERSION) return memory
  if (memory.version !== undefined)
    throw new TypeError(`This chat memory has version ${memory.version}, which a newer fastify-toolgate wrote.`)
  const values = memory.values.flatMap((value: Value | PlainValue) => ('key' in value ? toStored(value, hash) : value))
  return { ...memory, version: VERSION, values, ...(memory.question && { question: upgradeQuestion(memory.question) }) }
}

/** Those of some values that would add to a memory. */
export function unknownTo(memory: ChatMemory, found: readonly Value[]): Value[] {
  const lists = listsOf(memory).map(indexOf)
  const fresh = new Map<string, Value[]>()
  for (const value of found) {
    const covers = ({ type, checksum, known }: Value): boolean =>
      type === value.type && checksum === value.checksum && (known === true || !value.known)
    const twins = fresh.get(value.hash) ?? []
    if (!twins.some(covers) && !lists.some(({ byHash }) => byHash.get(value.hash)?.some(covers)))
      fresh.set(value.hash, [...twins, value])
  }
  return [...fresh.values()].flat()
}

export function remember(memory: ChatMemory, fresh: readonly Value[]): ChatMemory {
  if (fresh.length === 0) return memory
  const next = { ...memory, revision: memory.revision + 1, values: memory.values.concat(fresh) }
  return next.values.length > MAX_LATEST
    ? { ...next, values: [], older: (memory.older ?? []).concat(next.values) }
    : next
}

/** Types that the detectors find wherever they stand, and a team's own, are not worth remembering. */
const REMEMBERED = new Set<string>([...REDACTION_TYPES.filter((type) => type !== 'IP'), 'USER_ID'])

/** "mia.garcia7@…" shows that Mia and Garcia are names here. */
function namesInMailbox(scan: Scan, { start, end }: Span): PlainValue[] {
  const first = scan.indexAt(start)
  const last = scan.runEnd(first, Infinity, (i) => scan.at(i).end < end && !scan.gap(i).includes('@'))
  const isOther = (i: number): boolean => scan.isListed(i, 'english', 'other', 'rareWord', 'family', 'place')
  const names = indexes(first, last).filter((i) => scan.isListed(i, 'given') && !isOther(i) && scan.length(i) > 3)
  return names.map((i) => ({ type: 'PERSON', key: scan.word(i) }))
}

function valuesOfSpan(scan: Scan, span: Span, secret: boolean): PlainValue[] {
  const { type } = span
  const first = scan.indexAt(span.start)
  const isOneWord = scan.at(first).end >= span.end && isOrdinary(scan, first)
  // An everyday word that was a password or a user name once is an everyday word elsewhere, unless it is rare enough.
  if (isOneWord && type !== 'PERSON' && scan.length(first) < 6) return []
  // A number this short is not told from any other.
  const keys = keysOf(scan, span).filter(
    (key) => type === 'PERSON' || key.length >= (/^\d+$/.test(key) && !secret ? 5 : 3)
  )
  return [...keys.map((key) => ({ type, key })), ...(type === 'EMAIL' ? namesInMailbox(scan, span) : [])]
}

/** The values in what was found in a turn. Nothing that overlaps a card or a secret gets a checksum. */
export function valuesIn(scan: Scan, spans: Span[], hash: Hash): Value[] {
  const sorted = spans.filter(({ type }) => REMEMBERED.has(type)).sort(inOrder)
  const secrets = sorted.filter(({ type }) => isSecret(type))
  const values: PlainValue[] = []
  const seen = new Set<string>()
  let next = 0
  let reached = 0
  for (const span of sorted) {
    while ((secrets[next]?.end ?? Infinity) <= span.start) next++
    const secret = isSecret(span.type)
    // A name inside an address is the street's.
    const isInside = span.end <= reached || (secrets[next]?.start ?? Infinity) < span.end
    reached = Math.max(reached, span.end)
    const text = scan.lower.slice(span.start, span.end)
    if ((isInside && !secret) || seen.has(text)) continue
    seen.add(text)
    values.push(...valuesOfSpan(scan, span, secret))
  }
  return values.flatMap((value) => toStored(value, hash))
}
