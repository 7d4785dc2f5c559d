import { setTimeout as sleep } from 'node:timers/promises'
import { statusAt } from '../../db/action-states.js'
import type { LoadRequest } from '../../db/changes.js'
import { findOwner } from '../../db/queries/actors.js'
import type { ActionFacts, ActionRow } from '../../db/rows.js'
import type { Principal } from '../base/principal.js'
import { notFound, Refusal } from '../base/refusal.js'
import { isAdmin, type Staff } from '../identity/access.js'
import type { IdentityServices } from '../identity/services.js'
import { loadAsAgent } from '../identity/sessions.js'
import { assertNotRevoked } from '../identity/standing.js'
import type { Guest } from '../identity/tokens.js'
import { lapse } from '../rules/status.js'
import { aboutAction } from '../state/audit-row.js'
import type { Edit } from '../state/edit.js'
import type { StateServices } from '../state/services.js'
import type { Rows, Snapshot } from '../state/snapshot.js'
import type { Owner, Write } from './write.js'

/** How long a request waits for a running write: one that it repeats, or one that is in its way. */
export const BRIEF_WAIT_MS = 2000

/**
 * An expiry is written down before anybody is told of it, so that a confirmation that was decided just in time, and is
 * still on its way to the database, cannot contradict it.
 */
export async function recordExpiry({ state }: StateServices, snapshot: Snapshot, id: string): Promise<Snapshot> {
  const lapsedTo = (rows: Rows): 'expired' | 'skipped' | undefined => {
    const status = rows.statusOf(rows.action(id))
    return status !== rows.action(id).status && (status === 'expired' || status === 'skipped') ? status : undefined
  }
  if (!lapsedTo(snapshot)) return snapshot
  const expire = (edit: Edit): void => {
    const status = lapsedTo(edit)
    if (status) lapse(edit, edit.action(id), status, 'timed_out')
  }
  return (await state.commit(snapshot, expire)).snapshot
}

type Wanted = Pick<LoadRequest, 'action' | 'related' | 'limited' | 'drafts'>

export const loadAction = async (gate: StateServices, actor: string, id: string, more?: Wanted): Promise<Snapshot> =>
  recordExpiry(gate, await gate.state.load({ actor, action: id, ...more }), id)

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

export type { Owner }

export const principalOf = (owner?: Owner): Principal | undefined => (owner && 'userId' in owner ? owner : undefined)
export const guestOf = (owner?: Owner): Guest | undefined => (owner && 'userId' in owner ? undefined : owner)

/** An `owner` runs the write with their present login. Otherwise it runs with the rights of whoever proposed it. */
export function writeOf({ tools }: StateServices, rows: Rows, action: ActionRow, owner?: Owner): Write {
  const body = rows.bodyOf(action)
  const principal = principalOf(owner) ?? body.principal
  const address = guestOf(owner)?.address
  return {
    actionId: action.id,
    tool: tools.get(action.tool),
    body,
    principal,
    owner,
    address,
    startedAt: performance.now()
  }
}

export const loadOwner = (gate: IdentityServices, owner: Owner, wanted?: Wanted): Promise<Snapshot | undefined> =>
  'userId' in owner ? gate.people.loadIfKnown(owner, wanted) : loadAsAgent(gate, owner, wanted)

/** Whom an audit row names besides the action's own user. */
export type Who = Pick<ActionFacts, 'approver' | 'operator'>

/** Makes the audit row of a refusal name the action that it is about. */
function naming(error: unknown, action: ActionRow | undefined, who: Who): unknown {
  if (!action || !(error instanceof Refusal) || error.audit === 'done') return error
  return error.audited({ ...aboutAction(action), actor: action.actor, tenant: action.tenant, ...who })
}

/** If `work` is refused, the audit says that it was about this action. */
export const concerning = <T>(action: ActionRow, who: Who, work: Promise<T>): Promise<T> =>
  work.catch((error: unknown) => Promise.reject(naming(error, action, who)))

export async function loadOwnAction(
  gate: IdentityServices,
  owner: Owner,
  id: string,
  more?: Wanted
): Promise<Snapshot> {
  const snapshot = await loadOwner(gate, owner, { action: id, ...more })
  if (!snapshot) throw notFound('action')
  try {
    assertNotRevoked(snapshot)
  } catch (error) {
    throw naming(error, snapshot.find(id), {})
  }
  return recordExpiry(gate, snapshot, id)
}

export async function loadActionAsStaff(
  gate: StateServices,
  staff: Staff,
  id: string,
  as: keyof Who,
  more?: Wanted
): Promise<Snapshot> {
  const owner = await findOwner(gate.db, 'actions', id)
  const inAnyTenant = as === 'operator' && isAdmin(staff)
  if (!owner || (owner.tenant !== staff.tenant && !inAnyTenant)) throw notFound('action')
  return loadAction(gate, owner.actor, id, more)
}

/** The rows once `isUnderWay` no longer holds, or as they are after a brief wait. */
export async function waitBriefly(
  { state }: StateServices,
  given: Snapshot,
  isUnderWay: (rows: Snapshot) => boolean
): Promise<Snapshot> {
  const giveUpAt = performance.now() + BRIEF_WAIT_MS
  let snapshot = given
  for (let pause = 4; performance.now() < giveUpAt && isUnderWay(snapshot); pause = Math.min(pause * 2, 100)) {
    await sleep(pause)
    snapshot = await state.refresh(snapshot)
  }
  return snapshot
}

/** The rows once the action has stopped running, or as they are after a brief wait. */
export async function awaitResult(gate: StateServices, given: Snapshot, id: string): Promise<Snapshot> {
  if (given.action(id).status !== 'running') return given
  return waitBriefly(gate, given.widen({ action: id }), (rows) => statusAt(rows.action(id), gate.now()) === 'running')
}
