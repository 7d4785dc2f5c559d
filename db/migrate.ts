import { sql } from 'drizzle-orm'
import { type Database, inTransaction, named } from './database.js'
import { MIGRATIONS } from './migration-files.js'
import { valuesOf } from './queries/select.js'

async function pendingMigrations(db: Database): Promise<string[]> {
  const known = Object.keys(MIGRATIONS)
  const [table] = await db.orm.execute(
    sql`select from pg_tables where schemaname = ${db.name} and tablename = 'migrations'`
  )
  const applied = table ? await valuesOf<string>(db, sql`select name from ${named(db, 'migrations')}`) : []
  const foreign = applied.find((name) => !known.includes(name))
  if (foreign) {
    throw new Error(`schema "${db.name}" has migration ${foreign}, from a newer release. Upgrade fastify-toolgate.`)
  }
  return known.filter((file) => !applied.includes(file))
}

/**
 * Applies what is missing, in one transaction under a lock, so that instances may start together.
 * An up-to-date schema takes no lock and needs no right to change it.
 */
export async function migrate(db: Database): Promise<string[]> {
  if ((await pendingMigrations(db)).length === 0) return []
  return inTransaction(db, async (tx) => {
    const schema = sql.identifier(db.name)
    await tx.orm.execute(sql`select pg_advisory_xact_lock(hashtext('fastify-toolgate'), hashtext(${db.name}))`)
    // IF NOT EXISTS would demand the right to create schemas even from the owner of an existing one.
    const [found] = await tx.orm.execute(sql`select from pg_namespace where nspname = ${db.name}`)
    if (!found) await tx.orm.execute(sql`create schema ${schema}`)
    await tx.orm.execute(sql`set local search_path = ${schema}, pg_temp`)
    await tx.orm.execute(
      sql`create table if not exists migrations (name text primary key, applied timestamptz not null default now())`
    )
    const pending = await pendingMigrations(tx)
    for (const file of pending) {
      await tx.orm.execute(sql.raw(MIGRATIONS[file] as string))
      await tx.orm.execute(sql`insert into migrations (name) values (${file})`)
    }
    return pending
  })
}
