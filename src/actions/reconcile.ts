import type { ActionRow } from '../../db/rows.js'
import { ensure } from '../base/checks.js'
import { Refusal } from '../base/refusal.js'
import { SECOND } from '../base/time.js'
import type { Ending } from '../rules/endings.js'
import type { ActionBody } from '../state/action-body.js'
import { type JobHandler, toolJob } from '../state/jobs.js'
import type { Reconciled } from '../tools/define.js'
import { invoke } from '../tools/invoke.js'
import type { Callback, Tool } from '../tools/tool.js'
import { contextOf, loadTarget, scopeOf } from './consult.js'
import { toSuccess } from './execute.js'
import { findAnyAction } from './load.js'
import { recordEnding } from './record.js'
import type { ActionServices } from './services.js'
import { didNotHappen } from './settle.js'

const CALLBACKS = ['reconcile', 'reconcileUndo'] as const

/** A loader's ToolError, such as "no such card", may be the very trace of the write in question. */
function goneIfRefused(error: unknown): undefined {
  if (error instanceof Refusal && error.code === 'tool_failed') return undefined
  throw error
}

async function ask(
  gate: ActionServices,
  tool: Tool,
  action: ActionRow,
  body: ActionBody
): Promise<Reconciled<unknown>> {
  const reconcile = (action.undoes ? tool.reconcileUndo : tool.reconcile) as Callback
  const scope = scopeOf(tool, action, body)
  try {
    const target = (await loadTarget(gate, scope).catch(goneIfRefused))?.data
    const context = { ...contextOf({ ...scope, target }), quote: body.quote, idempotencyKey: action.id }
    const answer = (await invoke(reconcile, context, tool.timeoutMs)) as Reconciled<unknown>
    ensure(
      ['succeeded', 'failed', 'unknown'].includes(answer?.status),
      "`reconcile` must return { status: 'succeeded' | 'failed' | 'unknown' }"
    )
    return answer
  } catch (error) {
    gate.report(error, 'reconcile', tool.name)
    return { status: 'unknown' }
  }
}

async function reconcileOne(gate: ActionServices, tool: Tool, id: string): ReturnType<JobHandler['run']> {
  const found = await findAnyAction(gate, id)
  if (found?.action.status !== 'unknown') return undefined
  const { snapshot, action } = found
  const body = snapshot.bodyOf(action)
  const believableAt = (action.facts.deadline ?? 0) + gate.settings.settleDelaySeconds * SECOND
  const isEarly = gate.now() < believableAt
  const answer = await ask(gate, tool, action, body)
  let ending: Ending
  if (answer.status === 'succeeded')
    ending =
      answer.output === undefined ? { status: 'succeeded' } : await toSuccess(gate, tool, answer.output, body.locale)
  else if (answer.status === 'failed' && !isEarly) ending = didNotHappen('reconciled')
  else return { retryBy: isEarly ? believableAt : undefined }
  await recordEnding(gate, snapshot, action, ending, { by: 'reconcile' })
}

/**
 * Asks target systems what became of the writes whose outcome is unknown. Without a callback here, a write waits for
 * an operator, or for an instance that has one.
 */
export function reconcileHandlers(gate: ActionServices): JobHandler[] {
  const handlerFor = (tool: Tool, name: (typeof CALLBACKS)[number]): JobHandler => ({
    kind: toolJob(name, tool.name),
    source: 'reconcile',
    leaseMs: 2 * tool.timeoutMs + SECOND,
    run: ({ id }) => reconcileOne(gate, tool, id)
  })
  return [...gate.tools.values()].flatMap((tool) =>
    CALLBACKS.filter((name) => tool[name]).map((name) => handlerFor(tool, name))
  )
}
