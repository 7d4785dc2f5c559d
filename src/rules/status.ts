import { ACTION_STATES, type ActionStatus, holdsTargets, isFinal } from '../../db/action-states.js'
import { type ActionRow, targetsOf } from '../../db/rows.js'
import { merged } from '../base/merged.js'
import { type AuditNote, aboutAction } from '../state/audit-row.js'
import type { Edit } from '../state/edit.js'
import { toolJob } from '../state/jobs.js'
import { closeSettled } from './handoffs.js'

type Update = Partial<Pick<ActionRow, 'due' | 'result'>> & { facts?: Partial<ActionRow['facts']> }

/** The one way in which an action's status changes: as the table of states allows, with its holds and its audit row. */
export function move(
  edit: Edit,
  action: ActionRow,
  status: ActionStatus,
  note: AuditNote,
  update: Update = {}
): ActionRow {
  const from = edit.find(action.id)?.status
  const isAllowed = from ? ACTION_STATES[from].next.includes(status) : ACTION_STATES[status].first
  if (!isAllowed) throw new Error(`an action cannot go from ${from ?? 'nothing'} to ${status}`)
  const holds = holdsTargets(status)
  if (holds !== (from !== undefined && holdsTargets(from)))
    edit.mark(holds ? 'held' : 'released', action, targetsOf(action))
  if (action.facts.reserved && isFinal(status)) edit.addJob(toolJob('release', action.tool), action.id)
  const moved = edit.putAction({
    ...action,
    due: update.due ?? null,
    result: update.result === undefined ? action.result : update.result,
    facts: merged(action.facts, update.facts),
    status,
    changed: edit.now,
    revision: edit.actor.version
  })
  edit.audit(Object.assign(aboutAction(moved), { outcome: status }, note))
  if (from === 'unknown') closeSettled(edit, moved)
  return moved
}

/** Ends an action that waited, and that nobody acted on. */
export const lapse = (
  edit: Edit,
  draft: ActionRow,
  status: 'expired' | 'superseded' | 'stale',
  reason: string
): ActionRow => move(edit, draft, status, { event: 'lapse', decision: 'recorded', reason }, { facts: { reason } })
