import { setTimeout as sleep } from 'node:timers/promises'
import { sql } from 'drizzle-orm'
import { type Database, inTransaction, named, relations } from './database.js'
import { isLockedOut, SchemaIsNewer } from './errors.js'
import { MIGRATIONS } from './migration-files.js'
import { valuesOf } from './queries/select.js'

const WAIT_MS = 60_000
const POLL_MS = 100
/** Longer than the server's usual `deadlock_timeout`, after which autovacuum gives way. */
const LOCK_TIMEOUT_MS = 1250

/** Throws if the schema has a migration that this release lacks. */
export async function pendingMigrations(db: Database): Promise<string[]> {
  const known = Object.keys(MIGRATIONS)
  const [table] = await db.orm.execute(
    sql`select from pg_tables where schemaname = ${db.name} and tablename = 'migrations'`
  )
  const applied = table ? await valuesOf<string>(db, sql`select name from ${named(db, 'migrations')}`) : []
  const foreign = applied.find((name) => !known.includes(name))
  if (foreign) throw new SchemaIsNewer(db.name, foreign)
  return known.filter((file) => !applied.includes(file))
}

type User = { transaction: string; pid: number | null }

/** The other transactions that are using the schema's tables. Autovacuum is left out, since it gives way when asked. */
const listUsers = (db: Database): Promise<User[]> =>
  db.orm.execute<User>(sql`
    select distinct virtualtransaction as transaction, pid from pg_locks
    where granted and mode <> 'ShareUpdateExclusiveLock' and pid is distinct from pg_backend_pid()
      and database = (select oid from pg_database where datname = current_database())
      and relation in (select oid from ${relations(db)})`)

async function describeUser(db: Database, { pid }: User): Promise<string> {
  if (pid === null) return 'a prepared transaction'
  const [program] = await valuesOf<string>(db, sql`select application_name from pg_stat_activity where pid = ${pid}`)
  return `${program || 'a client'} (server process ${pid})`
}

/**
 * Waits for the transactions that are using the schema now, without asking for a lock. A request for one would queue
 * behind a backup, and every tool call would queue behind that request.
 */
async function outwaitUsers(db: Database, deadline: number): Promise<void> {
  for (let users = await listUsers(db); users[0]; ) {
    if (performance.now() > deadline) {
      throw new Error(
        `schema "${db.name}" needs a migration, but ${await describeUser(db, users[0])} keeps using its tables. ` +
          'Nothing has changed. Try again once that backup or query has ended.'
      )
    }
    await sleep(POLL_MS)
    const still = new Set((await listUsers(db)).map(({ transaction }) => transaction))
    users = users.filter(({ transaction }) => still.has(transaction))
  }
}

async function applyPending(tx: Database, deadline: number): Promise<string[]> {
  const schema = sql.identifier(tx.name)
  await tx.orm.execute(sql`select pg_advisory_xact_lock(hashtext('fastify-toolgate'), hashtext(${tx.name}))`)
  const pending = await pendingMigrations(tx)
  if (pending.length === 0) return []
  // Even after a long wait for another instance, short transactions get their time.
  await outwaitUsers(tx, Math.max(deadline, performance.now() + LOCK_TIMEOUT_MS))
  await tx.orm.execute(sql.raw(`set local lock_timeout = ${LOCK_TIMEOUT_MS}`))
  // IF NOT EXISTS would demand the right to create schemas even from the owner of an existing one.
  const [found] = await tx.orm.execute(sql`select from pg_namespace where nspname = ${tx.name}`)
  if (!found) await tx.orm.execute(sql`create schema ${schema}`)
  await tx.orm.execute(sql`set local search_path = ${schema}, pg_temp`)
  await tx.orm.execute(
    sql`create table if not exists migrations (name text primary key, applied timestamptz not null default now())`
  )
  // Running instances wait here, and then find that they are out of date. See SchemaGuard.
  await tx.orm.execute(sql`lock table migrations in access exclusive mode`)
  for (const file of pending) {
    await tx.orm.execute(sql.raw(MIGRATIONS[file] as string))
    await tx.orm.execute(sql`insert into migrations (name) values (${file})`)
  }
  return pending
}

/**
 * Applies what is missing, in one transaction under a lock, so that instances may start together. It gives up if the
 * tables stay in use for `waitMs`. An up-to-date schema takes no lock and needs no right to change it.
 */
export async function migrate(db: Database, waitMs = WAIT_MS): Promise<string[]> {
  if ((await pendingMigrations(db)).length === 0) return []
  for (const deadline = performance.now() + waitMs; ; ) {
    try {
      return await inTransaction(db, (tx) => applyPending(tx, deadline))
    } catch (error) {
      if (!isLockedOut(error) || performance.now() > deadline) throw error
    }
    // Somebody got to a table first. Those who queued behind this attempt catch up before the next.
    await sleep(LOCK_TIMEOUT_MS)
  }
}
