import { createRequire } from 'node:module'
import { pgSchema } from 'drizzle-orm/pg-core'
import t from 'tap'
import { migrate } from '#dist/db/migrate'
import { defineTables } from '#dist/db/schema/index'
import { openDatabase } from '#dist/src/state/storage'
import { startApp } from '../support/app.js'
import { freshDatabase } from '../support/database.js'

const { generateDrizzleJson, generateMigration } = createRequire(import.meta.url)('drizzle-kit/api')
const { query } = await startApp(t)

t.test('the migrations build exactly the tables that the Drizzle schema describes', async (t) => {
  await query('create schema described')
  for (const statement of await generateMigration(
    generateDrizzleJson({}),
    generateDrizzleJson(defineTables(pgSchema('described')))
  ))
    await query(statement)
  const describe = async (schema) => {
    const tables = `select c.oid, relname from pg_class c where relnamespace = '${schema}'::regnamespace and relkind in ('r', 'p') and not relispartition and relname <> 'migrations'`
    const rows = await query(`
      select concat_ws(' ', relname, attname, format_type(atttypid, atttypmod), attnotnull) as line
      from (${tables}) t join pg_attribute on attrelid = t.oid where attnum > 0 and not attisdropped
      union all
      select regexp_replace(pg_get_indexdef(indexrelid), '\\S+ ON (ONLY )?${schema}\\.', '') from (${tables}) t join pg_index on indrelid = t.oid
      union all
      select relname || pg_get_constraintdef(c.oid) from (${tables}) t join pg_constraint c on conrelid = t.oid where contype = 'c'`)
    return rows.map(({ line }) => line).sort()
  }
  const migrated = await describe('toolgate')
  t.ok(migrated.length > 100)
  t.same(migrated, await describe('described'))
})

t.test('migrating again does nothing, and a newer database is refused', async (t) => {
  const { options, drop } = await freshDatabase()
  const db = await openDatabase({
    name: 'toolgate',
    ...options,
    database: options.database && { url: options.database }
  })
  t.teardown(() => db.close().then(drop))
  await migrate(db)
  t.same(await migrate(db), [])
  await db.orm.execute(`insert into toolgate.migrations (name) values ('9999_future.sql')`)
  await t.rejects(migrate(db), /9999_future.sql, from a newer release/)
})
