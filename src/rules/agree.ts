// A person's yes or no to an action that waits for it.

import { timingSafeEqual } from 'node:crypto'
import { ACTION_STATES } from '../../db/action-states.js'
import type { ActionRow } from '../../db/rows.js'
import { merged } from '../base/merged.js'
import { forbidden, Refusal, unavailable } from '../base/refusal.js'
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
import { isConfirmedAndUnfinished } from './repeats.js'
import { lapse, move } from './status.js'
import { type Answer, answer, answerAsBefore, type Here, type Step } from './steps.js'
import { isFromNewerTool, isSameVersion } from './versions.js'

/** A yes to one action. */
export interface Agreement {
  actionId: string
  /** The digest of what the person was shown. */
  digest: string
  evidence: Evidence
  body: ActionBody
  /** Absent if this instance has no tool of the action's name. */
  tool: Tool | undefined
}

/** The user's yes. The action then runs, or waits for an approver. */
export function confirm(edit: Edit, here: Here, agreement: Agreement): Step {
  const early = checkConfirmation(edit, here, agreement)
  if (early) return early
  const tool = agreement.tool as Tool
  const action = asConfirmed(edit.action(agreement.actionId))
  if (!action.facts.approval)
    return claim(edit, here, { action, tool, cost: agreement.body.cost }, { event: 'confirm', decision: 'allowed' })
  const expiresAt = edit.now + Math.ceil(here.settings.approvalTtlSeconds * SECOND)
  if (!action.facts.reserved) return awaitApproval(edit, action.id, expiresAt)
  // The reservation has to last the wait for approval too.
  return {
    next: 'reserve',
    reservation: { actionId: action.id, expiresAt },
    onceReserved: (later) => checkConfirmation(later, here, agreement) ?? awaitApproval(later, action.id, expiresAt)
  }
}

/** The second person's yes. The action then runs. */
export function approve(edit: Edit, here: Here, agreement: Agreement): Step {
  const { actionId, evidence, body } = agreement
  assertSecondPerson(edit, evidence.by)
  assertDigest(agreement)
  const waiting = edit.action(actionId)
  if (waiting.facts.approver) return repeatOf(edit, waiting, { event: 'approve', approver: evidence.by })
  const early = checkAgreement(edit, here, agreement, 'needs_approval')
  if (early) return early
  const tool = agreement.tool as Tool
  const action = { ...waiting, facts: { ...waiting.facts, approver: evidence.by } }
  return claim(edit, here, { action, tool, cost: body.cost }, { event: 'approve', decision: 'allowed' })
}

function assertDigest({ body, digest }: Agreement): void {
  const [expected, given] = [Buffer.from(body.digest ?? ''), Buffer.from(digest)]
  if (body.digest && expected.length === given.length && timingSafeEqual(expected, given)) return
  throw new Refusal('digest_mismatch', 'The digest is not this action’s. Read the action again, and show what it says.')
}

function assertSecondPerson(edit: Edit, approver: string): void {
  if (approver === edit.actor.id) throw forbidden('own_request', 'Somebody else has to decide on your own request.')
}

/** Saying the same twice is harmless, and gets the known answer. */
function repeatOf(edit: Edit, action: ActionRow, note: { event: string; approver?: string | undefined }): Answer {
  edit.audit({ ...aboutAction(action), ...note, decision: 'replayed', outcome: edit.statusOf(action) })
  return answerAsBefore(action.id)
}

/** Refuses if the action cannot be agreed to now, and answers if a deploy has ended it. Otherwise it has its tool. */
function checkAgreement(
  edit: Edit,
  here: Here,
  { actionId, tool }: Agreement,
  needed: ActionRow['status']
): Answer | undefined {
  const action = edit.action(actionId)
  if (edit.statusOf(action) !== needed) throw refusalFor(edit.vault, action, edit.now)
  if (isFromNewerTool(tool, action, here.startedAt))
    throw unavailable(
      'newer_version',
      'This server is being replaced by a newer one. Try again: the action stays open.'
    )
  if (!tool || !isSameVersion(tool, action)) return answer(lapse(edit, action, 'stale', 'tool_changed').id)
  assertModeAllows(here.modes.of(action.tenant, action.tool), true)
  return undefined
}

/** As `checkAgreement`, with what only a confirmation needs. */
function checkConfirmation(edit: Edit, here: Here, agreement: Agreement): Answer | undefined {
  assertDigest(agreement)
  assertNotRevoked(edit)
  const draft = edit.action(agreement.actionId)
  if (draft.facts.confirmed) return repeatOf(edit, draft, { event: 'confirm' })
  const early = checkAgreement(edit, here, agreement, 'needs_confirmation')
  if (early) return early
  if (draft.facts.stepUp) assertFreshLogin(agreement.evidence, edit.now)
  // The same request from another tab is ahead. If that succeeds, this draft turns stale.
  const twin = edit.actions.find(
    (other) => other.fingerprint === draft.fingerprint && isConfirmedAndUnfinished(other, edit.now)
  )
  if (twin) throw targetBusy(edit, twin)
  return undefined
}

const asConfirmed = (draft: ActionRow): ActionRow => ({
  ...draft,
  facts: merged(draft.facts, { confirmed: true })
})

function awaitApproval(edit: Edit, actionId: string, due: number): Answer {
  const draft = asConfirmed(edit.action(actionId))
  edit.emit({ type: 'approval_wanted', actionId, sessionId: draft.session, tool: draft.tool, expiresAt: iso(due) })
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
