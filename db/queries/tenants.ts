import { sql } from 'drizzle-orm'
import type { Database } from '../database.js'

/** The tenants that have a row in a table. It skips along the index, so it costs a probe for each and not a scan. */
export async function listTenants(db: Database, of: 'audit' | 'sessions'): Promise<string[]> {
  const table = db.tables[of]
  const rows = await db.orm.execute<{ name: string }>(sql`
    with recursive found (name) as (
      select min(tenant) from ${table} where tenant <> ''
      union all
      select (select min(tenant) from ${table} where tenant <> '' and tenant > name) from found where name is not null
    ) select name from found where name is not null`)
  return rows.map(({ name }) => name)
}

/** The audit outlasts the chats themselves. Its rows of no chat do not count: staff cause those by naming a tenant. */
export async function hasHadChats(db: Database, tenant: string): Promise<boolean> {
  const { audit, sessions } = db.tables
  const rows = await db.orm.execute(sql`
    select from ${sessions} where tenant <> '' and tenant = ${tenant}
    union all select from ${audit} where tenant <> '' and tenant = ${tenant} and session is not null
    limit 1`)
  return rows.length > 0
}
