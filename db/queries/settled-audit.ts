import { sql } from 'drizzle-orm'
import type { Database } from '../database.js'
import { callFunction } from './select.js'

/** Where the next stretch of at most `size` audit rows ends. Every row up to there is committed, or never will be. */
export async function settledSeq(db: Database, after: number, size: number): Promise<number | undefined> {
  const seq = await callFunction<string | null>(db, 'settled_audit_seq', after, size)
  return seq === null ? undefined : Number(seq)
}

/**
 * A transaction for reading stretches of the audit. New rows outrun the planner's statistics, which makes it read and
 * sort a whole partition for every page.
 */
export const readingAudit = <T>(
  db: Database,
  isolationLevel: 'read committed' | 'repeatable read',
  work: (tx: Database) => Promise<T>
): Promise<T> =>
  db.orm.transaction(
    async (orm) => {
      await orm.execute(sql`
        select set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true),
          set_config('enable_sort', 'off', true), set_config('max_parallel_workers_per_gather', '0', true),
          set_config('work_mem', '32MB', true)`)
      return work({ ...db, orm })
    },
    { isolationLevel }
  )
