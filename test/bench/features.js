// Times the features that a tool or a chat can opt into, in process, on a small and a ten-times-larger input.
// Usage: node test/bench/features.js [--seconds 1] [--only text]
import assert from 'node:assert/strict'
import { parseArgs } from 'node:util'
import { Type } from '@sinclair/typebox'
import { drizzle } from 'drizzle-orm/postgres-js'
import { z } from 'zod'
import { defineTool, drizzleTransaction, routeTool } from '../../dist/plugins/index.js'
import build, { OPTIONS } from './contenders/toolgate.js'
import { openCluster } from './lib/cluster.js'
import { alternate } from './lib/compare.js'
import { hardware, number, table } from './lib/format.js'
import { linesOf } from './lib/wide-app.js'

const { values } = parseArgs({
  options: { seconds: { type: 'string', default: '1' }, only: { type: 'string', default: '' } }
})
const CALLERS = 32
const SIZES = [1, 10]

const cluster = await openCluster()
const url = await cluster.createDatabase()
const db = drizzle(url)

const Line = Type.Object({ sku: Type.String(), title: Type.String(), cents: Type.Integer() })
const input = Type.Object({ accountId: Type.String(), n: Type.Integer(), lines: Type.Array(Line) })
const output = Type.Object({ count: Type.Integer() })
const { target, undo } = OPTIONS.tools[1]
const common = {
  version: '1',
  description: 'Import order lines.',
  risk: 'reversible',
  target,
  undo,
  preview: ({ input }) => ({ title: `Import ${input.lines.length} lines` })
}
const plain = { ...common, input, output, execute: ({ input }) => ({ count: input.lines.length }) }
const zodLine = z.object({ sku: z.string(), title: z.string(), cents: z.int() })
const tools = [
  defineTool({ ...plain, name: 'plain' }),
  defineTool({
    ...plain,
    name: 'zod',
    input: z.object({ accountId: z.string(), n: z.int(), lines: z.array(zodLine) }),
    output: z.object({ count: z.int() })
  }),
  routeTool('POST /lines', { ...common, name: 'route' }),
  defineTool({ ...plain, name: 'transactional', transaction: drizzleTransaction(db) }),
  defineTool({ ...plain, name: 'authorized', authorize: ({ input }) => input.n > 0 }),
  defineTool({
    ...plain,
    name: 'ruled',
    rules: Array.from({ length: 10 }, (_, n) => ({
      id: `rule-${n}`,
      text: `Rule ${n}.`,
      deny: ({ input }) => input.n < -n
    }))
  }),
  defineTool({ ...plain, name: 'confirmed', risk: 'critical' }),
  defineTool({ ...plain, name: 'step', risk: 'critical', replaces: false }),
  defineTool({
    ...plain,
    name: 'transactionalStep',
    risk: 'critical',
    replaces: false,
    transaction: drizzleTransaction(db)
  }),
  defineTool({ ...plain, name: 'reserved', risk: 'critical', reserve() {}, release() {} })
]
const app = await build(url, { tools })
app.post('/lines', { schema: { body: input, response: { 200: output } } }, ({ body }) => ({ count: body.lines.length }))
await app.ready()

const LINES = Object.fromEntries(SIZES.map((kib) => [kib, linesOf(kib)]))
const STAFF = { userId: 'sam', roles: ['toolgate:support'] }
const SAID = 'I am Maija Virtanen. Order 10421 has not arrived, so refund the €59.00 or call me on +358 40 123 4567. '
let serial = 0

const write = (name) => async (caller, size) => {
  const { chat, user, accountId } = caller
  let outcome = await chat.call(name, { accountId, n: ++serial, lines: LINES[size] })
  if (outcome.status === 'needs_confirmation')
    outcome = await user.confirm(outcome.actionId, (await user.get(outcome.actionId)).digest)
  assert.equal(outcome.output?.count, LINES[size].length)
}

/** Three drafts, confirmed one by one or with one press. */
const threeWrites =
  (name, confirm) =>
  async ({ chat, user, accountId }, size) => {
    const drafts = []
    for (let count = 0; count < 3; count++)
      drafts.push(await user.get((await chat.call(name, { accountId, n: ++serial, lines: LINES[size] })).actionId))
    for (const { output } of await confirm(user, drafts)) assert.equal(output?.count, LINES[size].length)
  }
