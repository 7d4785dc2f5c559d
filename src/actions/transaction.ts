// Writes in a team's own transaction. Their outcome commits with their effect, so it can always be found out.

import { listHolders } from '../../db/queries/actions.js'
import { idAt } from '../../db/queries/chats.js'
import type { ActionRow } from '../../db/rows.js'
import { ensure } from '../base/checks.js'
import { Refusal } from '../base/refusal.js'
import { DAY, SECOND } from '../base/time.js'
import type { Vault } from '../crypto/vault.js'
import type { Ending } from '../rules/endings.js'
import { type JobHandler, toolJob } from '../state/jobs.js'
import { invoke } from '../tools/invoke.js'
import { toToolRefusal } from './consult.js'
import { lend } from './lend.js'
import { findAnyAction } from './load.js'
import type { Run } from './plan.js'
import { recordEnding } from './record.js'
import type { ActionServices } from './services.js'
import type { TeamDatabase } from './team-database.js'

const FENCE_MS = 2 * SECOND
/** With a try every second or so: an unreachable database is worth an alert after about five minutes. */
const TRIES_BEFORE_ALERT = 200
const PURGE_BATCH = 1000

const placeOf = ({ id }: ActionRow): string => `outcome ${id}`

const withinFenceTime = <T>(work: () => Promise<T>): Promise<T> => invoke(work, {}, FENCE_MS) as Promise<T>

/** Makes sure that the action's transaction is over for good, and says how it ended. */
async function fence(database: TeamDatabase, vault: Vault, action: ActionRow): Promise<Ending> {
  const outcome = await database.run((query) => database.outcomes.fence(query, action.id))
  if (outcome) return vault.open(outcome, placeOf(action))
  return {
    status: 'failed',
    refusal: new Refusal('tool_error', 'This action was interrupted and rolled back: nothing changed.', {
      reason: 'rolled_back'
    })
  }
}

export async function runInTransaction(run: Run, attempt: (run: Run, tx: unknown) => Promise<Ending>): Promise<Ending> {
  const { gate, tool, action } = run
  const database = gate.teamDatabases.get(tool.name) as TeamDatabase
  const { vault } = run.snapshot
  const leftMs = (): number => Math.max(1, (action.due ?? 0) - gate.now())
  const fenceNow = (): Promise<Ending> => withinFenceTime(() => fence(database, vault, action))
  let stage: 'opening' | 'abandoned' | 'open' = 'opening'
  let refused: Ending | undefined
  const work: Parameters<typeof database.run<Ending>>[0] = async (query, tx) => {
    const hasEntered = await database.outcomes.enter(query, action.id, leftMs())
    ensure(stage !== 'abandoned', 'the transaction began too late')
    stage = 'open'
    ensure(hasEntered, 'the action has been settled')
    const ending = await lend(tx, (lent) => attempt(run, lent))
    if ('refusal' in ending) {
      refused = ending
      // A callback that timed out may be stuck in a statement, and a rollback would wait behind that.
      if (ending.refusal.extras.reason === 'timeout') await fenceNow().catch(() => {})
      throw ending.refusal
    }
    ensure(
      await database.outcomes.leave(query, action.id, vault.seal(ending, placeOf(action))),
      'the action’s time is up'
    )
    return ending
  }
  try {
    return (await invoke(() => database.run(work), {}, leftMs())) as Ending
  } catch (error) {
    if (refused) return refused
    const refusal = toToolRefusal(gate, tool, 'transaction', error)
    if (stage !== 'opening') return fenceNow().catch(() => ({ status: 'unknown', reason: 'commit_lost' }))
    stage = 'abandoned'
    gate.breaker.failed({ tenant: action.tenant, tool: tool.name, principal: run.principal, address: run.address })
    return { status: 'failed', refusal }
  }
}

/** Settles the transactional writes that lost their process, their time or their COMMIT. */
export function fenceHandlers(gate: ActionServices): JobHandler[] {
  return [...gate.teamDatabases].map(([tool, database]) => ({
    kind: toolJob('transaction', tool),
    source: 'transaction',
    leaseMs: FENCE_MS + SECOND / 2,
    async run({ id, attempts }) {
      const found = await findAnyAction(gate, id)
      // Even if an operator has settled it meanwhile: the database knows better.
      if (!found?.action.facts.transactional) return undefined
      const { snapshot, action } = found
      // It goes on past its time-out. Behind a long queue for the team's connections, no try would otherwise count.
      const settle = async (): Promise<void> => {
        const ending = await fence(database, snapshot.vault, action)
        await recordEnding(gate, snapshot, action, ending, { by: 'transaction' })
      }
      try {
        await withinFenceTime(settle)
      } catch (error) {
        if (attempts === 1) gate.report(error, 'transaction', tool)
        if (action.status !== 'unknown') return {}
        if (attempts === TRIES_BEFORE_ALERT)
          gate.alert({ code: 'outcome_unknown', actionId: id, sessionId: action.session, tool }, action.tenant)
        return { retryBy: gate.now() + SECOND }
      }
    }
  }))
}

/** A week after an action was made, nothing asks for its row unless it is still unsettled. True if there may be more. */
export async function purgeOutcomes(gate: ActionServices): Promise<boolean> {
  let more = false
  for (const database of gate.teamDatabases.values()) {
    const [before, open] = [idAt(gate.now() - 7 * DAY), await listHolders(gate.db)]
    more ||= (await database.run((query) => database.outcomes.purge(query, before, open, PURGE_BATCH))) === PURGE_BATCH
  }
  return more
}
