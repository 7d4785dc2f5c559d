// One suite for every client: whatever a tool does with `tx`, "nothing changed" is true.
import { randomUUID } from 'node:crypto'
import { readFile } from 'node:fs/promises'
import { setTimeout as sleep } from 'node:timers/promises'
import t from 'tap'
import { ROUTINES } from '#dist/src/app/background'
import { eventually } from '../support/app.js'
import { administer, needsServer, serverUrl } from '../support/database.js'
import { barrier, openBusiness, startScripted } from './business.js'
import { hasOrms, SERVER_CLIENTS } from './clients.js'

const SUCCEEDED = { status: 'succeeded' }
const FAILED = { actionStatus: 'failed', effect: 'none' }
const CONFLICT = { ...FAILED, code: 'tool_failed', reason: 'conflict' }
const OVER = /used after its transaction|already (committed|rolled back)|Transaction already closed/
const raising = (code) => `do $$ begin raise sqlstate '${code}'; end $$`
const bug = () => Promise.reject(new Error('a bug'))
/** What a statement was refused with, and the errors inside that. */
const refusalOf = (statement) =>
  Promise.resolve()
    .then(statement)
    .then(
      () => 'it ran',
      (error) => `${error.message} ${error.cause?.message}`
    )

// Its transactions would wait at the barriers that are meant for writes.
delete ROUTINES.outcomes
const role = `patient_${randomUUID().slice(0, 8)}`
const business = serverUrl && (await openBusiness())
const { owner, booked } = business || {}
const transactions = {}
const closers = []
const clients = Object.entries(serverUrl ? SERVER_CLIENTS : {}).map(([name, client], index) => {
  const tools = { plain: `plain${index}`, hasty: `hasty${index}`, strict: `strict${index}`, asRole: `asRole${index}` }
  const [plain, strict] = [client.connect(business.url), client.connect(business.url, { isolation: 'serializable' })]
  const hooks = {}
  closers.push(plain.close, strict.close)
  Object.assign(transactions, {
    [tools.plain]: plain.transaction,
    [tools.hasty]: plain.transaction,
    [tools.strict]: {
      ...strict.transaction,
      begin: (work) => strict.transaction.begin((tx) => work(tx).then(() => hooks.beforeCommit?.()))
    },
    [tools.asRole]: {
      ...plain.transaction,
      begin: (work) =>
        plain.transaction.begin(async (tx) => {
          await client.sql(tx, `set local role ${role}`)
          await work(tx)
        })
    }
  })
  const select = async (tx, text) => Object.values((await plain.transaction.query(tx, `select ${text}`, []))[0])[0]
  return { ...client, name, tools, hooks, select }
})
await owner?.unsafe(`create role ${role}; grant select, insert on bookings to ${role}`)
const { app, write, errors, user, gate } = serverUrl
  ? await startScripted(t, transactions, { timeoutMs: (tool) => (tool.startsWith('hasty') ? 1000 : 10_000) })
  : {}
t.teardown(async () => {
  if (!business) return
  await app.close()
  for (const close of closers) await close()
  await business.close()
  await administer(`drop role ${role}`)
})

/** `slot(name)` is a name that no other test or client uses. */
function forEachClient(title, check, applies = () => true) {
  t.test(title, { ...needsServer, jobs: clients.length }, async (t) => {
    for (const client of clients.filter(applies))
      t.test(client.name, (t) => check(t, { ...client, slot: (name) => `${title}, ${client.name}: ${name}` }))
  })
}

t.test(
  'Prisma and TypeORM are among the clients',
  {
    skip: needsServer.skip || (!hasOrms && 'needs `npm run setup --prefix test/bookings/orms`')
  },
  async (t) => t.has(Object.keys(SERVER_CLIENTS).slice(-2), ['Prisma', 'TypeORM'])
)

forEachClient('a role that `begin` takes needs no rights on the gate’s table', async (t, { tools, ...client }) => {
  const execute = async ({ tx }) => {
    t.equal(await client.select(tx, 'current_user::text'), role)
    await client.insert(tx, client.slot('a'))
  }
  t.match(await write(tools.asRole, { execute }), SUCCEEDED)
  t.equal((await booked(client.slot('a'))).length, 1)
})

forEachClient('nor does a role that a callback takes', async (t, { tools, sql, insert, slot }) => {
  const target = ({ tx }) => sql(tx, `set local role ${role}`)
  t.match(await write(tools.plain, { target, execute: ({ tx }) => insert(tx, slot('a')) }), SUCCEEDED)
  t.same(await booked(slot('a')), [slot('a')])
})