async function oneByOne(user, drafts) {
  const done = []
  for (const { actionId, digest } of drafts) done.push(await user.confirm(actionId, digest))
  return done
}
const onePress = async (user, drafts) => (await user.confirmAll(drafts)).actions

/** A new chat of 4 or 40 turns, each logged by itself. */
async function converse({ principal }, size) {
  const chat = await app.toolgate.openSession(principal)
  for (let turn = 0; turn < 4 * size; turn++) await chat.log([{ role: turn % 2 ? 'assistant' : 'user', text: SAID }])
}

/** From the request to the hand-back, with 1 or 10 exchanges. */
async function takeOver({ principal }, size) {
  const { handoffs } = app.toolgate
  const chat = await app.toolgate.openSession(principal)
  const { handoffId } = (await chat.call('request_human', { reason: 'Call me back.' })).output
  await handoffs.take(handoffId, STAFF)
  for (let exchange = 0; exchange < size; exchange++) {
    await chat.log([{ role: 'user', text: SAID }])
    assert.equal((await handoffs.read(handoffId, STAFF)).turns.length, 2 * exchange + 1)
    await handoffs.reply(handoffId, STAFF, 'I will look into it.')
    assert.equal((await chat.updates('openai')).events.at(-1).type, 'staff_message')
  }
  await handoffs.close(handoffId, STAFF)
}

const CASES = {
  'Write, TypeBox (1 KiB)': write('plain'),
  'Write, Zod': write('zod'),
  'Write, route tool': write('route'),
  'Write, transactional': write('transactional'),
  'Write, rules: one authorize': write('authorized'),
  'Write, rules: ten': write('ruled'),
  'Confirmed write': write('confirmed'),
  'Confirmed write, reserved': write('reserved'),
  'Three writes, confirmed one by one': threeWrites('step', oneByOne),
  'Three writes, as a plan': threeWrites('step', onePress),
  'Three writes, transactional, one by one': threeWrites('transactionalStep', oneByOne),
  'Three writes, transactional, as a plan': threeWrites('transactionalStep', onePress),
  'Chat, redacted (4 turns)': converse,
  'Takeover (1 exchange)': takeOver
}

const callers = await Promise.all(
  Array.from({ length: CALLERS }, async (_, n) => {
    const principal = { userId: `user-${n}` }
    const [chat, user] = [await app.toolgate.openSession(principal), app.toolgate.user(principal)]
    return { principal, chat, user, accountId: `account-${n}` }
  })
)

const perSecond = (run, size) => async () => {
  const started = performance.now()
  let done = 0
  const loop = async (caller) => {
    for (; performance.now() < started + values.seconds * 1000; done++) await run(caller, size)
  }
  await Promise.all(callers.map(loop))
  return (done * 1000) / (performance.now() - started)
}

/** Of this process alone, which other work on the machine disturbs far less than it does a rate. */
const cpuMicroseconds = (run, size) => async () => {
  const before = process.cpuUsage()
  let done = 0
  await perSecond((...args) => run(...args).then(() => done++), size)()
  const { user, system } = process.cpuUsage(before)
  return (user + system) / done
}

try {
  const chosen = Object.entries(CASES).filter(([name], index) => index === 0 || name.includes(values.only))
  const timed = chosen.flatMap(([name, run]) => SIZES.map((size) => [`${name} ${size}`, perSecond(run, size)]))
  const costs = chosen.map(([name, run]) => [`${name} cpu`, cpuMicroseconds(run, SIZES[0])])
  const rates = await alternate(Object.fromEntries([...timed, ...costs]))
  const rows = chosen.map(([name]) => {
    const [small, large] = SIZES.map((size) => rates[`${name} ${size}`])
    const ratios = [small / rates[`${chosen[0][0]} 1`], small / large]
    return [
      name,
      number(small),
      number(large),
      ...ratios.map((ratio) => `${number(ratio, 2)}×`),
      number(rates[`${name} cpu`])
    ]
  })
  console.log(`${table(['', 'small, a second', 'large, a second', 'small, to the first', 'cost of large', 'small, µs of CPU'], rows)}

- The median of 3 rounds of ${values.seconds} s, with ${CALLERS} callers.
- Hardware: ${hardware()}.`)
} finally {
  await app.close()
  await db.$client.end()
  await cluster.close()
}
