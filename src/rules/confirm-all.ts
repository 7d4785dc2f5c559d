// One press for several drafts.
import { type ActionRow, idOf, type PlanFacts, withFacts } from '../../db/rows.js'
import { Refusal } from '../base/refusal.js'
import { SECOND } from '../base/time.js'
import type { Edit } from '../state/edit.js'
import type { Rows } from '../state/snapshot.js'
import type { Tool } from '../tools/tool.js'
import { type Agreement, approvalDue, assertDigest, awaitApproval, checkConfirmation, repeatOf } from './agree.js'
import { shareOneClient, startPlan } from './plan-run.js'
import { supersededBy } from './repeats.js'
import { lapse } from './status.js'
import { type Answer, answer, type Here, type Step } from './steps.js'

export interface Press {
  planId: string
  /** In the order in which the drafts were proposed. */
  agreements: readonly Agreement[]
}

/** The plan that an earlier press made of exactly these drafts. */
export function planOf(rows: Rows, ids: readonly string[]): PlanFacts | undefined {
  return ids.map((id) => rows.action(id).facts.plan).find((plan) => plan?.steps.join() === ids.join())
}

const confirmedBefore = (edit: Edit, draft: ActionRow): Refusal =>
  new Refusal('not_pending', 'One of these was confirmed before, so this press did nothing.', {
    actionStatus: edit.statusOf(draft),
    actionId: draft.id
  })

/** The same press again tells how its plan stands, unless a step has become a draft again and has been confirmed since. */
function repeatPress(edit: Edit, drafts: readonly ActionRow[], plan: PlanFacts): Answer | undefined {
  const gone = drafts.find(({ facts }) => facts.confirmed && facts.plan?.id !== plan.id)
  if (gone) throw confirmedBefore(edit, gone)
  return drafts.map((draft) => repeatOf(edit, draft, { event: 'confirm' }))[0]
}

/** A correction that came while a step was waiting could not replace it then. If that step is a draft again, it does now. */
function findCorrected(edit: Edit, { tools }: Here, drafts: readonly ActionRow[]): ActionRow | undefined {
  if (!drafts.some(({ facts }) => facts.reopened)) return undefined
  return drafts
    .filter(({ facts }) => !facts.reopened)
    .flatMap(({ id, tool, fingerprint, target, facts: { contest, message, buildsOn } }) =>
      supersededBy(edit, { tool: tools.get(tool) as Tool, fingerprint, target, contest, message }).filter(
        (other) => other.facts.reopened && other.id < id && !buildsOn?.includes(other.id)
      )
    )[0]
}

/** The refusal names the draft that stands in the way. */
function checkStep(edit: Edit, here: Here, agreement: Agreement, earlier: readonly ActionRow[]): Answer | undefined {
  const draft = edit.action(agreement.actionId)
  try {
    if (draft.facts.confirmed) throw confirmedBefore(edit, draft)
    if (earlier.some(({ fingerprint }) => fingerprint === draft.fingerprint))
      throw new Refusal('invalid_input', 'Two of these drafts are the same request. Confirm one of them.')
    return checkConfirmation(edit, here, agreement, earlier)
  } catch (error) {
    if (!(error instanceof Refusal)) throw error
    throw new Refusal(error.code, error.message, { ...error.extras, actionId: draft.id })
  }
}

/** Refuses unless every draft can be confirmed now. Answers if this press was made before, or has ended a draft. */
function checkPress(edit: Edit, here: Here, { agreements }: Press): Answer | undefined {
  for (const agreement of agreements) assertDigest(agreement)
  const drafts = agreements.map(({ actionId }) => edit.action(actionId))
  const plan = planOf(edit, drafts.map(idOf))
  if (plan) return repeatPress(edit, drafts, plan)
  const { unsettledWrites: max } = here.settings.limits
  if (drafts.length > max) {
    const detail = `A plan can have ${max} steps, by the limit unsettledWrites. Confirm fewer drafts at once.`
    throw new Refusal('budget_exceeded', detail, { reason: 'unsettledWrites' })
  }
  for (const [index, agreement] of agreements.entries()) {
    const early = checkStep(edit, here, agreement, drafts.slice(0, index))
    if (early) return early
  }
  const corrected = findCorrected(edit, here, drafts)
  return corrected && answer(lapse(edit, corrected, 'superseded', 'newer_draft').id)
}

/** `until` is the end of the wait for approval, if there is one. */
function asSteps(edit: Edit, here: Here, { planId, agreements }: Press, until?: number): ActionRow[] {
  const drafts = agreements.map(({ actionId }) => edit.action(actionId))
  const plan: PlanFacts = {
    id: planId,
    steps: drafts.map(({ id }) => id),
    allOrNothing: shareOneClient(drafts.map(({ tool }) => here.tools.get(tool))),
    status: 'waiting',
    draftTtlMs: Math.ceil(here.settings.confirmationTtlSeconds * SECOND)
  }
  return drafts.map((draft) => {
    const reservedUntil = draft.facts.reserved ? (until ?? (draft.due as number)) : undefined
    return withFacts(draft, { confirmed: true, plan, reservedUntil, reopened: undefined })
  })
}

/** Every reservation has to last the wait for approval too, so each is renewed first. */
function renewAndWait(edit: Edit, here: Here, press: Press, reserved: readonly string[], expiresAt: number): Step {
  const [actionId, ...rest] = reserved
  if (actionId)
    return {
      next: 'reserve',
      reservation: { actionId, expiresAt },
      onceReserved: (later) => checkPress(later, here, press) ?? renewAndWait(later, here, press, rest, expiresAt)
    }
  for (const step of asSteps(edit, here, press, expiresAt)) awaitApproval(edit, step, expiresAt)
  return answer()
}

/** The user's yes to several drafts. They then run as a plan, or all wait until each has the approval that it needs. */
export function confirmAll(edit: Edit, here: Here, press: Press): Step {
  const early = checkPress(edit, here, press)
  if (early) return early
  const steps = asSteps(edit, here, press)
  if (!steps.some(({ facts }) => facts.approval))
    return startPlan(edit, here, steps, { event: 'confirm', decision: 'allowed' })
  const reserved = steps.filter(({ facts }) => facts.reserved).map(({ id }) => id)
  return renewAndWait(edit, here, press, reserved, approvalDue(edit, here))
}
