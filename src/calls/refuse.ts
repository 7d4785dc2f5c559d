import type { ActionRow } from '../../db/rows.js'
import { asRefusal, recordRefusal } from '../audit/refusals.js'
import { Refusal } from '../base/refusal.js'
import type { Answered } from '../contract/outcome.js'
import { assertSessionOpen } from '../identity/standing.js'
import { assertModelInCharge } from '../rules/admission.js'
import { chargeCall, chargeCost, refundCall } from '../rules/budgets.js'
import { noteFindings } from '../rules/findings.js'
import { watchForRunaway } from '../rules/halting.js'
import { aboutTool, MISTAKE, type Mistake } from '../state/audit-row.js'
import type { Edit } from '../state/edit.js'
import type { Committed } from '../state/state.js'
import { worksOffline } from './admit.js'
import type { Call } from './call.js'
import { mistakeOf } from './mistake.js'
import { answerAgain, knownAction } from './replay.js'

function count(call: Call, edit: Edit, refusal: Refusal): void {
  const { found, prepaidOn, cost } = call
  if (found && prepaidOn !== undefined) {
    // A read that timed out or broke may well have cost the target system its money.
    if (refusal.code === 'tool_failed') chargeCost(edit, found.name, -cost, prepaidOn)
    if (refusal.isFree) refundCall(edit, found.name, 0, prepaidOn)
  } else if (!refusal.isFree) {
    // A malformed call does not use up a tool's own allowance, so that the model can correct it.
    chargeCall(edit, call.fingerprint ? found : undefined)
  }
}

/** The rows may know better than the stage that refused: the session is over, or the call's twin has run. */
function reconsider(call: Call, edit: Edit, lookForTwin: boolean): ActionRow | Refusal | undefined {
  try {
    assertSessionOpen(edit)
    if (!call.fingerprint) assertModelInCharge(edit)
    return lookForTwin ? knownAction(call, edit) : undefined
  } catch (error) {
    return error as Refusal
  }
}

function decide(call: Call, edit: Edit, given: Refusal, lookForTwin: boolean, mistake?: Mistake): ActionRow | Refusal {
  const better = reconsider(call, edit, lookForTwin)
  if (better && !(better instanceof Refusal)) return better
  const refusal = better ?? given
  const counts = edit.session && !edit.session.state.closed && edit.actor.revoked === null
  const details = refusal.audit === 'done' ? {} : refusal.audit
  edit.audit({
    ...call.note(),
    decision: 'refused',
    code: refusal.code,
    reason: refusal.extras.reason,
    rules: noteFindings(call.hearing.findings, 'refused'),
    mistake: mistake && !better && edit.actor.salt ? edit.vault.seal(mistake, MISTAKE) : undefined,
    ...details
  })
  if (counts) count(call, edit, refusal)
  if (counts && !refusal.isFree) watchForRunaway(edit, call.gate.settings.limits.haltAfter, call.attempt(true))
  return refusal
}

/** Audits and counts a refused call. Never throws. */
export async function refuse(call: Call, error: unknown, lookForTwin = true): Promise<Answered | Refusal> {
  const { gate, agent } = call
  const refusal = asRefusal(gate, error)
  if (refusal.audit === 'done') return refusal
  if (refusal.code === 'rate_limited')
    return recordRefusal(gate, { agent }, 'call', refusal.audited(aboutTool(call.found)))
  let committed: Committed<ActionRow | Refusal>
  try {
    call.snapshot ??= await gate.state.load({ actor: agent.actor, session: agent.sessionId })
    const mistake = await mistakeOf(call, refusal)
    committed = await gate.state.commit(call.snapshot, (edit) => decide(call, edit, refusal, lookForTwin, mistake))
  } catch (failure) {
    // Even a refusal can tell something about a person, so without its audit row only a public tool's is given.
    const outage = asRefusal(gate, failure)
    return (worksOffline(call) && outage.code === 'unavailable' ? refusal : outage).audited()
  }
  const { result, snapshot } = committed
  if (result instanceof Refusal) return result.audited()
  return answerAgain(call, snapshot, result).catch((again: unknown) => refuse(call, again, false))
}
