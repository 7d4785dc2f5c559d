import { type ActionStatus, hasSucceeded, holdsTargets } from '../../db/action-states.js'
import type { ActionFacts, ActionRow } from '../../db/rows.js'
import { targetsOf, withFacts } from '../../db/rows.js'
import { type AuditNote, aboutAction } from '../state/audit-row.js'
import type { Edit } from '../state/edit.js'
import type { Tool } from '../tools/tool.js'
import { assertCostAllowed, chargeCost, chargedFor, dayOf } from './budgets.js'
import { assertFewUnsettled, assertFree, isHeld } from './holds.js'
import { move } from './status.js'
import type { Here, Step } from './steps.js'

export const MAX_ATTEMPTS = 3
/** Covers the pauses between attempts, and recording the result. */
const GRACE_MS = 1500

/** The longest that execution may take. It may start only while this much of the claim is left. */
export const executionBudget = (tool: Tool): number => tool.timeoutMs * (tool.idempotent ? MAX_ATTEMPTS : 1) + GRACE_MS

/** A write that everybody has agreed to. */
export interface Agreed {
  action: ActionRow
  tool: Tool
  cost: number
}

/** The last check comes first, and gets one time-out and a grace of its own. */
export const claimLength = (tool: Tool): number => tool.timeoutMs + GRACE_MS + executionBudget(tool)

/** Makes sure that these writes can have their targets, and charges their costs. Their next status holds the targets. */
export function take(edit: Edit, here: Here, writes: readonly Agreed[]): Agreed[] {
  for (const { action, tool } of writes) {
    const obstacle = here.obstacleTo(tool)
    if (obstacle) throw obstacle
    assertFree(edit, targetsOf(action))
  }
  // An operator's undo is a repair, which the user's limits must not stand in the way of.
  if (!writes[0]?.action.facts.operator) assertFewUnsettled(edit, here.settings.limits, writes.length)
  return writes.map((write) => {
    const { action, tool, cost } = write
    edit.inChatOf(action, () => {
      if (!action.undoes) assertCostAllowed(edit, tool, cost)
      chargeCost(edit, tool.name, cost)
    })
    return cost > 0 ? { action: withFacts(action, { chargedOn: dayOf(edit.now) }), tool, cost } : write
  })
}

/** Once this is committed, the holder of `here.token` alone may execute these writes. Several share one transaction. */
export function begin(
  edit: Edit,
  here: Here,
  writes: readonly Omit<Agreed, 'cost'>[],
  note: AuditNote
): Step & { next: 'run' } {
  const deadline = writes.reduce((time, { tool }) => time + claimLength(tool), edit.now)
  for (const { action, tool } of writes) {
    const facts: Partial<ActionFacts> = { claim: here.token, deadline }
    if (tool.transaction) facts.transactional = true
    // From here on today's rules decide, so they are the ones that the audit names.
    if (tool.policyVersion !== action.facts.policy) {
      facts.draftPolicy = action.facts.policy
      facts.policy = tool.policyVersion
    }
    if (tool.rules.book?.id !== action.facts.book) facts.book = tool.rules.book?.id
    move(edit, action, 'running', note, { due: deadline, facts })
  }
  return { next: 'run', actionIds: writes.map(({ action }) => action.id) }
}

/** A write by itself takes its targets and begins in one commit. A plan does the first for all of its steps. */
export const claim = (edit: Edit, here: Here, write: Agreed, note: AuditNote): Step =>
  begin(edit, here, take(edit, here, [write]), note)

/** For a claimed write that costs something else now than when it was drafted. Refuses if the budget has no room. */
export function chargeAnew(edit: Edit, claimed: ActionRow, tool: Tool, cost: number): void {
  const action = edit.find(claimed.id)
  // The last check goes on to notice that the claim is gone.
  if (action?.status !== 'running' || action.facts.claim !== claimed.facts.claim) return
  edit.inChatOf(action, () => {
    chargeCost(edit, tool.name, -chargedFor(edit, action), action.facts.chargedOn)
    assertCostAllowed(edit, tool, cost)
    chargeCost(edit, tool.name, cost)
  })
  edit.putAction({ ...action, facts: { ...action.facts, cost, chargedOn: dayOf(edit.now) } })
}

/**
 * For a write that ran although a failover or a restore has taken its claim back: puts the claim back as `claimed` had
 * it, whatever has become of the action since, unless another run of it may have taken effect.
 */
export function restoreClaim(edit: Edit, claimed: ActionRow, outcome: ActionStatus): void {
  const { id, session, tool, facts } = claimed
  edit.emit({ type: 'alert', code: 'claim_lost', actionId: id, sessionId: session, tool })
  edit.audit({ ...aboutAction(claimed), event: 'claim_lost', decision: 'recorded', outcome })
  const status = edit.find(id)?.status
  // A queued step has its targets, and has been paid for.
  if (status === 'queued') return void edit.putAction(claimed)
  if (status && (holdsTargets(status) || hasSucceeded(status))) return
  // A retry may have taken the key and the targets meanwhile.
  const key = edit.actions.some((other) => other.id !== id && other.facts.key === facts.key) ? undefined : facts.key
  const free = targetsOf(claimed).filter((target) => !isHeld(edit, target))
  edit.requireFree(free)
  edit.mark('held', claimed, free)
  edit.putAction({ ...claimed, facts: { ...facts, key, orderUnknown: true } })
  edit.inChatOf(claimed, () => chargeCost(edit, tool, chargedFor(edit, claimed)))
}
