import { authorize, newHearing } from '../actions/ask-rules.js'
import { costOf, loadOwnTarget, type Subject } from '../actions/consult.js'
import { livePrincipal } from '../identity/access.js'
import { assertMayCall, assertModeAllows, assertToolRole } from '../rules/admission.js'
import { findPredecessor } from '../rules/repeats.js'
import { attemptedAs } from '../rules/reservations.js'
import type { Snapshot } from '../state/snapshot.js'
import type { Call } from './call.js'

export async function policy(call: Call): Promise<void> {
  const { gate, agent, tool, input, snapshot } = call
  if (snapshot) assertMayCall(snapshot, gate, tool, call.fingerprint)
  else assertModeAllows(gate.modes.of(agent.tenant, tool.name), false)
  const broken = gate.breaker.refusal(call.use)
  if (broken) throw broken
  const principal = tool.writes && agent.principal ? await livePrincipal(gate, agent.principal) : agent.principal
  assertToolRole(tool, principal)
  const { tenant, locale, sessionId } = agent
  call.subject = await loadOwnTarget(gate, { tool, input, principal, tenant, locale, sessionId })
  if (tool.reserve) call.subject = await authorizeAsHolder(call, call.subject)
  else await authorize(gate, call.subject, call.hearing)
  call.cost = await costOf(gate, call.subject)
}

export const targetOf = ({ gate, agent, tool }: Call, ref: string | undefined): string =>
  gate.keys.hash('target', agent.tenant, ref, tool.target === 'self' ? agent.actor : undefined)

/** The ids under which the user may have this reservation already: the call's twin, and the draft that it corrects. */
function ownHolders(call: Call, rows: Snapshot, { ref }: Subject): string[] {
  const { tool, fingerprint, request } = call
  const predecessor = findPredecessor(rows, {
    tool,
    fingerprint,
    target: targetOf(call, ref),
    message: request.message?.id
  })
  return [attemptedAs(rows, fingerprint), predecessor?.id].filter((id) => id !== undefined)
}

/**
 * The rules must not take the user's own reservation for a rival's, so they are asked with each id that may hold it.
 * A twin may have reserved since the rows were loaded, which is why a refusal leads to another look at them.
 */
async function authorizeAsHolder(call: Call, subject: Subject): Promise<Subject> {
  const asked: (string | undefined)[] = []
  let rows = call.snapshot as Snapshot
  for (let [actionId] = ownHolders(call, rows, subject); ; ) {
    asked.push(actionId)
    const asHolder = { ...subject, actionId }
    call.hearing = newHearing(true)
    try {
      await authorize(call.gate, asHolder, call.hearing)
      return asHolder
    } catch (refusal) {
      rows = call.snapshot = await call.gate.state.refresh(rows)
      actionId = ownHolders(call, rows, subject).find((id) => !asked.includes(id))
      if (!actionId) throw refusal
    }
  }
}
