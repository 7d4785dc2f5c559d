import { targetsOf } from '../../db/rows.js'
import { asRefusal } from '../audit/refusals.js'
import { type Ending, SKIPPED } from '../rules/endings.js'
import type { Unfit } from '../rules/steps.js'
import type { Snapshot } from '../state/snapshot.js'
import type { Tool } from '../tools/tool.js'
import { executeWrite } from './execute.js'
import { recheck, recheckAccess, recheckTarget } from './recheck.js'
import type { CommitEnding } from './record.js'
import { recordRuns } from './record-run.js'
import type { ActionServices } from './services.js'
import { runInTransaction } from './transaction.js'
import type { Run, Write } from './write.js'

function toRun(gate: ActionServices, claimed: Snapshot, write: Write): Run {
  const { actionId, body, principal, address, operator, startedAt, span } = write
  const action = claimed.action(actionId)
  // Its rows are named one by one, so that they still load if the database loses the action's own row.
  const snapshot = claimed.widen({
    action: actionId,
    session: action.session,
    original: action.undoes ?? undefined,
    fingerprint: action.fingerprint,
    key: action.facts.key,
    targets: targetsOf(action)
  })
  const tool = write.tool as Tool
  return { gate, snapshot, action, actionId, tool, body, principal, address, operator, startedAt, span }
}

/** Takes claimed writes through their last check and `execute`. Resolves to the rows once their endings are recorded. */
export async function run(
  gate: ActionServices,
  claimed: Snapshot,
  writes: readonly Write[],
  commit?: CommitEnding
): Promise<Snapshot> {
  const runs = writes.map((write) => toRun(gate, claimed, write))
  return recordRuns(runs, await checkAndExecute(runs), commit)
}

/** A plan's opening check. The target of a step that builds on another is not yet as it will be, so that is left out. */
export async function findUnfit(
  gate: ActionServices,
  rows: Snapshot,
  writes: readonly Write[]
): Promise<Unfit | undefined> {
  for (const write of writes) {
    const step = toRun(gate, rows, write)
    try {
      const allowed = await recheckAccess(step)
      const { buildsOn, plan } = step.action.facts
      if (!buildsOn?.some((id) => plan?.steps.includes(id))) await recheckTarget(allowed)
    } catch (error) {
      return { actionId: write.actionId, ending: refusedAtLastCheck(step, error) }
    }
  }
  return undefined
}

async function checkAndExecute(started: readonly Run[]): Promise<Ending[]> {
  const runs: Run[] = []
  for (const run of started) {
    try {
      // Outside any transaction: `auth.refresh` may need a connection of the same pool.
      runs.push(await recheckAccess(run))
    } catch (error) {
      return started.map((other) => (other === run ? refusedAtLastCheck(run, error) : SKIPPED))
    }
  }
  const [first] = runs as [Run]
  return first.tool.transaction ? runInTransaction(runs, attempt) : [await attempt(first)]
}

async function attempt(run: Run, tx?: unknown): Promise<Ending> {
  let context: () => object
  try {
    context = await recheck(run, tx)
  } catch (error) {
    return refusedAtLastCheck(run, error)
  }
  return executeWrite(run, context)
}

function refusedAtLastCheck({ gate }: Run, error: unknown): Ending {
  const refusal = asRefusal(gate, error)
  if (refusal.code === 'stale') return { status: 'stale', refusal }
  const isFault = refusal.code === 'tool_failed' || refusal.code === 'tool_error' || refusal.extras.retryAfterSeconds
  return { status: isFault ? 'failed' : 'denied', refusal }
}
