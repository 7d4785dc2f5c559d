import { Refusal } from '../base/refusal.js'
import type { Answered, Outcome } from '../contract/outcome.js'
import type { Agent } from '../identity/tokens.js'
import { admit, load, rateLimit, tellListener, validate } from './admit.js'
import { bindConfirmation } from './bind-confirmation.js'
import { Call, type CallRequest } from './call.js'
import { policy } from './policy.js'
import { proposeWrite } from './propose.js'
import { read } from './read.js'
import { refuse } from './refuse.js'
import { replay } from './replay.js'
import type { CallServices } from './services.js'

export interface Stage {
  /** The hook of a tool's route that runs it. */
  hook: 'rateLimit' | 'admit' | 'validate' | 'policy' | 'bindConfirmation' | 'handler'
  /** Refuses by throwing, or answers by setting `call.answer`. */
  run: (call: Call) => void | Promise<void>
}

/**
 * The one path of every tool call, after authentication. For a write, the last stage makes a draft, which goes on in
 * `actions/agree.ts`, or it claims, re-checks, executes and records. Those four are not separate hooks, because nothing
 * may come between them, not even a closed connection.
 */
export const STAGES: readonly Stage[] = [
  { hook: 'rateLimit', run: rateLimit },
  { hook: 'admit', run: admit },
  { hook: 'validate', run: validate },
  { hook: 'policy', run: load },
  { hook: 'policy', run: (call) => tellListener(call, 'input', call.input) },
  { hook: 'policy', run: replay },
  { hook: 'policy', run: policy },
  { hook: 'bindConfirmation', run: (call) => (call.tool.writes ? bindConfirmation(call) : undefined) },
  { hook: 'handler', run: (call) => (call.tool.writes ? proposeWrite(call) : call.gate.tasks.track(read(call))) }
]

/** Those of one hook, or all. */
export async function runStages(call: Call, hook?: Stage['hook']): Promise<void> {
  for (const stage of STAGES) {
    if (call.answer || (hook && stage.hook !== hook)) continue
    const pending = stage.run(call)
    if (pending) await pending
  }
}

/** Ends a call with its answer, or with what `refuse` made of its failure. */
export function conclude(call: Call, result: Answered | Refusal = call.answer as Answered): Answered | Refusal {
  call.gate.telemetry.endCall(call.span, result instanceof Refusal ? { status: 'refused', code: result.code } : result)
  return result
}

/** The way in for everything but the tool routes, which run the same stages as hooks. Never rejects. */
export async function runCall(gate: CallServices, agent: Agent, request: CallRequest): Promise<Outcome> {
  const call = new Call(gate, agent, request)
  let result: Answered | Refusal
  try {
    await runStages(call)
    result = conclude(call)
  } catch (error) {
    result = conclude(call, await refuse(call, error))
  }
  return result instanceof Refusal ? result.toOutcome() : result
}
