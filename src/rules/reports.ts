// Who may say how a write ended, and when their word counts. `end` then decides what follows from it.
import type { ActionRow } from '../../db/rows.js'
import { Refusal } from '../base/refusal.js'
import type { Edit } from '../state/edit.js'
import { type Ending, end } from './endings.js'
import { refusalFor } from './explain.js'

export type Report =
  /** The run that holds this claim. It is `delayed` if its request has been answered, and `late` after a time-out. */
  | { by: 'run'; claim: string | undefined; duration: number; when: 'in_time' | 'delayed' | 'late' }
  /** The target system's webhook. */
  | { by: 'complete' }
  /** The tool's `reconcile`, or the record in the team's own database, which cannot be wrong. */
  | { by: 'reconcile' | 'transaction' }
  | { by: 'operator'; operator: string }

/** Gives the action as it then is. Nothing if it does not carry the run's claim, as after a failover or a restore. */
export function takeReport(edit: Edit, id: string, ending: Ending, report: Report): ActionRow | undefined {
  switch (report.by) {
    case 'run':
      return fromRun(edit, edit.find(id), ending, report)
    case 'complete':
      return fromWebhook(edit, edit.action(id), ending)
    case 'operator':
      return fromOperator(edit, edit.action(id), ending, report.operator)
    case 'reconcile':
      return fromReconcile(edit, edit.action(id), ending)
    case 'transaction':
      return end(edit, edit.action(id), ending, { event: 'reconcile' })
  }
}

function fromRun(
  edit: Edit,
  action: ActionRow | undefined,
  ending: Ending,
  { claim, duration, when }: Report & { by: 'run' }
): ActionRow | undefined {
  if (!action || action.facts.claim !== claim) return undefined
  const ended = end(edit, action, ending, when === 'late' ? { event: 'late_result' } : { event: 'result', duration })
  if (when !== 'delayed' || 'refusal' in ending) return ended
  // The agent has not heard this result, so it is news, even if the commit that seemed lost had gone through.
  return edit.putAction({ ...ended, revision: edit.actor.version, facts: { ...ended.facts, delayed: true } })
}

function fromWebhook(edit: Edit, action: ActionRow, ending: Ending): ActionRow {
  if (!action.facts.claim || ['stale', 'denied', 'skipped'].includes(action.status)) {
    const { message, extras } = refusalFor(edit.vault, action, edit.now)
    throw new Refusal('not_pending', message, extras)
  }
  // While it runs, its own request still tells the agent. After that, the outcome is news.
  const facts = { ...action.facts, ...(action.status !== 'running' && { delayed: true }) }
  return end(edit, { ...action, facts }, ending, { event: 'complete' })
}

function fromOperator(edit: Edit, action: ActionRow, ending: Ending, operator: string): ActionRow {
  const actionStatus = edit.statusOf(action)
  if (actionStatus !== 'unknown' && actionStatus !== 'accepted') {
    const detail = `Only an unknown or accepted action can be settled, and this one is ${actionStatus}.`
    throw new Refusal('not_pending', detail, { actionId: action.id, actionStatus })
  }
  const facts = { ...action.facts, ...(actionStatus === 'accepted' && { delayed: true }) }
  return end(edit, { ...action, facts }, ending, { event: 'settle', operator })
}

/** Somebody may have settled it while the tool was asked, and a "no" from before that says nothing against them. */
const fromReconcile = (edit: Edit, action: ActionRow, ending: Ending): ActionRow =>
  action.status === 'unknown' || ending.status === 'succeeded'
    ? end(edit, action, ending, { event: 'reconcile' })
    : action
