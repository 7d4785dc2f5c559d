import { createHash } from 'node:crypto'
import { isRecord } from '../../base/checks.js'
import { present, Refusal } from '../../base/refusal.js'
import { isToolItem } from './content.js'
import { type Customer, findCustomer } from './customer.js'
import { FIELDS, type Field, type FieldMap, type Fields, findFields } from './fields.js'
import { findLikelyList } from './hints.js'
import { isReasoning } from './parts.js'

/** An object of the file that should be one turn, with what it takes from the chat around it. */
export interface Message {
  given: Record<string, unknown>
  fields: Fields
  /** The names of its fields that have no place in the log. */
  others: string[]
  inChat: boolean
  /** As the objects around it name them. */
  customer: Customer
  /** The helpdesk's id of whoever asked, where messages name their writers by id. */
  requester: unknown
}

export interface WalkOptions {
  fields?: FieldMap
  /** Told the name of each field that has no place in the log. */
  ignore: (field: string) => void
}

/** What the objects around a message give to it. */
interface Surroundings {
  chat?: Fields | undefined
  customer: Customer
  requester?: unknown
  depth: number
}

const MAX_DEPTH = 8
const OF_A_MESSAGE = FIELDS.filter((field) => field !== 'messages')
const OF_A_WRAPPER: Field[] = ['messages', 'user_id', 'customer']
const OF_A_CHAT: Field[] = [...OF_A_WRAPPER, 'session_id', 'id', 'model', 'prompt_hash', 'ts']

/** What a chat gives to each of its messages. One with no id is known again by all that it holds. */
function inheritance(chat: Record<string, unknown>, { session_id, id, model, prompt_hash, ts }: Fields): Fields {
  const ownId = session_id ?? id ?? chat.uuid ?? createHash('sha256').update(JSON.stringify(chat)).digest('hex')
  return present({ session_id: ownId, model, prompt_hash, ts })
}

/** A chat that names a customer of its own is not that of the list around it. */
function customerOf(chat: object, fields: Fields, outer: Customer, map?: FieldMap): Customer {
  const own = findCustomer(chat, fields, true, map)
  const { id, guess } = own.isNamed ? own : outer
  return { id: fields.user_id ?? id, guess, known: [...own.known, ...outer.known] }
}

/** Messages may be kept by their ids, as in ChatGPT's tree. Its root has no message, and every branch was shown. */
function asList(messages: unknown): unknown {
  if (!isRecord(messages)) return messages
  const nodes = Object.entries(messages)
  if (nodes.length === 0 || !nodes.every(([key, node]) => isRecord(node) && node.id === key)) return messages
  return nodes.flatMap(([, node]) => {
    const { message, children } = node as Record<string, unknown>
    return Array.isArray(children) ? (message ?? []) : node
  })
}

/** What an object holds if it is a chat or a wrapper, and not itself a message. */
function contentsOf({ messages, text, role }: Fields): unknown {
  const contents = asList(messages)
  if (!Array.isArray(contents)) return !text && role === undefined ? contents : undefined
  return role === undefined || (!text && contents.length > 0) ? contents : undefined
}

/** Intercom has a chat's first message apart from the others. */
const openingOf = ({ source }: Record<string, unknown>): unknown[] =>
  isRecord(source) && source.body && source.author ? [source] : []

const requesterOf = ({ requester, requester_id }: Record<string, unknown>): unknown =>
  requester_id ?? (isRecord(requester) ? requester.id : undefined)

function* walk(value: unknown, options: WalkOptions, around: Surroundings, place = 1): Generator<Message | string> {
  const { chat, customer, requester } = around
  if (around.depth > MAX_DEPTH) return yield 'it is nested too deeply'
  const depth = around.depth + 1
  if (Array.isArray(value)) {
    for (const [index, item] of value.entries()) yield* walk(item, options, { ...around, depth }, index + 1)
    return
  }
  if (!isRecord(value)) return yield 'it is not an object. Each turn must be one, with a role, a text and a time'
  try {
    const { fields, namesBesides } = findFields(value, options.fields ?? {})
    const contents = contentsOf(fields)
    const holdsNothing = contents
      ? Object.keys(contents).length === 0
      : !fields.text && fields.role === undefined && !isToolItem(value) && !isReasoning(value)
    const elsewhere = holdsNothing && findLikelyList(value)
    if (elsewhere) return yield `it has no messages under a known name. Try --fields messages=${elsewhere}`
    if (contents) {
      const isChat = Array.isArray(contents)
      const opening = isChat ? openingOf(value) : []
      const others = namesBesides(isChat ? OF_A_CHAT : OF_A_WRAPPER)
      for (const name of others) if (!opening.includes(value[name])) options.ignore(name)
      return yield* walk(isChat ? [...opening, ...contents] : contents, options, {
        chat: isChat ? inheritance(value, fields) : chat,
        customer: customerOf(value, fields, customer, options.fields),
        requester: requesterOf(value),
        depth
      })
    }
    // Messages that share their chat's time are told apart by their places.
    const turn = chat && fields.ts === undefined ? place : undefined
    const others = namesBesides(OF_A_MESSAGE)
    yield {
      given: value,
      fields: { turn, ...chat, ...fields },
      others,
      inChat: chat !== undefined,
      customer,
      requester
    }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error
    yield error.message
  }
}

/** The messages in a value: itself, a list of them, a whole chat, or a list of chats. A string says why an item is none. */
export const messagesIn = (value: unknown, options: WalkOptions): Generator<Message | string> =>
  walk(value, options, { customer: { known: [] }, depth: 0 })
