// Writes in a team's own transaction. Their outcome commits with their effect, so it can always be found out.

import { setTimeout as sleep } from 'node:timers/promises'
import { ensure } from '../base/checks.js'
import { executionBudget } from '../rules/claim.js'
import type { Ending } from '../rules/endings.js'
import { invoke } from '../tools/invoke.js'
import { TransactionMisuse } from '../tools/transaction.js'
import { toToolRefusal } from './consult.js'
import { codesOf, databaseRefusal, isCollision } from './database-refusals.js'
import { fence, rolledBack, sealEnding, withinFenceTime } from './fence.js'
import type { OpenTransaction, TeamDatabase } from './team-database.js'
import type { Run } from './write.js'

const MAX_RETRIES = 3
const FIRST_PAUSE_MS = 10
/** The SQLSTATE with which `leave` misses the cursor that `enter` opened. */
const NOT_THE_SAME_TRANSACTION = '34000'
const ENDED_EARLY: Ending = { status: 'unknown', reason: 'transaction_ended' }
const NOT_USED =
  'the time ran out, and no callback had used `tx`. If one asks the pool for a second connection, it may be waiting for those that the gate holds. Use `tx` whenever it is there'

/** The last check and `execute`, which get `tx`. */
type Attempt = (run: Run, tx: unknown) => Promise<Ending>

/** One transaction. It resolves to a refusal only if that transaction has not committed, and never will. */
async function tryTransaction(run: Run, attempt: Attempt): Promise<Ending> {
  const { gate, tool, action } = run
  const database = gate.teamDatabases.get(tool.name) as TeamDatabase
  const { vault } = run.snapshot
  const leftMs = (): number => Math.max(1, (action.due ?? 0) - gate.now())
  const fenceNow = (otherwise?: Ending): Promise<Ending | undefined> =>
    withinFenceTime(() => fence(database, vault, action, otherwise))
  let stage: 'opening' | 'abandoned' | 'open' = 'opening'
  let refused: Ending | undefined
  // Something out of the loan's sight may end the transaction. Each later statement then commits by itself.
  let hasEndedEarly = false
  const findEarlyEnd = async (open: OpenTransaction): Promise<boolean> => {
    await open.loan.settled()
    return open.loan.isUsed && database.outcomes.hasEnded(open, action.id).catch(() => false)
  }
  const work = async (open: OpenTransaction): Promise<Ending> => {
    const hasEntered = await database.outcomes.enter(open, action.id, leftMs())
    ensure(stage !== 'abandoned', 'the transaction began too late')
    stage = 'open'
    ensure(hasEntered, 'the action has been settled')
    const ending = await open.lend((tx) => attempt(run, tx))
    if ('refusal' in ending) {
      refused = ending
      if (ending.refusal.extras.reason !== 'timeout') hasEndedEarly = await findEarlyEnd(open)
      // A callback that timed out may be stuck in a statement, and a rollback would wait behind that.
      else if (open.loan.isUsed) await fenceNow().catch(() => {})
      else gate.report(new TransactionMisuse('TX_NOT_USED', NOT_USED), 'transaction', tool.name)
      throw ending.refusal
    }
    if (open.loan.misuse) throw open.loan.misuse
    await open.loan.settled()
    await database.outcomes.leave(open, action.id, sealEnding(vault, action, ending))
    return ending
  }
  try {
    return (await invoke(() => database.run(work), {}, leftMs())) as Ending
  } catch (error) {
    const inDoubt = (): Ending => ({ status: 'unknown', reason: 'commit_lost' })
    if (hasEndedEarly || codesOf(error).includes(NOT_THE_SAME_TRANSACTION))
      return fenceNow(ENDED_EARLY).then((ending) => ending ?? ENDED_EARLY, inDoubt)
    if (refused) return refused
    const refusal = toToolRefusal(gate, tool, 'transaction', error)
    // No fence, for that would keep the next try out too.
    if (isCollision(refusal)) return { status: 'failed', refusal }
    if (stage === 'opening') {
      stage = 'abandoned'
      gate.breaker.failed({ tenant: action.tenant, tool: tool.name, principal: run.principal, address: run.address })
      return { status: 'failed', refusal }
    }
    const failed: Ending = { status: 'failed', refusal: databaseRefusal(tool, error) ?? rolledBack() }
    return fenceNow().then((ending) => ending ?? failed, inDoubt)
  }
}

/** A collision is a certain rollback, so the whole transaction is tried again, while the claim leaves time for it. */
export async function runInTransaction(run: Run, attempt: Attempt): Promise<Ending> {
  const { gate, tool, action } = run
  for (let retries = 0; ; retries++) {
    const ending = await tryTransaction(run, attempt)
    if (!('refusal' in ending && isCollision(ending.refusal)) || retries === MAX_RETRIES) return ending
    // At random, so that the same rivals do not meet again.
    await sleep(FIRST_PAUSE_MS * 3 ** retries * (0.5 + Math.random()))
    if (gate.now() + executionBudget(tool) > (action.due ?? 0)) return ending
  }
}
