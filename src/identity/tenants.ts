// A mistyped tenant has no records, which would read as a tenant in which nothing has happened.
import { hasHadChats, listTenants } from '../../db/queries/tenants.js'
import { Refusal } from '../base/refusal.js'
import type { TenantDoubts } from '../contract/common.js'
import type { Storage } from '../state/storage.js'
import { nearNames } from '../tools/near-names.js'
import { type Staff, tenantFor } from './access.js'

const folded = (name: string): string => name.trim().toLowerCase()

/** For a change, which may come before a tenant's first chat. Empty if the tenant is known, or is the caller's own. */
export async function doubtsAbout({ db }: Storage, tenant: string | undefined, by?: Staff): Promise<TenantDoubts> {
  if (!tenant || tenant === by?.tenant || (await hasHadChats(db, tenant))) return {}
  const known = await listTenants(db, 'sessions')
  const similar = [...known.filter((name) => folded(name) === folded(tenant)), ...nearNames(tenant, known)]
  return { unknownTenant: true, similarTenants: [...new Set(similar)] }
}

/** The tenant whose records a request looks at. Refuses one that has never had a chat. */
export async function knownTenantFor(storage: Storage, staff: Staff, asked: string | undefined): Promise<string> {
  const tenant = tenantFor(staff, asked)
  const { unknownTenant, similarTenants: [similar] = [] } = await doubtsAbout(storage, tenant, staff)
  if (!unknownTenant) return tenant
  const hint = similar ? ` Did you mean ${JSON.stringify(similar)}?` : ''
  throw new Refusal('not_found', `No tenant ${JSON.stringify(tenant)} has been seen.${hint}`, {
    reason: 'unknown_tenant'
  })
}
