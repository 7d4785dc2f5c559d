import type { Page } from '../../db/paging.js'
import { addAccess, type NewAccess, UNCHANGED } from '../../db/queries/access-log.js'
import { eraseActor, saveHold } from '../../db/queries/subjects.js'
import type { NewAuditRow } from '../../db/rows.js'
import { type Person, personIn } from '../base/principal.js'
import { notFound, Refusal } from '../base/refusal.js'
import { iso } from '../base/time.js'
import type { Erasure, Hold, HoldChange, SubjectRequest } from '../contract/privacy.js'
import { type Access, recordAccess, toAccessRow } from '../dialog/access-log.js'
import type { Staff } from '../identity/access.js'
import { newActor, USER_ID } from '../identity/people.js'
import { type Identity, identityOf } from '../identity/subject.js'
import { signAudit } from '../state/audit-row.js'
import { listPeople, type PeopleFilter } from './marked-people.js'
import type { StaffServices } from './services.js'
import { noSuchPerson } from './similar-ids.js'

const OBSTACLES = {
  held: ['legal_hold', 'This person is under legal hold. Release the hold first.'],
  unfinished: [
    'unfinished_write',
    'One of this person’s writes is running or has an unknown outcome. Settle it first.'
  ],
  self: ['self', 'Nobody can erase themselves: the access log would no longer lead to them. Ask a colleague.']
} as const

/** Finds the person, and gives the row that the access log is to get. If they are not known, it has that already. */
export async function openSubject(
  gate: StaffServices,
  staff: Staff,
  access: Access['access'],
  { userId, reason }: SubjectRequest
): Promise<{ identity: Identity; row: NewAccess }> {
  const person = personIn(staff.tenant, userId)
  const subject = await gate.people.find(person)
  const identity = subject ? await identityOf(gate, staff.tenant, subject) : undefined
  const row = await toAccessRow(gate, staff, { access, reason, found: !!identity, subject, userId })
  if (identity) return { identity, row }
  await addAccess(gate.db, row)
  throw await noSuchPerson(gate, person)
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

export async function identify(gate: StaffServices, staff: Staff, pseudonym: string, reason: string): Promise<string> {
  const userId = (await identityOf(gate, staff.tenant, pseudonym))?.principal.userId
  await recordAccess(gate, staff, { access: 'identify', reason, found: !!userId, subject: pseudonym, userId })
  if (userId === undefined) throw notFound('person')
  return userId
}

export async function erase(gate: StaffServices, staff: Staff, request: SubjectRequest): Promise<Erasure> {
  const { identity, row } = await openSubject(gate, staff, 'erase', request)
  const { actor, principal } = identity
  const successor = newActor(staff.tenant)
  const heir = { ...successor, sealedUserId: gate.keys.vault(successor.salt).seal(request.userId, USER_ID) }
  const trace = { audit: auditOf(gate, staff, 'erase', actor), access: row }
  const result = actor === staff.actor ? 'self' : await eraseActor(gate.db, actor, heir, trace)
  if (result === 'gone') return refuseAsGone(gate, row)
  if (typeof result === 'string') {
    const [reason, detail] = OBSTACLES[result]
    await addAccess(gate.db, { ...row, outcome: reason })
    throw new Refusal('denied', detail, { reason }).audited({ event: 'erase', actor, operator: staff.actor })
  }
  gate.people.forget(principal)
  const { revoked, ...counts } = result
  return { ...counts, ...(revoked && { stillRevoked: true }) }
}

/** A colleague has erased them since they were found. */
async function refuseAsGone(gate: StaffServices, row: NewAccess): Promise<never> {
  await addAccess(gate.db, { ...row, outcome: 'not_found' })
  throw notFound('person')
}

const toHold = (pseudonym: string, { userId }: Person, since: number | null): Hold => ({
  pseudonym,
  userId,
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
  const { identity, row } = await openSubject(gate, staff, event, request)
  const saved = await saveHold(gate.db, identity.actor, held, (changed) => ({
    audit: auditOf(gate, staff, event, identity.actor, changed),
    access: changed ? row : { ...row, outcome: UNCHANGED }
  }))
  if (!saved) return refuseAsGone(gate, row)
  return { ...toHold(identity.actor, request, saved.since), changed: saved.changed }
}

export const listHolds = (gate: StaffServices, staff: Staff, filter: PeopleFilter): Promise<Page<Hold>> =>
  listPeople(gate, staff, 'held', filter, toHold)
