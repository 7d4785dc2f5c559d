import { listSubjects } from '../../db/queries/subjects.js'
import { type Principal, personIn } from '../base/principal.js'
import { Vault } from '../crypto/vault.js'
import type { Storage } from '../state/storage.js'
import { USER_ID } from './people.js'
export interface Identity {
  actor: string
  principal: Principal
  vault: Vault
  held: boolean
}

type Actor = string | null | undefined

/** The people behind pseudonyms, in any tenant unless one is given. An anonymous or an erased one has none. */
async function identitiesOf({ db, keys }: Storage, actors: Actor[], only?: string): Promise<Map<Actor, Identity>> {
  const ids = actors.flatMap((actor) => actor ?? [])
  const identities = new Map<Actor, Identity>()
  for (const { id, tenant, salt, held, sealedUserId } of ids.length > 0 ? await listSubjects(db, ids) : []) {
    if (!salt || tenant !== (only ?? tenant)) continue
    const vault = keys.vault(salt)
    const principal = personIn(tenant, vault.open(sealedUserId, USER_ID))
    identities.set(id, { actor: id, principal, vault, held: held !== null })
  }
  return identities
}

export const identityOf = async (storage: Storage, tenant: string, actor: string): Promise<Identity | undefined> =>
  (await identitiesOf(storage, [actor], tenant)).get(actor)

/** Looks up the pseudonym that each row names, and gives a function from a row to its user id. */
export async function userIdsOf<Row>(
  storage: Storage,
  rows: readonly Row[],
  actorOf: (row: Row) => Actor,
  only?: string
): Promise<(row: Row) => string | undefined> {
  const identities = await identitiesOf(storage, rows.map(actorOf), only)
  return (row) => identities.get(actorOf(row))?.principal.userId
}
