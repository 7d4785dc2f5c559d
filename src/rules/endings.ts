import { hasSucceeded, holdsTargets } from '../../db/action-states.js'
import { type ActionRow, targetsOf } from '../../db/rows.js'
import { Refusal } from '../base/refusal.js'
import { SECOND } from '../base/time.js'
import type { Preview } from '../contract/actions.js'
import { sealResult } from '../state/action-body.js'
import type { AuditNote } from '../state/audit-row.js'
import type { Edit } from '../state/edit.js'
import type { AlertCode } from '../state/event.js'
import { toolJob } from '../state/jobs.js'
import type { Filtered } from '../tools/output.js'
import { chargeCost, chargedFor, dayOf, refundCall } from './budgets.js'
import { handOver, openHandoff } from './handoffs.js'
import { lapseAll, move } from './status.js'
import { stepsOf } from './transition.js'

/** How a claimed action ended. A success without `result` ran, but no valid output is known. */
export type Ending =
  | { status: 'succeeded'; result?: Filtered | undefined; invalidOutput?: boolean; receipt?: Preview | undefined }
  | { status: 'accepted'; withinSeconds: number }
  | { status: 'failed' | 'denied' | 'stale' | 'skipped'; refusal: Refusal }
  | { status: 'unknown'; reason: string }

export const isRefused = (ending: Ending): ending is Ending & { refusal: Refusal } => 'refusal' in ending

/** For the steps that share a transaction with one that has failed. */
export const SKIPPED: Ending = {
  status: 'skipped',
  refusal: new Refusal('not_pending', 'Another step of this plan failed, so none of them changed anything.', {
    reason: 'plan_stopped'
  })
}

export type Source = Pick<AuditNote, 'event' | 'duration' | 'operator'>

function alert(edit: Edit, { id, session, tool }: ActionRow, code: AlertCode): void {
  edit.emit({ type: 'alert', code, actionId: id, sessionId: session, tool })
}

/** After a crash, the steps of one transaction are settled in any order, which then says nothing about which came last. */
function isOvertaken(edit: Edit, action: ActionRow): boolean {
  if (!action.facts.plan) return false
  const sharesTarget = (step: ActionRow): boolean =>
    targetsOf(step).some((target) => targetsOf(action).includes(target))
  return stepsOf(edit, action).some((step) => step.id > action.id && hasSucceeded(step.status) && sharesTarget(step))
}

function succeed(edit: Edit, action: ActionRow, ending: Ending & { status: 'succeeded' }, source: Source): ActionRow {
  const { result, invalidOutput, receipt } = ending
  const late = !holdsTargets(action.status)
  if (late) {
    alert(edit, action, 'late_success')
    if (action.facts.chargedOn) chargeCost(edit, action.tool, chargedFor(edit, action))
  }
  if (invalidOutput) alert(edit, action, 'invalid_output')
  if (result?.tainted) edit.updateSession({ tainted: true })
  const withheld = !result && !action.undoes
  const done = move(
    edit,
    action,
    'succeeded',
    { decision: 'recorded', reason: late ? 'late_success' : withheld ? 'output_withheld' : undefined, ...source },
    {
      result: result ? sealResult(edit.vault, action, { output: result.output, receipt }) : null,
      facts: {
        withheld: withheld || undefined,
        code: undefined,
        reason: undefined,
        ...(isOvertaken(edit, action) && { orderUnknown: true }),
        ...(late && { orderUnknown: true, delayed: true })
      }
    }
  )
  // Only a late success can find a twin that is already confirmed: the replacement of what was thought to have failed.
  const twins = edit.actions.filter((other) => other.fingerprint === action.fingerprint)
  lapseAll(edit, twins, 'stale', 'done_elsewhere')
  const original = edit.find(action.undoes)
  if (original?.status === 'succeeded') {
    const note = { event: 'undone', decision: 'recorded', operator: action.facts.operator } as const
    move(edit, original, 'undone', note, { facts: { undoneBy: action.id } })
  }
  return done
}

/** It is certain that nothing changed. */
function fail(
  edit: Edit,
  action: ActionRow,
  { status, refusal }: Ending & { refusal: Refusal },
  source: Source
): ActionRow {
  const { confirm } = action.facts
  const { code } = refusal
  const { reason } = refusal.extras
  if (refusal.isFree && !confirm && !action.undoes) refundCall(edit, action.tool, 1, dayOf(action.created))
  const result = sealResult(edit.vault, action, { detail: refusal.message })
  const decision = status === 'failed' || status === 'skipped' ? 'recorded' : 'refused'
  const rules = refusal.audit === 'done' ? undefined : refusal.audit.rules
  const failed = move(
    edit,
    action,
    status,
    { ...source, decision, code, reason, rules },
    { result, facts: { code, reason } }
  )
  const original = edit.find(action.undoes)
  // An undo that was only interrupted can be asked for again.
  if (original && status === 'failed' && reason !== 'rolled_back' && !original.facts.handoff) {
    alert(edit, action, 'undo_failed')
    handOver(edit, original, 'undo_failed', action)
  }
  return failed
}

function accept(edit: Edit, action: ActionRow, withinSeconds: number, source: Source): ActionRow {
  const due = edit.now + Math.ceil(withinSeconds * SECOND)
  const facts = { accepted: true, transactional: undefined, deadline: due }
  return move(edit, action, 'accepted', { ...source, decision: 'recorded' }, { due, facts })
}

function giveUp(edit: Edit, action: ActionRow, reason: string, source: Source): ActionRow {
  const note = { ...source, decision: 'recorded', code: 'outcome_unknown', reason } as const
  if (action.facts.transactional) {
    // The team's database will tell, so no person is needed. The agent hears of it as news.
    edit.addJob(toolJob('transaction', action.tool), action.id)
    return move(edit, action, 'unknown', note, { facts: { delayed: true } })
  }
  const unknown = move(edit, action, 'unknown', note)
  edit.addJob(toolJob(action.undoes ? 'reconcileUndo' : 'reconcile', action.tool), action.id)
  alert(edit, action, 'outcome_unknown')
  openHandoff(edit, { cause: 'outcome_unknown', session: action.session, action: action.id })
  return unknown
}

/**
 * Records an ending, whoever brings it and however often: the run itself, a late result, `reconcile` or an operator.
 * Only a success overrides what is settled, because an effect that happened must never stay hidden.
 */
export const end = (edit: Edit, action: ActionRow, ending: Ending, source: Source): ActionRow =>
  edit.inChatOf(action, () => endInItsChat(edit, action, ending, source))

function endInItsChat(edit: Edit, action: ActionRow, ending: Ending, source: Source): ActionRow {
  const { status } = action
  if (ending.status === 'unknown') {
    // A run's own doubt says nothing against a later outcome that is still within its time.
    const isInDoubt = status === 'running' || (status === 'accepted' && edit.statusOf(action) === 'unknown')
    return isInDoubt ? giveUp(edit, action, ending.reason, source) : action
  }
  if (ending.status === 'accepted')
    return holdsTargets(status) && !action.facts.accepted ? accept(edit, action, ending.withinSeconds, source) : action
  if (ending.status === 'succeeded') {
    return holdsTargets(status) || status === 'failed' ? succeed(edit, action, ending, source) : action
  }
  if (holdsTargets(status)) return fail(edit, action, ending, source)
  // Webhooks are sent again and again, and one alert is enough.
  if (status !== 'succeeded' || action.facts.contradicted) return action
  alert(edit, action, 'late_failure')
  return edit.putAction({ ...action, facts: { ...action.facts, contradicted: true } })
}
