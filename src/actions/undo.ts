import { holdsTargets } from '../../db/action-states.js'
import { targetsOf } from '../../db/rows.js'
import { timeOrderedId } from '../base/ids.js'
import { Refusal } from '../base/refusal.js'
import type { Action } from '../contract/actions.js'
import type { Staff } from '../identity/access.js'
import { handOver } from '../rules/handoffs.js'
import { assertModeAllows, assertNotRevoked } from '../rules/standing.js'
import { cannotUndo, undoObstacle } from '../rules/undo.js'
import { aboutAction } from '../state/audit-row.js'
import type { Edit } from '../state/edit.js'
import type { Snapshot } from '../state/snapshot.js'
import { asOwner, asStaff, awaitResult, type Owner, type Who } from './load.js'
import { actingAs } from './plan.js'
import { refusalFor, toAction } from './present.js'
import { laterWrites } from './recheck.js'
import { type Claim, claimAndRun } from './run.js'
import type { ActionServices } from './services.js'

/** Undoes an action, once, however often it is asked. Resolves to the original, now `undone`. */
async function undo(
  gate: ActionServices,
  loaded: Snapshot,
  id: string,
  { operator }: Who,
  owner?: Owner
): Promise<Action> {
  const startedAt = performance.now()
  const { vault } = loaded
  const done = loaded.action(id)
  const tool = gate.tools.get(done.tool)
  const fingerprint = gate.keys.hash('undo', id)
  // Looked at again after the claim, when nothing can come between. This look only spares a pointless action.
  const [later] = tool ? await laterWrites(gate, tool, done) : []
  const { digest, ...proposed } = loaded.bodyOf(done)
  const body = { ...proposed, cost: 0 }
  const actionId = timeOrderedId(gate.now())

  /** Gives the action whose result answers this request. */
  const decide = (edit: Edit, claim: Claim): { awaited: string; replayed: boolean } | undefined => {
    const original = edit.action(id)
    const running = edit.actions.find((other) => other.undoes === id && holdsTargets(other.status))
    if (running || original.status === 'undone') {
      edit.audit({ ...aboutAction(original), event: 'undo', decision: 'replayed', operator })
      return { awaited: running?.id ?? id, replayed: true }
    }
    const obstacle = undoObstacle(original, tool, owner && edit.now) ?? (later && 'later_write')
    // The recovery of a critical write that has no `undo` is a person.
    if (obstacle === 'no_undo' && owner) {
      handOver(edit, original, 'cannot_undo')
      return undefined
    }
    if (obstacle || !tool) throw cannotUndo(obstacle ?? 'no_undo', id)
    if (owner) {
      assertNotRevoked(edit)
      assertModeAllows(gate.modes.of(original.tenant, original.tool), true)
    }
    const facts = { risk: original.facts.risk, version: tool.version, policy: tool.policyVersion, operator }
    const { session, target, locks } = original
    const identity = { id: actionId, session, target, locks, tool: tool.name, fingerprint, undoes: id, facts }
    claim(edit.newAction(identity, body), { event: 'undo', decision: 'allowed' })
    return { awaited: actionId, replayed: false }
  }
  const before = await gate.state.load({ ...loaded.request, original: id, fingerprint, targets: targetsOf(done) })
  const plan = { actionId, tool, body, operator, startedAt, ...actingAs(owner, body) }
  const { result, snapshot } = await claimAndRun(gate, before, plan, decide)
  if (!result) throw cannotUndo('no_undo', id)
  const { awaited, replayed } = result
  const after = await awaitResult(gate, snapshot, awaited)
  const original = after.find(id)
  if (!original)
    throw new Refusal('outcome_unknown', 'The gate’s database has lost this action. Its undo may have run.').audited()
  if (original.status !== 'undone') throw refusalFor(vault, after.action(awaited), gate.now(), replayed).audited()
  return { ...toAction(gate, vault, original, operator ? 'staff' : 'user'), ...(replayed && { replayed }) }
}

export const undoOwnAction = (gate: ActionServices, owner: Owner, id: string): Promise<Action> =>
  asOwner(gate, owner, id, (loaded, who) => undo(gate, loaded, id, who, owner))

export const undoAsOperator = (gate: ActionServices, staff: Staff, id: string): Promise<Action> =>
  asStaff(gate, staff, id, 'operator', (loaded, who) => undo(gate, loaded, id, who))
