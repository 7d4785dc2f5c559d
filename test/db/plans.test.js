// A plan is made once for each connection, whatever the tables hold at that moment, and is then kept.
import { randomUUID } from 'node:crypto'
import t from 'tap'
import { inTransaction } from '#dist/db/database'
import { toLoad } from '#dist/db/hot-statements'
import { startApp } from '../support/app.js'

const { gate } = await startApp(t)
const [actor, session, action] = [randomUUID(), randomUUID(), randomUUID()]
const others = { fingerprint: randomUUID(), key: randomUUID(), guestKey: randomUUID(), targets: [randomUUID()] }
const REQUESTS = {
  'a named action': { actor, action, limited: true },
  'a write': { actor, session, since: 0, drafts: 30, limited: true, ...others },
  'a revocation': { actor, unfinished: true }
}

const fill = (count) => `
  insert into toolgate.actions (id, actor, session, tenant, tool, fingerprint, target, created, status, changed, revision,
    facts, ref, body)
  select case n when 1 then '${action}' else gen_random_uuid() end, '${actor}', '${session}', '', 'tool',
    gen_random_uuid(), gen_random_uuid(), now(), 'expired', now(), 1, '{}', '', repeat('x', 300)
  from generate_series(1, ${count}) n`

/** How many rows of `actions`, or entries of its indexes, the request reads. */
async function rowsRead({ orm }, request) {
  const count = `select sum(pg_stat_get_xact_tuples_returned(oid))::int as rows from pg_class
    where oid = 'toolgate.actions'::regclass
      or oid in (select indexrelid from pg_index where indrelid = 'toolgate.actions'::regclass)`
  const { requests, unfinished } = toLoad([request])
  const [before] = await orm.execute(count)
  await orm.execute(`select toolgate.load_rows('${requests}', '${unfinished}')`)
  const [after] = await orm.execute(count)
  return after.rows - before.rows
}

const MOMENTS = {
  'the tables are empty': [],
  'they are full, before the first ANALYZE': [fill(2000)],
  'they are full and analyzed': [fill(2000), 'analyze toolgate.actions']
}

for (const [moment, statements] of Object.entries(MOMENTS)) {
  t.test(`a load reads none of a user’s past actions, if it was planned when ${moment}`, async (t) => {
    const rolledBack = new Error('rolled back')
    const work = async (tx) => {
      for (const statement of ['truncate toolgate.actions cascade', ...statements, 'discard plans'])
        await tx.orm.execute(statement)
      await rowsRead(tx, REQUESTS['a write'])
      if (statements.length === 0) await tx.orm.execute(fill(2000))
      for (const [name, request] of Object.entries(REQUESTS)) t.ok((await rowsRead(tx, request)) < 10, name)
      t.ok((await rowsRead(tx, { actor, session, all: true })) >= 2000, 'the count is of what is read')
      throw rolledBack
    }
    await t.rejects(inTransaction(gate.db, work), rolledBack)
  })
}
