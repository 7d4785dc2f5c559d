import { type ActionStatus, statusAt } from '../../db/action-states.js'
import type { Page } from '../../db/paging.js'
import { addAccess, UNCHANGED } from '../../db/queries/access-log.js'
import { eraseActor, type Heir, saveHold, type Unfinished } from '../../db/queries/subjects.js'
import type { NewAuditRow } from '../../db/rows.js'
import { notFound, Refusal } from '../base/refusal.js'
import { iso } from '../base/time.js'
import type { Erasure, Hold, HoldChange, SubjectName, SubjectRequest } from '../contract/privacy.js'
import { recordAccess } from '../dialog/access-log.js'
import type { Staff } from '../identity/access.js'
import { newActor, USER_ID } from '../identity/people.js'
import { identityOf } from '../identity/subject.js'
import { signAudit } from '../state/audit-row.js'
import { listPeople, type PeopleFilter } from './marked-people.js'
import { type Name, nameIn, openSubject } from './open-subject.js'
import type { StaffServices } from './services.js'
import { wholeId } from './short-ids.js'

const OBSTACLES = {
  held: ['legal_hold', 'This person is under legal hold. Release the hold first.'],
  self: ['self', 'Nobody can erase themselves: the access log would no longer lead to them. Ask a colleague.']
} as const

/** Why a write stands in the way of an erasure, and what ends that. */
const REMEDIES: Partial<Record<ActionStatus, string>> = {
  running: 'is still running. Try again when it has ended.',
  accepted: 'waits for another system to report its outcome. Wait for that, or have an operator settle it.',
  unknown: 'has an unknown outcome. Have an operator settle it.'
}
const NAMED_ACTIONS = 5

function unfinishedWrites(actions: Unfinished[], now: number): [reason: string, detail: string] {
  const sentences = [
    `This person has ${actions.length === 1 ? 'an unfinished write' : `${actions.length} unfinished writes`}.`,
    ...actions.slice(0, NAMED_ACTIONS).map((action) => `Action ${action.id} ${REMEDIES[statusAt(action, now)]}`)
  ]
  return ['unfinished_write', sentences.join(' ')]
}

function auditOf(gate: StaffServices, staff: Staff, event: string, actor: string, changed = true): NewAuditRow {
  const decision = changed ? 'allowed' : 'replayed'
  return signAudit(gate.keys, gate.now(), {
    event,
    decision,
    tenant: staff.tenant,
    actor,
    operator: staff.actor
  })
}

export async function identify(
  gate: StaffServices,
  staff: Staff,
  shown: string,
  reason: string
): Promise<{ pseudonym: string; userId: string }> {
  const pseudonym = await wholeId(gate, { of: 'actors', tenant: staff.tenant, shown, path: '/pseudonym' })
  const userId = pseudonym && (await identityOf(gate, staff.tenant, pseudonym))?.principal.userId
  await recordAccess(gate, staff, { access: 'identify', reason, found: !!userId, subject: pseudonym, userId })
  if (!pseudonym || !userId) throw notFound('person')
  return { pseudonym, userId }
}

function heirOf(gate: StaffServices, tenant: string, userId: string): Heir {
  const actor = newActor(tenant)
  return { ...actor, sealedUserId: gate.keys.vault(actor.salt).seal(userId, USER_ID) }
}

export async function erase(gate: StaffServices, staff: Staff, request: SubjectRequest): Promise<Erasure> {
  const { subject, row } = await openSubject(gate, staff, 'erase', request)
  const { actor, principal, name } = subject
  const heir = principal && heirOf(gate, staff.tenant, principal.userId)
  const trace = { audit: auditOf(gate, staff, 'erase', actor), access: row }
  const result =
    actor === staff.actor ? 'self' : await eraseActor(gate.db, { actor, guestChat: name.sessionId }, heir, trace)
  // They were erased, or have logged in, since they were found. Asking again gives the answer for that.
  if (result === 'gone') return erase(gate, staff, request)
  if (typeof result === 'string' || 'unfinished' in result) {
    const [reason, detail] =
      typeof result === 'string' ? OBSTACLES[result] : unfinishedWrites(result.unfinished, gate.now())
    await addAccess(gate.db, { ...row, outcome: reason })
    throw new Refusal('denied', detail, { reason }).audited({ event: 'erase', actor, operator: staff.actor })
  }
  if (principal) gate.people.forget(principal)
  const { revoked, ...counts } = result
  return { ...counts, ...(revoked && { stillRevoked: true }) }
}

const toHold = (pseudonym: string, name: Name, since: number | null): Hold => ({
  pseudonym,
  ...nameIn(name),
  held: since !== null,
  ...(since !== null && { heldAt: iso(since) })
})

export async function setHold(
  gate: StaffServices,
  staff: Staff,
  request: SubjectRequest,
  held: boolean
): Promise<HoldChange> {
  const event = held ? 'hold' : 'release'
  const { subject, row } = await openSubject(gate, staff, event, request)
  const { actor, name } = subject
  const saved = await saveHold(gate.db, { actor, guestChat: name.sessionId }, held, (changed) => ({
    audit: auditOf(gate, staff, event, actor, changed),
    access: changed ? row : { ...row, outcome: UNCHANGED }
  }))
  if (!saved) return setHold(gate, staff, request, held)
  return { ...toHold(actor, name, saved.since), changed: saved.changed }
}

export const listHolds = (gate: StaffServices, staff: Staff, filter: PeopleFilter): Promise<Page<Hold>> =>
  listPeople(gate, staff, 'held', filter, toHold, toHold)

export const searchHolds = (gate: StaffServices, staff: Staff, sought: SubjectName): Promise<Page<Hold>> =>
  listHolds(gate, staff, nameIn(sought))
