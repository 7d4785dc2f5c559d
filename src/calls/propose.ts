import { targetsOf } from '../../db/rows.js'
import type { Proposal } from '../actions/ask-rules.js'
import type { Subject } from '../actions/consult.js'
import { drive } from '../actions/drive.js'
import { toAnswer } from '../actions/present.js'
import { timeOrderedId } from '../base/ids.js'
import type { Shadowed } from '../contract/outcome.js'
import { takeAllowance } from '../identity/limiter.js'
import { type Proposed, propose } from '../rules/propose.js'
import type { Snapshot } from '../state/snapshot.js'
import type { Call } from './call.js'
import { targetOf } from './policy.js'
import { answerAgain } from './replay.js'

/** The last stage of a write. It becomes a draft, or runs at once if it needs nobody's agreement. */
export async function proposeWrite(call: Call): Promise<void> {
  const { gate, agent, tool, input, cost, startedAt, span } = call
  const subject = call.subject as Subject & { ref: string }
  const { ref, locks, locale, principal } = subject
  const { preview, quote, needs } = call.proposal as Proposal
  if (agent.address) await takeAllowance(gate, 'addressWritesPerHour', agent.address)
  const body = { input, ref, locks, locale, principal, cost, preview, quote }
  const proposed: Proposed = {
    id: timeOrderedId(gate.now()),
    tool,
    body,
    sent: call.request.input ?? {},
    needs,
    findings: call.hearing.findings,
    session: agent.sessionId,
    fingerprint: call.fingerprint as string,
    key: call.key,
    guestKey: call.guestKey,
    message: call.request.message?.id,
    target: targetOf(call, ref),
    locks: locks?.map((lock) => targetOf(call, lock)) ?? null,
    contest: call.contest,
    buildsOn: call.buildsOn,
    role: subject.role,
    running: gate.reading.uncounted(agent),
    duration: Math.round(performance.now() - startedAt)
  }
  const write = { actionId: proposed.id, tool, body, principal, address: agent.address, subject, startedAt, span }
  const rows = (call.snapshot as Snapshot).widen({ targets: targetsOf(proposed) })
  const { result, snapshot } = await drive(gate, rows, write, (edit, here) => propose(edit, here, proposed))
  call.snapshot = snapshot
  if (!result.actionId) call.answer = { status: 'shadowed', would: result.would as Shadowed['would'] }
  else if (result.replayed) call.answer = await answerAgain(call, snapshot, snapshot.action(result.actionId))
  else call.answer = toAnswer(snapshot.vault, snapshot.action(result.actionId), gate.now(), false, body)
}
