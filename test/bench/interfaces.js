// Times every way into the gate, on a small and a ten-times-larger input, and what is refused past each limit.
// Usage: node test/bench/interfaces.js [--seconds 1.5] [--only text]
import assert from 'node:assert/strict'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { openCluster } from './lib/cluster.js'
import { alternate } from './lib/compare.js'
import { Connection, expectAnswer } from './lib/connection.js'
import { confirm, newNote, propose, read, write } from './lib/flows.js'
import { hardware, number, table } from './lib/format.js'
import { closedLoop, percentile } from './lib/load.js'
import { startServer } from './lib/server.js'
import { inTurn, signIn } from './lib/users.js'
import buildWide, { linesOf } from './lib/wide-app.js'

const { values } = parseArgs({
  options: { seconds: { type: 'string', default: '1.5' }, only: { type: 'string', default: '' } }
})
const seconds = Number(values.seconds)
const CONNECTIONS = 64
const HEAP_MB = 192

const cluster = await openCluster()
const databaseUrl = await cluster.createDatabase()
const dataDir = mkdtempSync(join(tmpdir(), 'toolgate-bench-'))
const server = await startServer(new URL('lib/wide-app.js', import.meta.url), {
  databaseUrl,
  execArgv: [`--max-old-space-size=${HEAP_MB}`]
})
const { origin } = server
const users = await signIn(origin, 2000)

const post = (connection, { token }, path, body, headers) => connection.request('POST', path, { token, body, headers })
const succeeded = ({ status }) => status === 'succeeded'
let serial = 0

const balanceCalls = (count, { accountId }) => ({
  format: 'openai',
  message: {
    role: 'assistant',
    tool_calls: Array.from({ length: count }, (_, n) => ({
      id: `call_${n}`,
      type: 'function',
      function: { name: 'getBalance', arguments: JSON.stringify({ accountId }) }
    }))
  }
})
const calls = (count) => async (connection, user) =>
  expectAnswer(
    await post(connection, user, '/calls', balanceCalls(count, user)),
    200,
    ({ outcomes }) => outcomes.length === count && outcomes.every(succeeded)
  )

async function mcp(connection, user) {
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': '2026-07-28',
    'io.modelcontextprotocol/clientCapabilities': {}
  }
  const body = {
    jsonrpc: '2.0',
    id: ++serial,
    method: 'tools/call',
    params: { name: 'getBalance', arguments: { accountId: user.accountId }, _meta }
  }
  const headers = {
    accept: 'application/json, text/event-stream',
    'mcp-protocol-version': '2026-07-28',
    'mcp-method': 'tools/call',
    'mcp-name': 'getBalance'
  }
  expectAnswer(await post(connection, user, '/mcp', body, headers), 200, ({ result }) =>
    succeeded(result.structuredContent)
  )
}

const turnsOf = (
  count,
  text = 'Hi, order 10421 has not arrived. Refund the €59.00 and write to maija@example.org.'
) => ({
  turns: Array.from({ length: count }, () => ({ role: 'user', id: `turn-${++serial}`, text }))
})
const turns = (count) => async (connection, user) =>
  expectAnswer(await post(connection, user, '/dialog/turns', turnsOf(count)), 201, ({ stored }) => stored === count)

function largeInput(kib) {
  const lines = JSON.stringify(linesOf(kib))
  return async (connection, user) =>
    expectAnswer(
      await post(
        connection,
        user,
        '/tools/importLines',
        `{"accountId":"${user.accountId}","n":${++serial},"lines":${lines}}`
      ),
      200,
      succeeded
    )
}
const largeOutput = (kib) => async (connection, user) =>
  expectAnswer(await post(connection, user, '/tools/listLines', { accountId: user.accountId, kib }), 200, succeeded)

const overHttp =
  (run, connections = CONNECTIONS) =>
  async () =>
    (await closedLoop({ origin, connections, seconds, flow: inTurn(users, run) })).perSecond
const oneUser = (run) => async () =>
  (await closedLoop({ origin, connections: CONNECTIONS, seconds, flow: (connection) => run(connection, users[0]) }))
    .perSecond

const apps = []
/** The same loop with no HTTP, on an app in this process that starts on first use. */
function inProcess(database, options) {
  let opening
  const open = async () => {
    const app = await buildWide(database, options)
    apps.push(await app.ready())
    return Promise.all(Array.from({ length: CONNECTIONS }, (_, n) => app.toolgate.openSession({ userId: `user-${n}` })))
  }
  return (name, inputOf) => async () => {
    opening ??= open()
    const sessions = await opening
    const started = performance.now()
    let done = 0
    const loop = async (session, n) => {
      for (; performance.now() < started + seconds * 1000; done++)
        assert(succeeded(await session.call(name, inputOf({ accountId: `account-${n}` }))))
    }
    await Promise.all(sessions.map(loop))
    return (done * 1000) / (performance.now() - started)
  }
}
const [local, embedded] = [inProcess(await cluster.createDatabase(), {}), inProcess(undefined, { dataDir })]

