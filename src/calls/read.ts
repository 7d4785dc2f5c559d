import { contextOf, type Subject, toToolRefusal } from '../actions/consult.js'
import { execute } from '../actions/execute.js'
import { asRefusal } from '../audit/refusals.js'
import { merged } from '../base/merged.js'
import { assertSessionOpen } from '../identity/standing.js'
import { assertMayCall } from '../rules/admission.js'
import { assertCallAllowed, assertCostAllowed, chargeCall, chargeCost, dayOf } from '../rules/budgets.js'
import { NO_NEEDS, noteFindings } from '../rules/findings.js'
import { watchForRunaway } from '../rules/halting.js'
import { noteRole } from '../rules/ownership.js'
import type { Decide } from '../state/state.js'
import { TimedOut } from '../tools/invoke.js'
import type { Filtered } from '../tools/output.js'
import { withStatuses } from '../tools/statuses.js'
import { tellListener, worksOffline } from './admit.js'
import { builtInContext } from './built-in.js'
import type { Call } from './call.js'

/** Room for the calls that were counted after this one's rows were loaded. */
const SPARE_CALLS = 32

/** A public tool answers even when its commit fails. */
async function commit(call: Call, decide: Decide<void>): Promise<void> {
  try {
    call.snapshot &&= (await call.gate.state.commit(call.snapshot, decide)).snapshot
  } catch (error) {
    if (asRefusal(call.gate, error).code !== 'unavailable' || !worksOffline(call)) throw error
    call.snapshot = undefined
  }
}

/** With no limit near, a read can be counted afterwards, together with its audit row. */
function mayPayLater(call: Call): boolean {
  const { gate, agent, tool, snapshot } = call
  if (tool.cost !== undefined || tool.limits.sessionCalls !== undefined) return false
  try {
    if (snapshot) assertMayCall(snapshot, gate, tool, undefined, gate.reading.uncounted(agent, SPARE_CALLS))
    return true
  } catch {
    return false
  }
}

/** Costs a round trip, and is exact across instances. */
async function prepay(call: Call): Promise<undefined> {
  const { gate, agent, tool, cost } = call
  const running = gate.reading.uncounted(agent)
  await commit(call, (edit) => {
    assertMayCall(edit, gate, tool, undefined, running)
    assertCostAllowed(edit, tool, cost)
    chargeCall(edit, tool)
    chargeCost(edit, tool.name, cost)
  })
  call.prepaidOn = dayOf(gate.now())
}

async function executeRead(call: Call): Promise<Filtered> {
  const { gate, tool, use, span } = call
  const { refusal } = gate.breaker.admit(use)
  if (refusal) throw refusal
  const context = (): object => Object.assign(contextOf(call.subject as Subject), tool.builtIn && builtInContext(call))
  let source = 'execute'
  try {
    // A user is waiting, so a read that has used up its time is not tried again.
    const mayRetry = (error: unknown): boolean => !(error instanceof TimedOut)
    const output = await execute({ gate, tool, use, span, callback: tool.execute, context, mayRetry })
    source = 'output'
    return tool.filter.apply(output)
  } catch (error) {
    throw toToolRefusal(gate, tool, source, error)
  }
}

/** Runs a read, and answers once its audit row is committed. */
export async function read(call: Call): Promise<void> {
  const { gate, agent, tool } = call
  const { limits } = gate.settings
  const stopCounting = mayPayLater(call) ? gate.reading.start(agent) : await prepay(call)
  let result: Filtered
  try {
    result = await executeRead(call)
    await tellListener(call, 'output', result.output)
  } finally {
    stopCounting?.()
  }
  const note = call.note()
  const rules = noteFindings(call.hearing.findings, NO_NEEDS)
  await commit(call, (edit) => {
    assertSessionOpen(edit)
    if (call.prepaidOn === undefined) {
      assertCallAllowed(edit, limits, tool)
      chargeCall(edit, tool)
    }
    if (result.tainted) edit.updateSession({ tainted: true })
    if (tool.reportsStatus) edit.updateSession({ statuses: withStatuses(edit, result.output) })
    edit.audit(merged(note, { decision: 'allowed', outcome: 'succeeded', rules } as const))
    noteRole(edit, call.subject ?? {}, note)
    watchForRunaway(edit, limits.haltAfter, call.attempt())
  })
  call.answer = { status: 'succeeded', output: result.output }
}
