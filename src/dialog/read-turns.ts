import { listTurnsAndMemories, type RewrittenTurn } from '../../db/queries/chat-memories.js'
import type { ReplyCursor } from '../../db/queries/replies.js'
import type { Span, TurnRow } from '../../db/queries/turns.js'
import { dialogCutoff, type Logs } from '../audit/cutoffs.js'
import { groupBy } from '../base/groups.js'
import { mapPaced } from '../base/pacing.js'
import type { LoggedTurn } from '../contract/dialog.js'
import type { Vault } from '../crypto/vault.js'
import type { ChatMemory } from '../redact/index.js'
import { openEach } from '../state/vaults.js'
import type { Redaction, Scrubber } from './redaction.js'
import { openMemories } from './stored-memory.js'
import { mapTexts, openTurn, redactLabels, rewriteTurn, sealText, tagOwners, tagsOf } from './stored-turn.js'

export const CHATS_AT_ONCE = 200
const BYTES_AT_ONCE = 4 * 1024 * 1024

export interface Spoken {
  at: number
  seq: number
  /** Absent if it was logged without an id, and outside a handoff. */
  key?: string | null
  turn: LoggedTurn
  /** For a turn that has just been checked against the record: how far the customer has now been told. */
  cursor?: ReplyCursor
}

/** A turn as its row has it. It is not for reading until its chat's memory has been applied. */
export type Stored = Spoken & Pick<TurnRow, 'session' | 'key'> & { vault: Vault }

/**
 * By time, then by arrival; but turns that have numbers take their places in that order. One that arrived late is
 * then dated no later than its successor.
 */
export function inOrder<T extends Spoken>(turns: readonly T[]): T[] {
  const byTime = turns.toSorted((a, b) => a.at - b.at || a.seq - b.seq)
  const isNumbered = ({ turn }: Spoken): boolean => turn.turn !== undefined
  const numbered = byTime.filter(isNumbered).sort((a, b) => Number(a.turn.turn) - Number(b.turn.turn))
  let next = Number.POSITIVE_INFINITY
  return byTime
    .toReversed()
    .map((slot) => {
      const spoken = isNumbered(slot) ? (numbered.pop() as T) : slot
      next = Math.min(next, spoken.at)
      return { ...spoken, at: next }
    })
    .reverse()
}

export const openTurns = (logs: Logs, rows: readonly TurnRow[]): Promise<Stored[]> =>
  openEach(logs, rows, (row, vault) => {
    const { at, seq, session, key } = row
    return { at, seq, session, key, vault, turn: openTurn(vault, row) }
  })

/** By chat, in order, and redacted with all that the chat has shown. Expired turns are left out. */
export async function readTurns(
  logs: Logs & Redaction,
  chats: readonly Span[],
  cutoff = dialogCutoff(logs)
): Promise<Map<string, Spoken[]>> {
  const [rows, memoryRows] = await listTurnsAndMemories(logs.db, chats, cutoff)
  // The turns of an idle chat were rewritten as its row went.
  const inUse = memoryRows.filter(({ body }) => body !== null)
  const opened = await openMemories(logs, inUse)
  const memories = new Map(inUse.map(({ session }, index) => [session, opened[index]?.memory]))
  const stored = groupBy(await openTurns(logs, rows), ({ session }) => session)
  const byChat = new Map<string, Spoken[]>()
  for (const loaded of memoryRows) {
    const memory = memories.get(loaded.session)
    const turns = await mapPaced(stored.get(loaded.session) ?? [], ({ at, seq, key, turn }) => ({
      at,
      seq,
      key,
      turn: memory ? rewriteTurn(logs, memory, turn) : turn
    }))
    byChat.set(loaded.session, inOrder(turns))
  }
  return byChat
}

/** The new rows of those turns that a memory changes. */
export async function rewriteStored(
  gate: Logs & Redaction,
  tenant: string,
  memory: ChatMemory,
  stored: readonly Stored[]
): Promise<RewrittenTurn[]> {
  const tags = (turn: LoggedTurn): string[] => tagOwners(tenant).flatMap((owner) => tagsOf(gate.keys, owner, turn))
  const rows = await mapPaced(stored, ({ seq, at, session, vault, turn }) => {
    const next = rewriteTurn(gate, memory, turn)
    if (JSON.stringify(next) === JSON.stringify(turn)) return []
    const kept = new Set(tags(next))
    return [{ seq, at, ...sealText(vault, session, next), lostTags: tags(turn).filter((tag) => !kept.has(tag)) }]
  })
  return rows.flat()
}

/** As many of the first chats as can be read at once; at least one. */
export function fitting<C extends { bytes: number | null }>(chats: readonly C[]): C[] {
  let bytes = 0
  return chats.filter((chat, index) => {
    bytes += chat.bytes ?? 0
    return index === 0 || bytes <= BYTES_AT_ONCE
  })
}

/** For readers who must not learn whose a turn is. It may be from before the login, and a host's turn id may name the user. */
export function disguise(scrubber: Scrubber, spoken: Spoken): Spoken {
  const { id, ...turn } = spoken.turn
  const { role, params } = turn
  const details = { ...redactLabels(scrubber, turn), ...(params && scrubber.labels({ params })) }
  return { ...spoken, turn: { ...turn, ...mapTexts(turn, (text) => scrubber.again(text, role)), ...details } }
}
