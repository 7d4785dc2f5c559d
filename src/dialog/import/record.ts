import { isRecord } from '../../base/checks.js'
import { present, Refusal } from '../../base/refusal.js'
import { iso } from '../../base/time.js'
import { checkerFor } from '../../base/validation.js'
import { Turn } from '../../contract/dialog.js'
import type { KnownValue } from '../../redact/index.js'
import { assertWithinLimits, findAttachment } from '../check-turn.js'
import { bySnakeCase, type FieldMap, fault, toSnakeCase } from './fields.js'
import type { Message } from './messages.js'
import { readTimestamp } from './timestamp.js'

const checkTurn = checkerFor(Turn)

/** Where in the file. `item` counts the messages of a value that holds several. */
export interface Place {
  line: number
  item?: number
}

export type Result = 'stored' | 'duplicate' | { skipped: string } | { omitted: string }

/** Told what became of each message, in no certain order. */
export type Report = (place: Place, result: Result) => void

/** One message of a file, checked but not yet redacted. */
export interface DialogRecord {
  place: Place
  sessionId: string
  userId?: string | undefined
  /** What the file says about the user who sent it. */
  known: KnownValue[]
  at: number
  turn: Turn
}

export interface RecordOptions {
  offset: string | undefined
  fields?: FieldMap
  /** The file's own words for roles, in lower case. */
  roles?: ReadonlyMap<string, string>
  /** Told the name of each field that has no place in the log. */
  ignore: (field: string) => void
}

const SOURCE_FIELDS = ['doc_id', 'version', 'updated_at']
/** Not `agent`, which is the bot to some teams and a person to others. */
const ROLES = new Map([
  ...['human', 'customer', 'visitor', 'contact', 'incoming'].map((name) => [name, 'user'] as const),
  ...['bot', 'ai', 'model', 'outgoing', 'template'].map((name) => [name, 'assistant'] as const),
  ['developer', 'system'],
  ['function', 'tool']
])
/** Chatwoot's API numbers them, and its webhooks name them. */
const MESSAGE_TYPES = ['incoming', 'outgoing', 'activity', 'template']
const SENDER_FIELDS = { name: 'PERSON', email: 'EMAIL', phone_number: 'PHONE' } as const

/** A message about the contract's `/sources/0/docId`, in the file's own spelling. */
const asInFile = (message: string): string =>
  message
    .replace(/(?<=^|; |In )\/[\w/]+/g, (path) => toSnakeCase(path.slice(1)).replaceAll('/', '.'))
    .replace(/\.$/, '')

function asLabel(value: unknown, name: string): string | undefined {
  if (typeof value === 'string' || value === undefined) return value
  if (Number.isSafeInteger(value)) return JSON.stringify(value)
  throw fault(
    `${name} must be text${typeof value === 'number' ? ': as a number it may have lost digits. Put it in quotes' : ''}`
  )
}

function asKey(value: unknown, name: string): string | undefined {
  const label = asLabel(value, name)
  if (label && label.length > 256) throw fault(`${name} is longer than 256 characters`)
  return label
}

function toSource(source: unknown, ignore: RecordOptions['ignore']): unknown {
  if (!isRecord(source)) return source
  const values = new Map([...bySnakeCase(source)].filter(([, value]) => value !== ''))
  for (const name of values.keys()) if (!SOURCE_FIELDS.includes(name)) ignore(`sources.${name}`)
  const [doc_id, version, updated_at] = SOURCE_FIELDS.map((name) => values.get(name))
  return present({
    docId: asLabel(doc_id, 'doc_id'),
    version: asLabel(version, 'version'),
    updatedAt: asLabel(updated_at, 'updated_at')
  })
}

/** Without prompts and documents. */
function toParams(params: unknown, ignore: RecordOptions['ignore']): unknown {
  if (!isRecord(params)) return params
  const unwanted = Object.keys(params).filter((name) => findAttachment({ params: { [name]: params[name] } }))
  for (const name of unwanted) ignore(`params.${name}`)
  return Object.fromEntries(Object.entries(params).filter(([name]) => !unwanted.includes(name)))
}

