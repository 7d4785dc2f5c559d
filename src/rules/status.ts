import { type ActionStatus, cameToNothing, isWaiting } from '../../db/action-states.js'
import type { ActionRow } from '../../db/rows.js'
import type { AuditNote } from '../state/audit-row.js'
import type { Edit } from '../state/edit.js'
import type { Rows } from '../state/snapshot.js'
import { followStep } from './plan-status.js'
import { transition, type Update } from './transition.js'

/** The one way in which an action's status changes, with what follows for its plan and for drafts that build on it. */
export function move(edit: Edit, action: ActionRow, status: ActionStatus, note: AuditNote, update?: Update): ActionRow {
  const moved = transition(edit, action, status, note, update)
  if (moved.facts.plan) followStep(edit, moved, action.status)
  if (cameToNothing(status)) endBaseless(edit)
  return moved.facts.plan ? edit.action(moved.id) : moved
}

type Lapsed = 'expired' | 'superseded' | 'stale' | 'skipped'

/** Ends an action that waited, and that nobody acted on. */
export const lapse = (edit: Edit, draft: ActionRow, status: Lapsed, reason: string): ActionRow =>
  move(edit, draft, status, { event: 'lapse', decision: 'recorded', reason }, { facts: { reason } })

/** Ends those of these that still wait. Each is looked up anew, since the end of one can change another. */
export function lapseAll(edit: Edit, actions: readonly ActionRow[], status: Lapsed, reason: string): void {
  for (const { id } of actions) {
    const current = edit.action(id)
    if (isWaiting(edit.statusOf(current))) lapse(edit, current, status, reason)
  }
}

/** A draft that it builds on will never run, so its preview can never come true. */
export const hasLostBase = (rows: Rows, { facts }: ActionRow): boolean =>
  rows.actions.some((base) => facts.buildsOn?.includes(base.id) && cameToNothing(rows.statusOf(base)))

function endBaseless(edit: Edit): void {
  const draft = edit.actions.find(
    (other) => other.facts.buildsOn && isWaiting(edit.statusOf(other)) && hasLostBase(edit, other)
  )
  // Its ending leads here again, for the next one.
  if (draft) lapse(edit, draft, 'stale', 'base_ended')
}
