import { randomUUID } from 'node:crypto'
import type { ActionRow, EntryKind, HandoffRow, HandoffStatus } from '../../db/rows.js'
import { timeOrderedId } from '../base/ids.js'
import { DAY } from '../base/time.js'
import type { HandoffCause } from '../contract/handoffs.js'
import { isAnonymous } from '../identity/standing.js'
import type { Edit } from '../state/edit.js'
import type { Rows } from '../state/snapshot.js'

export const LAPSE_HANDOFF = 'lapse handoff'
export const FORGET_CONTACTS = 'forget contacts'
export const DROP_UNDELIVERED = 'drop undelivered'

/** The session's handoffs that are not closed, of those that were loaded. */
export const activeHandoffs = ({ session, handoffs }: Rows): HandoffRow[] =>
  handoffs.filter((handoff) => handoff.session === session?.id && handoff.status !== 'closed')

/** Adds an entry that the chat's `updates` will tell of. */
export function tellChat(
  edit: Edit,
  { id: handoff, session }: HandoffRow,
  kind: EntryKind,
  said: { key: string; copy: string | null } = { key: randomUUID(), copy: null }
): void {
  edit.addEntry({ handoff, session, kind, ...said })
  edit.updateSession({ staffNews: edit.actor.version })
}

export function openHandoff(
  edit: Edit,
  { cause, session, action }: { cause: HandoffCause; session: string; action?: string }
): HandoffRow {
  const { actor, now } = edit
  const id = timeOrderedId(now)
  edit.audit({ event: 'handoff', decision: 'recorded', session, action, reason: cause, outcome: 'open' })
  edit.emit({ type: 'handoff', handoffId: id, cause, sessionId: session, ...(action && { actionId: action }) })
  if (cause === 'requested' && isAnonymous(edit)) edit.addJob(LAPSE_HANDOFF, id, { due: now + DAY })
  if (edit.session?.id === session) edit.updateSession({ handoffs: [...(edit.session.state.handoffs ?? []), id] })
  const handoff = edit.putHandoff({
    id,
    actor: actor.id,
    tenant: actor.tenant,
    session,
    cause,
    created: now,
    changed: now,
    action: action ?? null,
    status: 'open',
    taker: null,
    note: null,
    sealer: null,
    copy: null
  })
  if (cause === 'requested') tellChat(edit, handoff, 'open')
  return handoff
}

/** Asks a person to reverse `action`, once, however often its user tries. `about` is the action that they should look at. */
export function handOver(edit: Edit, action: ActionRow, cause: HandoffCause, about = action): void {
  if (action.facts.handoff) return
  const handoff = openHandoff(edit, { cause, session: action.session, action: about.id })
  edit.putAction({ ...action, facts: { ...action.facts, handoff: handoff.id } })
}

/** A chat hears when staff come and go, however many handoffs it has, and when its own request ends unanswered. */
function newsOf({ status, cause }: HandoffRow, wasWithStaff: boolean, withStaff: boolean): EntryKind | undefined {
  if (withStaff) return wasWithStaff ? undefined : 'taken'
  if (wasWithStaff) return status === 'open' ? 'requeued' : 'handed_back'
  return cause === 'requested' ? 'closed' : undefined
}

/** A member of staff, or the gate's own reason. */
type Mover = { operator: string; reason?: undefined } | { operator?: undefined; reason: 'lapsed' | 'settled' | 'login' }

/** The one way in which a handoff's status changes: with its chat's state, the chat's news and its audit row. */
export function moveHandoff(edit: Edit, handoff: HandoffRow, status: HandoffStatus, by: Mover): HandoffRow {
  const { id, session, action, cause } = handoff
  const { operator, reason = cause } = by
  const decision = operator ? 'allowed' : 'recorded'
  edit.audit({ event: 'handoff', decision, outcome: status, operator, reason, session, action })
  const taker = { open: null, taken: operator, closed: handoff.taker ?? operator }[status] ?? null
  const copy = status === 'closed' ? null : handoff.copy
  const moved = edit.putHandoff({ ...handoff, status, taker, copy, changed: edit.now })
  if (status === 'closed') edit.addJob(FORGET_CONTACTS, id)
  if (status === 'closed' && taker) edit.addJob(DROP_UNDELIVERED, id, { due: edit.now + DAY })
  if (edit.session?.id !== session) return moved

  const { handoffs: before = [], withStaff: wasWithStaff = false } = edit.session.state
  const active = status === 'closed' ? before.filter((other) => other !== id) : before
  // The chat's other handoffs are sure to be loaded only when staff come or go.
  const staffMoved = status === 'taken' || handoff.status === 'taken'
  const withStaff = staffMoved ? activeHandoffs(edit).some((other) => other.status === 'taken') : wasWithStaff
  edit.updateSession({ handoffs: active.length > 0 ? active : undefined, withStaff: withStaff || undefined })
  const news = newsOf(moved, wasWithStaff, withStaff)
  if (news) tellChat(edit, moved, news)
  return moved
}

/** The outcome is known now. Somebody who has taken its handoff may be talking to the customer, so that one stays. */
export function closeSettled(edit: Edit, { id }: ActionRow): void {
  for (const handoff of edit.handoffs)
    if (handoff.action === id && handoff.cause === 'outcome_unknown' && handoff.status === 'open')
      moveHandoff(edit, handoff, 'closed', { reason: 'settled' })
}