forEachClient('no statement follows a lost connection', async (t, { tools, sql, insert, select, slot }) => {
  const losses = {
    'while it is idle': async (tx) => {
      await owner`select pg_terminate_backend(${await select(tx, 'pg_backend_pid()')}, 5000)`
      // The pool replaces the connection meanwhile, as it would for other requests.
      await write(tools.plain, {})
    },
    'during a statement': (tx) => sql(tx, 'select pg_terminate_backend(pg_backend_pid())').catch(() => {})
  }
  for (const [when, lose] of Object.entries(losses)) {
    let credit
    const execute = async ({ tx }) => {
      await insert(tx, slot(`debit ${when}`))
      await (credit = lose(tx).then(() => insert(tx, slot(`credit ${when}`))))
    }
    t.match(await write(tools.plain, { execute }), FAILED, when)
    await t.rejects(credit, /transaction|connection|Failed query|released/i)
    t.same(await booked(slot(`debit ${when}`), slot(`credit ${when}`)), [])
  }
})

forEachClient('a time-out ends neither the process nor the next write', async (t, { tools, sql, insert, slot }) => {
  for (const [how, stall] of Object.entries({ idle: () => sleep(1500), busy: (tx) => sql(tx, 'select pg_sleep(9)') })) {
    let late = Promise.resolve()
    const execute = async ({ tx }) => {
      await insert(tx, slot(how))
      await (late = refusalOf(() => stall(tx)).then(() => refusalOf(() => insert(tx, slot(`${how}, late`)))))
    }
    t.match(await write(tools.hasty, { execute }), { ...FAILED, reason: 'timeout' })
    t.match(await late, OVER)
    t.same(await booked(slot(how), slot(`${how}, late`)), [])
    const atOnce = barrier(4)
    const next = await Promise.all(
      [1, 2, 3, 4].map(() => write(tools.plain, { execute: () => Promise.race([atOnce(), sleep(500)]) }))
    )
    t.match(next, Array(4).fill(SUCCEEDED))
  }
})

forEachClient(
  'a savepoint works, and its handle ends with the transaction',
  async (t, { tools, savepoint, insert, slot }) => {
    const execute = async ({ tx }) => {
      await savepoint(tx, async (inner) => insert(inner, slot('kept')))
      await t.rejects(
        savepoint(tx, async (inner) => {
          await insert(inner, slot('dropped'))
          await readFile('no such file')
        }),
        /ENOENT/
      )
      await insert(tx, slot('next'))
    }
    t.match(await write(tools.plain, { execute }), SUCCEEDED)

    const [isInside, isOver] = [barrier(2), barrier(2)]
    let late = Promise.resolve()
    let outer
    const stray = async (inner) => {
      await (late = isInside()
        .then(isOver)
        .then(() => refusalOf(() => insert(inner, slot('stray')))))
    }
    const branching = ({ tx }) => Promise.all([(outer = savepoint(tx, stray)), isInside().then(bug)])
    t.match(await write(tools.plain, { execute: branching }), FAILED)
    await isOver()
    t.match(await late, OVER)
    await t.rejects(outer, OVER)
    t.same(await booked(slot('kept'), slot('dropped'), slot('next'), slot('stray')), [slot('kept'), slot('next')])
  },
  // With a savepoint open, TypeORM rolls back only to that, and gives the connection to its next user as it is.
  ({ name, savepoint }) => savepoint && name !== 'TypeORM'
)

forEachClient(
  'a statement that was built in time cannot run later',
  async (t, { tools, insert, slot }) => {
    let built
    const execute = ({ tx }) => {
      built = insert(tx, slot('late'))
      return bug()
    }
    t.match(await write(tools.plain, { execute }), FAILED)
    t.match(await refusalOf(() => built), OVER)
    t.same(await booked(slot('late')), [])
  },
  // These send a statement at once.
  ({ name }) => !['node-postgres', 'TypeORM'].includes(name)
)

forEachClient('statements that are under way roll back too', async (t, { tools, sql, insert, slot }) => {
  const slots = [1, 2, 3].map(slot)
  let all = Promise.resolve()
  const execute = ({ tx }) => {
    all = Promise.allSettled([sql(tx, 'select pg_sleep(0.1)'), ...slots.map((name) => insert(tx, name))])
    return sleep(20).then(bug)
  }
  t.match(await write(tools.plain, { execute }), FAILED)
  await all
  t.same(await booked(...slots), [])
})

forEachClient(
  'and so does a nested write of several statements',
  async (t, { tools, slot }) => {
    await owner`insert into bookings values (${slot('a')})`
    const upsert = Array.from({ length: 100 }, (_, n) => ({
      where: { id: `${n}` },
      create: { id: `${n}` },
      update: {}
    }))
    let nested = Promise.resolve()
    const execute = async ({ tx }) => {
      nested = Promise.allSettled([tx.booking.update({ where: { slot: slot('a') }, data: { reminders: { upsert } } })])
      await eventually(async () => (await owner`select from pg_locks where relation = 'reminders'::regclass`).count)
      await bug()
    }
    t.match(await write(tools.plain, { execute }), FAILED)
    await nested
    t.same([...(await owner`select id from reminders`)], [])
  },
  ({ name }) => name === 'Prisma'
)

