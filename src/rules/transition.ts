import { ACTION_STATES, type ActionStatus, cameToNothing, holdsTargets, isFinal } from '../../db/action-states.js'
import { type ActionRow, targetsOf } from '../../db/rows.js'
import { merged } from '../base/merged.js'
import { type AuditNote, aboutAction } from '../state/audit-row.js'
import type { Edit } from '../state/edit.js'
import { toolJob } from '../state/jobs.js'
import type { Rows } from '../state/snapshot.js'
import { chargeCost, chargedFor } from './budgets.js'
import { closeSettled } from './handoffs.js'

export type Update = Partial<Pick<ActionRow, 'due' | 'result'>> & { facts?: Partial<ActionRow['facts']> }

/** The steps of this action's plan, in order. Those that have become drafts again are no longer among them. */
export function stepsOf(rows: Rows, { facts: { plan } }: ActionRow): ActionRow[] {
  const steps = plan?.steps.flatMap((id) => rows.find(id) ?? []) ?? []
  return steps.filter(({ facts }) => facts.plan?.id === plan?.id)
}

/** A target has one holder. Where steps of a plan share it, that is the first of them that has not ended. */
function passTargets(edit: Edit, action: ActionRow, holds: boolean): void {
  if (!action.facts.plan) return edit.mark(holds ? 'held' : 'released', action, targetsOf(action))
  const steps = stepsOf(edit, action)
  for (const target of targetsOf(action)) {
    const others = steps.filter(
      (step) => step.id !== action.id && holdsTargets(step.status) && targetsOf(step).includes(target)
    )
    if (holds && others.length > 0) continue
    if (!holds) for (const step of [action, ...others]) edit.mark('released', step, [target])
    const holder = holds ? action : others[0]
    if (holder) edit.mark('held', holder, [target])
  }
}

/**
 * Changes one action's status as the table of states allows, with its holds, its cost and its audit row. `move` adds
 * what follows from that for other actions.
 */
export function transition(
  edit: Edit,
  action: ActionRow,
  status: ActionStatus,
  note: AuditNote,
  update: Update = {}
): ActionRow {
  const from = edit.find(action.id)?.status
  const isAllowed = from ? ACTION_STATES[from].next.includes(status) : ACTION_STATES[status].first
  if (!isAllowed) throw new Error(`an action cannot go from ${from ?? 'nothing'} to ${status}`)
  const held = from !== undefined && holdsTargets(from)
  if (holdsTargets(status) !== held) passTargets(edit, action, !held)
  const { chargedOn, reserved } = action.facts
  if (held && chargedOn && (cameToNothing(status) || status === 'needs_confirmation'))
    edit.inChatOf(action, () => chargeCost(edit, action.tool, -chargedFor(edit, action), chargedOn))
  if (reserved && isFinal(status)) edit.addJob(toolJob('release', action.tool), action.id)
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
  if (from === 'unknown') edit.inChatOf(moved, () => closeSettled(edit, moved))
  return moved
}
