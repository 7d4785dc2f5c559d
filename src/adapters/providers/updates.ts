import { listStaffNews } from '../../../db/queries/handoffs.js'
import { type ChangedAction, listChanged } from '../../../db/queries/updates.js'
import { toAction } from '../../actions/present.js'
import { shareOutputs } from '../../actions/read.js'
import { SECOND } from '../../base/time.js'
import type { Format } from '../../contract/common.js'
import type { ChatEvent } from '../../contract/handoffs.js'
import { loadAsAgent } from '../../identity/sessions.js'
import type { Agent } from '../../identity/tokens.js'
import type { Rows, Snapshot } from '../../state/snapshot.js'
import type { AdapterServices } from '../services.js'
import { dialectOf } from './formats/index.js'
import type { Updates } from './shapes.js'
import { noteDelivered, toEvents, toTakeoverUpdates } from './staff-news.js'
import { type Reading, readUntil } from './watch.js'
import { toModelUpdate, updateText } from './wording.js'

export interface UpdateOptions {
  /** The `next` of an earlier answer. Without it, the chat session itself remembers what has been told. */
  after?: string | undefined
  /** Seconds to wait for news if there is none yet, up to 60. */
  wait?: number | undefined
  /** Ends the wait early. */
  signal?: AbortSignal | undefined
}

interface News extends Reading {
  /** For the model. */
  records: object[]
  events: ChatEvent[]
}

/** Whether a status says more than the result of the call that made the action did. */
function isNews({ action: { status, undoes, facts }, doubted }: ChangedAction): boolean {
  if (status === 'running' || status === 'queued') return false
  if (status === 'needs_confirmation') return facts.reopened === true
  // An undo that worked shows on its original.
  if (undoes) return status !== 'succeeded'
  if (facts.confirm || facts.delayed || status === 'undone') return true
  return doubted && status !== 'unknown'
}

/** How far a session has been told: by `updates`, or in the results of its MCP calls. */
type Cursor = 'told' | 'toldInResults'

/** @internal */
export const toldUpTo = ({ session }: Rows, cursor: Cursor): number => session?.state[cursor] ?? 0

/** @internal False if another handle on the session told the same news first. */
export async function markTold(
  gate: AdapterServices,
  snapshot: Snapshot,
  cursor: Cursor,
  to: number
): Promise<boolean> {
  const { result } = await gate.state.commit(snapshot, (edit) => {
    if (toldUpTo(edit, cursor) !== toldUpTo(snapshot, cursor)) return false
    edit.updateSession({ [cursor]: to })
    return true
  })
  return result
}

async function readNews(gate: AdapterServices, agent: Agent, { after, signal }: UpdateOptions): Promise<News> {
  const snapshot = await loadAsAgent(gate, agent)
  const from = after === undefined ? toldUpTo(snapshot, 'told') : Number(after)
  const changed = await listChanged(gate.db, agent.sessionId, from)
  const { staffNews = 0 } = snapshot.session?.state ?? {}
  // Both lists are whole up to here. An entry that the snapshot does not know of can only precede a newer action.
  const next = Math.max(from, staffNews, changed.at(-1)?.action.revision ?? 0)
  const mayHaveEntries = next > from && (staffNews > from || next > snapshot.actor.version)
  const entries = mayHaveEntries ? await listStaffNews(gate.db, agent.sessionId, from, next) : []
  const rows = changed.filter(isNews).map(({ action }) => action)
  await shareOutputs(gate, agent, snapshot.vault, rows)
  const actions = rows.map((action) => toAction(gate, snapshot.vault, action, 'agent'))
  const records = [...actions.map(toModelUpdate), ...(await toTakeoverUpdates(gate, agent, entries))]
  const events = await toEvents(gate, agent, entries)
  // Somebody who has left would never pass the news on.
  if (signal?.aborted) return { records: [], events: [], seen: from, isEnough: true }
  const hasNews = records.length > 0 || events.length > 0
  const isOurs = after !== undefined || !hasNews || (await markTold(gate, snapshot, 'told', next))
  if (!isOurs) return readNews(gate, agent, { signal })
  await noteDelivered(gate, agent, entries)
  return { records, events, seen: next, isEnough: hasNews }
}

/** What became of a chat session's actions, as messages for the model, and what staff did in it. @internal */
export async function readUpdates<F extends Format>(
  gate: AdapterServices,
  agent: Agent,
  format: F,
  options: UpdateOptions
): Promise<Updates<F>> {
  const dialect = dialectOf(format)
  const { wait, signal } = options
  const read = (): Promise<News> => readNews(gate, agent, options)
  const news = wait ? readUntil(gate, agent.sessionId, { ms: wait * SECOND, signal }, read) : read()
  const { records, events, seen } = await gate.tasks.track(news)
  return {
    messages: records.length > 0 ? [dialect.update(updateText(records))] : [],
    events,
    next: String(seen)
  }
}
