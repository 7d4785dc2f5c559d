import { holdsTargets, isWaiting, statusAt } from '../../db/action-states.js'
import type { ActionRow, PlanFacts } from '../../db/rows.js'
import { present } from '../base/refusal.js'
import { iso } from '../base/time.js'
import type { Action, Plan } from '../contract/actions.js'
import type { Answered } from '../contract/outcome.js'
import type { Vault } from '../crypto/vault.js'
import { refusalFor } from '../rules/explain.js'
import { undoDeadline, undoObstacle } from '../rules/undo.js'
import { type ActionBody, openBody, openResult } from '../state/action-body.js'
import type { StateServices } from '../state/services.js'
import type { Tool } from '../tools/tool.js'

/** What the agent that proposed an action is told. Throws unless it succeeded, is under way or waits for a person. */
export function toAnswer(
  vault: Vault,
  action: ActionRow,
  now: number,
  replayed?: boolean,
  body?: ActionBody
): Answered {
  const status = statusAt(action, now)
  const { id: actionId, facts } = action
  const again = replayed && { replayed }
  if (status === 'succeeded') {
    return {
      status,
      ...(facts.withheld ? { outputWithheld: true } : { output: openResult(vault, action).output }),
      actionId,
      ...again
    }
  }
  if (status === 'accepted') return { status, actionId, expectedBy: iso(action.due ?? now), ...again }
  if (status !== 'needs_confirmation' && status !== 'needs_approval')
    throw refusalFor(vault, action, now, replayed).audited()
  const { preview } = body ?? openBody(vault, action)
  return {
    status,
    actionId,
    preview,
    expiresAt: iso(action.due ?? now),
    ...present({ duplicateOf: facts.duplicateOf, declinedBefore: facts.declinedBefore }),
    ...again
  }
}

const toPlan = ({ id, status, allOrNothing, steps }: PlanFacts): Plan => ({
  planId: id,
  status,
  allOrNothing,
  actionIds: [...steps]
})

/** The place in the catalogue of the first tool on the same database client, which tells nothing about either. */
function transactionOf({ tools }: StateServices, tool: Tool): string | undefined {
  if (!tool.transaction) return undefined
  return String([...tools.values()].findIndex((other) => other.transaction === tool.transaction))
}

/** An agent never sees the digest, so it could not confirm even with a stolen login. */
export function toAction(
  gate: StateServices,
  vault: Vault,
  action: ActionRow,
  reader: 'agent' | 'user' | 'staff',
  body = openBody(vault, action)
): Action {
  const now = gate.now()
  const status = statusAt(action, now)
  const { facts } = action
  const { preview, input, locale, digest, principal, ref, locks } = body
  const tool = gate.tools.get(action.tool)
  const refusal = facts.code || status === 'stale' || status === 'unknown' ? refusalFor(vault, action, now) : undefined
  return {
    actionId: action.id,
    sessionId: action.session,
    tool: action.tool,
    risk: facts.risk,
    status,
    preview,
    input,
    locale,
    requires: { stepUp: facts.stepUp === true, approval: facts.approval === true },
    createdAt: iso(action.created),
    updatedAt: iso(action.changed),
    ...(action.result && !facts.code && openResult(vault, action)),
    ...present({
      digest: reader === 'agent' ? undefined : digest,
      outputWithheld: facts.withheld,
      error: refusal && { code: refusal.code, detail: refusal.message, ...present({ reason: facts.reason }) },
      duplicateOf: facts.duplicateOf,
      declinedBefore: facts.declinedBefore,
      expectedBy: status === 'accepted' ? iso(action.due ?? now) : undefined,
      plan: facts.plan && toPlan(facts.plan),
      buildsOn: facts.buildsOn && [...facts.buildsOn],
      transaction: status === 'needs_confirmation' && tool ? transactionOf(gate, tool) : undefined,
      undoes: action.undoes,
      undoneBy: facts.undoneBy,
      undoUntil: tool && !undoObstacle(action, tool, now) ? iso(undoDeadline(action, tool)) : undefined,
      expiresAt: isWaiting(status) ? iso(action.due ?? now) : undefined
    }),
    ...(reader === 'staff' &&
      present({
        requester: action.actor,
        approver: facts.approver,
        tenantId: action.tenant || undefined,
        guest: !principal || undefined,
        targets: locks && [ref, ...locks],
        reserved: (facts.reserved && (isWaiting(status) || holdsTargets(status))) || undefined
      }))
  }
}
