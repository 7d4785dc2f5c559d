import { isWaiting } from '../../db/action-states.js'
import type { Page } from '../../db/paging.js'
import type { Person } from '../base/principal.js'
import { iso } from '../base/time.js'
import type { Revocation, RevocationChange } from '../contract/operations.js'
import { type Staff, tenantFor } from '../identity/access.js'
import { lapse } from '../rules/status.js'
import { listPeople, type PeopleFilter } from './marked-people.js'
import type { StaffServices } from './services.js'
import { similarIds } from './similar-ids.js'

const toRevocation = (pseudonym: string, { userId, tenantId }: Person, since: number | null): Revocation => ({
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
  operator?: string
): Promise<RevocationChange | undefined> {
  const known = await gate.people.loadIfKnown(person, { unfinished: revoked })
  // Restoring somebody of whom nothing is kept must not make a record of them.
  if (!known && !revoked) return undefined
  const similar = await similarIds(gate, person)
  const { result } = await gate.state.commit(
    known ?? (await gate.people.load(person, { unfinished: revoked })),
    (edit) => {
      const changed = revoked !== (edit.actor.revoked !== null)
      edit.updateActor({ revoked: revoked ? (edit.actor.revoked ?? edit.now) : null })
      edit.audit({ event: revoked ? 'revoke' : 'restore', decision: changed ? 'allowed' : 'replayed', operator })
      // They could never run, and would keep their reservations and their places in the approvers' queue.
      for (const { id } of revoked ? edit.actions : []) {
        const action = edit.action(id)
        if (action.status === 'queued') lapse(edit, action, 'skipped', 'revoked')
        else if (isWaiting(action.status)) lapse(edit, action, 'expired', 'revoked')
      }
      return { ...toRevocation(edit.actor.id, person, edit.actor.revoked), changed }
    }
  )
  return { ...result, known: known !== undefined, similar }
}

export const listRevocations = (gate: StaffServices, staff: Staff, filter: PeopleFilter): Promise<Page<Revocation>> =>
  listPeople(gate, { ...staff, tenant: tenantFor(staff, filter.tenantId) }, 'revoked', filter, toRevocation)
