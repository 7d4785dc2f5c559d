// What the team's database itself holds to, whatever its client does; and how the gate's objects get there.
import { randomUUID } from 'node:crypto'
import { drizzle } from 'drizzle-orm/postgres-js'
import {
  drizzleTransaction,
  fenceSql,
  kyselyTransaction,
  nodePostgresTransaction,
  postgresJsTransaction
} from 'fastify-toolgate'
import pg from 'pg'
import postgres from 'postgres'
import postgres3 from 'postgres3'
import t from 'tap'
import { TeamDatabase } from '#dist/src/actions/team-database'
import { ROUTINES } from '#dist/src/app/background'
import { eventually } from '../support/app.js'
import { administer, needsServer, serverUrl } from '../support/database.js'
import { barrier, openBusiness, startScripted } from './business.js'
import { SERVER_CLIENTS } from './clients.js'

const FAILED = { actionStatus: 'failed', effect: 'none' }
const book = (tx, slot) => tx.query('insert into bookings values ($1)', [slot])

delete ROUTINES.outcomes

/** A new business, and an app with the tools that `toolsOn(transaction, business)` names. */
async function start(t, toolsOn, { login, ...options } = {}) {
  const business = await openBusiness()
  const url = Object.assign(new URL(business.url), login && { username: login, password: login })
  const { transaction, close } = SERVER_CLIENTS['node-postgres'].connect(url.href, { max: 2 })
  const site = await startScripted(t, toolsOn(transaction, business), options)
  t.teardown(() => site.app.close().then(close).then(business.close))
  return { ...business, ...site, transaction, codes: () => site.errors.map(({ code }) => code) }
}

t.test('past its deadline nothing commits, however an adapter shapes its rows', needsServer, async (t) => {
  let typeOrm
  const { write, booked, codes } = await start(t, (transaction, { url }) => {
    const counting = (isCounted) => ({
      ...transaction,
      async query(tx, text, values) {
        const { rows, rowCount, command } = await tx.query(text, values)
        return isCounted(command) ? [rows, rowCount] : rows
      }
    })
    typeOrm = SERVER_CLIENTS.TypeORM?.connect(url)
    return {
      counted: counting((command) => ['UPDATE', 'DELETE'].includes(command)),
      alwaysCounted: counting(() => true),
      ...(typeOrm && { typeOrm: typeOrm.transaction })
    }
  })
  for (const tool of ['counted', ...(typeOrm ? ['typeOrm'] : [])]) {
    // To the server, this is a process that has stalled.
    const execute = async ({ tx, actionId }) => {
      await book(tx, tool)
      await tx.query(`update toolgate_fence.outcomes set deadline = now() where action = $1`, [actionId])
    }
    t.match(await write(tool, { execute }), { ...FAILED, reason: 'rolled_back' }, tool)
    t.same(await booked(tool), [])
    t.match(await write(tool, { execute: ({ tx }) => book(tx, tool) }), { status: 'succeeded' })
  }
  await typeOrm?.close()

  t.match(await write('alwaysCounted', { execute: () => t.fail('it ran') }), FAILED)
  t.equal(codes().at(-1), 'TX_BAD_ADAPTER')
})

t.test('a client whose statements the gate cannot see', needsServer, async (t) => {
  const events = []
  const { write, booked, codes, user } = await start(
    t,
    (transaction) => ({
      own: {
        begin: (work) => transaction.begin((client) => work({ send: (...statement) => client.query(...statement) })),
        query: async (tx, text, values) => (await tx.send(text, values)).rows
      }
    }),
    { onEvent: (event) => events.push(event) }
  )
  const insert = (tx, slot) => tx.send('insert into bookings values ($1)', [slot])
  const committing = async ({ tx }) => {
    await insert(tx, 'early')
    await tx.send('commit')
  }
  t.match(await write('own', { execute: committing }), { code: 'outcome_unknown' })
  t.same([await booked('early'), codes()], [[], ['2D000']], 'the server refuses its COMMIT')

  for (const [slot, ending] of Object.entries({ returns() {}, throws: () => Promise.reject(new Error('a bug')) })) {
    const who = user()
    const execute = async ({ tx }) => {
      await tx.send('rollback')
      await insert(tx, slot)
      await ending()
    }
    const { code, actionId } = await write('own', { execute }, who)
    t.equal(code, 'outcome_unknown', 'what it wrote after its own ROLLBACK is not denied')
    await eventually(() => events.some((event) => event.code === 'outcome_unknown' && event.actionId === actionId))
    t.same([await booked(slot), (await who.action(actionId)).status], [[slot], 'unknown'])
  }
})

