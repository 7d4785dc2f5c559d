// Writes in a team's own transaction. Their outcome commits with their effect, so it can always be found out.

import { setTimeout as sleep } from 'node:timers/promises'
import { ensure } from '../base/checks.js'
import { executionBudget } from '../rules/claim.js'
import { type Ending, isRefused, SKIPPED } from '../rules/endings.js'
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
const IN_DOUBT: Ending = { status: 'unknown', reason: 'commit_lost' }
const NOT_USED =
  'the time ran out, and no callback had used `tx`. If one asks the pool for a second connection, it may be waiting for those that the gate holds. Use `tx` whenever it is there'

/** The last check and `execute`, which get `tx`. */
type Attempt = (run: Run, tx: unknown) => Promise<Ending>

/**
 * One transaction, for one write or for all the steps of a plan. It resolves to an ending for each. They are refusals
 * only if that transaction has not committed, and never will.
 */
async function tryTransaction(runs: readonly Run[], attempt: Attempt): Promise<Ending[]> {
  const [first] = runs as [Run]
  const { gate, tool, action } = first
  const database = gate.teamDatabases.get(tool.name) as TeamDatabase
  const { vault } = first.snapshot
  const leftMs = (): number => Math.max(1, (action.due ?? 0) - gate.now())
  const fenceNow = (run: Run, otherwise?: Ending): Promise<Ending | undefined> =>
    withinFenceTime(() => fence(database, vault, run.action, otherwise))
  /** Each is `otherwise` unless it has committed. With `forGood`, the team's database keeps that as its outcome. */
  const findOut = async (otherwise: Ending, forGood?: Ending): Promise<Ending[]> => {
    const found: Ending[] = []
    for (const run of runs) found.push((await fenceNow(run, forGood).catch(() => IN_DOUBT)) ?? otherwise)
    return found
  }
  let stage: 'opening' | 'abandoned' | 'open' = 'opening'
  let refused: Ending[] | undefined
  // Something out of the loan's sight may end the transaction. Each later statement then commits by itself.
  let hasEndedEarly = false
  const findEarlyEnd = async (open: OpenTransaction): Promise<boolean> => {
    await open.loan.settled()
    return open.loan.isUsed && database.outcomes.hasEnded(open, action.id).catch(() => false)
  }
  const attemptInTurn = async (open: OpenTransaction, tx: unknown): Promise<Ending[]> => {
    const endings: Ending[] = []
    for (const run of runs) {
      if (endings.length > 0) await open.loan.settled()
      endings.push(await attempt(run, tx))
      if (endings.some(isRefused) || open.loan.misuse) break
    }
    return endings
  }
  const work = async (open: OpenTransaction): Promise<Ending[]> => {
    for (const run of runs) {
      const hasEntered = await database.outcomes.enter(open, run.action.id, leftMs())
      ensure(stage !== 'abandoned', 'the transaction began too late')
      stage = 'open'
      ensure(hasEntered, 'the action has been settled')
    }
    const endings = await open.lend((tx) => attemptInTurn(open, tx))
    const ending = endings.find(isRefused)
    if (ending) {
      refused = runs.map((_, index) => (endings[index] === ending ? ending : SKIPPED))
      if (ending.refusal.extras.reason !== 'timeout') hasEndedEarly = await findEarlyEnd(open)
      // A callback that timed out may be stuck in a statement, and a rollback would wait behind that.
      else if (open.loan.isUsed) await fenceNow(first).catch(() => {})
      else gate.report(new TransactionMisuse('TX_NOT_USED', NOT_USED), 'transaction', tool.name)
      throw ending.refusal
    }
    if (open.loan.misuse) throw open.loan.misuse
    await open.loan.settled()
    for (const [index, run] of runs.entries())
      await database.outcomes.leave(open, run.action.id, sealEnding(vault, run.action, endings[index] as Ending))
    return endings
  }
  try {
    return (await invoke(() => database.run(work), {}, leftMs())) as Ending[]
  } catch (error) {
    if (hasEndedEarly || codesOf(error).includes(NOT_THE_SAME_TRANSACTION)) return findOut(ENDED_EARLY, ENDED_EARLY)
    if (refused) return refused
    const refusal = toToolRefusal(gate, tool, 'transaction', error)
    const allFailed = runs.map((): Ending => ({ status: 'failed', refusal }))
    // No fence, for that would keep the next try out too.
    if (isCollision(refusal)) return allFailed
    if (stage === 'opening') {
      stage = 'abandoned'
      gate.breaker.failed({
        tenant: action.tenant,
        tool: tool.name,
        principal: first.principal,
        address: first.address
      })
      return allFailed
    }
    return findOut({ status: 'failed', refusal: databaseRefusal(tool, error) ?? rolledBack() })
  }
}

/** A collision is a certain rollback, so the whole transaction is tried again, while the claim leaves time for it. */
export async function runInTransaction(runs: readonly Run[], attempt: Attempt): Promise<Ending[]> {
  const [{ gate, action }] = runs as [Run]
  const needed = runs.reduce((ms, { tool }) => ms + executionBudget(tool), 0)
  for (let retries = 0; ; retries++) {
    const endings = await tryTransaction(runs, attempt)
    const hasCollided = endings.some((ending) => isRefused(ending) && isCollision(ending.refusal))
    if (!hasCollided || retries === MAX_RETRIES) return endings
    // At random, so that the same rivals do not meet again.
    await sleep(FIRST_PAUSE_MS * 3 ** retries * (0.5 + Math.random()))
    if (gate.now() + needed > (action.due ?? 0)) return endings
  }
}