function toRole({ given, fields: { role } }: Message, { roles }: RecordOptions): string | undefined {
  if (typeof role !== 'string' && typeof role !== 'number') return undefined
  const word = `${role}`.trim().toLowerCase()
  const isType = role === (given.message_type ?? given.messageType) && /^\d$/.test(word)
  const name = (isType && MESSAGE_TYPES[Number(word)]) || word
  return roles?.get(word) ?? ROLES.get(name) ?? name
}

/** Providers give a message as a list of parts, some of which are pictures or calls. */
function toText(text: unknown): unknown {
  if (!Array.isArray(text)) return typeof text === 'number' && Number.isSafeInteger(text) ? `${text}` : text
  const parts = text.map((part: unknown) => (isRecord(part) ? part.text : part))
  return parts.filter((part) => typeof part === 'string').join('\n')
}

/** Why a message that is in order has no place in a dialog, if so. */
function omission({ given, fields }: Message, role: string | undefined): string | undefined {
  if (given.private === true) return 'private note'
  if (role === 'activity') return 'activity notice'
  return role && fields.text === undefined && given.content === null ? 'message without text' : undefined
}

function senderOf({ given: { sender } }: Message, role: string | undefined): { userId?: unknown; known: KnownValue[] } {
  if (role !== 'user' || !isRecord(sender)) return { known: [] }
  const known = Object.entries(SENDER_FIELDS).flatMap(([name, type]) => {
    const value = sender[name]
    return typeof value === 'string' && value && value.length <= 256 ? [{ value, type }] : []
  })
  // In Chatwoot, `identifier` is the contact's id in the team's own app.
  return { userId: sender.identifier || undefined, known }
}

/** Throws a refusal that names the cause and quotes nothing that could be personal. */
export function readRecord(message: Message, place: Place, options: RecordOptions): DialogRecord | { omitted: string } {
  const { fields, others, inChat } = message
  const { offset, ignore } = options
  const role = toRole(message, options)
  const omitted = omission(message, role)
  if (omitted) return { omitted }
  for (const name of others) ignore(name)
  if (inChat && fields.ts === undefined)
    throw fault('its chat has no times, which retention needs. Give the chat or each message a ts')
  for (const name of ['session_id', 'role', 'text', 'ts'] as const) {
    if (fields[name] === undefined || (name === 'session_id' && !asKey(fields[name], name)?.trim()))
      throw fault(`${name} is required. If the file has another name for it, give --fields ${name}=<name>`)
  }
  const at = readTimestamp(fields.ts, offset)
  const { sources, turn: position } = fields
  const { userId, known } = senderOf(message, role)
  const candidate = present({
    role,
    text: toText(fields.text),
    id: asLabel(fields.id, 'id'),
    ts: iso(at),
    turn: typeof position === 'string' && /^\d{1,15}$/.test(position) ? Number(position) : position,
    model: asLabel(fields.model, 'model'),
    promptHash: asLabel(fields.prompt_hash, 'prompt_hash'),
    params: toParams(fields.params, ignore),
    sources: Array.isArray(sources) ? sources.map((source) => toSource(source, ignore)) : sources
  })
  try {
    const turn = checkTurn(candidate)
    assertWithinLimits(turn, '')
    const hidden = findAttachment(turn)
    if (hidden) throw fault(`${hidden.path} ${hidden.message}`)
    return {
      place,
      sessionId: asKey(fields.session_id, 'session_id') as string,
      userId: asKey(fields.user_id ?? userId, 'user_id'),
      known,
      at,
      turn
    }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error
    const cause = asInFile(error.message)
    throw fault(cause.startsWith('role ') ? `${cause}. For another word, give --roles <word>=assistant` : cause)
  }
}
