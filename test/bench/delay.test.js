import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { connect, createServer } from 'node:net'
import { buffer } from 'node:stream/consumers'
import t from 'tap'
import { startProxy } from './lib/delay.js'
import { cpuBetween } from './lib/process-cpu.js'

t.test('the delaying proxy passes every byte in order, and the end after them', async (t) => {
  const echo = createServer((socket) => socket.pipe(socket))
  await once(echo.listen(0, '127.0.0.1'), 'listening')
  const url = `postgres://127.0.0.1:${echo.address().port}/shop`
  const proxy = await startProxy(url, 1)
  t.teardown(() => proxy.stop().then(() => echo.close()))
  const { port, hostname, pathname } = new URL(proxy.through(url))
  const sent = randomBytes(1_000_000)
  const received = await buffer(connect(Number(port), hostname).end(sent))
  t.same([pathname, received.equals(sent)], ['/shop', true])
})

t.test('CPU counts a new process whole, and is unknown when no process could be read', async (t) => {
  const used = (microseconds) => new Map(Object.entries(microseconds))
  t.equal(cpuBetween(used({ stays: 100, ends: 900 }), used({ stays: 130, starts: 5 })), 35)
  t.ok(Number.isNaN(cpuBetween(used({}), used({}))))
})
