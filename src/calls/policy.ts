import type { ActionRow } from '../../db/rows.js'
import { authorize, costOf, loadOwnTarget, type Subject } from '../actions/consult.js'
import { livePrincipal } from '../identity/access.js'
import { assertCallAllowed, assertWriteAllowed, type Uncounted } from '../rules/budgets.js'
import { findWaiting, supersededBy } from '../rules/repeats.js'
import { assertModeAllows, assertModelInCharge, assertSessionOpen, assertToolRole } from '../rules/standing.js'
import type { Rows } from '../state/snapshot.js'
import type { Call } from './call.js'

/** What is checked on the loaded rows before a team's code runs, and again on the rows that the commit is decided on. */
export function assertMayCall(call: Call, rows: Rows | undefined, running?: Uncounted): void {
  const { gate, agent, tool, fingerprint } = call
  const mode = gate.modes.of(agent.tenant, tool.name)
  assertModeAllows(mode, tool.writes && mode !== 'shadow')
  if (!rows) return
  const { limits } = gate.settings
  assertSessionOpen(rows)
  assertModelInCharge(rows)
  assertCallAllowed(rows, limits, tool, running)
  // Asking again for what is already waiting is not another write.
  if (tool.writes && !findWaiting(rows, fingerprint)) assertWriteAllowed(rows, limits)
}

export const targetOf = ({ gate, agent, tool }: Call, ref: string | undefined): string =>
  gate.keys.hash('target', agent.tenant, ref, tool.target === 'self' ? agent.actor : undefined)

function predecessorOf(call: Call, { ref }: Subject): ActionRow | undefined {
  const { tool, snapshot, fingerprint, request } = call
  if (!snapshot) return undefined
  const target = targetOf(call, ref)
  const corrected = supersededBy(snapshot, tool, target, request.message?.id)
  return findWaiting(snapshot, fingerprint) ?? corrected.find((draft) => draft.target === target)
}

export async function policy(call: Call): Promise<void> {
  const { gate, agent, tool, input } = call
  assertMayCall(call, call.snapshot)
  const broken = gate.breaker.refusal(call.use)
  if (broken) throw broken
  const principal = tool.writes && agent.principal ? await livePrincipal(gate, agent.principal) : agent.principal
  assertToolRole(tool, principal)
  const subject = await loadOwnTarget(gate, { tool, input, principal, tenant: agent.tenant, locale: agent.locale })
  // So that `authorize` does not take the reservation of the draft that this one repeats or corrects for a rival's.
  call.subject = tool.reserve ? { ...subject, actionId: predecessorOf(call, subject)?.id } : subject
  await authorize(gate, call.subject)
  call.cost = await costOf(gate, call.subject)
}
