// A person's yes or no to an action that waits for it.

import { timingSafeEqual } from 'node:crypto'
import { ACTION_STATES } from '../../db/action-states.js'
import { type ActionRow, withFacts } from '../../db/rows.js'
import { forbidden, notFound, Refusal } from '../base/refusal.js'
import { iso, SECOND } from '../base/time.js'
import { assertNotRevoked } from '../identity/standing.js'
import { type ActionBody, sealResult } from '../state/action-body.js'
import { aboutAction } from '../state/audit-row.js'
import type { Edit } from '../state/edit.js'
import type { Tool } from '../tools/tool.js'
import { assertModeAllows } from './admission.js'
import { claim } from './claim.js'
import { assertFreshLogin, type Evidence } from './evidence.js'
import { refusalFor } from './explain.js'
import { targetBusy } from './holds.js'
import { startPlan } from './plan-run.js'
import { isConfirmedAndUnfinished, isKnownToChat } from './repeats.js'
import { assertNotLent } from './reservations.js'
import { hasLostBase, lapse, move } from './status.js'
import { type Answer, answer, answerAsBefore, type Here, type Step } from './steps.js'
import { stepsOf } from './transition.js'
import { toolFor } from './versions.js'

/** A yes to one action. */
export interface Agreement {
  actionId: string
  /** The digest of what the person was shown. */
  digest: string
  evidence: Evidence
  body: ActionBody
}

export const approvalDue = (edit: Edit, { settings }: Here): number =>
  edit.now + Math.ceil(settings.approvalTtlSeconds * SECOND)

/** The user's yes. The action then runs, or waits for an approver. */
export function confirm(edit: Edit, here: Here, agreement: Agreement): Step {
  const early = checkConfirmation(edit, here, agreement)
  if (early) return early
  const { actionId, body } = agreement
  const confirmed = (rows: Edit): ActionRow => withFacts(rows.action(actionId), { confirmed: true })
  const action = confirmed(edit)
  const tool = here.tools.get(action.tool) as Tool
  if (!action.facts.approval)
    return claim(edit, here, { action, tool, cost: body.cost }, { event: 'confirm', decision: 'allowed' })
  const expiresAt = approvalDue(edit, here)
  if (!action.facts.reserved) return awaitApproval(edit, action, expiresAt)
  // The reservation has to last the wait for approval too.
  return {
    next: 'reserve',
    reservation: { actionId, expiresAt },
    onceReserved: (later) =>
      checkConfirmation(later, here, agreement) ?? awaitApproval(later, confirmed(later), expiresAt)
  }
}

/** The second person's yes. The action then runs or, in a plan, waits for the approvals of the other steps. */
export function approve(edit: Edit, here: Here, agreement: Agreement): Step {
  const { actionId, evidence, body } = agreement
  assertSecondPerson(edit, evidence.by)
  assertDigest(agreement)
  const waiting = edit.action(actionId)
  if (waiting.facts.approver) return repeatOf(edit, waiting, { event: 'approve', approver: evidence.by })
  const early = checkAgreement(edit, here, agreement, 'needs_approval')
  if (early) return early
  const action = withFacts(waiting, { approver: evidence.by })
  if (action.facts.plan) return approveStep(edit, here, action)
  const tool = here.tools.get(action.tool) as Tool
  return claim(edit, here, { action, tool, cost: body.cost }, { event: 'approve', decision: 'allowed' })
}

function approveStep(edit: Edit, here: Here, step: ActionRow): Step {
  if (!step.facts.approval)
    throw new Refusal('not_pending', 'This step needs no approval. It waits for another step of its plan.')
  edit.putAction(step)
  edit.audit({ ...aboutAction(step), event: 'approve', decision: 'allowed', outcome: step.status })
  const agreed = stepsOf(edit, step).filter(
    (other) => edit.statusOf(other) === 'needs_approval' && (other.facts.approver || !other.facts.approval)
  )
  if (agreed.length !== step.facts.plan?.steps.length) return answer(step.id)
  return startPlan(edit, here, agreed, { event: 'plan', decision: 'recorded' })
}

export function assertDigest({ actionId, body, digest }: Agreement): void {
  const [expected, given] = [Buffer.from(body.digest ?? ''), Buffer.from(digest)]
  if (body.digest && expected.length === given.length && timingSafeEqual(expected, given)) return
  throw new Refusal(
    'digest_mismatch',
    'The digest is not this action’s. Read the action again, and show what it says.',
    { actionId }
  )
}

function assertSecondPerson(edit: Edit, approver: string): void {
  if (approver === edit.actor.id) throw forbidden('own_request', 'Somebody else has to decide on your own request.')
}

