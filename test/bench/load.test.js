import Fastify from 'fastify'
import t from 'tap'
import { expectAnswer } from './lib/connection.js'
import { closedLoop, openLoop, percentile } from './lib/load.js'

async function serve(t, handler) {
  const app = Fastify().post('/', handler)
  t.teardown(() => app.close())
  return app.listen({ host: '127.0.0.1', port: 0 })
}

const echo = (text) => async (connection) =>
  expectAnswer(await connection.request('POST', '/', { body: { text } }), 200, (body) => body.text === text)

t.test('a closed loop counts what the server saw, and reads answers that span packets', async (t) => {
  let seen = 0
  const origin = await serve(t, async ({ body }) => ({ ...body, seen: ++seen }))
  const result = await closedLoop({ origin, connections: 4, count: 21, flow: echo('é'.repeat(150_000)) })
  t.same([result.completed, seen], [21, 21])
})

t.test('a closed loop stops at a wrong answer', async (t) => {
  const origin = await serve(t, async () => ({ text: 'other' }))
  await t.rejects(closedLoop({ origin, connections: 4, count: 20, flow: echo('mine') }), /got 200 {"text":"other"}/)
})

t.test('an open loop counts a 503 as shed only if it has Retry-After', async (t) => {
  let seen = 0
  const origin = await serve(t, ({ body }, reply) => {
    const turn = seen++ % 4
    if (turn > 0) reply.code(503)
    if (turn > 1) reply.header('retry-after', '1')
    reply.send(body)
  })
  const result = await openLoop({ origin, rate: 400, seconds: 0.1, flow: echo('a') })
  t.has(result, { offered: 40, completed: 10, failed: 10, shed: 20, unsent: 0 })
})

t.test('an open loop keeps to its connections, and counts what it could not send', async (t) => {
  const origin = await serve(t, async ({ body }) => body)
  const result = await openLoop({ origin, rate: 1e9, seconds: 1e-8, maxConnections: 3, flow: echo('a') })
  t.has(result, { offered: 10, completed: 3, unsent: 7 })
})

t.test('percentiles are by nearest rank', async (t) => {
  const values = Array.from({ length: 100 }, (_, i) => 100 - i)
  t.same([percentile(values, 0.5), percentile(values, 0.99), percentile([7], 0.99)], [50, 99, 7])
})
