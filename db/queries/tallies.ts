import { and, between, eq, gt, type SQL, sql } from 'drizzle-orm'
import type { Database } from '../database.js'
import { type Period, within } from './conditions.js'
import { countRows, type Kind, RULE_COUNTS, type Span, startOf } from './rollups.js'
import { rowsOf } from './select.js'

/** Where a period's rolled-up rows are counted from. The rows that are not rolled up yet are always added. */
export interface Sources {
  rollups: (Period & { span: Span })[]
  /** Parts of an hour, counted row by row. */
  stretches: (Period & { firstSeq: number; lastSeq: number })[]
}

export interface Tallies {
  byTime: [start: number, kind: Kind, ms: number, count: number][]
  byTool: [tool: string, kind: Kind, code: string, reason: string, ms: number, count: number][]
}

/** Call it in the same snapshot in which the sources were chosen. */
export async function readTallies(
  db: Database,
  tenant: string,
  period: Period & { bucket: Span },
  { rollups, stretches }: Sources
): Promise<Tallies> {
  const { audit, auditRollups, auditRollupMark } = db.tables
  const [mark] = await db.orm.select().from(auditRollupMark)
  const rows = (part: Period, seqs: SQL) => countRows(db, and(eq(audit.tenant, tenant), seqs, within(audit.at, part)))
  const rolledUp = (part: Sources['rollups'][number]) =>
    rowsOf(
      db,
      auditRollups,
      eq(auditRollups.tenant, tenant),
      eq(auditRollups.span, part.span),
      within(auditRollups.start, part)
    )
  const fresh = [
    rows(period, gt(audit.seq, mark?.seq ?? 0)),
    ...stretches.map((part) => rows(part, between(audit.seq, part.firstSeq, part.lastSeq)))
  ].map((part) => sql`select * from ${part} part`)
  const parts = [sql`counted`, sql`(${RULE_COUNTS})`, ...rollups.map(rolledUp)].map(
    (part) => sql`select start, tool, kind, code, reason, ms, count from ${part} part`
  )
  const [answer] = await db.orm.execute<{ json: string }>(sql`
    with counted as (select * from (${sql.join(fresh, sql` union all `)}) c where kind is not null),
    parts as (${sql.join(parts, sql` union all `)})
    select json_build_object(
      'byTime', (select coalesce(json_agg(json_build_array(date_part('epoch', start) * 1000, kind, ms, count)), '[]') from (
        select ${startOf(period.bucket, sql`start`)} as start, kind, ms, sum(count) as count from parts group by 1, 2, 3) t),
      'byTool', (select coalesce(json_agg(json_build_array(tool, kind, code, reason, ms, count)), '[]') from (
        select tool, kind, code, reason, ms, sum(count) as count from parts group by 1, 2, 3, 4, 5) t)
    )::text as json`)
  return JSON.parse(answer?.json as string) as Tallies
}
