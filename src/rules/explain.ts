import { type ActionStatus, statusAt } from '../../db/action-states.js'
import type { ActionRow } from '../../db/rows.js'
import { Refusal } from '../base/refusal.js'
import type { ProblemCode } from '../contract/problem.js'
import type { Vault } from '../crypto/vault.js'
import { openResult } from '../state/action-body.js'

const EXPLANATIONS: Record<ActionStatus, [ProblemCode, string]> = {
  needs_confirmation: ['not_pending', 'The user has not confirmed this action yet.'],
  needs_approval: ['not_pending', 'This action is confirmed and awaits approval.'],
  queued: ['in_progress', 'This action is confirmed, and waits for its turn in a plan. Do not send it anew.'],
  running: ['in_progress', 'This action is still running. Ask again shortly; do not send it anew.'],
  accepted: ['in_progress', 'This action is under way, and its outcome comes later. Do not send it anew.'],
  unknown: [
    'outcome_unknown',
    'It is not known whether this action took effect. Do not repeat it; staff have been told.'
  ],
  succeeded: ['not_pending', 'This action has already run.'],
  undone: ['not_pending', 'This action ran and was undone afterwards.'],
  failed: ['tool_failed', 'This action failed and changed nothing.'],
  declined: ['not_pending', 'The user declined this action. It did not run.'],
  withdrawn: ['not_pending', 'The assistant withdrew this draft. It did not run.'],
  rejected: ['not_pending', 'An approver rejected this action. It did not run.'],
  expired: ['expired', 'This action expired before it was agreed to. It did not run.'],
  superseded: ['not_pending', 'A newer draft replaced this action. It did not run.'],
  stale: ['stale', 'Things changed after this action was drafted. It did not run.'],
  denied: ['denied', 'This action was refused at the last check. It did not run.'],
  skipped: ['not_pending', 'This step was not carried out, because its plan stopped. It changed nothing.']
}

const BEING_CHECKED = 'It is not known yet whether this action took effect. Do not repeat it; that is being found out.'

const REOPENED =
  'Another step of its plan could not run, so nothing ran. This is a draft again, for the user to confirm.'

/** An action's status as a refusal, for a request that needed another status. */
export function refusalFor(vault: Vault, action: ActionRow, now: number, replayed?: boolean): Refusal {
  const status = statusAt(action, now)
  const [code, usual] = EXPLANATIONS[status]
  const rejection = status === 'rejected' && openResult(vault, action).rejection
  const explained = rejection ? `${usual} Their reason: ${JSON.stringify(rejection)}` : usual
  const isReopened = status === 'needs_confirmation' && action.facts.reopened
  const detail = status === 'unknown' && action.facts.transactional ? BEING_CHECKED : isReopened ? REOPENED : explained
  return new Refusal(
    (action.facts.code as ProblemCode | undefined) ?? code,
    (action.facts.code && openResult(vault, action).detail) || detail,
    {
      reason: action.facts.reason,
      actionId: action.id,
      actionStatus: status,
      replayed: replayed || undefined,
      retryAfterSeconds: status === 'running' ? 1 : undefined
    }
  )
}
