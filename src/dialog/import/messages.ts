import { createHash } from 'node:crypto'
import { isRecord } from '../../base/checks.js'
import { present, Refusal } from '../../base/refusal.js'
import { type Customer, findCustomer } from './customer.js'
import { FIELDS, type Field, type FieldMap, type Fields, findFields } from './fields.js'

/** An object of the file that should be one turn, with what it takes from the chat around it. */
export interface Message {
  given: Record<string, unknown>
  fields: Fields
  /** The names of its fields that have no place in the log. */
  others: string[]
  inChat: boolean
  /** As the objects around it name them. */
  customer: Customer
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
  depth: number
}

const MAX_DEPTH = 8
const OF_A_MESSAGE = FIELDS.filter((field) => field !== 'messages')
const OF_A_WRAPPER: Field[] = ['messages', 'user_id', 'customer']
const OF_A_CHAT: Field[] = [...OF_A_WRAPPER, 'session_id', 'id', 'model', 'prompt_hash', 'ts']

/** What a chat gives to each of its messages. One with no id is known again by all that it holds. */
function inheritance(chat: object, { session_id, id, model, prompt_hash, ts }: Fields): Fields {
  const ownId = session_id ?? id ?? createHash('sha256').update(JSON.stringify(chat)).digest('hex')
  return present({ session_id: ownId, model, prompt_hash, ts })
}

/** A chat that names a customer of its own is not that of the list around it. */
function customerOf(chat: object, fields: Fields, outer: Customer, map?: FieldMap): Customer {
  const own = findCustomer(chat, fields, true, map)
  const { id, guess } = own.isNamed ? own : outer
  return { id: fields.user_id ?? id, guess, known: [...own.known, ...outer.known] }
}

function* walk(value: unknown, options: WalkOptions, around: Surroundings, place = 1): Generator<Message | string> {
  const { chat, customer } = around
  if (around.depth > MAX_DEPTH) return yield 'it is nested too deeply'
  const depth = around.depth + 1
  if (Array.isArray(value)) {
    for (const [index, item] of value.entries()) yield* walk(item, options, { chat, customer, depth }, index + 1)
    return
  }
  if (!isRecord(value)) return yield 'it is not an object. Each turn must be one, with a role, a text and a time'
  try {
    const { fields, namesBesides } = findFields(value, options.fields ?? {})
    const isChat = Array.isArray(fields.messages)
    const [hasText, hasRole] = [fields.text !== undefined, fields.role !== undefined]
    if (fields.messages && (isChat ? !hasText || !hasRole : !hasText && !hasRole)) {
      for (const name of namesBesides(isChat ? OF_A_CHAT : OF_A_WRAPPER)) options.ignore(name)
      return yield* walk(fields.messages, options, {
        chat: isChat ? inheritance(value, fields) : chat,
        customer: customerOf(value, fields, customer, options.fields),
        depth
      })
    }
    // Messages that share their chat's time are told apart by their places.
    const turn = chat && fields.ts === undefined ? place : undefined
    const others = namesBesides(OF_A_MESSAGE)
    yield { given: value, fields: { turn, ...chat, ...fields }, others, inChat: chat !== undefined, customer }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error
    yield error.message
  }
}

/** The messages in a value: itself, a list of them, a whole chat, or a list of chats. A string says why an item is none. */
export const messagesIn = (value: unknown, options: WalkOptions): Generator<Message | string> =>
  walk(value, options, { customer: { known: [] }, depth: 0 })
