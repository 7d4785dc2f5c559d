import { type ActionStatus, statusAt } from '../../db/action-states.js'
import type { PageRequest } from '../../db/paging.js'
import { listActionRows } from '../../db/queries/actions.js'
import type { ActionRow } from '../../db/rows.js'
import { notFound } from '../base/refusal.js'
import type { Action, ActionFilter, ActionPage } from '../contract/actions.js'
import type { Vault } from '../crypto/vault.js'
import { loadAsAgent } from '../identity/sessions.js'
import { assertNotRevoked } from '../identity/standing.js'
import type { Agent } from '../identity/tokens.js'
import { isKnownToChat } from '../rules/repeats.js'
import { openResult } from '../state/action-body.js'
import { openEach } from '../state/vaults.js'
import { loadOwnAction, loadOwner, type Owner } from './load.js'
import { toAction } from './present.js'
import type { ActionServices } from './services.js'
import { endingSpoiled } from './spoiled.js'

/** A user sees all of their actions; an agent or a guest, those that its chat session has proposed or repeated. */
export type Reader = { agent: Agent; owner?: undefined } | { agent?: undefined; owner: Owner }

/** Comes before a model is shown actions. Its chat's log learns the personal fields of those that ran in another chat. */
export async function shareOutputs(
  gate: ActionServices,
  { sessionId }: Agent,
  vault: Vault,
  actions: readonly ActionRow[]
): Promise<void> {
  for (const action of actions) {
    const tool = gate.tools.get(action.tool)
    if (tool && action.session !== sessionId)
      await gate.listener.sawFields(sessionId, tool, 'output', openResult(vault, action).output)
  }
}

export async function getAction(gate: ActionServices, { agent, owner }: Reader, id: string): Promise<Action> {
  const snapshot = agent ? await loadAsAgent(gate, agent, { action: id }) : await loadOwnAction(gate, owner, id)
  const action = snapshot.action(id)
  if (agent && !isKnownToChat(snapshot, action)) throw notFound('action')
  const [current = action] = await endingSpoiled(gate, [action])
  if (agent) await shareOutputs(gate, agent, snapshot.vault, [current])
  return toAction(gate, snapshot.vault, current, agent ? 'agent' : 'user')
}

/** Those that still have `status`, if one was asked for, once spoiled approvals have been ended. */
async function upToDate(
  gate: ActionServices,
  actions: ActionRow[],
  { status, now }: { status: ActionStatus | undefined; now: number }
): Promise<ActionRow[]> {
  return (await endingSpoiled(gate, actions)).filter((action) => !status || statusAt(action, now) === status)
}

export async function listActions(
  gate: ActionServices,
  { agent, owner }: Reader,
  filter: ActionFilter
): Promise<ActionPage> {
  const snapshot = agent ? await loadAsAgent(gate, agent) : await loadOwner(gate, owner)
  const session = agent?.sessionId ?? filter.sessionId
  if (!snapshot || session !== (filter.sessionId ?? session)) return { items: [] }
  assertNotRevoked(snapshot)
  const query = { actor: snapshot.actor.id, session, status: filter.status, now: gate.now() }
  const page = await listActionRows(gate.db, query, filter)
  const actions = await upToDate(gate, page.items, query)
  if (agent) await shareOutputs(gate, agent, snapshot.vault, actions)
  return {
    ...page,
    items: actions.map((action) => toAction(gate, snapshot.vault, action, agent ? 'agent' : 'user'))
  }
}

/** The actions that wait for staff. No tenant means all of them. */
export async function readQueue(
  gate: ActionServices,
  tenant: string | undefined,
  status: 'needs_approval' | 'unknown' | 'accepted',
  request: PageRequest
): Promise<ActionPage> {
  const query = { tenant, status, now: gate.now() }
  const page = await listActionRows(gate.db, query, request)
  const rows = await upToDate(gate, page.items, query)
  return { ...page, items: await openEach(gate, rows, (action, vault) => toAction(gate, vault, action, 'staff')) }
}
