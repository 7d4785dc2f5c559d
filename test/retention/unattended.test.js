import t from 'tap'
import { say } from '../dialog/support.js'
import { eventually, startApp } from '../support/app.js'
import { freshDatabase } from '../support/database.js'
import { count, inThePast } from './past.js'

const { options: storage, drop } = await freshDatabase()
t.teardown(drop)

await t.test('an app that kept everything is shut down', async (t) => {
  const world = await startApp(t, { storage, retention: { dialogDays: 1000, auditDays: 1000 } })
  await inThePast(world, 500, async () => t.equal((await say(await world.user().chat(), 'Long ago')).status, 201))
  await world.query(`
    insert into toolgate.access_log (at, tenant, access, reason)
    select now() - interval '500 days', 'north', 'search', repeat('x', 500) from generate_series(1, 2500)`)
})

await t.test('the next start catches up by itself, and the embedded database gives the space back', async (t) => {
  const world = await startApp(t, { storage })
  for (const table of ['turns', 'audit', 'access_log', 'sessions'])
    await t.resolves(
      eventually(async () => (await count(world, table)) === 0, 60_000),
      table
    )
  if (!storage.dataDir) return
  const size = async () => (await world.query(`select pg_relation_size('toolgate.access_log')::integer as n`))[0].n
  await t.resolves(eventually(async () => (await size()) < 100_000))
})
