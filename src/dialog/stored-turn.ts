import { createHash } from 'node:crypto'
import type { ReplyCursor } from '../../db/queries/replies.js'
import type { ChatLimits, NewTurn, TurnRow } from '../../db/queries/turns.js'
import { present } from '../base/refusal.js'
import type { LoggedTurn } from '../contract/dialog.js'
import type { Keyring } from '../crypto/keyring.js'
import type { Vault } from '../crypto/vault.js'
import type { ChatMemory } from '../redact/index.js'
import { isSecret } from '../redact/values/value.js'
import { type Redaction, rewriteValue, type Scrubber } from './redaction.js'
import { HIDDEN_ID } from './user-id.js'

/** A timeline is read whole, so a chat must fit in memory. `bytes` counts the turns as they are stored. */
export const CHAT_LIMITS: ChatLimits = { turns: 20_000, bytes: 64 * 1024 * 1024 }
export const CHAT_IS_FULL = 'the chat has reached its limit of 20,000 turns or 64 MiB'

/** The parameters in which providers take the end user's id. */
const USER_PARAM = /^(?:user|user_?id|safety_?identifier)$/i
/** A label is copied into the clear, for analytics, only if it cannot be a sentence. */
const IDENTIFIER = /^[\w.:/@+=-]{1,128}$/

/** Now and then a hash has a run of digits that would pass for a card number. */
const DIGEST = /^(?:(?:sha|md|blake)[\da-z]{1,4}[:-])?[\da-f]{32,128}$/i

export type TagKind = 'model' | 'promptHash' | 'docId' | 'claim'
export const tagOf = (keys: Keyring, tenant: string, kind: TagKind, value: string): string =>
  keys.hash('tag', tenant, kind, value)

/** The tenants that a chat's tags may have been made for: before its login, it may have had none. */
export const tagOwners = (tenant: string): string[] => [...new Set([tenant, ''])]

const placeOf = (session: string): string => `turn ${session}`

const withoutUser = (params: LoggedTurn['params']): LoggedTurn['params'] =>
  params && JSON.parse(JSON.stringify(params, (key, value) => (USER_PARAM.test(key) ? HIDDEN_ID : value)))

/** Quality searches by these, so one that is named after its user must not lead to their chats. */
export function redactLabels(scrubber: Scrubber, { model, promptHash, sources }: LoggedTurn): Partial<LoggedTurn> {
  const isDigest = promptHash && DIGEST.test(promptHash) && !scrubber.namesUser(promptHash)
  return { ...scrubber.labels(present({ model, promptHash, sources })), ...(isDigest && { promptHash }) }
}

/** Every field of a turn that holds words. */
export type TurnTexts = Pick<LoggedTurn, 'text' | 'notice' | 'withheld'>

export const mapTexts = ({ text, notice, withheld }: TurnTexts, change: (text: string) => string): TurnTexts => ({
  text: change(text),
  ...present({ notice: notice && change(notice), withheld: withheld && change(withheld) })
})

/** A turn as it may be kept. `stepped` are its texts from the chat's redactor. */
export async function redactTurn(scrubber: Scrubber, turn: LoggedTurn, stepped: TurnTexts): Promise<LoggedTurn> {
  const { role, text, id, ts, turn: position, params, claim } = turn
  const scrub = async (words: string | undefined): Promise<string | undefined> => words && scrubber.turn(words, role)
  const isPrompt = role === 'system'
  return {
    role,
    text: isPrompt || !text ? '' : await scrubber.turn(stepped.text, role),
    ...present({ claim, notice: await scrub(stepped.notice), withheld: await scrub(stepped.withheld) }),
    ...(isPrompt && { promptHash: createHash('sha256').update(text).digest('hex') }),
    ...scrubber.labels(present({ id })),
    ...redactLabels(scrubber, turn),
    ...present({ ts, turn: position, params: params && (await scrubber.value(withoutUser(params), 'user')) })
  }
}

/** Labels name conditions and dates by right, and a search must not tell which guess at a secret is right. */
const staysInLabels = (type: string): boolean => type === 'HEALTH' || type === 'BIRTH_DATE' || isSecret(type)

export const rewriteLabel = ({ chatRedactor }: Redaction, memory: ChatMemory, label: string): string =>
  chatRedactor.rewrite(memory, label, 'label', staysInLabels)

export const rewritePromptHash = (gate: Redaction, memory: ChatMemory, promptHash: string): string =>
  DIGEST.test(promptHash) ? promptHash : rewriteLabel(gate, memory, promptHash)

/** A document or a prompt may be named after the customer. A model is not, even if it shares their first name. */
export function rewriteLabels(gate: Redaction, memory: ChatMemory, turn: LoggedTurn): LoggedTurn {
  const { promptHash, sources } = turn
  if (!promptHash && !sources) return turn
  return {
    ...turn,
    ...(promptHash && { promptHash: rewritePromptHash(gate, memory, promptHash) }),
    ...(sources && {
      sources: sources.map((source) => ({ ...source, docId: rewriteLabel(gate, memory, source.docId) }))
    })
  }
}

/** A kept turn without the values that its chat has shown since. */
export function rewriteTurn(gate: Redaction, memory: ChatMemory, turn: LoggedTurn): LoggedTurn {
  const { role, params } = turn
  return {
    ...rewriteLabels(gate, memory, turn),
    ...mapTexts(turn, (text) => gate.chatRedactor.rewrite(memory, text, role)),
    ...(params && { params: rewriteValue(gate, memory, params) })
  }
}

const inTheClear = (label: string | undefined): string | null => (label && IDENTIFIER.test(label) ? label : null)

export const tagsOf = (
  keys: Keyring,
  tenant: string,
  { model, promptHash, sources = [], claim }: LoggedTurn
): string[] => [
  ...(claim ? [tagOf(keys, tenant, 'claim', claim)] : []),
  ...(model ? [tagOf(keys, tenant, 'model', model)] : []),
  ...(promptHash ? [tagOf(keys, tenant, 'promptHash', promptHash)] : []),
  ...sources.map(({ docId }) => tagOf(keys, tenant, 'docId', docId))
]

/** The columns of a turn's row that redacting it again may change. */
export const sealText = (
  vault: Vault,
  session: string,
  turn: LoggedTurn
): Pick<NewTurn, 'body' | 'characters' | 'redactions' | 'promptHash'> => ({
  promptHash: inTheClear(turn.promptHash),
  body: vault.seal(turn, placeOf(session)),
  characters: turn.text.length,
  redactions: turn.text.split('[REDACTED:').length - 1
})

export interface Placement {
  session: string
  tenant: string
  /** Whose vault it is. */
  actor: string
  vault: Vault
  at: number
  /** What makes it the same turn when it is sent again. */
  key: string | null
  told?: ReplyCursor | undefined
}

/** `turn` is already redacted. So are its tags: a search for a personal value must not find whose chat holds it. */
export function sealTurn(keys: Keyring, turn: LoggedTurn, { vault, ...placement }: Placement): NewTurn {
  const { role, model, sources = [] } = turn
  return {
    ...placement,
    role,
    claim: placement.told ? (turn.claim ?? 'none') : null,
    model: inTheClear(model),
    sources: sources.length,
    ...sealText(vault, placement.session, turn),
    tags: tagsOf(keys, placement.tenant, turn)
  }
}

export const openTurn = (vault: Vault, { session, body }: TurnRow): LoggedTurn => vault.open(body, placeOf(session))
