// One write at a time holds a target, from its claim until its outcome is known.
import { type ActionStatus, holdsTargets } from '../../db/action-states.js'
import { type ActionRow, targetsOf } from '../../db/rows.js'
import { Refusal } from '../base/refusal.js'
import type { Limits } from '../base/settings.js'
import type { Edit } from '../state/edit.js'
import type { Rows } from '../state/snapshot.js'

/** A refusal that will end with a write that is running, so the request waits a moment and is decided again. */
export class Busy extends Refusal {}

const holderOf = ({ actions }: Rows, target: string): ActionRow | undefined =>
  actions.find((action) => holdsTargets(action.status) && targetsOf(action).includes(target))

export const isHeld = (rows: Rows, target: string): boolean => holderOf(rows, target) !== undefined

const STILL_RUNNING = 'Another change to the same thing is still running, so this one did not start. Try again shortly.'
const UNSETTLED = 'Another change to the same thing is unfinished. Do not propose this again until that is settled.'

const endsSoon = (status: ActionStatus): boolean => status === 'running' || status === 'queued'

/** The refusal of a write that has to wait for `other`. */
export function targetBusy(rows: Rows, other: ActionRow): Refusal {
  const reason = other.actor === rows.actor.id ? undefined : 'held_by_another'
  if (!endsSoon(rows.statusOf(other))) return new Refusal('target_busy', UNSETTLED, { reason })
  // People who share a target take turns. A user's own second change is better proposed after the first one's result.
  return new (reason ? Busy : Refusal)('target_busy', STILL_RUNNING, { reason, retryAfterSeconds: 1 })
}

export function assertFree(edit: Edit, targets: readonly string[]): void {
  for (const target of targets) {
    const holder = holderOf(edit, target)
    if (holder) throw targetBusy(edit, holder)
  }
  edit.requireFree(targets)
}

/** Every write that keeps its targets from everybody else counts, since even a running one can turn unknown. */
export function assertFewUnsettled(rows: Rows, { unsettledWrites: max }: Limits, added = 1): void {
  if (rows.actions.length + added <= max) return
  const holding = rows.actions.filter(({ actor, status }) => actor === rows.actor.id && holdsTargets(status))
  if (holding.length + added <= max) return
  const lasting = holding.filter((action) => !endsSoon(rows.statusOf(action)))
  const detail = `This would pass the limit unsettledWrites (${max}): the outcomes of earlier changes are not known yet.`
  if (lasting.length + added > max) throw new Refusal('budget_exceeded', detail, { reason: 'unsettledWrites' })
  throw new Busy('rate_limited', detail, { reason: 'unsettledWrites', retryAfterSeconds: 1 })
}
