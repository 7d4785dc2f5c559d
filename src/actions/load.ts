import { setTimeout as sleep } from 'node:timers/promises'
import { isWaiting, statusAt } from '../../db/action-states.js'
import { findOwner } from '../../db/queries/actors.js'
import type { ActionFacts, ActionRow } from '../../db/rows.js'
import type { Principal } from '../base/principal.js'
import { forbidden, notFound, Refusal } from '../base/refusal.js'
import { Action } from '../contract/actions.js'
import { isAdmin, type Staff } from '../identity/access.js'
import type { IdentityServices } from '../identity/services.js'
import { loadAsAgent } from '../identity/sessions.js'
import type { Guest } from '../identity/tokens.js'
import { assertNotRevoked } from '../rules/standing.js'
import { lapse } from '../rules/status.js'
import { aboutAction } from '../state/audit-row.js'
import { Edit } from '../state/edit.js'
import type { StateServices } from '../state/services.js'
import type { Rows, Snapshot } from '../state/snapshot.js'

/** How long a repeated request waits for the first one's result. */
const BRIEF_WAIT_MS = 2000

/**
 * An expiry is written down before anybody is told of it, so that a confirmation that was decided just in time, and is
 * still on its way to the database, cannot contradict it.
 */
async function recordExpiry({ state }: StateServices, snapshot: Snapshot, id: string): Promise<Snapshot> {
  const hasLapsed = (rows: Rows): boolean =>
    isWaiting(rows.action(id).status) && rows.statusOf(rows.action(id)) === 'expired'
  if (!hasLapsed(snapshot)) return snapshot
  const expire = (edit: Edit): unknown => hasLapsed(edit) && lapse(edit, edit.action(id), 'expired', 'timed_out')
  return (await state.commit(snapshot, expire)).snapshot
}

export const loadAction = async (gate: StateServices, actor: string, id: string): Promise<Snapshot> =>
  recordExpiry(gate, await gate.state.load({ actor, action: id }), id)

/** For work that knows only an action's id. A login may have given the action to another actor since it began. */
export async function findAnyAction(
  gate: StateServices,
  id: string
): Promise<{ snapshot: Snapshot; action: ActionRow } | undefined> {
  const owner = await findOwner(gate.db, 'actions', id)
  if (!owner) return undefined
  const snapshot = await gate.state.load({ actor: owner.actor, action: id })
  const action = snapshot.find(id)
  return action ? { snapshot, action } : findAnyAction(gate, id)
}

/** Whoever may confirm, decline and undo: a user by their login, or a guest by their visitor token. */
export type Owner = Principal | Guest

export const principalOf = (owner: Owner): Principal | undefined => ('userId' in owner ? owner : undefined)
export const guestOf = (owner: Owner): Guest | undefined => ('userId' in owner ? undefined : owner)

export const loadOwner = (gate: IdentityServices, owner: Owner, action?: string): Promise<Snapshot | undefined> =>
  'userId' in owner ? gate.people.loadIfKnown(owner, { action }) : loadAsAgent(gate, owner, action)

/** Whom an audit row names besides the action's own user. */
export type Who = Pick<ActionFacts, 'approver' | 'operator'>

/** Runs `work`, and makes the audit row of a refusal name the action. */
async function concerning<T>(rows: Rows, id: string, who: Who, work: () => Promise<T>): Promise<T> {
  try {
    return await work()
  } catch (error) {
    const action = rows.find(id)
    if (error instanceof Refusal && error.audit !== 'done' && action) {
      error.audited({ ...aboutAction(action), actor: action.actor, tenant: action.tenant, ...who })
    }
    throw error
  }
}

export async function loadOwnAction(gate: IdentityServices, owner: Owner, id: string): Promise<Snapshot> {
  const snapshot = await loadOwner(gate, owner, id)
  if (!snapshot) throw notFound('action')
  await concerning(snapshot, id, {}, async () => assertNotRevoked(snapshot))
  return recordExpiry(gate, snapshot, id)
}

type Work = (loaded: Snapshot, who: Who) => Promise<Action>

export async function asOwner(gate: IdentityServices, owner: Owner, id: string, work: Work): Promise<Action> {
  const loaded = await loadOwnAction(gate, owner, id)
  return concerning(loaded, id, {}, () => work(loaded, {}))
}

export async function loadActionAsStaff(
  gate: StateServices,
  staff: Staff,
  id: string,
  as: keyof Who
): Promise<Snapshot> {
  const owner = await findOwner(gate.db, 'actions', id)
  const inAnyTenant = as === 'operator' && isAdmin(staff)
  if (!owner || (owner.tenant !== staff.tenant && !inAnyTenant)) throw notFound('action')
  return loadAction(gate, owner.actor, id)
}

function assertSecondPerson(staff: Staff, rows: Rows): void {
  if (staff.actor === rows.actor.id) throw forbidden('own_request', 'Somebody else has to decide on your own request.')
}

export async function asStaff(
  gate: StateServices,
  staff: Staff,
  id: string,
  as: keyof Who,
  work: Work
): Promise<Action> {
  const loaded = await loadActionAsStaff(gate, staff, id, as)
  const who = { [as]: staff.actor }
  return concerning(loaded, id, who, () => {
    if (as === 'approver') assertSecondPerson(staff, loaded)
    return work(loaded, who)
  })
}

/** The rows once the action has stopped running, or as they are after a brief wait. */
export async function awaitResult({ state, now }: StateServices, given: Snapshot, id: string): Promise<Snapshot> {
  const giveUpAt = performance.now() + BRIEF_WAIT_MS
  let snapshot = given.widen({ action: id })
  for (let pause = 4; performance.now() < giveUpAt; pause = Math.min(pause * 2, 100)) {
    if (statusAt(snapshot.action(id), now()) !== 'running') break
    await sleep(pause)
    snapshot = await state.refresh(snapshot)
  }
  return snapshot
}
