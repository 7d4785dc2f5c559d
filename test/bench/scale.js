// Compares a full database with an empty one, and a catalogue of 500 tools with one of 5.
// Usage: node test/bench/scale.js [--actions 1000000] [--audit 10000000] [--rounds 5]
import { parseArgs } from 'node:util'
import postgres from 'postgres'
import { openCluster } from './lib/cluster.js'
import { alternate } from './lib/compare.js'
import { FLOWS } from './lib/flows.js'
import { hardware, number, table } from './lib/format.js'
import { measure } from './lib/measure.js'
import { startServer } from './lib/server.js'
import { signIn } from './lib/users.js'
import buildWide from './lib/wide-app.js'

const defaults = { actions: '1000000', audit: '10000000', rounds: '5' }
const { values } = parseArgs({
  options: Object.fromEntries(
    Object.entries(defaults).map(([name, value]) => [name, { type: 'string', default: value }])
  )
})
const [actions, audit, rounds] = [values.actions, values.audit, values.rounds].map(Number)
const WIDE = new URL('lib/wide-app.js', import.meta.url)
const USERS = 2000

/** Copies of the rows that real writes left, spread over the benchmark's own users and the last 30 days. */
async function fill(databaseUrl) {
  const sql = postgres(databaseUrl, { max: 1 })
  const past = (count) => `generate_series(1, ${count}) n
    cross join lateral (select now() - interval '30 days' * (1 - n::float8 / ${count}) - interval '1 hour' as at) t
    cross join (select array_agg(actor) as actors from sessions) all_of`
  await sql.unsafe(`
    set search_path = toolgate;
    select add_partition('audit', current_date - day) from generate_series(0, 31) day;
    insert into actions (id, actor, session, tenant, tool, fingerprint, target, created, status, changed, revision, success, facts, ref, body, result)
    select (lpad(to_hex(to_ms(at)), 12, '0') || left(md5(n::text), 20))::uuid, actors[n % ${USERS} + 1], md5('s' || n / 5)::uuid, tenant, tool,
      md5('f' || n)::uuid, md5('t' || n / 2)::uuid, at, status, at, 1, nextval('success_order'), facts, ref, body, result
    from ${past(actions)} cross join (select * from actions where status = 'succeeded' limit 1) real;
    insert into idempotency_keys select actor, md5('k' || id)::uuid, id, created from actions where created > now() - interval '3 days';
    insert into audit (at, actor, session, action, key, mac, duration, tenant, event, decision, tool, version, policy, outcome, target)
    select t.at, actors[n % ${USERS} + 1], session, action, key, mac, duration, tenant, event, decision, tool, version, policy, outcome, target
    from ${past(audit)} cross join (select * from audit where event = 'result' limit 1) real`)
  await sql.unsafe('vacuum analyze')
  return sql
}

/** In use, sealing and counting keep up with the log. Here they first have to catch up with the copies. */
async function awaitBackground(sql) {
  const behind = () => sql`
    select (select max(seq) from toolgate.audit) > least((select max(through) from toolgate.audit_seals), (select seq from toolgate.audit_rollup_mark)) as yes
    from pg_sleep(1)`
  while ((await behind())[0].yes !== false);
  await sql`checkpoint`
  await sql.end()
}

const cluster = await openCluster()
const servers = []
async function enter(catalogue) {
  const databaseUrl = await cluster.createDatabase()
  const server = await startServer(WIDE, { databaseUrl, options: { catalogue } })
  servers.push(server)
  return { databaseUrl, server, users: await signIn(server.origin, USERS) }
}
const rate = (entrant, flow) => async () =>
  (await measure({ cluster, ...entrant, flow, connections: 64, seconds: 2 })).perSecond

async function startUpMs(databaseUrl, catalogue) {
  const started = performance.now()
  const app = await buildWide(databaseUrl, { catalogue })
  await app.ready()
  const ms = performance.now() - started
  await app.close()
  return ms
}

try {
  const full = await enter(5)
  await rate(full, 'write')()
  console.error(`Adding ${number(actions)} actions and ${number(audit)} audit rows`)
  await awaitBackground(await fill(full.databaseUrl))
  full.users = await signIn(full.server.origin, USERS)
  const [empty, wide] = [await enter(5), await enter(500)]
  const [slow, quick] = [await startUpMs(wide.databaseUrl, 500), await startUpMs(empty.databaseUrl, 5)]
  const rows = []
  for (const [flow, { label }] of Object.entries(FLOWS)) {
    const rates = await alternate({ empty: rate(empty, flow), full: rate(full, flow), wide: rate(wide, flow) }, rounds)
    rows.push([
      label,
      number(rates.empty),
      `${number(rates.full / rates.empty, 2)}×`,
      `${number(rates.wide / rates.empty, 2)}×`
    ])
  }
  console.log(`${table(['', 'Empty, 5 tools: flows/s', 'Full database', '500 tools'], rows)}

- Full: ${number(audit)} audit rows and ${number(actions)} actions. 64 connections; the median of ${rounds} rounds of 2 s.
- Start-up: ${number(slow)} ms with 500 tools, ${number(quick)} ms with 5.
- Hardware: ${hardware()}.`)
} finally {
  for (const server of servers) await server.stop()
  await cluster.close()
}