/** Saying the same twice is harmless, and gets the known answer. */
export function repeatOf(
  edit: Edit,
  action: ActionRow,
  note: { event: string; approver?: string | undefined }
): Answer {
  edit.audit({ ...aboutAction(action), ...note, decision: 'replayed', outcome: edit.statusOf(action) })
  return answerAsBefore(action.id)
}

/** Refuses if the action cannot be agreed to now, and answers if a deploy has ended it. Otherwise it has its tool. */
function checkAgreement(
  edit: Edit,
  here: Here,
  { actionId }: Agreement,
  needed: ActionRow['status']
): Answer | undefined {
  const action = edit.action(actionId)
  if (edit.statusOf(action) !== needed) throw refusalFor(edit.vault, action, edit.now)
  if (!toolFor(here, action, edit.now)) return answer(lapse(edit, action, 'stale', 'tool_changed').id)
  assertModeAllows(here.modes.of(action.tenant, action.tool), true)
  assertNotLent(action)
  return undefined
}

/** As `checkAgreement`, with what only a confirmation needs. */
export function checkConfirmation(
  edit: Edit,
  here: Here,
  agreement: Agreement,
  earlier: readonly ActionRow[] = []
): Answer | undefined {
  assertDigest(agreement)
  assertNotRevoked(edit)
  const draft = edit.action(agreement.actionId)
  if (draft.facts.confirmed) return repeatOf(edit, draft, { event: 'confirm' })
  const early = checkAgreement(edit, here, agreement, 'needs_confirmation')
  if (early) return early
  if (hasLostBase(edit, draft)) return answer(lapse(edit, draft, 'stale', 'base_ended').id)
  assertBasesRunFirst(edit, draft, earlier)
  if (draft.facts.stepUp) assertFreshLogin(agreement.evidence, edit.now)
  // The same request from another tab is ahead. If that succeeds, this draft turns stale.
  const twin = edit.actions.find(
    (other) => other.fingerprint === draft.fingerprint && isConfirmedAndUnfinished(other, edit.now)
  )
  if (twin) throw targetBusy(edit, twin)
  return undefined
}

/** `earlier` are the steps that run before it in the same plan. */
function assertBasesRunFirst(edit: Edit, draft: ActionRow, earlier: readonly ActionRow[]): void {
  const runsFirst = (id: string): boolean =>
    edit.find(id)?.status === 'succeeded' || earlier.some((step) => step.id === id)
  if (draft.facts.buildsOn?.every(runsFirst) !== false) return
  const detail = 'This draft builds on another that has not been carried out. Confirm them together, or that one first.'
  throw new Refusal('not_pending', detail, { reason: 'builds_on', actionId: draft.id, actionStatus: draft.status })
}

export function awaitApproval(edit: Edit, draft: ActionRow, due: number): Answer {
  const { id: actionId, session: sessionId, tool } = draft
  if (draft.facts.approval) edit.emit({ type: 'approval_wanted', actionId, sessionId, tool, expiresAt: iso(due) })
  move(edit, draft, 'needs_approval', { event: 'confirm', decision: 'pending' }, { due })
  return answer(actionId)
}

/** The user's no or, with an `approver`, theirs. It works in every mode, and whatever has become of the tool. */
export function turnDown(edit: Edit, actionId: string, approver?: string, rejection?: string): Answer {
  if (approver) assertSecondPerson(edit, approver)
  const to = approver ? 'rejected' : 'declined'
  const note = approver ? { event: 'reject', approver } : { event: 'decline' }
  const action = edit.action(actionId)
  const status = edit.statusOf(action)
  if (status === to) return repeatOf(edit, action, note)
  if (!ACTION_STATES[status].next.includes(to)) {
    const { message, extras } = refusalFor(edit.vault, action, edit.now)
    const code = status === 'expired' ? 'expired' : 'not_pending'
    throw new Refusal(code, message, { ...extras, retryAfterSeconds: undefined })
  }
  const update = rejection ? { result: sealResult(edit.vault, action, { rejection }) } : {}
  move(edit, action, to, { ...note, decision: 'allowed' }, update)
  return answer(actionId)
}

/** The model takes back a draft that its chat knows, and that the user has not confirmed. */
export function withdraw(edit: Edit, actionId: string): void {
  const draft = edit.action(actionId)
  if (!isKnownToChat(edit, draft)) throw notFound('action')
  const actionStatus = edit.statusOf(draft)
  if (actionStatus === 'withdrawn') return
  if (actionStatus !== 'needs_confirmation') {
    const detail = `Only a draft that awaits confirmation can be withdrawn, and this action is ${actionStatus}.`
    throw new Refusal('not_pending', detail, { actionId, actionStatus })
  }
  move(edit, draft, 'withdrawn', { event: 'withdraw', decision: 'allowed' })
}