forEachClient('a tool cannot end the transaction', async (t, { tools, sql, insert, slot }) => {
  for (const statement of ['COMMIT', 'select 1; end;', 'rollback']) {
    const [before, after] = [slot(`before ${statement}`), slot(`after ${statement}`)]
    for (const ending of [bug, () => {}]) {
      const execute = async ({ tx }) => {
        await insert(tx, before)
        await refusalOf(() => sql(tx, statement))
        await refusalOf(() => insert(tx, after))
        return ending()
      }
      t.match(await write(tools.plain, { execute }), FAILED, statement)
      t.same(await booked(before, after), [])
    }
  }
  t.ok(errors.some(({ tool, code }) => tool === tools.plain && code === 'TX_ENDED_BY_TOOL'))
})

forEachClient('a broken constraint is a conflict, and leaves the breaker closed', async (t, client) => {
  const { tools, sql, insert, slot } = client
  const who = user({ tenantId: randomUUID() })
  await owner`insert into bookings values (${slot('taken')})`
  for (let count = 0; count <= gate.settings.breaker.failures; count++)
    t.match(await write(tools.plain, { execute: ({ tx }) => insert(tx, slot('taken')) }, who), CONFLICT)
  const deferred = ({ tx }) => sql(tx, `insert into seats values ('twice'), ('twice')`)
  t.match(await write(tools.plain, { execute: deferred }, who), CONFLICT, 'also one that only the COMMIT finds')
  t.match(await write(tools.plain, { execute: ({ tx }) => sql(tx, 'set constraints all immediate') }, who), SUCCEEDED)
})

forEachClient('serializable writes of different rows do not collide', async (t, { tools, hooks, ...client }) => {
  await write(tools.strict, {})
  await owner`analyze toolgate_fence.outcomes`
  const [allInside, levels] = [barrier(3), []]
  hooks.beforeCommit = barrier(3)
  const execute = async ({ tx, actionId }) => {
    levels.push(await client.select(tx, `current_setting('transaction_isolation')`))
    await client.insert(tx, actionId)
    await allInside()
  }
  // A write that fails before its COMMIT must not keep the others waiting.
  const answers = await Promise.all([1, 2, 3].map(() => write(tools.strict, { execute }).finally(hooks.beforeCommit)))
  t.match(answers, Array(3).fill(SUCCEEDED))
  t.same(levels, Array(3).fill('serializable'), 'each ran once')
})

forEachClient('a collision is tried again, last check included', async (t, { tools, sql, insert, slot }) => {
  for (const [step, code] of Object.entries({ target: '40001', authorize: '40P01', execute: '40001' })) {
    const steps = []
    const script = Object.fromEntries(
      ['target', 'authorize', 'execute'].map((name) => [
        name,
        async ({ tx }) => {
          steps.push(name)
          if (name === 'execute') await insert(tx, slot(step))
          if (name === step && steps.filter((done) => done === step).length <= 3) await sql(tx, raising(code))
        }
      ])
    )
    t.match(await write(tools.plain, script), SUCCEEDED, `in ${step}`)
    t.equal(steps.filter((name) => name === 'target').length, 4)
    t.same(await booked(slot(step)), [slot(step)])
  }
  let tries = 0
  const always = ({ tx }) => sql(tx, raising('40001'), tries++)
  t.match(await write(tools.plain, { execute: always }), { ...FAILED, reason: 'collision' })
  t.equal(tries, 4)
})

forEachClient('also one that only the COMMIT finds', async (t, { tools, hooks, sql, select, slot }) => {
  const [a, b] = [slot('a'), slot('b')]
  await owner`insert into counters values (${a}), (${b})`
  const bothRead = barrier(2)
  hooks.beforeCommit = barrier(2)
  const copy = (from, to) => ({
    async execute({ tx }) {
      const count = await select(tx, `count from counters where name = '${from}'`)
      await bothRead()
      await sql(tx, `update counters set count = ${count + 1} where name = '${to}'`)
    }
  })
  const both = [copy(a, b), copy(b, a)].map((script) => write(tools.strict, script).finally(hooks.beforeCommit))
  t.match(await Promise.all(both), [SUCCEEDED, SUCCEEDED])
  t.same((await owner`select count from counters where name in (${a}, ${b}) order by 1`.values()).flat(), [1, 2])
})
