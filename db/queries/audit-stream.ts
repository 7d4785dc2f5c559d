import { and, getTableColumns, gt, lte, type SQL, sql } from 'drizzle-orm'
import type { Database } from '../database.js'
import type { AuditRow } from '../rows.js'
import { matching, type Period, within } from './conditions.js'
import { readingAudit } from './settled-audit.js'

const PAGE_ROWS = 2000

/**
 * The audit rows that match and were there at the start, oldest first, a page at a time. No connection is held between
 * pages. It trusts nothing about `seq`, which in a log that was tampered with may repeat or be out of range.
 */
export async function* streamAudit(db: Database, where: SQL | undefined): AsyncGenerator<AuditRow[]> {
  const { audit } = db.tables
  // To the microsecond, so that even the smallest change of time shows.
  const at = sql<number>`round(date_part('epoch', ${audit.at}) * 1e6) / 1e3`
  const columns = { ...getTableColumns(audit), at, seq: sql<string>`${audit.seq}` }
  const order = sql`${audit.seq} fetch first ${sql.raw(String(PAGE_ROWS))} rows with ties`
  const [end] = await db.orm.select({ seq: sql<string | null>`max(${audit.seq})` }).from(audit)
  for (let after: string | undefined; end?.seq && after !== end.seq; ) {
    const wanted = and(where, lte(columns.seq, end.seq), after === undefined ? undefined : gt(columns.seq, after))
    const rows = await readingAudit(db, 'read committed', ({ orm }) =>
      orm.select(columns).from(audit).where(wanted).orderBy(order)
    )
    after = rows.length < PAGE_ROWS ? end.seq : rows.at(-1)?.seq
    if (rows.length > 0) yield rows.map((row) => ({ ...row, seq: Number(row.seq) }))
  }
}

export type Copy = { seq: number; original: number }

/** The rows of a period that repeat an earlier row's signature. */
export function findCopies(db: Database, tenant: string | undefined, period: Period, limit: number): Promise<Copy[]> {
  const { audit } = db.tables
  const original = sql`min(${audit.seq}) over (partition by ${audit.mac})`.mapWith(Number).as('original')
  const twins = db.orm
    .select({ seq: audit.seq, original })
    .from(audit)
    .where(and(matching(audit.tenant, tenant), within(audit.at, period)))
    .as('twins')
  return db.orm.select().from(twins).where(gt(twins.seq, twins.original)).limit(limit)
}
