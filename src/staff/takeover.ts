// What only the one who took a handoff may do.

import { randomUUID } from 'node:crypto'
import { findEntry } from '../../db/queries/handoffs.js'
import type { HandoffRow, SessionRow } from '../../db/rows.js'
import { forbidden, present, Refusal } from '../base/refusal.js'
import { iso } from '../base/time.js'
import { copiedNotes, noteReader } from '../calls/handoff.js'
import type { HandoffCause, LiveChat, SentReply, StaffReply } from '../contract/handoffs.js'
import { recordWork } from '../dialog/access-log.js'
import { assertNoSecret, openCopy, readLiveChat, sealCopy } from '../dialog/live-chat.js'
import { storeTurns } from '../dialog/log-turns.js'
import type { Staff } from '../identity/access.js'
import { identityOf } from '../identity/subject.js'
import { tellChat } from '../rules/handoffs.js'
import type { Rows } from '../state/snapshot.js'
import { customerOf } from './customer.js'
import { forgetContacts } from './handoff-jobs.js'
import { alreadyClosed, loadHandoff, requireHandoff } from './handoffs.js'
import type { StaffServices } from './services.js'

function obstacleFor(staff: Staff, { status, taker }: HandoffRow): Refusal | undefined {
  if (status === 'closed') return alreadyClosed()
  if (taker === staff.actor) return undefined
  const detail = taker ? 'A colleague has taken this handoff.' : 'Take this handoff first.'
  return forbidden('not_taker', detail)
}

export async function readHandoff(gate: StaffServices, staff: Staff, id: string): Promise<LiveChat> {
  const snapshot = await loadHandoff(gate, staff, id)
  const handoff = requireHandoff(snapshot, id)
  const { actor, tenant, session } = handoff
  const obstacle = obstacleFor(staff, handoff)
  const refused = obstacle?.extras.reason
  await recordWork(gate, staff, { access: 'handoff', reason: `Handoff ${id}`, refused, subject: actor, session })
  if (obstacle) throw obstacle
  const notes = copiedNotes(gate.keys, handoff) ?? (await noteReader(gate, [handoff]))(handoff)
  return {
    handoffId: id,
    ...(await customerOf(gate, tenant, actor)),
    ...present({ tenantId: tenant || undefined, actionId: handoff.action }),
    sessionId: session,
    locale: (snapshot.session as SessionRow).locale,
    cause: handoff.cause as HandoffCause,
    ...(await readLiveChat(gate, handoff, notes))
  }
}

function assertMayReply(staff: Staff, rows: Rows, id: string): HandoffRow {
  const handoff = requireHandoff(rows, id)
  const obstacle = obstacleFor(staff, handoff)
  if (obstacle) throw obstacle
  if (!rows.session || rows.session.state.closed || rows.actor.revoked !== null)
    throw new Refusal('not_pending', 'The chat has ended, so the customer would not get this.', {
      reason: 'chat_closed'
    })
  return handoff
}

export async function replyToHandoff(
  gate: StaffServices,
  staff: Staff,
  id: string,
  { text, id: given = randomUUID() }: StaffReply
): Promise<SentReply> {
  const snapshot = await loadHandoff(gate, staff, id)
  const key = gate.keys.hash('staff turn', id, given)
  const sent = requireHandoff(snapshot, id).taker === staff.actor && (await findEntry(gate.db, id, key))
  if (sent && (openCopy(gate.keys, sent) ?? text) !== text)
    throw new Refusal('idempotency_mismatch', 'Another reply was already sent with this `id`.')
  if (sent) return { id: key, at: iso(sent.at), replayed: true }
  const { actor, tenant, session } = assertMayReply(staff, snapshot, id)
  await assertNoSecret(gate, session, text, '/text')
  const at = gate.now()
  const principal = (await identityOf(gate, tenant, actor))?.principal
  // Logged first: a customer must never be told what the log lacks.
  const { stored } = await storeTurns(gate, { sessionId: session, principal, load: async () => snapshot }, [
    { at, seq: 0, key, turn: { role: 'staff', text } }
  ])
  const copy = sealCopy(gate.keys, { session, key }, text)
  try {
    const { result: sentAt } = await gate.state.commit(snapshot, (edit) => {
      tellChat(edit, assertMayReply(staff, edit, id), 'staff_message', { key, copy })
      edit.audit({ event: 'staff_message', decision: stored > 0 ? 'allowed' : 'replayed', operator: staff.actor })
      return edit.now
    })
    return { id: key, at: iso(sentAt) }
  } catch (error) {
    // It closed meanwhile, and the chat's memory may have learned from this reply after it was cleared.
    if (error instanceof Refusal && error.extras.reason === 'closed') await forgetContacts(gate, id)
    throw error
  }
}
