import { setTimeout as sleep } from 'node:timers/promises'
import type { Span } from '@opentelemetry/api'
import type { Preview } from '../contract/actions.js'
import { MAX_ATTEMPTS } from '../rules/claim.js'
import type { Ending } from '../rules/endings.js'
import type { Use } from '../tools/breaker.js'
import { ToolError, type ToolPreview } from '../tools/define.js'
import { copy } from '../tools/input.js'
import { invoke, TimedOut } from '../tools/invoke.js'
import { Later } from '../tools/later.js'
import type { Filtered } from '../tools/output.js'
import { toShown } from '../tools/preview.js'
import type { Callback, Tool } from '../tools/tool.js'
import { toToolRefusal } from './consult.js'
import { databaseRefusal } from './database-refusals.js'
import { recordEventually } from './record-run.js'
import type { ActionServices } from './services.js'
import type { Run } from './write.js'

const FIRST_PAUSE_MS = 50

interface Execution {
  gate: ActionServices
  tool: Tool
  use: Use
  span: Span | undefined
  callback: Callback
  /** Anew for each attempt, so that a retry sends what the first attempt was given. */
  context: () => object
  /** Hears of each failed attempt, and says whether another may follow. */
  mayRetry: (error: unknown) => boolean
  /** The time by which the last retry must have ended. */
  deadline?: number | undefined
}

/** The only place that calls a tool's `execute` or `undo`. Throws the last attempt's error. */
export function execute(execution: Execution): Promise<unknown> {
  const { gate, tool, use, span, callback, context, mayRetry, deadline = Number.POSITIVE_INFINITY } = execution
  return gate.telemetry.execution(tool, span, async () => {
    for (let attempt = 1; ; attempt++) {
      try {
        const result = await invoke(callback, context(), tool.timeoutMs)
        gate.breaker.answered(use)
        return result
      } catch (error) {
        // A ToolError is the target system's considered answer, not its failure.
        if (error instanceof ToolError || databaseRefusal(tool, error) || tool.builtIn) {
          gate.breaker.answered(use)
          throw error
        }
        if (mayRetry(error) && attempt < MAX_ATTEMPTS) {
          await sleep(FIRST_PAUSE_MS * 3 ** (attempt - 1) * (1 + Math.random()))
          // After the pause, which a stalled process may have overslept.
          if (gate.now() + tool.timeoutMs < deadline) continue
        }
        gate.breaker.failed(use)
        throw error
      }
    }
  })
}

/** A write that ran has succeeded, whatever it returned and whatever becomes of its receipt. */
export async function toSuccess(gate: ActionServices, tool: Tool, output: unknown, locale: string): Promise<Ending> {
  let result: Filtered
  try {
    result = tool.filter.apply(output)
  } catch (error) {
    gate.report(error, 'output', tool.name)
    return { status: 'succeeded', invalidOutput: true }
  }
  return { status: 'succeeded', result, receipt: await receiptOf(gate, tool, result.output, locale) }
}

export async function receiptOf(
  gate: ActionServices,
  tool: Tool,
  output: unknown,
  locale: string
): Promise<Preview | undefined> {
  if (!tool.receipt) return undefined
  try {
    return toShown((await invoke(tool.receipt, { output: copy(output), locale }, tool.timeoutMs)) as ToolPreview<never>)
      .preview
  } catch (error) {
    gate.report(error, 'receipt', tool.name)
    return undefined
  }
}

export async function executeWrite(run: Run, context: () => object): Promise<Ending> {
  const { gate, tool, action, body, principal, address, span } = run
  const source = action.undoes ? 'undo' : 'execute'
  const returned = async (output: unknown): Promise<Ending> => {
    if (output instanceof Later) return { status: 'accepted', withinSeconds: output.withinSeconds }
    return action.undoes ? { status: 'succeeded' } : toSuccess(gate, tool, output, body.locale)
  }
  const failed = (error: unknown): Ending => ({ status: 'failed', refusal: toToolRefusal(gate, tool, source, error) })
  const failures: unknown[] = []
  const mayRetry = (error: unknown): boolean => {
    failures.push(error)
    return tool.idempotent === true
  }
  try {
    const use = { tenant: action.tenant, tool: tool.name, principal, address, sessionId: action.session }
    const callback = tool[source] as Callback
    return await returned(
      await execute({ gate, tool, use, span, callback, context, mayRetry, deadline: action.facts.deadline })
    )
  } catch (error) {
    // A ToolError speaks for its own attempt only: an earlier one may have gone through. A transaction rolls back.
    if (tool.transaction || (error instanceof ToolError && failures.length === 0)) return failed(error)
    gate.report(error, source, tool.name)
    for (const failure of failures) {
      if (!(failure instanceof TimedOut)) continue
      failure.late.then(
        async (output) => recordEventually(run, await returned(output), 'late'),
        (late: unknown) => late instanceof ToolError && !tool.idempotent && recordEventually(run, failed(late), 'late')
      )
    }
    return { status: 'unknown', reason: error instanceof TimedOut ? 'timeout' : `${source}_failed` }
  }
}
