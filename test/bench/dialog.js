// Timelines, searches and partition drops on a full dialog log. node test/bench/dialog.js [turns]
import assert from 'node:assert'
import { setTimeout as sleep } from 'node:timers/promises'
import postgres from 'postgres'
import { dropPartition } from '../../dist/db/queries/retention.js'
import { DAY, daysAgo, REASON, say, search, timeline } from '../dialog/support.js'
import { inThePast } from '../retention/past.js'
import { startApp } from '../support/app.js'
import { SECRET } from '../support/database.js'
import { startPostgres } from '../support/postgres.js'
import { createStore } from '../support/store.js'
import { seed } from './dialog-seed.js'

const TURNS = Number(process.argv[2] ?? 5_000_000)
const PLENTY = 1e9
const LIMITS = ['requestsPerMinute', 'sessionsPerMinute', 'sessionCalls', 'userCallsPerDay', 'haltAfter']

const server = await startPostgres({ settings: { shared_buffers: '1GB', max_wal_size: '8GB' } })
const store = createStore()
const closers = []
const world = await startApp(
  { teardown: (close) => closers.push(close) },
  {
    storage: { database: server.url, secret: SECRET },
    tools: store.tools,
    limits: Object.fromEntries(LIMITS.map((name) => [name, PLENTY]))
  }
)
// Lets the first retention pass go by, so that it leaves the seeded partitions to be dropped under measurement.
await sleep(3000)

async function timed(request) {
  const began = performance.now()
  const { status, body } = await request()
  assert(status < 300, JSON.stringify(body))
  return { ms: performance.now() - began, items: body.items?.length }
}

function summary(samples) {
  const sorted = samples.map(({ ms }) => ms).sort((a, b) => a - b)
  const at = (share) => Number(sorted[Math.floor(share * (sorted.length - 1))].toFixed(1))
  return { samples: sorted.length, 'median ms': at(0.5), 'p95 ms': at(0.95), 'max ms': at(1) }
}

/** A real chat: twenty turns and a write. */
async function converse(customer, days) {
  return inThePast(world, days, async () => {
    const chat = await customer.chat()
    await say(
      chat,
      ...Array.from({ length: 20 }, (_, turn) => ({
        role: turn % 2 ? 'assistant' : 'user',
        text: 'Where is order 1042?'
      }))
    )
    await timed(() => chat.call('setNote', { id: store.addOrder(customer).id, note: 'Ring twice' }))
    return chat.id
  })
}

async function measureReads(customer, chats) {
  const [support, quality, small] = [
    world.staff('support'),
    world.staff('quality'),
    world.staff('quality', { tenantId: 'small' })
  ]
  const day = (ago) => ({ from: daysAgo(ago + 1), to: daysAgo(ago) })
  const reads = {
    'staff request with no search': () => support.get('/staff/me'),
    timeline: (i) => timeline(support, chats[i % chats.length]),
    'by user': () => search(support, { userId: customer.userId }),
    'by user and day': () => search(support, { userId: customer.userId, ...day(40) }),
    'by day': (i) => search(support, day(i)),
    'by a common model': () => search(quality, { model: 'model-old' }),
    'by day, in a tenant with 0.1% of the chats': (i) => search(small, day(i)),
    'by an unused model': () => search(quality, { model: 'model-none' }),
    'by model and day': (i) => search(quality, { model: 'model-old', ...day(i) }),
    'by document': (i) => search(quality, { docId: `doc-${i + 1}` }),
    'by model and document': (i) => search(quality, { model: 'model-new', docId: `doc-${i + 1}` }),
    'by a model and a prompt that never met': () => search(quality, { model: 'model-new', promptHash: 'prompt-old' }),
    'by model, in a tenant with 0.1% of the chats': () => search(small, { model: 'model-old' })
  }
  const rows = {}
  for (const [name, read] of Object.entries(reads)) {
    const samples = []
    for (let i = 0; i < 65; i++) samples.push(await timed(() => read(i)))
    rows[name] = { items: samples.at(-1).items, ...summary(samples.slice(5)) }
  }
  console.table(rows)
}

/** The latency of turns and of audited reads that begin while `work` runs. */
async function writesDuring(work) {
  const samples = []
  const state = { done: false }
  const writers = []
  for (const kind of ['turn', 'turn', 'call', 'call']) {
    const customer = world.user()
    const [chat, { id }] = [await customer.chat(), store.addOrder(customer)]
    writers.push(() =>
      kind === 'turn'
        ? say(chat, { role: 'user', text: 'Hello', id: `${performance.now()}` })
        : chat.call('order', { id })
    )
  }
  for (const write of writers) await write()
  const running = writers.map(async (write) => {
    for (; !state.done; await sleep(5)) samples.push(await timed(write))
  })
  await work().finally(() => Object.assign(state, { done: true }))
  await Promise.all(running)
  return summary(samples)
}

async function measureDrops() {
  const drop = (log) => dropPartition(world.gate.db, log, Date.now() - 50 * DAY)
  const reader = postgres(server.url, { max: 1 })
  const dropSeveral = async () => {
    for (const log of ['turns', 'turns', 'turns', 'audit', 'turns', 'turns', 'audit']) {
      assert(await drop(log))
      await sleep(400)
    }
  }
  const dropBehindReader = () =>
    reader.begin(async (sql) => {
      await sql`lock table toolgate.turns, toolgate.audit in access share mode`
      for (const log of ['turns', 'audit']) assert(!(await drop(log)))
    })
  await writesDuring(() => sleep(2000))
  console.table({
    'no drop': await writesDuring(() => sleep(3000)),
    'seven drops': await writesDuring(dropSeveral),
    'drops behind a long reader': await writesDuring(dropBehindReader)
  })
  await reader.end()
}

try {
  await seed(world, TURNS)
  const customer = world.user()
  const chats = []
  for (let days = 0.5; days < 90; days += 4) chats.push(await converse(customer, days))
  console.log(`${TURNS.toLocaleString('en')} turns`)
  await measureReads(customer, chats)
  await world.staff('privacy').post('/staff/holds', { userId: customer.userId, reason: REASON })
  await measureDrops()
} finally {
  for (const close of closers) await close()
  await server.stop()
}
