import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { Type } from '@sinclair/typebox'
import Fastify from 'fastify'
import toolgate, { defineTool } from 'fastify-toolgate'
import t from 'tap'
import { startProxy } from '../faults/support/proxy.js'
import { client, eventually, JWT_SECRET, startApp } from '../support/app.js'
import { freshDatabase, needsServer } from '../support/database.js'
import { signingKey, startIssuer } from './issuer.js'

t.test('health needs no credential and tells no detail; the issuer’s outage shows only in process', async (t) => {
  const key = signingKey()
  const issuer = await startIssuer(t, key)
  const errors = []
  const { app, nobody, logs } = await startApp(t, {
    auth: { jwt: { jwksUri: `${issuer.origin}/jwks`, issuer: 'id', audience: 'shop' } },
    onError: (_error, { source }) => errors.push(source)
  })
  t.strictSame(app.toolgate.health(), { ok: true, database: 'up', closing: false, overloaded: false, keySet: 'ok' })
  issuer.down = true
  t.match(await client(app, key.sign({ sub: 'kim' })).get('/actions'), { status: 503, body: { reason: 'jwks' } })
  t.same(errors, ['auth.jwt.jwksUri'])
  t.match(logs.join(), 'auth.jwt.jwksUri failed')
  t.match(app.toolgate.health(), { ok: true, keySet: 'unavailable' })
  const { status, headers, body } = await nobody.get('/health')
  t.strictSame([status, headers['cache-control'], body], [200, 'no-store', { ok: true }])
  await app.close()
  t.match(app.toolgate.health(), { ok: false, closing: true })
})

t.test('overloaded, it refuses calls with Retry-After and runs none, until the queue is short again', async (t) => {
  let runs = 0
  const count = defineTool({
    name: 'count',
    version: '1',
    description: 'Count the calls.',
    risk: 'public',
    input: Type.Object({}),
    output: Type.Integer(),
    execute: () => ++runs
  })
  const { app, gate, user } = await startApp(t, { tools: [count] })
  const chat = await user().chat()
  const overload = t.intercept(gate.store, 'overloaded', { value: true })
  t.match(await chat.call('count'), { status: 503, headers: { 'retry-after': '1' }, body: { reason: 'overloaded' } })
  t.equal(app.toolgate.health().overloaded, true)
  overload.restore()
  t.equal((await chat.call('count')).status, 200)
  t.equal(runs, 1)
})

t.test('it follows the database, with no other traffic', needsServer, async (t) => {
  const { options, drop } = await freshDatabase()
  t.teardown(drop)
  const proxy = await startProxy(options.database)
  t.teardown(() => proxy.close())
  const { app, nobody } = await startApp(t, { storage: { ...options, database: proxy.url } })
  proxy.refuse()
  await eventually(async () => (await nobody.get('/health')).status === 503)
  t.strictSame((await nobody.get('/health')).body, { ok: false })
  t.match(app.toolgate.health(), { ok: false, database: 'down' })
  proxy.restore()
  t.ok(await eventually(async () => (await nobody.get('/health')).status === 200))
})

t.test('the embedded database’s first start may outlast pluginTimeout', async (t) => {
  const dataDir = mkdtempSync(join(tmpdir(), 'toolgate-'))
  // Every timer of Fastify's limit is caught, and those still running while the database is being made are fired.
  const pluginTimeout = 987_654
  const running = new Map()
  const { setTimeout: set, clearTimeout: clear } = globalThis
  t.intercept(globalThis, 'setTimeout', {
    value(work, ms, ...rest) {
      const timer = set(work, ms, ...rest)
      if (ms === pluginTimeout) running.set(timer, work)
      return timer
    }
  })
  t.intercept(globalThis, 'clearTimeout', {
    value(timer) {
      running.delete(timer)
      clear(timer)
    }
  })
  const app = Fastify({ pluginTimeout })
  t.teardown(async () => {
    await app.close()
    rmSync(dataDir, { recursive: true })
  })
  let timed
  process.once('worker', () =>
    setImmediate(() => {
      timed = running.size
      for (const expire of running.values()) expire()
    })
  )
  await app.register(toolgate, { tools: [], auth: { jwt: { secret: JWT_SECRET } }, dataDir })
  t.type(timed, 'number')
  t.ok((await app.toolgate.openSession({ userId: 'kim' })).token)
  t.equal((await app.inject('/health')).statusCode, 200)
})
