import { sql } from 'drizzle-orm'
import { type Database, named } from '../database.js'

/** Gives every partitioned table its partitions from yesterday to a week ahead, so that no insert has to wait for one. */
export async function addPartitionsAhead(db: Database): Promise<void> {
  await db.orm.execute(sql`
    select ${named(db, 'add_partition')}(parent, (now() at time zone 'UTC')::date + ahead)
    from (
      select relname::text as parent, ahead
      from pg_class join pg_namespace n on n.oid = relnamespace, generate_series(-1, 7) ahead
      where nspname = ${db.name} and relkind = 'p' order by 1, 2
    ) wanted`)
}
