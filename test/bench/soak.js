// One instance at full load from an empty database, then beside a slow tool and a locked row, then overloaded.
// Usage: node test/bench/soak.js [--minutes 10] [--heap MB]
import assert from 'node:assert/strict'
import { parseArgs } from 'node:util'
import postgres from 'postgres'
import { openCluster } from './lib/cluster.js'
import { Connection, expectAnswer } from './lib/connection.js'
import { FLOWS, newNote, read, write } from './lib/flows.js'
import { hardware, number, table } from './lib/format.js'
import { closedLoop, openLoop } from './lib/load.js'
import { startServer } from './lib/server.js'
import { inTurn, signIn } from './lib/users.js'

const { values } = parseArgs({ options: { minutes: { type: 'string', default: '10' }, heap: { type: 'string' } } })
const STEPS = 10
const OVERLOAD = { times: 5, seconds: 10, maxConnections: 4000 }

const cluster = await openCluster()
const databaseUrl = await cluster.createDatabase()
const sql = postgres(databaseUrl, { max: 2 })
const execArgv = values.heap ? [`--max-old-space-size=${values.heap}`] : []
const server = await startServer(new URL('lib/wide-app.js', import.meta.url), { databaseUrl, execArgv })
const { origin } = server
const load = (users, run, seconds) => closedLoop({ origin, connections: 64, seconds, flow: inTurn(users, run) })

/** Runs `work`, and adds the server's highest resident memory meanwhile, in MB. */
async function withPeak(work) {
  let [peak, running] = [0, true]
  const watch = async () => {
    for (; running; await new Promise((resolve) => setTimeout(resolve, 250)))
      peak = Math.max(peak, (await server.usage()).rss / 1e6)
  }
  const watching = watch()
  const result = await work().finally(() => (running = false))
  await watching
  return { ...result, peak }
}

async function soak() {
  const flows = Object.values(FLOWS)
  const rows = []
  let users
  for (let step = 1; step <= STEPS; step++) {
    // Agent tokens last 15 minutes.
    if (step === 1 || values.minutes > 12) users = await signIn(origin, 2000)
    let turn = 0
    const mixed = (connection, user) => flows[turn++ % flows.length].run(connection, user)
    const { perSecond, p99, peak } = await withPeak(() => load(users, mixed, (values.minutes * 60) / STEPS))
    rows.push([number((step * values.minutes) / STEPS, 1), number(perSecond), number(p99), number(peak)])
    console.error(rows.at(-1).join('  '))
  }
  return table(['Minute', 'mixed flows/s', 'p99 ms', 'peak MB'], rows)
}

/** 100 users each wait two seconds for their tool, and one user's row stays locked while they keep calling. */
async function besideTrouble(users, unlucky) {
  const [locked, ...slow] = unlucky
  const seconds = 4
  const slowNote = async (connection, user) =>
    expectAnswer(await connection.request('POST', '/tools/slowNote', { token: user.token, body: newNote(user) }), 200)
  return sql.begin(async (tx) => {
    await tx`select from toolgate.actors where id = (select actor from toolgate.sessions where id = ${locked.sessionId}) for update`
    const connection = await Connection.open(origin)
    const [others] = await Promise.all([
      load(users, write, seconds),
      closedLoop({ origin, connections: slow.length, seconds, flow: inTurn(slow, slowNote) }),
      assert.rejects(read(connection, locked), { status: 503 })
    ])
    connection.close()
    return others
  })
}

async function overload(capacity) {
  const users = await signIn(origin, OVERLOAD.maxConnections + 1)
  const count = async () => ({
    ...(await server.usage()),
    ...(await sql`select count(*)::int as stored from toolgate.actions where status = 'succeeded'`)[0]
  })
  const before = await count()
  const result = await withPeak(() =>
    openLoop({ origin, ...OVERLOAD, rate: capacity * OVERLOAD.times, flow: inTurn(users, write) })
  )
  const after = await count()
  assert.deepEqual([...result.errors], [], 'Every request is answered or shed')
  assert.deepEqual([after.effects - before.effects, after.stored - before.stored], [result.completed, result.completed])
  return result
}

try {
  console.log(await soak())
  const users = await signIn(origin, 2000)
  const unlucky = users.splice(0, 101)
  const calm = await load(users, write, 4)
  const troubled = await besideTrouble(users, unlucky)
  const over = await overload(calm.perSecond)
  const after = await load(users, write, 4)
  console.log(`
- Beside 100 slow calls and a locked row, other users' writes: ${number(troubled.perSecond / calm.perSecond, 2)}× the throughput; p99 ${number(troubled.p99)} ms against ${number(calm.p99)} ms.
- Offered ${OVERLOAD.times}× its ${number(calm.perSecond)} writes/s for ${OVERLOAD.seconds} s: ${number(over.completed)} done (${number(over.perSecond)}/s, p99 ${number(over.p99)} ms), ${number(over.shed)} shed with 503 and Retry-After, ${number(over.unsent)} unsent because all ${number(OVERLOAD.maxConnections)} connections were busy; peak ${number(over.peak)} MB. Effects and stored actions equal the acknowledged writes. Afterwards ${number(after.perSecond)} writes/s.
- Hardware: ${hardware()}.`)
} finally {
  await server.stop()
  await sql.end()
  await cluster.close()
}
