import { isRecord } from '../../base/checks.js'
import { present, Refusal } from '../../base/refusal.js'
import { iso } from '../../base/time.js'
import { checkerFor } from '../../base/validation.js'
import { Turn } from '../../contract/dialog.js'
import type { KnownValue } from '../../redact/index.js'
import { assertWithinLimits, findAttachment } from '../check-turn.js'
import { type Content, readContent } from './content.js'
import { findCustomer } from './customer.js'
import { bySnakeCase, fault, toSnakeCase } from './fields.js'
import { assertHas, findLikely, findUnread } from './hints.js'
import type { Message, WalkOptions } from './messages.js'
import { isReasoning, partsOf, unknownParts } from './parts.js'
import { type RoleMap, remedyFor, toRole } from './roles.js'
import { readTimestamp } from './timestamp.js'
import { PRIVATE_NOTE, unsaidKind } from './unsaid.js'

const checkTurn = checkerFor(Turn)

/** Where in the file. `item` counts the messages of a value that holds several. */
export interface Place {
  line: number
  item?: number
}

export type Result = 'stored' | 'duplicate' | { skipped: string } | { omitted: string }

/** Told what became of each message, in no certain order. */
export type Report = (place: Place, result: Result) => void

/** What a message shows about its chat, whether or not it is stored. */
export interface Clues {
  sessionId: string
  userId?: string | undefined
  /** The user id, if no message of the chat has one. */
  guess?: string | undefined
  /** What the file says about the customer. */
  known: KnownValue[]
  /** Tools' inputs and outputs that are no turns. */
  tools: string[]
}

/** One turn of a file, checked but not yet redacted. */
export interface DialogRecord extends Clues {
  place: Place
  at: number
  turn: Turn
  /** Counts the tools' results that were inside one message. */
  part?: number | undefined
}

export interface RecordOptions extends WalkOptions {
  offset: string | undefined
  roles?: RoleMap
  /** Gives the time to store for a turn's time, or refuses it. */
  admit: (at: number) => number
}

const SOURCE_FIELDS = ['doc_id', 'version', 'updated_at']
const WITHOUT_TEXT = 'message without text'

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

function cluesOf(
  { given, fields, customer }: Message,
  role: string | undefined,
  isNote: boolean,
  options: RecordOptions
): Clues | undefined {
  const sessionId = asKey(fields.session_id, 'session_id')
  if (!sessionId?.trim()) return undefined
  const own = findCustomer(given, fields, role === 'user', options.fields)
  // A private note's user is its writer. Crisp calls a visitor by their chat's id.
  const id = (isNote ? undefined : fields.user_id) ?? customer.id ?? (own.id === sessionId ? undefined : own.id)
  const guess = customer.guess ?? (isNote || own.guess === sessionId ? undefined : own.guess)
  const known = [...customer.known, ...own.known]
  return { sessionId, userId: asKey(id, 'user_id'), guess: asKey(guess, 'user_id'), known, tools: [] }
}

/** A system turn stands for its prompt's hash, and an export gives it no text. */
const isEmpty = ({ fields }: Message, role: string | undefined, text: unknown): boolean =>
  typeof text === 'string' && !text.trim() && !(role === 'system' && fields.prompt_hash)

/** Why a message has no turn, if it has no words. */
function omission(message: Message, role: string | undefined, content: Content): string | undefined {
  const { text, calls, results, isForTools } = content
  if (results.length > 0 || !isEmpty(message, role, text)) return undefined
  if (isForTools || (role && calls.length > 0)) return 'tool call'
  return role && (partsOf(message.fields.text).some(isReasoning) ? 'reasoning' : WITHOUT_TEXT)
}

function detailsOf({ fields }: Message, { ignore }: RecordOptions): object {
  const { sources } = fields
  return {
    model: asLabel(fields.model, 'model'),
    promptHash: asLabel(fields.prompt_hash, 'prompt_hash'),
    params: toParams(fields.params, ignore),
    sources: Array.isArray(sources) ? sources.map((source) => toSource(source, ignore)) : sources
  }
}

