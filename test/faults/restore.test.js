// A backup is restored under instances that keep running, so every number goes back.
import t from 'tap'
import { eventually, startApp } from '../support/app.js'
import { needsServer, SECRET } from '../support/database.js'
import { startPostgres } from '../support/postgres.js'
import { createStore } from '../support/store.js'

await t.test('the audit after a restore', needsServer, async (t) => {
  const cluster = await startPostgres({ settings: { fsync: 'off' } })
  t.teardown(cluster.stop)
  const start = () => startApp(t, { tools: createStore().tools, storage: { database: cluster.url, secret: SECRET } })
  const worlds = [await start(), await start()]
  const [{ query, staff }] = worlds
  const auditor = staff('auditor')
  const verify = async () => (await auditor.post('/staff/audit/verify', {})).body
  const chats = await Promise.all(worlds.map((world) => world.user().chat()))
  async function callAndSeal(calls) {
    for (let call = 0; call < calls; call++) await chats[call % 2].call('order', { id: `missing-${call}` })
    return verify()
  }
  const isRolledUp = async () =>
    (await query(`select from toolgate.audit, toolgate.audit_rollup_mark m where audit.seq > m.seq`)).length === 0

  await callAndSeal(2)
  await cluster.client('pg_dump', '-Fc', '-f', 'backup', cluster.url)
  await callAndSeal(4)
  t.match(await callAndSeal(2), { ok: true, unsealedRows: 0 })
  await eventually(isRolledUp)

  // It may lose a deadlock against the running instances.
  await eventually(() => cluster.client('psql', '-c', 'drop schema toolgate cascade', cluster.url).catch(() => false))
  await cluster.client('pg_restore', '-d', cluster.url, '--single-transaction', 'backup')

  const restored = await callAndSeal(2)
  t.match(restored, { ok: false, unsealedRows: 0 })
  t.ok(
    restored.faults.every(({ kind }) => kind === 'seal'),
    'the lost end is reported, and no row is blamed'
  )
  await eventually(isRolledUp)
  const [{ refused }] = await query(
    `select sum(count)::int as refused from toolgate.audit_rollups where span = 'day' and kind = 'refused'`
  )
  t.equal(refused, 4, 'the roll-ups count the rows that there are')

  const [{ seq }] = await query(`select max(seq)::int as seq from toolgate.audit where event = 'call'`)
  await query('alter table toolgate.audit disable trigger append_only')
  await query(`delete from toolgate.audit where seq = ${seq}`)
  const faults = (await verify()).faults.filter(({ kind }) => kind !== 'seal')
  t.match(faults, [{ kind: 'deleted', seq }], 'a row from after the restore is protected')
})
