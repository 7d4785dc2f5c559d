import { targetsOf } from '../../db/rows.js'
import { timeOrderedId } from '../base/ids.js'
import { Refusal } from '../base/refusal.js'
import type { Action } from '../contract/actions.js'
import type { Staff } from '../identity/access.js'
import { refusalFor } from '../rules/explain.js'
import { cannotUndo, undo } from '../rules/undo.js'
import type { Snapshot } from '../state/snapshot.js'
import { drive } from './drive.js'
import { awaitResult, concerning, guestOf, loadActionAsStaff, loadOwnAction, type Owner, principalOf } from './load.js'
import { toAction } from './present.js'
import { laterWrites } from './recheck.js'
import type { ActionServices } from './services.js'

export async function undoOwnAction(gate: ActionServices, owner: Owner, id: string): Promise<Action> {
  const loaded = await loadOwnAction(gate, owner, id)
  return concerning(loaded.action(id), {}, undoOnce(gate, loaded, id, { owner }))
}

export async function undoAsOperator(gate: ActionServices, staff: Staff, id: string): Promise<Action> {
  const loaded = await loadActionAsStaff(gate, staff, id, 'operator')
  const who = { operator: staff.actor }
  return concerning(loaded.action(id), who, undoOnce(gate, loaded, id, who))
}

/** Undoes an action once, however often it is asked. Resolves to the original, now `undone`. */
async function undoOnce(
  gate: ActionServices,
  loaded: Snapshot,
  originalId: string,
  { owner, operator }: { owner?: Owner; operator?: string }
): Promise<Action> {
  const startedAt = performance.now()
  const { vault } = loaded
  const done = loaded.action(originalId)
  const tool = gate.tools.get(done.tool)
  const fingerprint = gate.keys.hash('undo', originalId)
  // Looked at again after the claim, when nothing can come between. This look only spares a pointless action.
  const hasLaterWrite = tool !== undefined && (await laterWrites(gate, tool, done)).length > 0
  const { digest, sent, ...proposed } = loaded.bodyOf(done)
  const body = { ...proposed, cost: 0 }
  const actionId = timeOrderedId(gate.now())
  const principal = principalOf(owner) ?? body.principal
  const write = { actionId, tool, body, principal, address: guestOf(owner)?.address, operator, startedAt }
  const undoing = { actionId, originalId, tool, body, fingerprint, operator, hasLaterWrite }
  const wanted = { original: originalId, fingerprint, targets: targetsOf(done), limited: true }
  const rows = await gate.state.load({ ...loaded.request, ...wanted })
  const { result, snapshot } = await drive(gate, rows, write, (edit, here) => undo(edit, here, undoing))
  if (!result.actionId) throw cannotUndo('no_undo', originalId)

  const { replayed } = result
  const after = await awaitResult(gate, snapshot, result.actionId)
  const original = after.find(originalId)
  if (!original)
    throw new Refusal('outcome_unknown', 'The gate’s database has lost this action. Its undo may have run.').audited()
  if (original.status !== 'undone')
    throw refusalFor(vault, after.action(result.actionId), gate.now(), replayed).audited()
  return { ...toAction(gate, vault, original, operator ? 'staff' : 'user'), ...(replayed && { replayed }) }
}
