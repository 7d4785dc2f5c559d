import { randomUUID } from 'node:crypto'
import type { Fate } from '../../db/queries/turns.js'
import { dialogCutoff } from '../audit/cutoffs.js'
import { mapPaced } from '../base/pacing.js'
import { Refusal } from '../base/refusal.js'
import { parseTime } from '../base/time.js'
import { checkerFor, invalidField, invalidInput } from '../base/validation.js'
import * as contract from '../contract/dialog.js'
import { loadAsAgent } from '../identity/sessions.js'
import type { Agent } from '../identity/tokens.js'
import type { ChatMemory } from '../redact/index.js'
import type { Snapshot } from '../state/snapshot.js'
import { admitAnonymous } from './anonymous-quota.js'
import { assertFits, untilSaved } from './chat-memories.js'
import { assertWithinLimits, findAttachment } from './check-turn.js'
import { isSpoken, keepCopies, withContacts } from './live-chat.js'
import { inOrder, type Spoken } from './read-turns.js'
import { knownValues, loginFacts, scrubberFor } from './redaction.js'
import type { DialogServices } from './services.js'
import { recall, stepTurns } from './step-turns.js'
import { CHAT_IS_FULL, redactTurn, rewriteLabels, sealTurn } from './stored-turn.js'

const checkLogRequest = checkerFor(contract.logTurns.body)

/** Enough of a turn's key to know it again. A clash would only keep one turn out of the memory. */
const KEY_PART = 8

/** `body` is a request's body, not yet validated. */
export function checkTurns(body: unknown): contract.Turn[] {
  const given = (body as { turns?: unknown } | null | undefined)?.turns
  for (const [index, turn] of Array.isArray(given) ? given.slice(0, contract.MAX_TURNS_AT_ONCE).entries() : []) {
    const fault = findAttachment(turn)
    if (fault) throw invalidInput([{ ...fault, path: `/turns/${index}${fault.path}` }])
  }
  const { turns } = checkLogRequest(body)
  for (const [index, turn] of turns.entries()) assertWithinLimits(turn, `/turns/${index}`)
  if (turns.reduce((bytes, { text }) => bytes + Buffer.byteLength(text), 0) > contract.MAX_BYTES_AT_ONCE)
    throw new Refusal('too_large', 'The turns are larger than 2 MiB together. Send them in parts.')
  return turns
}

/** A turn is never dated ahead, which would prolong its retention, nor after the one that follows it unless it says so. */
function timesOf(gate: DialogServices, turns: readonly contract.Turn[]): number[] {
  const now = gate.now()
  const cutoff = dialogCutoff(gate)
  const times: number[] = []
  for (let index = turns.length - 1; index >= 0; index--) {
    const ts = turns[index]?.ts
    const time = ts === undefined ? (times[index + 1] ?? now) : Math.min(parseTime(ts), now)
    if (time < cutoff && ts !== undefined) {
      const message = `is past the dialog log’s retention of ${gate.settings.retention.dialogDays} days`
      throw invalidField(`/turns/${index}/ts`, message)
    }
    times[index] = time
  }
  return times
}

/** Gives the turns to store in place of those given. It runs while the chat's rows load, and again on each retry. */
export type Review = (snapshot: Promise<Snapshot>, given: Spoken[]) => Promise<Spoken[]>

/** Whose chat a turn goes to. */
interface Speaker extends Pick<Agent, 'sessionId' | 'principal'> {
  /** Refuses unless they may speak in it. */
  load: () => Promise<Snapshot>
  /** May refuse the turns for their size, and so may the function that it gives, once they are sealed. */
  admit?: (() => ReturnType<typeof admitAnonymous>) | undefined
  review?: Review | undefined
}

