// What /calls, /mcp and waiting on /updates cost this process, as ratios to the tool route in the same run.
// Usage: TEST_DATABASE_URL=postgres://… node test/providers/timing.js
import assert from 'node:assert/strict'
import { setTimeout as sleep } from 'node:timers/promises'
import { agentClient, eventually, startApp } from '../support/app.js'
import { createStore } from '../support/store.js'
import { replyOf } from './support/formats.js'

const [CHATS, ROUNDS, CALLS, WAITERS, IDLE_SECONDS] = [16, 5, 1024, 1000, 5]
const store = createStore()
const filler = Array.from({ length: 250 }, (_, index) => store.tool('order', { name: `order${index}` }))
const limits = { requestsPerMinute: 1e9, sessionCalls: 1e9, userCallsPerDay: 1e9, haltAfter: 1e9 }
let close
const { app, gate, user } = await startApp(
  { teardown: (work) => (close = work) },
  { tools: [...store.tools, ...filler], limits }
)

async function openChat() {
  const ann = user()
  const session = await app.toolgate.openSession(ann.principal)
  return { ...agentClient(app, session), ann, session, input: { id: store.addOrder(ann).id } }
}

/** Milliseconds of this process's CPU, which other load on the machine disturbs less than it does the clock. */
async function cpu(work) {
  const before = process.cpuUsage()
  await work()
  const { user, system } = process.cpuUsage(before)
  return (user + system) / 1000
}

const calls = (count) => (chat) =>
  chat.post('/calls', { format: 'openai', message: replyOf('openai', Array(count).fill(['order', chat.input])) })
const mcp = (revision, _meta) => (chat) =>
  chat.post(
    '/mcp',
    { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'order', arguments: chat.input, _meta } },
    {
      accept: 'application/json, text/event-stream',
      'mcp-protocol-version': revision,
      'mcp-method': 'tools/call',
      'mcp-name': 'order'
    }
  )
const envelope = {
  'io.modelcontextprotocol/protocolVersion': '2026-07-28',
  'io.modelcontextprotocol/clientCapabilities': {}
}
const ENTRIES = [
  ['tool route', 1, (chat) => chat.call('order', chat.input)],
  ['/calls, 1 call', 1, calls(1)],
  ['/calls, 32 calls', 32, calls(32)],
  ['MCP 2026-07-28', 1, mcp('2026-07-28', envelope)],
  ['MCP 2025-11-25', 1, mcp('2025-11-25')]
]

try {
  const chats = await Promise.all(Array.from({ length: CHATS }, openChat))
  const best = ENTRIES.map(() => Number.POSITIVE_INFINITY)
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, [, size, send]] of ENTRIES.entries()) {
      const loop = async (chat) => {
        for (let sent = 0; sent < CALLS / CHATS; sent += size)
          assert.match(JSON.stringify((await send(chat)).body), /paid/)
      }
      best[index] = Math.min(best[index], (await cpu(() => Promise.all(chats.map(loop)))) / CALLS)
    }
  }
  for (const [index, [name]] of ENTRIES.entries()) {
    console.log(
      `${name}: ${best[index].toFixed(2)} ms of CPU a call, ${(best[index] / best[0]).toFixed(2)} x the tool route`
    )
  }

  const waiters = await Promise.all(Array.from({ length: WAITERS }, openChat))
  const drafts = await Promise.all(waiters.map(({ session, input }) => session.call('cancel', input)))
  const idle = async () => (await sleep(3000).then(() => cpu(() => sleep(IDLE_SECONDS * 1000)))) / IDLE_SECONDS
  const alone = await idle()
  const answers = waiters.map((chat) => chat.get('/updates?format=openai&wait=60'))
  await eventually(() => gate.actionChanges.eventNames().length === WAITERS)
  console.log(`${WAITERS} waiting: ${(await idle()).toFixed(1)} ms of CPU a second; none waiting: ${alone.toFixed(1)}`)
  await Promise.all(waiters.map(({ ann }, index) => ann.post(`/actions/${drafts[index].actionId}/decline`)))
  for (const { body } of await Promise.all(answers)) assert.equal(body.messages.length, 1)
} finally {
  await close()
}
