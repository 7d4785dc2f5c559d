import { statusAt } from '../../../db/action-states.js'
import { toAnswer } from '../../actions/present.js'
import { shareOutputs } from '../../actions/read.js'
import { recordRefusal } from '../../audit/refusals.js'
import { Refusal } from '../../base/refusal.js'
import type { Outcome } from '../../contract/outcome.js'
import { countRequest } from '../../identity/limiter.js'
import { loadAsAgent } from '../../identity/sessions.js'
import type { Agent } from '../../identity/tokens.js'
import type { Snapshot } from '../../state/snapshot.js'
import { type Reading, readUntil, type Wait } from '../providers/watch.js'
import type { AdapterServices } from '../services.js'

async function readDraft(gate: AdapterServices, agent: Agent, id: string): Promise<Reading & { snapshot: Snapshot }> {
  const snapshot = await loadAsAgent(gate, agent, { action: id })
  const status = statusAt(snapshot.action(id), gate.now())
  return {
    snapshot,
    seen: snapshot.actor.version,
    isEnough: !['needs_confirmation', 'queued', 'running'].includes(status)
  }
}

/** The answer to the call that made a draft, once its user has decided or the wait is over. Never rejects. */
export async function followDraft(gate: AdapterServices, agent: Agent, id: string, wait: Wait): Promise<Outcome> {
  try {
    await countRequest(gate, agent)
    const decided = readUntil(gate, agent.sessionId, wait, () => readDraft(gate, agent, id))
    const { snapshot } = await gate.tasks.track(decided)
    await shareOutputs(gate, agent, snapshot.vault, [snapshot.action(id)])
    return toAnswer(snapshot.vault, snapshot.action(id), gate.now())
  } catch (error) {
    const refusal = await recordRefusal(gate, { agent }, 'mcp', error)
    if (refusal.extras.actionStatus) return refusal.toOutcome()
    // The user may have confirmed meanwhile, so "nothing changed" would be a guess.
    const { code, message, extras } = refusal
    return { ...new Refusal(code, message, { ...extras, actionId: id }).toOutcome(), effect: 'unknown' }
  }
}
