import { sql } from 'drizzle-orm'
import { type Database, relations } from '../database.js'
import { lacksPartition } from '../errors.js'

/** Gives every partitioned table its partitions from yesterday to a week ahead, so that no insert has to wait for one. */
export async function addPartitionsAhead(db: Database): Promise<void> {
  await db.orm.execute(sql`
    select ${sql.identifier(db.name)}.add_partition(parent, (now() at time zone 'UTC')::date + ahead)
    from (
      select relname::text as parent, ahead from ${relations(db)}, generate_series(-1, 7) ahead
      where relkind = 'p' order by 1, 2
    ) wanted`)
}

/** After a jump of the clock or the restore of an old backup, the partitions that were made ahead do not reach today. */
export const withPartitions = <T>(db: Database, write: () => Promise<T>): Promise<T> =>
  write().catch((error: unknown) =>
    lacksPartition(error) ? addPartitionsAhead(db).then(write) : Promise.reject(error)
  )
