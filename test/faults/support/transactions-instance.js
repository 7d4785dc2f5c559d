// An instance whose tools write in the team's transactions, through four clients to two databases, and often go wrong.
import { setTimeout as sleep } from 'node:timers/promises'
import { Type } from '@sinclair/typebox'
import { drizzle } from 'drizzle-orm/postgres-js'
import {
  defineTool,
  drizzleTransaction,
  nodePostgresTransaction,
  postgresJsTransaction,
  ToolError
} from 'fastify-toolgate'
import pg from 'pg'
import postgres from 'postgres'
import postgres3 from 'postgres3'
import { listen } from './listen.js'
import { serve } from './processes.js'
import { seeded } from './random.js'

/** By default, postgres.js waits up to 20 s between its attempts to connect. */
const OPTIONS = { backoff: () => 0.1, onnotice: () => {} }
const version4 = (url) => postgres(url, OPTIONS)
/** With or without the gate, it ends the process if the server dies while a new connection fetches its types. */
const version3 = (url) => postgres3(url, { ...OPTIONS, fetch_types: false })

const throughDrizzle = (connect) => (url) => drizzleTransaction(drizzle(connect(url)))
const throughNodePostgres = (connectionString) => nodePostgresTransaction(new pg.Pool({ connectionString }))
const throughPostgresJs3 = (url) => postgresJsTransaction(version3(url))

/** For a client that takes one host only: one for each host, of which each transaction takes the primary's. */
function onPrimary(url, connect) {
  const hosts = url.match(/127\.0\.0\.1:\d+/g).map((host) => {
    const connectionString = `postgres://postgres@${host}/postgres`
    return { probe: new pg.Pool({ connectionString, max: 2 }).on('error', () => {}), client: connect(connectionString) }
  })
  const ifPrimary = async ({ probe, client }) => {
    const { rows } = await probe.query('select pg_is_in_recovery() as standby')
    if (rows[0].standby) throw new Error('not the primary')
    return client
  }
  return { ...hosts[0].client, begin: async (work) => (await Promise.any(hosts.map(ifPrimary))).begin(work) }
}

function writeTool(name, client, { timeoutMs, seed }) {
  const random = seeded(`${seed} ${name}`)
  // Pauses on both sides of the COMMIT, so that faults often strike there.
  const pause = () => sleep(20 * random.next())
  const begin = (work) => client.begin((tx) => work(tx).then(pause)).then(pause)

  const write = (kind) => async (context) => {
    const { tx, actionId, input } = context
    const query = (text, ...values) => client.query(tx, text, values.map(String))
    const [{ receipt }] = await query(
      `insert into entries (key, kind, tool, "order", account, cents)
      values ($1::text::uuid, $2::text, $3::text, $4::text, $5::text, $6::text::integer) returning receipt`,
      actionId,
      kind,
      name,
      input.order,
      input.account,
      input.cents
    )
    const addUp = () =>
      query(
        `insert into balances values ($1::text, $2::text::integer)
        on conflict (account) do update set cents = balances.cents + excluded.cents`,
        input.account,
        kind === 'payment' ? input.cents : -input.cents
      )
    const behaviours = [
      [1, () => Promise.reject(new ToolError('declined', 'It was declined.'))],
      [1, () => query('insert into balances values ($1::text, null)', input.account)],
      // It goes on after its time-out; one of two branches throws, and the other goes on.
      [0.5, () => sleep(timeoutMs * (1 + 2 * random.next())).then(addUp)],
      [1, () => Promise.all([Promise.reject(new Error('a bug')), sleep(100).then(addUp)])],
      // It carries on after a statement has failed, as one does when the connection is lost.
      [10, () => query('select pg_sleep(0.02)').then(addUp, addUp)],
      [86.5, () => pause().then(addUp)]
    ]
    await (kind === 'payment' ? random.weighted(behaviours) : addUp)()
    return { receipt }
  }

  return defineTool({
    name,
    version: '1',
    description: 'Move money.',
    risk: name.startsWith('pay') ? 'critical' : 'reversible',
    timeoutMs,
    input: Type.Object({ account: Type.String(), order: Type.String(), cents: Type.Integer() }),
    output: Type.Object({ receipt: Type.Integer() }),
    transaction: { ...client, begin },
    async target({ tx, input: { account } }) {
      if (tx) await client.query(tx, 'select 1 from balances where account = $1::text for update', [account])
      return { ref: `account:${account}`, tenantId: 'north', ownerId: account.split(':')[0].split('+'), data: null }
    },
    preview: ({ input }) => ({ title: `Pay ${input.cents} cents for ${input.order}` }),
    execute: write('payment'),
    undo: write('reversal')
  })
}

await serve(({ apart, timeoutMs, seed, ...options }) => {
  const clients = {
    creditHere: throughDrizzle(version4)(options.database),
    payHere: onPrimary(options.database, throughNodePostgres),
    creditOn3Here: onPrimary(options.database, throughPostgresJs3),
    creditApart: onPrimary(apart, throughNodePostgres),
    payApart: throughDrizzle(version4)(apart),
    payOn3Apart: onPrimary(apart, throughDrizzle(version3))
  }
  const tools = Object.entries(clients).map(([name, client]) => writeTool(name, client, { timeoutMs, seed }))
  return listen({ tools, onEvent: (event) => void process.send(event), ...options })
})
