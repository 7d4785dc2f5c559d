import { isOrdinary } from '../detectors/name-parts.js'
import { Cue } from '../languages/language.js'
import { inOrder } from '../spans.js'
import type { Scan } from '../text/scan.js'
import type { Span } from '../types.js'
import { type Hash, hashed, isSecret, keysOf, type Value } from '../values/value.js'
import { Listed } from '../words/lists.js'
import type { Question } from './question.js'
import type { Tail } from './split.js'

/**
 * What a chat has shown so far. It is plain JSON of a bounded size, and is never changed in place. Only `revision` is
 * for callers to read. It holds names and contact details in the clear, so store it encrypted and never serve it.
 */
export interface ChatMemory {
  /** Grows whenever a value is added. While it stays the same, earlier turns need no rewriting. */
  readonly revision: number
  readonly values: readonly Value[]
  /** Given names that turned out to be things'. */
  readonly things?: readonly string[]
  /** Words that stood where a name would, with too little else to show that they are one. */
  readonly suspects?: readonly string[]
  readonly question?: Question
  readonly tail?: Tail
}

export const EMPTY: ChatMemory = { revision: 0, values: [] }

/** Each kind has its own limit, so that a long list of one kind can't push out the others. */
const LIMITS = { known: 32, secret: 16, name: 64, other: 32 }
const MAX_VALUES = Object.values(LIMITS).reduce((sum, limit) => sum + limit)

function kindOf(value: Value): keyof typeof LIMITS {
  if ('hash' in value) return 'secret'
  return value.known ? 'known' : value.type === 'PERSON' ? 'name' : 'other'
}

/** Whether a value in memory makes another needless. */
function covers(old: Value, value: Value): boolean {
  if ('hash' in old || 'hash' in value) return 'hash' in old && 'hash' in value && old.hash === value.hash
  return old.key === value.key && (old.known === true || !value.known)
}

/** Past its limit a kind loses its middle: the first values are the customer's own, and the last are being talked about. */
function withRoomFor(values: readonly Value[], kind: keyof typeof LIMITS): readonly Value[] {
  if (values.length < LIMITS[kind]) return values
  const own = values.filter((value) => kindOf(value) === kind)
  return own.length < LIMITS[kind] ? values : values.filter((value) => value !== own[LIMITS[kind] / 2])
}

export function remember(memory: ChatMemory, found: readonly Value[]): ChatMemory {
  let values = memory.values
  for (const value of found)
    if (!values.some((old) => covers(old, value))) values = [...withRoomFor(values, kindOf(value)), value]
  return values === memory.values ? memory : { ...memory, revision: memory.revision + 1, values }
}

function cueOf(value: Value): number {
  if ('hash' in value) return value.type === 'SECRET' && value.digits === value.length && value.length > 3 ? Cue.pin : 0
  return value.type === 'PLATE' ? Cue.plate : value.type === 'PASSPORT' ? Cue.passport : 0
}

/** Which of the kinds of value that come in twos the memory holds, as bits of `Cue`. */
export const kindsSeen = ({ values }: ChatMemory): number => values.reduce((bits, value) => bits | cueOf(value), 0)

/** Types that the detectors find wherever they stand, and a team's own, are not worth remembering. */
const REMEMBERED = new Set(
  'CARD IBAN EMAIL PHONE NATIONAL_ID PASSPORT ADDRESS SECRET HEALTH PERSON BIRTH_DATE USERNAME USER_ID PLATE'.split(' ')
)

/** "mia.garcia7@…" shows that Mia and Garcia are names here. */
function namesInMailbox(scan: Scan, { start, end }: Span): Value[] {
  const names: Value[] = []
  for (let i = scan.indexAt(start); scan.at(i).end < end && scan.has(i) && !scan.gap(i).includes('@'); i++) {
    if ((scan.listed(i) & ~Listed.opensPlace) === Listed.given && scan.length(i) > 3)
      names.push({ type: 'PERSON', key: scan.word(i) })
  }
  return names
}

function valuesOfSpan(scan: Scan, span: Span, secret: boolean, hash: Hash): Value[] {
  const { type } = span
  const first = scan.indexAt(span.start)
  const isOneWord = scan.at(first).end >= span.end && isOrdinary(scan, first)
  // An everyday word that was a password or a user name once is an everyday word elsewhere, unless it is rare enough.
  if (isOneWord && type !== 'PERSON' && scan.length(first) < 6) return []
  // A number this short is not told from any other.
  const keys = keysOf(scan, span).filter(
    (key) => type === 'PERSON' || key.length >= (/^\d+$/.test(key) && !secret ? 5 : 3)
  )
  if (secret) return keys.map((key) => hashed(type, key, hash))
  return [...keys.map((key) => ({ type, key })), ...(type === 'EMAIL' ? namesInMailbox(scan, span) : [])]
}

/** The values in what was found in a turn. Nothing that overlaps a card or a secret is kept in the clear. */
export function valuesIn(scan: Scan, spans: Span[], hash: Hash): Value[] {
  const sorted = spans.filter(({ type }) => REMEMBERED.has(type)).sort(inOrder)
  const secrets = sorted.filter(({ type }) => isSecret(type))
  const values: Value[] = []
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
    values.push(...valuesOfSpan(scan, span, secret, hash))
  }
  // No more than this would fit, and each one is compared with the whole memory.
  return values.length > 2 * MAX_VALUES ? [...values.slice(0, MAX_VALUES), ...values.slice(-MAX_VALUES)] : values
}
