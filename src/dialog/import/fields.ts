import { isRecord } from '../../base/checks.js'
import { Refusal } from '../../base/refusal.js'

/** Each field's names in other systems' exports, in snake case. The first that has a value counts. */
const NAMES = {
  session_id: ['session_id', 'conversation_id', 'chat_id', 'thread_id', 'dialog_id', 'conversation.id'],
  user_id: ['user_id', 'customer_id', 'end_user_id'],
  // Its common names are in customer.ts, because they depend on who wrote the message.
  customer: [],
  id: ['id', 'message_id'],
  turn: ['turn'],
  role: ['role', 'author.role', 'speaker', 'sender', 'author', 'from', 'message_type', 'sender_type'],
  text: ['text', 'content', 'message', 'body', 'parts'],
  ts: ['ts', 'timestamp', 'created_at', 'sent_at', 'create_time', 'time', 'date'],
  model: ['model'],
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
    'contents'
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

/** `sender` may be a role or a whole person, and `conversation` a list of turns or an id's holder. */
function fits(field: Field, value: unknown): boolean {
  if (field === 'messages') return Array.isArray(value) || isRecord(value)
  if (field === 'role' && isRecord(value)) return false
  return value !== undefined && (value !== '' || field === 'text')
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
    const mapped = map[field]
    for (const path of mapped ? [toSnakeCase(mapped)] : NAMES[field]) {
      const value = valueAt(values, path)
      if (!fits(field, value)) continue
      fields[field] = value
      paths[field] = values.has(path) ? path : path.split('.')[0]
      break
    }
  }
  const namesBesides = (used: readonly Field[]): string[] =>
    Object.entries(object).flatMap(([name, value]) => {
      const path = toSnakeCase(name)
      return value === null || value === '' || used.some((field) => paths[field] === path) ? [] : name
    })
  return { fields, namesBesides }
}
