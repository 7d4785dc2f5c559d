// What a change in one step means for its plan, whoever made that change.
import { type ActionStatus, cameToNothing, hasSucceeded, isFinal, isWaiting } from '../../db/action-states.js'
import type { ActionRow, PlanFacts, PlanStatus } from '../../db/rows.js'
import type { Edit } from '../state/edit.js'
import { openHandoff } from './handoffs.js'
import { stepsOf, transition } from './transition.js'

/** The job that goes on with a plan when no request does. It has the id of the plan's first step. */
export const GO_ON = 'plan'
export const jobIdOf = ({ steps }: PlanFacts): string => steps[0] as string

export const hasBegun = ({ facts }: ActionRow): boolean => facts.claim !== undefined

/** `steps` lacks those that are drafts again. It says `nothing_done` or `partly_done` only once that is certain. */
export function statusOfPlan(plan: PlanFacts, steps: readonly ActionRow[]): PlanStatus {
  const done = steps.filter(({ status }) => hasSucceeded(status)).length
  const open = steps.filter(({ status }) => !isFinal(status)).length
  if (done === plan.steps.length) return 'succeeded'
  if (done > 0 && done + open < plan.steps.length) return 'partly_done'
  return open > 0 ? 'waiting' : 'nothing_done'
}

/** The press and its approvals are void. The draft has as long as a new one, unless its reservation ends sooner. */
function reopen(edit: Edit, step: ActionRow, { draftTtlMs }: PlanFacts): void {
  const due = Math.min(edit.now + draftTtlMs, step.facts.reservedUntil ?? Number.POSITIVE_INFINITY)
  const facts = { plan: undefined, confirmed: undefined, approver: undefined, chargedOn: undefined, reopened: true }
  const note = { event: 'plan', decision: 'recorded', reason: 'not_started' } as const
  transition(edit, step, 'needs_confirmation', note, { due, facts })
}

function stopTheRest(edit: Edit, ended: ActionRow, plan: PlanFacts): void {
  const steps = stepsOf(edit, ended)
  const isRevoked = edit.actor.revoked !== null
  const mayReopen = !steps.some(hasBegun) && !isRevoked
  for (const step of steps.filter(({ status }) => status === 'queued' || isWaiting(status))) {
    const isOverdue = edit.statusOf(step) !== step.status
    const reason = isOverdue ? 'timed_out' : isRevoked ? 'revoked' : 'plan_stopped'
    const note = { event: 'lapse', decision: 'recorded', reason } as const
    if (mayReopen && !isOverdue) reopen(edit, step, plan)
    else transition(edit, step, step.status === 'queued' ? 'skipped' : 'expired', note, { facts: { reason } })
  }
}

function recordStatus(edit: Edit, moved: ActionRow, plan: PlanFacts): void {
  const steps = stepsOf(edit, moved)
  const status = statusOfPlan(plan, steps)
  if (status === plan.status) return
  for (const step of steps) edit.putAction({ ...step, facts: { ...step.facts, plan: { ...plan, status } } })
  if (status !== 'partly_done') return
  // The gate undoes nothing by itself, so a person looks at the step where the plan stopped.
  const stop = steps.find((step) => cameToNothing(step.status)) ?? moved
  edit.inChatOf(stop, () => openHandoff(edit, { cause: 'partly_done', session: stop.session, action: stop.id }))
}

/** `moved` has just left the status `from`. */
export function followStep(edit: Edit, moved: ActionRow, from: ActionStatus): void {
  const plan = moved.facts.plan as PlanFacts
  // An undo is not the plan's doing, and its other steps may have been deleted by then.
  if (!isFinal(moved.status) || hasSucceeded(from)) return
  if (cameToNothing(moved.status)) stopTheRest(edit, moved, plan)
  const steps = stepsOf(edit, moved)
  if (!steps.some(({ status }) => status === 'queued')) {
    if (plan.status === 'waiting') edit.finishJob(GO_ON, jobIdOf(plan))
  }
  // Its outcome has come from outside, so no request is there to take the next step.
  else if (from !== 'running') edit.addJob(GO_ON, jobIdOf(plan))
  recordStatus(edit, moved, plan)
}
