import { isRecord } from '../../base/checks.js'
import { Refusal } from '../../base/refusal.js'

/** Each field's names in other systems' exports, in snake case. The first that has a value counts, unless `rank` prefers another. */
const NAMES = {
  session_id: ['session_id', 'conversation_id', 'chat_id', 'thread_id', 'dialog_id', 'conversation.id'],
  user_id: ['user_id', 'customer_id', 'end_user_id'],
  // Its common names are in customer.ts, because they depend on who wrote the message.
  customer: [],
  id: ['id', 'message_id'],
  turn: ['turn'],
  role: [
    'role',
    'author.role',
    'speaker',
    'sender',
    'author',
    'from',
    'message_type',
    'sender_type',
    'author.type',
    'author_id'
  ],
  text: ['text', 'content', 'message', 'body', 'parts', 'refusal'],
  ts: ['ts', 'timestamp', 'created_at', 'sent_at', 'create_time', 'time', 'date_unixtime', 'date'],
  model: ['model', 'metadata.model_slug'],
  prompt_hash: ['prompt_hash'],
  params: ['params'],
  sources: ['sources'],
  messages: [
    'messages',
    'turns',
    'conversations',
    'conversation',
    'chats',
    'transcript',
    'payload',
    'data',
    'items',
    'contents',
    'chat_messages',
    'mapping',
    'tickets',
    'comments',
    'chats.list',
    'conversation_parts.conversation_parts'
  ]
}

export type Field = keyof typeof NAMES
export const FIELDS = Object.keys(NAMES) as Field[]
/** Where a file has a field, as a name or a dotted path. */
export type FieldMap = Partial<Record<Field, string>>
export type Fields = Partial<Record<Field, unknown>>

export const fault = (message: string): Refusal => new Refusal('invalid_input', message)
export const toSnakeCase = (name: string): string =>
  name
    .trim()
    .replace(/(?<=[a-z])(?=[A-Z])|[ -]/g, '_')
    .toLowerCase()

/** An object's values by their names in snake case. Null is no value. */
export function bySnakeCase(object: object): Map<string, unknown> {
  const values = new Map<string, unknown>()
  for (const [given, value] of Object.entries(object)) {
    if (value === null) continue
    const name = toSnakeCase(given)
    if (values.has(name) && name !== 'customer' && FIELDS.includes(name as Field))
      throw fault(`${name} is given twice, in different spellings`)
    values.set(name, value)
  }
  return values
}

function valueAt(values: Map<string, unknown>, path: string): unknown {
  if (values.has(path) || !path.includes('.')) return values.get(path)
  const [head = '', ...rest] = path.split('.')
  const inner = values.get(head)
  return typeof inner === 'object' && inner ? valueAt(bySnakeCase(inner), rest.join('.')) : undefined
}

function isNullAt(value: unknown, [head, ...rest]: string[]): boolean {
  if (typeof value !== 'object' || value === null || head === undefined) return value === null
  return Object.entries(value).some(([name, inner]) => toSnakeCase(name) === head && isNullAt(inner, rest))
}

/** `sender` may be a role or a whole person, and `conversation` a list of turns or an id's holder. */
function fits(field: Field, value: unknown): boolean {
  if (field === 'messages') return Array.isArray(value) || isRecord(value)
  if (field === 'role' && isRecord(value)) return false
  return value !== undefined && (value !== '' || field === 'text')
}

const isBlank = (value: unknown): boolean =>
  typeof value === 'string' ? !value.trim() : typeof value === 'object' && Object.keys(value ?? {}).length === 0

/** A Claude export's `text` is its blocks run together, with the reasoning and with a stand-in for each call. */
const hasBlocks = (content: unknown): boolean =>
  Array.isArray(content) &&
  content.some(
    (part) =>
      isRecord(part) && (part.type === 'text' ? part.text : ['thinking', 'tool_use'].includes(part.type as string))
  )

/** Of several names that an object has for one field, the first with the highest rank counts. */
function rank(field: Field, path: string, value: unknown): number {
  if (isBlank(value)) return 0
  if (field === 'messages') return Array.isArray(value) ? 2 : 1
  return field === 'text' && path === 'content' && hasBlocks(value) ? 2 : 1
}

/** A list may lie within a list of another name, so a map adds to the usual names of `messages`. */
function pathsOf(field: Field, map: FieldMap, values: Map<string, unknown>): readonly string[] {
  const mapped = map[field] && toSnakeCase(map[field])
  return mapped && (field !== 'messages' || valueAt(values, mapped) !== undefined) ? [mapped] : NAMES[field]
}

export interface Found {
  fields: Fields
  /** The names of the object's values that gave none of these fields. */
  namesBesides: (used: readonly Field[]) => string[]
}

/** An object's fields under the log's own names. */
export function findFields(object: object, map: FieldMap): Found {
  const values = bySnakeCase(object)
  const fields: Fields = {}
  const paths: FieldMap = {}
  for (const field of FIELDS) {
    let best = -1
    for (const path of pathsOf(field, map, values)) {
      const value = valueAt(values, path)
      if (!fits(field, value) || rank(field, path, value) <= best) continue
      best = rank(field, path, value)
      fields[field] = value
      paths[field] = values.has(path) ? path : path.split('.')[0]
    }
  }
  // A text that is null is there, and empty.
  if (fields.text === undefined && pathsOf('text', map, values).some((path) => isNullAt(object, path.split('.'))))
    fields.text = ''
  const namesBesides = (used: readonly Field[]): string[] =>
    Object.entries(object).flatMap(([name, value]) => {
      const path = toSnakeCase(name)
      return value === null || value === '' || used.some((field) => paths[field] === path) ? [] : name
    })
  return { fields, namesBesides }
}