/** Runs `work` while `count` other chats each hold a long poll open, then times how soon news reaches them. */
async function whileWaiting(count, work) {
  const [own, waiters] = [await Connection.open(origin), await signIn(origin, count)]
  const polls = []
  for (const user of waiters) {
    const draft = await propose(own, user, newNote(user))
    const connection = await Connection.open(origin)
    const news = connection.request('GET', '/updates?format=openai&wait=60', user).finally(() => connection.close())
    polls.push({ user, draft, news })
  }
  const figure = await work()
  const delays = []
  for (const { user, draft, news } of polls) {
    const started = performance.now()
    expectAnswer(await confirm(own, user, draft), 200)
    expectAnswer(await news, 200, ({ messages }) => messages.length > 0)
    delays.push(performance.now() - started)
  }
  own.close()
  notes.set(
    count,
    `From a confirmation to its update, with ${number(count)} waiting: median ${number(percentile(delays, 0.5), 1)} ms.`
  )
  return figure
}
const notes = new Map()

/** Each is `[how it is run, the calls, turns or KiB in one request]`. */
const CASES = {
  'Tool route, read': [overHttp(read), 1],
  'Tool route, write': [overHttp(write), 1],
  'In process, read': [local('getBalance', (user) => user), 1],
  'In process, write': [local('addNote', newNote), 1],
  '/calls, 1 read': [overHttp(calls(1)), 1],
  '/calls, 32 reads': [overHttp(calls(32)), 32],
  'MCP, read': [overHttp(mcp), 1],
  'Dialog, 1 turn': [overHttp(turns(1)), 1],
  'Dialog, 10 turns': [overHttp(turns(10)), 10],
  'Write, 6.3 KiB of arguments': [overHttp(largeInput(6.3), 16), 6.3],
  'Write, 63 KiB of arguments': [overHttp(largeInput(63), 16), 63],
  'Read, 25 KiB of result': [overHttp(largeOutput(25), 16), 25],
  'Read, 250 KiB of result': [overHttp(largeOutput(250), 16), 250],
  'Read, beside 100 waiting /updates': [() => whileWaiting(100, overHttp(read)), 1],
  'Read, beside 1,000 waiting /updates': [() => whileWaiting(1000, overHttp(read)), 1],
  'Read, all by one user': [oneUser(read), 1],
  'Embedded database, in process, read': [embedded('getBalance', (user) => user), 1],
  'Embedded database, in process, write': [embedded('addNote', newNote), 1]
}

const [user] = users
const TOO_LARGE = {
  '640 KiB of arguments': ['/tools/importLines', { lines: linesOf(640) }, 413],
  'Arguments 30,000 levels deep': ['/tools/importLines', `{"lines":${'['.repeat(30_000)}${']'.repeat(30_000)}}`, 413],
  '2.5 MiB of result': ['/tools/listLines', { accountId: user.accountId, kib: 2560 }, 502],
  '320 calls in a message': ['/calls', balanceCalls(320, user), 200],
  'A turn of 1 MiB': ['/dialog/turns', turnsOf(1, 'a'.repeat(2 ** 20)), 413]
}

async function refusalMs([path, body, status]) {
  const text = typeof body === 'string' ? body : JSON.stringify(body)
  const times = []
  for (let round = 0; round < 20; round++) {
    const connection = await Connection.open(origin)
    const started = performance.now()
    expectAnswer(await post(connection, user, path, text), status, ({ outcomes }) => !outcomes?.every(succeeded))
    times.push(performance.now() - started)
    connection.close()
  }
  return percentile(times, 0.5)
}

try {
  const chosen = Object.entries(CASES).filter(([name], index) => index === 0 || name.includes(values.only))
  const rates = await alternate(Object.fromEntries(chosen.map(([name, [run]]) => [name, run])))
  const base = rates['Tool route, read']
  const rows = chosen.map(([name, [, units]]) => [
    name,
    number(rates[name]),
    number(rates[name] * units),
    `${number(rates[name] / base, 2)}×`
  ])
  const refusals = []
  for (const [name, request] of Object.entries(TOO_LARGE)) refusals.push([name, number(await refusalMs(request), 1)])
  console.log(`${table(['', 'requests/s', 'calls, turns or KiB/s', 'to the tool route'], rows)}

${table(['Refused', 'median ms'], refusals)}

${[...notes.values()].map((note) => `- ${note}`).join('\n')}
- The median of 3 rounds of ${seconds} s, with the server's heap capped at ${HEAP_MB} MB.
- Hardware: ${hardware()}.`)
} finally {
  for (const app of apps) await app.close()
  await server.stop()
  await cluster.close()
  rmSync(dataDir, { recursive: true })
}
