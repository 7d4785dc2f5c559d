import { statusAt } from '../../db/action-states.js'
import { findLatestWrites } from '../../db/queries/actions.js'
import { type ActionRow, idOf } from '../../db/rows.js'
import { Refusal } from '../base/refusal.js'
import { lapse } from '../rules/status.js'
import { isFromNewerTool } from '../rules/versions.js'
import type { Snapshot } from '../state/snapshot.js'
import { loadOwnTarget, scopeOf } from './consult.js'
import { assertAsShown } from './recheck.js'
import type { ActionServices } from './services.js'

/** Nothing if a callback failed or the tool here is not the one that drafted it, which says nothing either way. */
async function couldStillRun(
  gate: ActionServices,
  snapshot: Snapshot,
  action: ActionRow
): Promise<boolean | undefined> {
  const tool = gate.tools.get(action.tool)
  if (!tool || isFromNewerTool(tool, action, gate.startedAt, gate.now())) return undefined
  // Its target is not yet as its preview took it to be.
  if (action.facts.plan && action.facts.buildsOn) return undefined
  const body = snapshot.bodyOf(action)
  try {
    await assertAsShown({ gate, body, action }, await loadOwnTarget(gate, scopeOf(tool, action, body)))
    return true
  } catch (error) {
    if (!(error instanceof Refusal)) throw error
    return error.code === 'tool_error' || error.extras.reason === 'authorize_failed' ? undefined : false
  }
}

async function review(gate: ActionServices, action: ActionRow, write: string): Promise<ActionRow> {
  const snapshot = await gate.state.load({ actor: action.actor, action: action.id })
  const survives = await couldStillRun(gate, snapshot, action)
  const { result } = await gate.state.commit(snapshot, (edit) => {
    const current = edit.find(action.id) ?? action
    if (survives === undefined || current === action || edit.statusOf(current) !== 'needs_approval') return current
    return survives
      ? edit.putAction({ ...current, facts: { ...current.facts, survived: write } })
      : lapse(edit, current, 'stale', 'later_write')
  })
  return result
}

/**
 * An approval can wait for a day, and another write on its target may make it impossible meanwhile. These are the same
 * actions, with those ended. The tool is asked once after each such write.
 */
export async function endingSpoiled(gate: ActionServices, actions: readonly ActionRow[]): Promise<ActionRow[]> {
  const waiting = actions.filter((action) => statusAt(action, gate.now()) === 'needs_approval')
  const writes = waiting.length > 0 ? await findLatestWrites(gate.db, waiting.map(idOf)) : undefined
  return Promise.all(
    actions.map(async (action) => {
      const write = writes?.get(action.id)
      return write && write !== action.facts.survived ? review(gate, action, write) : action
    })
  )
}
