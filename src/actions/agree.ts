// A person's yes or no, from the request to its answer. What follows from it is decided in `rules/agree.ts`.

import { hasSucceeded, statusAt } from '../../db/action-states.js'
import { type ActionRow, targetsOf } from '../../db/rows.js'
import { SECOND } from '../base/time.js'
import type { Action } from '../contract/actions.js'
import type { Staff } from '../identity/access.js'
import { type Agreement, approve, confirm, turnDown } from '../rules/agree.js'
import { type Evidence, NO_LOGIN_TIME } from '../rules/evidence.js'
import { refusalFor } from '../rules/explain.js'
import { draftsInView } from '../rules/repeats.js'
import type { Answer, Here, Step } from '../rules/steps.js'
import { stepsOf } from '../rules/transition.js'
import type { ActionBody } from '../state/action-body.js'
import type { Edit } from '../state/edit.js'
import type { Snapshot } from '../state/snapshot.js'
import type { Committed } from '../state/state.js'
import { drive, unlessLost } from './drive.js'
import { awaitResult, concerning, loadActionAsStaff, loadOwnAction, type Owner, principalOf, writeOf } from './load.js'
import { toAction } from './present.js'
import type { ActionServices } from './services.js'

type Rule = (edit: Edit, here: Here, agreement: Agreement) => Step

export function evidenceOf(gate: ActionServices, owner: Owner, drafts: readonly ActionRow[]): Evidence {
  const principal = principalOf(owner)
  const at = principal?.authTime === undefined ? undefined : principal.authTime * SECOND
  const guarded = drafts.find(({ facts }) => facts.stepUp)
  // Logging in again may never help this user, and only the app's developer can change that.
  if (guarded && at === undefined) gate.log.warn({ tool: guarded.tool }, NO_LOGIN_TIME)
  return { method: principal ? 'login' : 'visitor_token', by: drafts[0]?.actor as string, at }
}

export async function confirmAction(gate: ActionServices, owner: Owner, id: string, digest: string): Promise<Action> {
  const loaded = await loadOwnAction(gate, owner, id, { limited: true })
  const draft = loaded.action(id)
  return concerning(draft, {}, agree(gate, loaded, draft, confirm, digest, evidenceOf(gate, owner, [draft]), owner))
}

export async function approveAction(gate: ActionServices, staff: Staff, id: string, digest: string): Promise<Action> {
  const loaded = await loadActionAsStaff(gate, staff, id, 'approver', { limited: true })
  const waiting = loaded.action(id)
  const evidence: Evidence = { method: 'login', by: staff.actor, at: undefined }
  return concerning(waiting, { approver: staff.actor }, agree(gate, loaded, waiting, approve, digest, evidence))
}

async function agree(
  gate: ActionServices,
  loaded: Snapshot,
  action: ActionRow,
  rule: Rule,
  digest: string,
  evidence: Evidence,
  owner?: Owner
): Promise<Action> {
  const actionId = action.id
  const write = writeOf(gate, loaded, action, owner)
  const { body } = write
  const agreement = { actionId, body, digest, evidence }
  const steps = stepsOf(loaded, action)
  const rows = loaded.widen({ targets: [action, ...steps].flatMap(targetsOf) })
  const driving = drive(gate, rows, write, (edit, here) => rule(edit, here, agreement))
  const { result, snapshot } = await (steps.length > 0 ? unlessLost(gate, driving) : driving)

  // A second press waits for the first one's result.
  const settled = await awaitResult(gate, snapshot, actionId)
  const agreed = settled.action(actionId)
  const now = gate.now()
  const status = statusAt(agreed, now)
  if (hasSucceeded(status) || status === 'needs_approval' || status === 'queued' || status === 'accepted')
    return show(gate, { result: { ...result, actionId }, snapshot: settled }, owner ? 'user' : 'staff', body)
  throw refusalFor(loaded.vault, agreed, now, result.replayed).audited()
}

export async function declineAction(gate: ActionServices, owner: Owner, id: string): Promise<Action> {
  // With the drafts that may build on it.
  const loaded = await loadOwnAction(gate, owner, id, { drafts: draftsInView(gate.settings) })
  const declining = gate.state.commit(loaded, (edit) => turnDown(edit, id))
  return show(gate, await concerning(loaded.action(id), {}, declining), 'user')
}

/** `loaded` is from `loadActionAsStaff`. The customer is told `rejection`, which must be fit for that. */
export async function rejectAction(
  gate: ActionServices,
  { actor: approver }: Staff,
  loaded: Snapshot,
  id: string,
  rejection: string
): Promise<Action> {
  const rejecting = gate.state.commit(loaded, (edit) => turnDown(edit, id, approver, rejection))
  return show(gate, await concerning(loaded.action(id), { approver }, rejecting), 'staff')
}

function show(
  gate: ActionServices,
  { result, snapshot }: Committed<Answer>,
  reader: 'user' | 'staff',
  body?: ActionBody
): Action {
  const shown = toAction(gate, snapshot.vault, snapshot.action(result.actionId as string), reader, body)
  return result.replayed ? { ...shown, replayed: true } : shown
}
