import { idOf } from '../../db/rows.js'
import { authorize, newHearing } from '../actions/ask-rules.js'
import { afterChanges } from '../actions/changes.js'
import { consult, costOf, loadOwnTarget, type Subject } from '../actions/consult.js'
import { ensure } from '../base/checks.js'
import { asId } from '../base/principal.js'
import { livePrincipal } from '../identity/access.js'
import { assertMayCall, assertModeAllows, assertToolRole } from '../rules/admission.js'
import { basesFor, findPredecessor, type Newcomer } from '../rules/repeats.js'
import { attemptedAs } from '../rules/reservations.js'
import type { Snapshot } from '../state/snapshot.js'
import type { Callback } from '../tools/tool.js'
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
  if (typeof tool.replaces === 'function') call.contest = await contestOf(call, tool.replaces)
  if (tool.writes && snapshot?.actions.length) await buildOnDrafts(call, snapshot)
  if (tool.reserve) call.subject = await authorizeAsHolder(call, call.subject)
  else await authorize(gate, call.subject, call.hearing)
  call.cost = await costOf(gate, call.subject)
}

export const targetOf = ({ gate, agent, tool }: Call, ref: string | undefined): string =>
  gate.keys.hash('target', agent.tenant, ref, tool.target === 'self' ? agent.actor : undefined)

/** Without an answer, it competes with no draft. */
async function contestOf({ gate, tool, subject }: Call, replaces: Callback): Promise<string | undefined> {
  return consult(gate, subject as Subject, 'replaces', replaces, (answer) => {
    if (answer == null) return undefined
    ensure(asId(answer), '`replaces` must return a text or a whole number, or nothing')
    return gate.keys.hash('contest', tool.name, asId(answer))
  })
}

const asNewcomer = (call: Call, { ref }: Subject): Newcomer => ({
  tool: call.tool,
  fingerprint: call.fingerprint,
  target: targetOf(call, ref),
  contest: call.contest,
  message: call.request.message?.id
})

/** From here on, the call's callbacks see its target as the chat's earlier drafts will leave it. */
async function buildOnDrafts(call: Call, rows: Snapshot): Promise<void> {
  const { gate } = call
  const subject = call.subject as Subject
  const bases = basesFor(rows, gate.tools, asNewcomer(call, subject))
  if (bases.length === 0) return
  call.subject = await afterChanges(gate, rows, bases, subject)
  call.buildsOn = bases.map(idOf)
}

/** The ids under which the user may have this reservation already: the call's twin, and the draft that it corrects. */
function ownHolders(call: Call, rows: Snapshot, subject: Subject): string[] {
  const predecessor = findPredecessor(rows, asNewcomer(call, subject))
  return [attemptedAs(rows, call.fingerprint), predecessor?.id].filter((id) => id !== undefined)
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
