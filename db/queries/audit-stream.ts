import { and, getTableColumns, type SQL, sql } from 'drizzle-orm'
import type { Database } from '../database.js'
import type { AuditRow } from '../rows.js'
import { matching } from './paging.js'
import { timestamp } from './rollups.js'
import { readingAudit } from './settled-audit.js'

const PAGE_ROWS = 2000

/**
 * The audit rows that match and were there at the start, oldest first, a page at a time. No connection is held between
 * pages. It trusts nothing about `seq`, which in a log that was tampered with may repeat or be out of range.
 */
export async function* streamAudit(db: Database, where: SQL | undefined): AsyncGenerator<AuditRow[]> {
  const { audit } = db.tables
  // To the microsecond, so that even the smallest change of time shows.
  const at = sql`round(date_part('epoch', at) * 1e6) / 1e3 as at`
  const columns = sql.join(
    Object.values(getTableColumns(audit)).map(({ name }) => (name === 'at' ? at : sql.identifier(name))),
    sql`, `
  )
  const [end] = await db.orm.execute<{ seq: string | null }>(sql`select max(seq)::text as seq from ${audit}`)
  for (let after: string | undefined; end?.seq && after !== end.seq; ) {
    const wanted = and(where, sql`seq <= ${end.seq}`, after === undefined ? undefined : sql`seq > ${after}`)
    const rows = await readingAudit(db, 'read committed', ({ orm }) =>
      orm.execute<Omit<AuditRow, 'seq'> & { seq: string }>(sql`
        select ${columns} from ${audit} where ${wanted} order by seq fetch first ${sql.raw(String(PAGE_ROWS))} rows with ties`)
    )
    after = rows.length < PAGE_ROWS ? end.seq : rows.at(-1)?.seq
    if (rows.length > 0) yield rows.map((row) => Object.assign(row, { seq: Number(row.seq) }) as AuditRow)
  }
}

export const ofTenant = (db: Database, tenant: string | undefined): SQL | undefined =>
  matching(db.tables.audit.tenant, tenant)

/** The rows of a period that repeat an earlier row's signature. */
export async function findCopies(
  db: Database,
  tenant: string | undefined,
  { from, to }: { from: number; to: number },
  limit: number
): Promise<{ seq: number; original: number }[]> {
  const { audit } = db.tables
  const rows = await db.orm.transaction(async (orm) => {
    await orm.execute(sql`set local jit = off`)
    return orm.execute<{ seq: number; original: number }>(sql`
      select seq::float8, original::float8 from (
        select seq, min(seq) over (partition by mac) as original
        from ${audit} where ${and(ofTenant(db, tenant), sql`at >= ${timestamp(from)} and at < ${timestamp(to)}`)}
      ) twin
      where seq > original limit ${limit}`)
  })
  return [...rows]
}
