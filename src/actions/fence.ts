// Finding out from a team's database how an action's transaction ended, when its own run cannot say.

import { listHolders } from '../../db/queries/actions.js'
import { idAt } from '../../db/queries/chats.js'
import type { ActionRow } from '../../db/rows.js'
import { Refusal } from '../base/refusal.js'
import { DAY, SECOND } from '../base/time.js'
import type { Vault } from '../crypto/vault.js'
import type { Ending } from '../rules/endings.js'
import { type JobHandler, toolJob } from '../state/jobs.js'
import { invoke } from '../tools/invoke.js'
import { hasCollided } from './database-refusals.js'
import { findAnyAction } from './load.js'
import { recordEnding } from './record.js'
import type { ActionServices } from './services.js'
import type { TeamDatabase } from './team-database.js'

const FENCE_MS = 2 * SECOND
/** With a try every second or so: an unreachable database is worth an alert after about five minutes. */
const TRIES_BEFORE_ALERT = 200
const PURGE_BATCH = 1000

const placeOf = ({ id }: ActionRow): string => `outcome ${id}`

/** An ending as the team's database keeps it. */
export const sealEnding = (vault: Vault, action: ActionRow, ending: Ending): string =>
  vault.seal(ending, placeOf(action))

export const withinFenceTime = <T>(work: () => Promise<T>): Promise<T> => invoke(work, {}, FENCE_MS) as Promise<T>

export const rolledBack = (): Refusal =>
  new Refusal('tool_error', 'This action was interrupted and rolled back: nothing changed.', { reason: 'rolled_back' })

/**
 * Makes sure that the action's transaction is over for good, and resolves to the ending that it committed. If it
 * committed none, `otherwise` becomes its ending.
 */
export async function fence(
  database: TeamDatabase,
  vault: Vault,
  action: ActionRow,
  otherwise?: Ending
): Promise<Ending | undefined> {
  const sealed = otherwise && sealEnding(vault, action, otherwise)
  const once = (): Promise<string | undefined> =>
    database.run((open) => database.outcomes.fence(open, action.id, sealed))
  // Above READ COMMITTED, an outcome that commits while the fence waits for it shows only in a new transaction.
  const outcome = await once().catch((error: unknown) => (hasCollided(error) ? once() : Promise.reject(error)))
  return outcome ? vault.open(outcome, placeOf(action)) : undefined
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
      const alert = (): void =>
        gate.alert({ code: 'outcome_unknown', actionId: id, sessionId: action.session, tool }, action.tenant)
      // It goes on past its time-out. Behind a long queue for the team's connections, no try would otherwise count.
      const settle = async (): Promise<void> => {
        const ending = (await fence(database, snapshot.vault, action)) ?? { status: 'failed', refusal: rolledBack() }
        // Not even the database knows, so an operator must look.
        if (ending.status === 'unknown') return alert()
        await recordEnding(gate, snapshot, action, ending, { by: 'transaction' })
      }
      try {
        await withinFenceTime(settle)
      } catch (error) {
        if (attempts === 1) gate.report(error, 'transaction', tool)
        if (action.status !== 'unknown') return {}
        if (attempts === TRIES_BEFORE_ALERT) alert()
        return { retryBy: gate.now() + SECOND }
      }
    }
  }))
}

/** A week after an action was made, nothing asks for its row unless it is still unsettled. True if there may be more. */
export async function purgeOutcomes(gate: ActionServices): Promise<boolean> {
  let more = false
  for (const database of gate.teamDatabases.values()) {
    const [before, unsettled] = [idAt(gate.now() - 7 * DAY), await listHolders(gate.db)]
    more ||=
      (await database.run((open) => database.outcomes.purge(open, before, unsettled, PURGE_BATCH))) === PURGE_BATCH
  }
  return more
}