t.test('a collision is not tried again once the deadline leaves no time for that', needsServer, async (t) => {
  const { write } = await start(t, (book) => ({ book }), { timeoutMs: 1000 })
  let tries = 0
  const execute = ({ tx }) => {
    tries++
    return tx.query(`select pg_sleep(0.85); do $$ begin raise serialization_failure; end $$`)
  }
  t.match(await write('book', { execute }), FAILED)
  t.ok(tries < 4)
})

t.test('a loader that waits for the pool is named as the cause', needsServer, async (t) => {
  const { write, transaction, errors } = await start(t, (book) => ({ book }), { timeoutMs: 1000 })
  await write('book', {})
  const poolIsEmpty = barrier(2)
  const target = () => poolIsEmpty().then(() => transaction.begin(async () => {}))
  const answers = await Promise.all([write('book', { target }), write('book', { target })])
  t.ok(answers.some(({ reason }) => reason === 'timeout'))
  t.match(
    errors.find(({ code }) => code === 'TX_NOT_USED'),
    { message: /second connection.*Use `tx`/ }
  )
})

t.test('a table that was made by hand for 0.2.0', needsServer, async (t) => {
  const login = `app_${randomUUID().slice(0, 8)}`
  await administer(`create role ${login} login password '${login}'`)
  const { write, owner, errors, transaction } = await start(t, (book) => ({ book }), { login })
  const [committed, fenced] = [randomUUID(), randomUUID()]
  await owner.unsafe(`create schema toolgate_fence;
    create table toolgate_fence.outcomes (action uuid primary key, deadline timestamptz not null, outcome text);
    grant usage on schema toolgate_fence to ${login};
    grant select, insert, update, delete on toolgate_fence.outcomes to ${login};
    insert into toolgate_fence.outcomes values ('${committed}', now(), 'sealed'), ('${fenced}', now(), null)`)

  t.match(await write('book', { execute: () => t.fail('it ran') }), FAILED)
  t.match(errors, [{ code: 'TX_FENCE_MISSING', message: /fenceSql\('toolgate'\)/ }])
  await owner.unsafe(fenceSql() + fenceSql())
  t.match(await write('book', {}), { status: 'succeeded' }, 'works after the upgrade step, without a restart')

  const database = new TeamDatabase(transaction, 'toolgate')
  for (const [id, outcome] of [
    [committed, 'sealed'],
    [fenced, undefined]
  ]) {
    t.equal(await database.run((open) => database.outcomes.enter(open, id, 1000)), false)
    t.equal(await database.run((open) => database.outcomes.fence(open, id)), outcome)
  }
  await owner.unsafe(`drop owned by ${login}`)
  await administer(`drop role ${login}`)
})

t.test('the functions give a stranger no access to the table', needsServer, async (t) => {
  const login = `stranger_${randomUUID().slice(0, 8)}`
  await administer(`create role ${login} login password '${login}'`)
  const { write, owner, codes } = await start(t, (book) => ({ book }), { login })
  await owner.unsafe(fenceSql())
  t.match(await write('book', { execute: () => t.fail('it ran') }), FAILED)
  t.same(codes(), ['42501'])
  await administer(`drop role ${login}`)
})

t.test('an adapter refuses what it cannot use', async (t) => {
  const pool = new pg.Pool({ connectionString: serverUrl })
  t.throws(() => nodePostgresTransaction(pool, { isolation: 'SERIALIZABLE; --' }), /`isolation` must be one of/)
  t.throws(() => nodePostgresTransaction(pool, { isolationLevel: 'serializable' }), /`isolationLevel` is not a setting/)
  t.throws(() => drizzleTransaction(pool), /drizzleTransaction: it needs a client that has the method `transaction`/)
  t.throws(() => kyselyTransaction({ transaction() {} }), /give it `{ pool }`/)
  const hosts = 'postgres://127.0.0.1:1,127.0.0.1:2/clinic'
  t.throws(() => postgresJsTransaction(postgres3(hosts)), /postgres.js 3 with several hosts/)
  t.throws(() => drizzleTransaction(drizzle(postgres3(hosts))), /postgres.js 3 with several hosts/)
  t.doesNotThrow(() => postgresJsTransaction(postgres(hosts)))
  t.throws(() => fenceSql('a"b'), /the `name` of the plugin/)
})
