// A chat's handoff entries, as its backend and its model learn of them.
import { deleteCopies, listStaffNews, markDelivered } from '../../../db/queries/handoffs.js'
import type { EntryKind, EntryRow, HandoffStatus } from '../../../db/rows.js'
import { iso } from '../../base/time.js'
import type { ChatEvent } from '../../contract/handoffs.js'
import { openCopy, readSpoken } from '../../dialog/live-chat.js'
import type { Agent } from '../../identity/tokens.js'
import type { AdapterServices } from '../services.js'
import { type TakeoverUpdate, toHandBack, toTakeover } from './wording.js'

const STATUS_AFTER: Partial<Record<EntryKind, HandoffStatus>> = {
  open: 'open',
  taken: 'taken',
  closed: 'closed',
  requeued: 'open',
  handed_back: 'closed'
}

const isMessage = ({ kind }: EntryRow): boolean => kind === 'staff_message'
const isEnd = ({ kind }: EntryRow): boolean => kind === 'requeued' || kind === 'handed_back'
export const isTakeoverNews = (entry: EntryRow): boolean => entry.kind === 'taken' || isEnd(entry)

/** The chat's turns as the dialog log has them, by key. */
async function loggedTexts(gate: AdapterServices, { tenant, sessionId }: Agent): Promise<Map<unknown, string>> {
  return new Map((await readSpoken(gate, tenant, sessionId)).map(({ key, turn }) => [key, turn.text]))
}

export async function toEvents(
  gate: AdapterServices,
  agent: Agent,
  entries: readonly EntryRow[]
): Promise<ChatEvent[]> {
  const logged = entries.some((entry) => isMessage(entry) && !entry.copy) ? await loggedTexts(gate, agent) : undefined
  return entries.flatMap((entry): ChatEvent[] => {
    const [at, status] = [iso(entry.at), STATUS_AFTER[entry.kind]]
    if (status) return [{ type: 'handoff', handoffId: entry.handoff, status, at }]
    const text = openCopy(gate.keys, entry) ?? logged?.get(entry.key)
    return text === undefined ? [] : [{ type: 'staff_message', id: entry.key, text, at }]
  })
}

/** Call it as the events are handed out: the copies of a closed handoff's messages were kept only for this. */
export async function noteDelivered(
  { db }: AdapterServices,
  { sessionId }: Agent,
  entries: readonly EntryRow[]
): Promise<void> {
  const keys = entries.filter((entry) => isMessage(entry) && entry.copy).map(({ key }) => key)
  if (keys.length === 0) return
  await markDelivered(db, sessionId, keys)
  await deleteCopies(db, sessionId)
}

/** When staff came and went. With their going, the model learns what they said, redacted. */
export async function toTakeoverUpdates(
  gate: AdapterServices,
  agent: Agent,
  entries: readonly EntryRow[]
): Promise<TakeoverUpdate[]> {
  const updates: TakeoverUpdate[] = []
  for (const entry of entries.filter(isTakeoverNews))
    updates.push(
      isEnd(entry) ? toHandBack(entry.handoff, await saidBefore(gate, agent, entry)) : toTakeover(entry.handoff)
    )
  return updates
}

async function saidBefore(gate: AdapterServices, agent: Agent, end: EntryRow): Promise<string[]> {
  const earlier = await listStaffNews(gate.db, agent.sessionId, 0, end.revision)
  const messages = earlier.slice(earlier.findLastIndex(({ kind }) => kind === 'taken')).filter(isMessage)
  const logged = messages.length > 0 ? await loggedTexts(gate, agent) : undefined
  return messages.flatMap(({ key }) => logged?.get(key) ?? [])
}
