import { readdirSync, readFileSync } from 'node:fs'
import t from 'tap'
import { inTransaction } from '#dist/db/database'
import { startApp } from '../support/app.js'

const { gate } = await startApp(t)
const FOLDER = new URL('../../db/functions/', import.meta.url)

async function definitions({ orm }) {
  const rows = await orm.execute(`select proname || '.sql' as file, pg_get_functiondef(oid) as source
    from pg_proc where pronamespace = 'toolgate'::regnamespace order by 1`)
  return rows.map(({ file, source }) => [file, source])
}

t.test('the migrations leave the database with exactly the functions in db/functions', async (t) => {
  const files = readdirSync(FOLDER).sort()
  const [migrated, fromFiles] = await inTransaction(gate.db, async (tx) => {
    await tx.orm.execute('set local search_path = toolgate, pg_temp')
    const before = await definitions(tx)
    for (const file of files) await tx.orm.execute(readFileSync(new URL(file, FOLDER), 'utf8'))
    return [before, await definitions(tx)]
  })
  t.same(migrated.map(([file]) => file).sort(), files)
  t.same(migrated, fromFiles, 'after changing a file, copy it into a new migration')
})
