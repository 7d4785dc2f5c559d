import { eq, sql } from 'drizzle-orm'
import { type Database, named, relations } from '../database.js'
import type { Tables } from '../schema/index.js'
import { timestamp } from './conditions.js'
import { callFunction, valuesOf } from './select.js'

export type RetentionRow = Tables['retention']['$inferSelect']
export type Log = RetentionRow['log']

export async function readRetention(db: Database): Promise<Record<Log, RetentionRow>> {
  const rows = await db.orm.select().from(db.tables.retention)
  return Object.fromEntries(rows.map((row) => [row.log, row])) as Record<Log, RetentionRow>
}

export async function saveRetention(db: Database, log: Log, fields: Partial<Omit<RetentionRow, 'log'>>): Promise<void> {
  await db.orm.update(db.tables.retention).set(fields).where(eq(db.tables.retention.log, log))
}

/** When the oldest partition that may be dropped ends, if there is one. */
export async function oldestExpiredEnd(db: Database, log: Log, before: number): Promise<number | undefined> {
  const expired = sql`${named(db, 'expired_partitions')}(${log}, ${timestamp(before)})`
  return (await valuesOf<number>(db, sql`select ${named(db, 'to_ms')}(ends)::float8 from ${expired} limit 1`))[0]
}

/** False if readers were in the way, or if another instance got there first. */
export const dropPartition = (db: Database, log: Log, before: number): Promise<boolean> =>
  callFunction(db, 'drop_partition', log, timestamp(before))

/** The tables in which dead rows could matter. Partitions are only ever added to, and then dropped. */
export function listWorthVacuuming(db: Database): Promise<string[]> {
  const isLarge = sql`relkind = 'r' and not relispartition and pg_total_relation_size(oid) > 1000000`
  return valuesOf(db, sql`select relname from ${relations(db)} where ${isLarge}`)
}

export async function vacuum(db: Database, table: string): Promise<void> {
  await db.orm.execute(sql`vacuum (analyze) ${named(db, table)}`)
}