function toTurn({ fields: { id, turn: position } }: Message, own: { role: string | undefined; ts: string }): Turn {
  const candidate = present({
    id: asLabel(id, 'id'),
    turn: typeof position === 'string' && /^\d{1,15}$/.test(position) ? Number(position) : position,
    ...own
  })
  try {
    const turn = checkTurn(candidate)
    assertWithinLimits(turn, '')
    const hidden = findAttachment(turn)
    if (hidden) throw fault(`${hidden.path} ${hidden.message}`)
    return turn
  } catch (error) {
    if (!(error instanceof Refusal)) throw error
    const cause = asInFile(error.message)
    throw fault(cause.startsWith('role ') ? `${cause}. ${remedyFor(own.role ?? '')}` : cause)
  }
}

/** The cause is named, and nothing that could be personal is quoted. */
function orSkipped<T>(read: () => T): T | { skipped: string } {
  try {
    return read()
  } catch (error) {
    if (error instanceof Refusal) return { skipped: error.message }
    throw error
  }
}

function readTurns(message: Message, place: Place, options: RecordOptions): (Clues | DialogRecord | Result)[] {
  const { fields, others, inChat } = message
  const role = toRole(message, options.roles)
  const content = readContent(message, role)
  const { text, calls, results } = content
  const unsaid = unsaidKind(message.given, role)
  const clues = cluesOf(message, role, unsaid === PRIVATE_NOTE, options)
  const isWordless = !unsaid && !content.isForTools && role !== 'tool' && isEmpty(message, role, text)
  const unread = isWordless ? findUnread(message.given, fields.text) : undefined
  const pieces = [
    ...results.map((result, index) => ({ role: 'tool', text: result, part: index + 1 })),
    ...(results.length > 0 && isEmpty(message, role, text) && !unread ? [] : [{ role, text, part: undefined }])
  ]
  const omitted = unsaid ?? (unread ? undefined : omission(message, role, content))
  if (!omitted || omitted === WITHOUT_TEXT) for (const name of others) options.ignore(name)
  if (!unsaid && role !== 'tool') for (const type of unknownParts(fields.text)) options.ignore(`text.${type}`)

  const outcomes = pieces.map(({ part, ...piece }, index): DialogRecord | Result =>
    omitted
      ? { omitted }
      : orSkipped(() => {
          if (inChat && fields.ts === undefined && !findLikely(message.given, 'ts'))
            throw fault('its chat has no times, which retention needs. Give the chat or each message a ts')
          assertHas(message.given, {
            session_id: clues !== undefined,
            role: part !== undefined || fields.role !== undefined,
            text: piece.text !== undefined,
            ts: fields.ts !== undefined
          })
          if (unread && !part) throw fault(`its text is not under a known name. Try --fields text=${unread}`)
          const at = readTimestamp(fields.ts, options.offset)
          const details = index === pieces.length - 1 && detailsOf(message, options)
          const turn = toTurn(message, { ...piece, ts: iso(at), ...details })
          return { ...(clues as Clues), place, at: options.admit(at), turn, part }
        })
  )
  // A result that is too old or too large to keep may still be repeated in a turn that is kept.
  const lost = pieces.flatMap((piece, index) =>
    piece.role === 'tool' && typeof piece.text === 'string' && !isTurn(outcomes[index]) ? piece.text : []
  )
  const tools = [...calls, ...lost]
  return clues && (tools.length > 0 || !outcomes.some(isTurn)) ? [{ ...clues, tools }, ...outcomes] : outcomes
}

export const isTurn = (item: unknown): item is DialogRecord => isRecord(item) && 'turn' in item

/** A message's turns, what else it shows, and why any of it is not kept. */
export const readMessage = (message: Message, place: Place, options: RecordOptions): (Clues | Result)[] =>
  [orSkipped(() => readTurns(message, place, options))].flat()
