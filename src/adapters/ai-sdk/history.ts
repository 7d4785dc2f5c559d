// What a model's history says about the session's actions, against what is true of them.

import type { ModelMessage } from 'ai'
import { listStaffNews } from '../../../db/queries/handoffs.js'
import { listChanged } from '../../../db/queries/updates.js'
import type { ActionRow } from '../../../db/rows.js'
import { toAction } from '../../actions/present.js'
import { shareOutputs } from '../../actions/read.js'
import { isRecord } from '../../base/checks.js'
import type { CallServices } from '../../calls/services.js'
import type { Action } from '../../contract/actions.js'
import { loadAsAgent } from '../../identity/sessions.js'
import type { Agent } from '../../identity/tokens.js'
import { isTakeoverNews, toTakeoverUpdates } from '../providers/staff-news.js'
import { type TakeoverUpdate, toModelUpdate, UPDATE_MARK, updateText } from '../providers/wording.js'
import type { AdapterServices } from '../services.js'

/** What the model is told before a reply, as a `data-actionUpdate` part of that reply holds it. */
export interface ActionUpdate {
  text: string
  /** The actions that it is about. */
  actionIds: string[]
}

interface Mention {
  actionId: string
  status: string
}

function parsed(json: unknown): Record<string, unknown> | undefined {
  let record = json
  try {
    if (typeof json === 'string') record = JSON.parse(json)
  } catch {
    // Another tool's result, or the first line of an update.
  }
  return isRecord(record) ? record : undefined
}

function mentionIn(json: unknown): Mention[] {
  const record = parsed(json)
  if (typeof record?.actionId !== 'string') return []
  return [{ actionId: record.actionId, status: String(record.actionStatus ?? record.status) }]
}

/** The actions that a message's tool results name. */
export function resultsIn(message: ModelMessage): Mention[] {
  if (message.role !== 'tool') return []
  return message.content.flatMap((part) =>
    part.type === 'tool-result' && 'value' in part.output ? mentionIn(part.output.value) : []
  )
}

function updateLines({ role, content }: ModelMessage): string[] {
  const isUpdate = role === 'user' && typeof content === 'string' && content.startsWith(UPDATE_MARK)
  return isUpdate ? content.split('\n') : []
}

/** That staff have come, or gone, unless the history says so. */
async function takeoverFor(
  gate: AdapterServices,
  agent: Agent,
  history: readonly ModelMessage[],
  through: number
): Promise<TakeoverUpdate[]> {
  const latest = (await listStaffNews(gate.db, agent.sessionId, 0, through)).findLast(isTakeoverNews)
  if (!latest) return []
  const told = history
    .flatMap(updateLines)
    .map(parsed)
    .findLast((record) => record?.handoffId)
  const isTold = told?.handoffId === latest.handoff && (told.status === 'with_staff') === (latest.kind === 'taken')
  return isTold ? [] : toTakeoverUpdates(gate, agent, [latest])
}

/** A failed undo is told under its original's id, and does not replace the original's status. */
const subjectOf = ({ actionId, status }: Mention): string =>
  status.startsWith('undo_') ? `undo ${actionId}` : actionId

/** The session's actions in the order of their last changes, and a way to show one as its agent may see it. @internal */
export async function sessionActions(
  gate: CallServices,
  agent: Agent
): Promise<{ rows: ActionRow[]; show: (row: ActionRow) => Action; staffNews: number | undefined }> {
  const snapshot = await loadAsAgent(gate, agent)
  const rows = (await listChanged(gate.db, agent.sessionId, 0)).map(({ action }) => action)
  await shareOutputs(gate, agent, snapshot.vault, rows)
  return {
    staffNews: snapshot.session?.state.staffNews,
    rows,
    show: (row) => toAction(gate, snapshot.vault, row, 'agent')
  }
}

/** Tells of every action whose status the history lacks or has wrong. No cursor is kept, so nothing can be used up. @internal */
export async function updateFor(
  gate: AdapterServices,
  agent: Agent,
  history: readonly ModelMessage[]
): Promise<ActionUpdate | undefined> {
  const mentions = history.flatMap((message) => [...resultsIn(message), ...updateLines(message).flatMap(mentionIn)])
  const told = new Map(mentions.map((mention) => [subjectOf(mention), mention.status]))
  const { rows, show, staffNews } = await sessionActions(gate, agent)
  const truth = rows.map(show).flatMap((action) => {
    // An undo that is under way has no news yet, and one that worked shows on its original.
    if (action.undoes && (action.status === 'running' || action.status === 'succeeded')) return []
    // The call may have gone with a reply that was regenerated or stopped.
    const isForgotten = !action.undoes && !told.has(action.actionId)
    return { ...toModelUpdate(action), ...(isForgotten && { input: action.input }) }
  })
  const latest = new Map(truth.map((record) => [subjectOf(record), record]))
  const news = [...latest.values()].filter((record) => told.get(subjectOf(record)) !== record.status)
  const records = [...news, ...(staffNews ? await takeoverFor(gate, agent, history, staffNews) : [])]
  if (records.length === 0) return undefined
  return { text: updateText(records), actionIds: [...new Set(news.map(({ actionId }) => actionId))] }
}
