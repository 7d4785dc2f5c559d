import { listOverdue } from '../../db/queries/actions.js'
import { end } from '../rules/endings.js'
import type { StateServices } from '../state/services.js'
import { loadAction } from './load.js'

const BATCH = 200

/** Writes down what the clock has already decided, so that it gets its audit row, its update and its handoff. */
export async function sweepOverdue(gate: StateServices): Promise<boolean> {
  const overdue = await listOverdue(gate.db, gate.now(), BATCH)
  const sweep = async ({ id, actor }: (typeof overdue)[number]): Promise<unknown> =>
    // Loading it has already written down an expiry.
    gate.state.commit(await loadAction(gate, actor, id), (edit) => {
      const action = edit.action(id)
      const reason = action.facts.accepted ? 'outcome_overdue' : 'claim_overdue'
      if (edit.statusOf(action) === 'unknown') end(edit, action, { status: 'unknown', reason }, { event: 'result' })
    })
  const failure = (await Promise.allSettled(overdue.map(sweep))).find((result) => result.status === 'rejected')
  if (failure) throw failure.reason
  return overdue.length === BATCH
}