/** Nothing if another writer changed the chat's memory meanwhile. */
async function tryToStore(
  gate: DialogServices,
  speaker: Speaker,
  sent: Spoken[],
  isRetry: boolean
): Promise<Fate[] | undefined> {
  const { sessionId: session, principal } = speaker
  const loading = speaker.load()
  const [snapshot, loaded, given] = await Promise.all([
    loading,
    gate.chats.load(session),
    speaker.review?.(loading, sent) ?? sent
  ])
  if (given.length === 0) return []
  const admitSealed = isRetry ? undefined : await speaker.admit?.()
  const known = await knownValues(gate, principal)
  const remembered = await recall(gate, loaded)
  const seen = new Set(remembered.seen)
  const isRepeat = ({ key }: Spoken): boolean => {
    const part = key?.slice(0, KEY_PART)
    if (part === undefined) return false
    const wasSeen = seen.delete(part)
    seen.add(part)
    return wasSeen
  }
  const taught = gate.chatRedactor.teach(remembered.memory, loginFacts(principal, known))
  const { texts, memory, before } = await stepTurns(gate, taught, inOrder(given), isRepeat)
  assertFits(remembered.memory, memory)

  const scrubber = scrubberFor(gate, known, principal?.userId)
  const { id: actor, tenant } = snapshot.actor
  const place = { session, tenant, actor, vault: snapshot.vault }
  const isLive = snapshot.session?.state.handoffs !== undefined
  // As they were sent: of two with one id, the first is kept.
  const stepped = [...texts].sort(([a], [b]) => a.seq - b.seq)
  const rows = await mapPaced(stepped, async ([{ seq, key, turn, cursor }, text]) =>
    sealTurn(gate.keys, rewriteLabels(gate, memory, await redactTurn(scrubber, turn, text)), {
      ...place,
      // A copy finds its turn by the key.
      key: key ?? (isLive ? randomUUID() : null),
      at: given[seq]?.at as number,
      told: cursor
    })
  )
  await admitSealed?.(rows)
  const fates = await gate.chats.save(
    loaded,
    { ...remembered, memory, seen: [...seen].slice(-contract.MAX_TURNS_AT_ONCE) },
    rows
  )
  if (!fates || !isLive) return fates

  // A staff message's copy comes with its delivery.
  const live = stepped.filter(
    ([{ seq, turn }]) => fates[seq] === 'stored' && isSpoken(turn.role) && turn.role !== 'staff'
  )
  const copies = await mapPaced(live, ([said]) => ({
    session,
    key: rows[said.seq]?.key as string,
    text: withContacts(gate, before.get(said) as ChatMemory, said.turn)
  }))
  await keepCopies(gate, snapshot, copies)
  return fates
}

/** `given` are numbered from 0. */
export async function storeTurns(
  gate: DialogServices,
  speaker: Speaker,
  given: Spoken[]
): Promise<contract.LoggedTurns> {
  const fates = await gate.chats.inOrder(speaker.sessionId, () =>
    untilSaved((isRetry) => tryToStore(gate, speaker, given, isRetry))
  )
  if (fates.includes('full'))
    throw new Refusal('budget_exceeded', `Nothing was stored: ${CHAT_IS_FULL}. Open a new chat session.`, {
      reason: 'dialogSize'
    })
  const stored = fates.filter((fate) => fate === 'stored').length
  return { stored, duplicates: fates.length - stored }
}

/** Redacts and stores turns that are valid: all of them or none. A halted chat session may still log. */
export async function logChecked(
  gate: DialogServices,
  agent: Agent,
  turns: contract.Turn[],
  review?: Review
): Promise<contract.LoggedTurns> {
  const { sessionId, principal } = agent
  const given = timesOf(gate, turns).map((at, seq) => {
    const turn = turns[seq] as contract.Turn
    return { at, seq, turn, key: turn.id === undefined ? null : gate.keys.hash('turn', sessionId, turn.id) }
  })
  const admit = principal ? undefined : () => admitAnonymous(gate, agent, turns)
  return storeTurns(gate, { sessionId, principal, admit, review, load: () => loadAsAgent(gate, agent) }, given)
}
