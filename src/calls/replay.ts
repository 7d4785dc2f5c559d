import type { ActionRow } from '../../db/rows.js'
import { awaitResult } from '../actions/load.js'
import { toAnswer } from '../actions/present.js'
import { shareOutputs } from '../actions/read.js'
import type { Answered } from '../contract/outcome.js'
import { assertModelInCharge } from '../rules/admission.js'
import { assertCallAllowed, chargeCall } from '../rules/budgets.js'
import { watchForRunaway } from '../rules/halting.js'
import { findKnown, noteRepeat } from '../rules/repeats.js'
import { aboutAction } from '../state/audit-row.js'
import type { Rows, Snapshot } from '../state/snapshot.js'
import type { Call } from './call.js'

export function knownAction({ found, fingerprint, key, guestKey }: Call, rows: Rows): ActionRow | undefined {
  return found?.writes && fingerprint ? findKnown(rows, { fingerprint, key, guestKey }) : undefined
}

/** Answers a call with the action that it repeats. Throws if that action's answer is a refusal. */
export async function answerAgain(call: Call, snapshot: Snapshot, known: ActionRow): Promise<Answered> {
  const { gate, tool } = call
  const { limits } = gate.settings
  // A retry by key and a wait for a running write are free. Proposing the same thing anew may be a loop.
  const { key } = known.facts
  const replayed = (key !== undefined && (key === call.key || key === call.guestKey)) || known.status === 'running'
  const settled = await awaitResult(gate, snapshot, known.id)
  const { target, ...about } = call.note()
  const { result } = await gate.state.commit(settled, (edit) => {
    const action = edit.action(known.id)
    if (!replayed) {
      assertModelInCharge(edit)
      assertCallAllowed(edit, limits, tool)
      chargeCall(edit, undefined)
    }
    edit.audit({ ...aboutAction(action), ...about, decision: 'replayed', outcome: edit.statusOf(action) })
    if (!replayed) watchForRunaway(edit, limits.haltAfter, call.attempt())
    noteRepeat(edit, action, tool, call.request.message?.id)
    return action
  })
  await shareOutputs(gate, call.agent, settled.vault, [result])
  return toAnswer(settled.vault, result, gate.now(), replayed)
}

/** Comes before policy, so that a retried cancellation never hears "already cancelled". */
export async function replay(call: Call): Promise<void> {
  const { snapshot } = call
  const known = snapshot && knownAction(call, snapshot)
  if (known) call.answer = await answerAgain(call, snapshot, known)
}
