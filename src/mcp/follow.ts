import { requireAction } from '../actions/open.js'
import { toAnswer } from '../actions/present.js'
import type { Outcome } from '../contract/outcome.js'
import type { Gate } from '../gate.js'
import { takeAllowance } from '../limiter.js'
import { Watch } from '../providers/watch.js'
import { recordRefusal } from '../records/refusals.js'
import { Refusal } from '../refusal.js'
import { statusAt } from '../rules/status.js'
import { openAsAgent } from '../sessions/lifecycle.js'
import type { Agent } from '../sessions/tokens.js'

async function awaitDecision(gate: Gate, agent: Agent, id: string, watch: Watch): Promise<Outcome> {
  for (;;) {
    const book = await openAsAgent(gate, agent, id)
    const action = requireAction(book.view, id)
    const status = statusAt(action, gate.store.clock.now())
    watch.seen = book.view.actor.version
    const undecided = status === 'needs_confirmation' || status === 'running'
    if (!undecided || !(await watch.changed())) return toAnswer(book.vault, action, gate.store.clock.now())
  }
}

/** The answer to the call that made a draft, once its user has decided or `ms` have passed. Never rejects. */
export async function followDraft(
  gate: Gate,
  agent: Agent,
  id: string,
  { ms, signal }: { ms: number; signal: AbortSignal }
): Promise<Outcome> {
  const watch = new Watch(gate, agent.sessionId, ms, signal)
  try {
    await takeAllowance(gate, 'requests', agent.sessionId)
    return await gate.tasks.track(awaitDecision(gate, agent, id, watch))
  } catch (error) {
    const refusal = await recordRefusal(gate, { agent }, 'mcp', error)
    if (refusal.extras.actionStatus) return refusal.toOutcome()
    // The user may have confirmed meanwhile, so "nothing changed" would be a guess.
    const { code, message, extras } = refusal
    return { ...new Refusal(code, message, { ...extras, actionId: id }).toOutcome(), effect: 'unknown' }
  } finally {
    watch.end()
  }
}
