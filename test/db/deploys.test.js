// A newer release arrives, while an instance of this one is running.
import { setTimeout as sleep } from 'node:timers/promises'
import postgres from 'postgres'
import t from 'tap'
import { migrate } from '#dist/db/migrate'
import { MIGRATIONS } from '#dist/db/migration-files'
import { openDatabase } from '#dist/src/state/storage'
import { run } from '../dialog/command.js'
import { say } from '../dialog/support.js'
import { pgbouncer, startPooler } from '../races/support/pgbouncer.js'
import { eventually, startApp } from '../support/app.js'
import { freshDatabase, needsServer } from '../support/database.js'
import { createStore } from '../support/store.js'

const NEXT = '9999_next.sql'
const NEW_COLUMN = 'alter table actions add column colour text'
const IS_NEWER = /has migration 9999_next\.sql, from a newer release\. Upgrade/

async function deploy(t, through = (url) => url) {
  const { options, drop } = await freshDatabase()
  t.teardown(drop)
  const store = createStore()
  const storage = { ...options, database: await through(options.database) }
  const running = await startApp(t, { tools: store.tools, storage })
  const user = running.user()
  const chat = await user.chat()
  const db = await openDatabase({ name: 'toolgate', database: { url: options.database } })
  const admin = postgres(options.database, { max: 2, connection: { application_name: 'pg_dump' } })
  t.teardown(() => Promise.all([db.close(), admin.end({ timeout: 0 })]))
  return {
    ...running,
    options,
    chat,
    admin,
    write: async () => {
      const order = store.addOrder(user)
      const { body } = await chat.call('setNote', { id: order.id, note: 'changed' })
      return { answer: body.code ?? body.status, ran: order.note === 'changed' }
    },
    /** Migrates as a release with one more migration would. */
    migrateWith: (text, waitMs) => {
      MIGRATIONS[NEXT] = text
      return migrate(db, waitMs).finally(() => delete MIGRATIONS[NEXT])
    },
    /** Holds what pg_dump holds, until the function that it resolves to is called. */
    backUp: async () => {
      const connection = await admin.reserve()
      const tables =
        await connection`select 'toolgate.' || tablename as name from pg_tables where schemaname = 'toolgate'`
      await connection.unsafe(`begin; lock table ${tables.map(({ name }) => name)} in access share mode`)
      return () => connection`commit`
    }
  }
}

const complaints = (logs) => logs.map((line) => JSON.parse(line).msg).filter((message) => IS_NEWER.test(message))

await t.test('a migration waits for a backup, and holds nobody up meanwhile', needsServer, async (t) => {
  const { write, migrateWith, backUp, admin } = await deploy(t)
  const endBackup = await backUp()
  const migrated = migrateWith(NEW_COLUMN)
  await sleep(300)
  t.same(
    await admin`select mode from pg_locks join pg_database d on d.oid = database where not granted and datname = current_database()`,
    []
  )
  t.same(await write(), { answer: 'succeeded', ran: true })
  await endBackup()
  t.same(await migrated, [NEXT])
})

await t.test('a migration gives up on a backup that goes on, and names it', needsServer, async (t) => {
  const { write, migrateWith, backUp } = await deploy(t)
  await backUp()
  await t.rejects(
    migrateWith(NEW_COLUMN, 0),
    /needs a migration, but pg_dump \(server process \d+\) keeps using its tables/
  )
  t.same(await write(), { answer: 'succeeded', ran: true })
})

await t.test('a migration lets go when it meets a lock halfway, and tries again', needsServer, async (t) => {
  const { write, migrateWith, admin } = await deploy(t)
  const holder = await admin.reserve()
  await holder`select pg_advisory_lock(7)`
  const migrated = migrateWith(`${NEW_COLUMN}; select pg_advisory_xact_lock(7)`)
  await eventually(async () => (await admin`select from pg_locks where objid = 7 and not granted`).length > 0)
  t.same(await write(), { answer: 'succeeded', ran: true })
  await holder`select pg_advisory_unlock(7)`
  t.same(await migrated, [NEXT])
})

await t.test('an instance that is older than the schema serves nothing, and says why', needsServer, async (t) => {
  const { write, migrateWith, chat, staff, nobody, logs, options, admin } = await deploy(t)
  await migrateWith(NEW_COLUMN)
  t.match((await say(chat, 'Hello')).body, { code: 'unavailable' })
  t.same(await write(), { answer: 'unavailable', ran: false })
  t.match((await staff('auditor').get('/staff/audit')).body, { code: 'unavailable' })
  t.equal((await nobody.get('/health')).status, 503)
  t.equal(complaints(logs).length, 1)
  t.same(await admin`select from toolgate.turns union all select from toolgate.actions`, [])

  await t.rejects(startApp(t, { storage: options }), IS_NEWER)
  t.match(await run(options, 'dialogs', 'export', '--no-tenant', '--reason', 'A test of the schema'), {
    code: 2,
    stderr: IS_NEWER
  })
})

await t.test('a transaction commits nothing on a newer schema', needsServer, async (t) => {
  const { migrateWith, query, admin } = await deploy(t)
  await migrateWith(NEW_COLUMN)
  await t.rejects(query('delete from toolgate.key_wraps'), { cause: { message: IS_NEWER } })
  t.equal((await admin`select from toolgate.key_wraps`).length, 1)
})

await t.test('a call that had to wait for the migration does not run after it', needsServer, async (t) => {
  const { write, migrateWith, admin } = await deploy(t)
  const migrated = migrateWith(`${NEW_COLUMN}; select pg_sleep(0.5)`)
  const isMigrating = () =>
    admin`select from pg_stat_activity where wait_event = 'PgSleep' and datname = current_database()`
  await eventually(async () => (await isMigrating()).length > 0)
  t.same(await write(), { answer: 'unavailable', ran: false })
  await migrated
})

const skip = needsServer.skip || (!pgbouncer && 'needs PgBouncer')
await t.test('an idle instance behind a pooler notices, even if its functions are gone', { skip }, async (t) => {
  const { migrateWith, nobody, logs } = await deploy(t, (url) => startPooler(t, url))
  await migrateWith('drop function pending_work, load_rows')
  await eventually(async () => (await nobody.get('/health')).status === 503)
  t.equal(complaints(logs).length, 1)
})
