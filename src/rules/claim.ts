import { type ActionStatus, hasSucceeded, holdsTargets } from '../../db/action-states.js'
import { type ActionRow, targetsOf } from '../../db/rows.js'
import { Refusal } from '../base/refusal.js'
import { type AuditNote, aboutAction } from '../state/audit-row.js'
import type { Edit } from '../state/edit.js'
import type { Rows } from '../state/snapshot.js'
import type { Tool } from '../tools/tool.js'
import { assertCostAllowed, chargeCost, dayOf } from './budgets.js'
import { move } from './status.js'

export const MAX_ATTEMPTS = 3
/** Covers the pauses between attempts, and recording the result. */
const GRACE_MS = 1500

/** The longest that execution may take. It may start only while this much of the claim is left. */
export const executionBudget = (tool: Tool): number => tool.timeoutMs * (tool.idempotent ? MAX_ATTEMPTS : 1) + GRACE_MS

export const targetBusy = (): Refusal =>
  new Refusal(
    'target_busy',
    'Another change to the same thing is unfinished. Do not propose this again until that is settled.'
  )

export const isHeld = ({ actions }: Rows, target: string): boolean =>
  actions.some((action) => holdsTargets(action.status) && targetsOf(action).includes(target))

export function assertFree(edit: Edit, targets: readonly string[]): void {
  if (targets.some((target) => isHeld(edit, target))) throw targetBusy()
  edit.requireFree(targets)
}

/** Takes the targets and charges the cost. Once this is committed, `token`'s holder alone may execute the action. */
export function claim(
  edit: Edit,
  action: ActionRow,
  tool: Tool,
  cost: number,
  token: string,
  note: AuditNote
): ActionRow {
  assertFree(edit, targetsOf(action))
  if (!action.undoes) assertCostAllowed(edit, tool, cost)
  chargeCost(edit, tool.name, cost)
  // The re-check comes first, and gets one time-out and a grace of its own.
  const deadline = edit.now + tool.timeoutMs + GRACE_MS + executionBudget(tool)
  const facts = {
    claim: token,
    deadline,
    ...(tool.transaction && { transactional: true }),
    ...(cost > 0 && { chargedOn: dayOf(edit.now) })
  }
  return move(edit, action, 'running', note, { due: deadline, facts })
}

/**
 * For a write that ran although a failover or a restore has taken its claim back: puts the claim back as `claimed` had
 * it, whatever has become of the action since, unless another run of it may have taken effect.
 */
export function restoreClaim(edit: Edit, claimed: ActionRow, cost: number, outcome: ActionStatus): void {
  const { id, session, tool, facts } = claimed
  edit.emit({ type: 'alert', code: 'claim_lost', actionId: id, sessionId: session, tool })
  edit.audit({ ...aboutAction(claimed), event: 'claim_lost', decision: 'recorded', outcome })
  const status = edit.find(id)?.status
  if (status && (holdsTargets(status) || hasSucceeded(status))) return
  // A retry may have taken the key and the targets meanwhile.
  const key = edit.actions.some((other) => other.id !== id && other.facts.key === facts.key) ? undefined : facts.key
  const free = targetsOf(claimed).filter((target) => !isHeld(edit, target))
  edit.requireFree(free)
  edit.mark('held', claimed, free)
  edit.putAction({ ...claimed, facts: { ...facts, key, orderUnknown: true } })
  chargeCost(edit, tool, cost)
}
