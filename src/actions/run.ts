import { fail } from 'node:assert'
import { randomUUID } from 'node:crypto'
import { type ActionRow, targetsOf } from '../../db/rows.js'
import { asRefusal } from '../audit/refusals.js'
import { Refusal, unavailable } from '../base/refusal.js'
import { claim } from '../rules/claim.js'
import type { Ending } from '../rules/endings.js'
import type { AuditNote } from '../state/audit-row.js'
import type { Edit } from '../state/edit.js'
import type { Snapshot } from '../state/snapshot.js'
import type { Committed } from '../state/state.js'
import type { Tool } from '../tools/tool.js'
import { executeWrite } from './execute.js'
import type { Plan, Run } from './plan.js'
import { recheck, recheckAccess } from './recheck.js'
import { learnOutput, record, releaseEventually } from './record.js'
import type { ActionServices } from './services.js'
import { runInTransaction } from './transaction.js'

/** Claims the plan's action, or throws why it cannot be. */
export type Claim = (action: ActionRow, note: AuditNote) => ActionRow

function toEnding(refusal: Refusal): Ending {
  if (refusal.code === 'stale') return { status: 'stale', refusal }
  const isFault = refusal.code === 'tool_failed' || refusal.code === 'tool_error' || refusal.extras.retryAfterSeconds
  return { status: isFault ? 'failed' : 'denied', refusal }
}

async function checkAndExecute(claimed: Run): Promise<Ending> {
  const refused = (error: unknown): Ending => toEnding(asRefusal(claimed.gate, error))
  const attempt = (run: Run, tx?: unknown): Promise<Ending> =>
    recheck(run, tx).then((context) => executeWrite(run, context), refused)
  // Access first, outside any transaction: `auth.refresh` may need a connection of the same pool.
  return recheckAccess(claimed).then(
    (run) => (run.tool.transaction ? runInTransaction(run, attempt) : attempt(run)),
    refused
  )
}

/** The tool may have gone since its action was made. The decision must then claim nothing. */
async function commitAndRun<Result>(
  gate: ActionServices,
  snapshot: Snapshot,
  plan: Omit<Plan, 'tool'> & { tool: Tool | undefined },
  decide: (edit: Edit, claim: Claim) => Result
): Promise<Committed<Result>> {
  const { actionId, tool, body, principal, address } = plan
  if (!tool) return gate.state.commit(snapshot, (edit) => decide(edit, () => fail('there is no tool to claim for')))
  const token = randomUUID().slice(-12)
  const admission = plan.operator
    ? undefined
    : gate.breaker.admit({ tenant: snapshot.actor.tenant, tool: tool.name, principal, address })
  const obstacle = gate.tasks.closing ? unavailable('closing', 'This instance is shutting down.') : admission?.refusal
  let committed: Committed<Result>
  try {
    committed = await gate.state.commit(snapshot, (edit) =>
      decide(edit, (action, note) => {
        if (obstacle) throw obstacle
        return claim(edit, action, tool, body.cost, token, note)
      })
    )
  } catch (error) {
    admission?.giveBack()
    if (!(error instanceof Refusal)) releaseEventually(gate, snapshot.actor.id, actionId, token)
    throw error
  }
  const action = committed.snapshot.find(actionId)
  if (action?.facts.claim !== token) {
    admission?.giveBack()
    return committed
  }
  // Spelled out, so that they load even if the database should lose the action's own row.
  const { session, undoes, fingerprint, facts } = action
  const around = {
    action: actionId,
    session,
    original: undoes ?? undefined,
    fingerprint,
    key: facts.key,
    targets: targetsOf(action)
  }
  const run = { ...plan, tool, gate, action, snapshot: committed.snapshot.widen(around) }
  const ending = await checkAndExecute(run)
  const recorded = await record(run, ending)
  await learnOutput(gate, action, ending)
  return { ...committed, snapshot: recorded }
}

/**
 * Commits a decision and, if it claimed the plan's action, re-checks, executes and records it. Every write takes this
 * path, whether it is direct, confirmed, approved or an undo.
 */
export const claimAndRun: typeof commitAndRun = (gate, ...rest) => gate.tasks.track(commitAndRun(gate, ...rest))
