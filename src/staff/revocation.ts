import { isWaiting } from '../../db/action-states.js'
import type { Page } from '../../db/paging.js'
import { findUnseen, forgetIfUnseen } from '../../db/queries/subjects.js'
import type { Person } from '../base/principal.js'
import { iso } from '../base/time.js'
import type { Revocation, RevocationChange } from '../contract/operations.js'
import { type Staff, tenantFor } from '../identity/access.js'
import { doubtsAbout, knownTenantFor } from '../identity/tenants.js'
import { lapse } from '../rules/status.js'
import { listPeople, type PeopleFilter } from './marked-people.js'
import type { StaffServices } from './services.js'
import { isKnown, similarIds } from './similar-ids.js'

const toRevocation = (
  pseudonym: string,
  { userId, tenantId }: Person,
  since: number | null
): Omit<Revocation, 'known'> => ({
  pseudonym,
  userId,
  revoked: since !== null,
  ...(since !== null && { revokedAt: iso(since) }),
  ...(tenantId && { tenantId })
})

/** It changes the actor's version, so no claim that was decided before it can commit after it, on any instance. */
export async function setRevoked(
  gate: StaffServices,
  person: Person,
  revoked: boolean,
  by?: Staff
): Promise<RevocationChange | undefined> {
  const stored = await gate.people.loadIfKnown(person, { unfinished: revoked })
  // Restoring somebody of whom nothing is kept must not make a record of them.
  if (!stored && !revoked) return undefined
  const known = await isKnown(gate, person)
  const doubts = known ? {} : await doubtsAbout(gate, person.tenantId, by)
  const similar = await similarIds(gate, person)
  const { result } = await gate.state.commit(
    stored ?? (await gate.people.load(person, { unfinished: revoked })),
    (edit) => {
      const changed = revoked !== (edit.actor.revoked !== null)
      edit.updateActor({ revoked: revoked ? (edit.actor.revoked ?? edit.now) : null })
      if (!stored) edit.updateActor({ usage: { ...edit.actor.usage, unseen: true } })
      edit.audit({
        event: revoked ? 'revoke' : 'restore',
        decision: changed ? 'allowed' : 'replayed',
        operator: by?.actor
      })
      // They could never run, and would keep their reservations and their places in the approvers' queue.
      for (const { id } of revoked ? edit.actions : []) {
        const action = edit.action(id)
        if (action.status === 'queued') lapse(edit, action, 'skipped', 'revoked')
        else if (isWaiting(action.status)) lapse(edit, action, 'expired', 'revoked')
      }
      return { ...toRevocation(edit.actor.id, person, edit.actor.revoked), changed }
    }
  )
  if (!revoked && !known) await forgetIfUnseen(gate.db, result.pseudonym)
  return { ...result, known, similar, ...doubts }
}

export async function listRevocations(
  gate: StaffServices,
  staff: Staff,
  filter: PeopleFilter
): Promise<Page<Revocation>> {
  const reader = { ...staff, tenant: tenantFor(staff, filter.tenantId) }
  const page = await listPeople(gate, reader, 'revoked', filter, toRevocation)
  // Somebody can be revoked before their tenant's first chat, so only an empty list casts doubt on the tenant.
  if (page.items.length === 0) await knownTenantFor(gate, staff, filter.tenantId)
  const unseen = await findUnseen(
    gate.db,
    page.items.map(({ pseudonym }) => pseudonym)
  )
  return { ...page, items: page.items.map((item) => ({ ...item, known: !unseen.has(item.pseudonym) })) }
}
