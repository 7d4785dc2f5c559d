import { setTimeout as sleep } from 'node:timers/promises'
import { Type } from '@sinclair/typebox'
import { ToolError } from 'fastify-toolgate'
import t from 'tap'
import { agentClient, startApp } from '../support/app.js'
import { createStore } from '../support/store.js'

const store = createStore()
const tools = [
  ...store.tools,
  store.tool('order', { name: 'slowOrder', timeoutMs: 50 }),
  store.tool('cancel', { name: 'slowCancel', timeoutMs: 50 }),
  store.tool('order', { name: 'vipOrder', roles: ['vip'] }),
  store.tool('hours', {
    name: 'echo',
    input: Type.Object({ text: Type.Unknown() }),
    output: Type.Object({ text: Type.Unknown() }),
    execute: ({ input }) => input
  })
]
const gate = await startApp(t, { tools, breaker: { failures: 1000 } })

async function customer(fields) {
  const user = gate.user()
  return { user, chat: await user.chat(), order: store.addOrder(user, fields) }
}
const lastRow = async (chat) => (await gate.audit({ sessionId: chat.id })).at(-1)

t.test('a read is cut down to its declared fields, and audited', async (t) => {
  const { chat, order } = await customer({ cardNumber: '4111' })
  const { status, body, headers } = await chat.call('order', { id: order.id })
  t.same([status, body], [200, { status: 'succeeded', output: { id: order.id, status: 'paid', note: '' } }])
  t.match(headers, { 'cache-control': 'no-store', 'x-ratelimit-limit': '300' })
  t.match(await lastRow(chat), {
    event: 'call',
    decision: 'allowed',
    outcome: 'succeeded',
    tool: 'order',
    toolVersion: '1',
    tenantId: 'north',
    target: `order:${order.id}`,
    policyVersion: /^[0-9a-f]{12}$/,
    actor: /^[0-9a-f-]{36}$/
  })
})

t.test('without a login or a right, nothing runs', async (t) => {
  const { user, chat, order } = await customer()
  order.on.target = () => t.fail('the loader ran')
  const input = { id: order.id }
  const missing = await gate.nobody.post('/tools/order', input)
  t.match(missing, {
    status: 401,
    headers: { 'content-type': /problem\+json/, 'www-authenticate': 'Bearer' },
    body: { code: 'unauthenticated', effect: 'none' }
  })
  t.match((await gate.query(`select event, code from toolgate.audit where actor is null`))[0], {
    event: 'call',
    code: 'unauthenticated'
  })
  t.match(await user.post('/tools/order', input), { status: 401 }, 'a user’s own login calls no tools')

  const anonymous = agentClient(gate.app, (await gate.nobody.post('/sessions', { anonymous: true })).body)
  t.match(await anonymous.call('order', input), { status: 401, body: { code: 'login_required' } })
  t.match(await anonymous.call('hours'), { status: 200 })

  t.match(await chat.call('vipOrder', input), { status: 403, body: { code: 'forbidden' } })
  t.match(await lastRow(chat), { decision: 'refused', code: 'forbidden', tool: 'vipOrder' })
  const vip = gate.user({ roles: ['vip'] })
  t.match(await (await vip.chat()).call('vipOrder', { id: store.addOrder(vip).id }), { status: 200 })
})

t.test('a missing object, another user’s and another tenant’s get the same answer', async (t) => {
  const { user, chat } = await customer()
  const { userId } = user
  const foreign = [
    { id: 'none' },
    store.addOrder({ userId: 'other', tenantId: 'north' }),
    store.addOrder({ userId, tenantId: 'south' }),
    store.addOrder({ userId }),
    store.addOrder(user, { related: [{ tenantId: 'north', ownerId: 'other' }] }),
    store.addOrder(user, { related: [undefined] })
  ]
  const answers = []
  for (const { id } of foreign) answers.push((await chat.call('cancel', { id })).body)
  t.match(answers[0], { status: 404, code: 'not_found' })
  t.same(
    answers,
    foreign.map(() => answers[0])
  )
  t.same(
    (await gate.audit({ sessionId: chat.id, code: 'not_found' })).map(({ reason }) => reason),
    ['missing', ...Array(5).fill('not_owner')]
  )

  const tenantless = gate.user({ userId, tenantId: undefined })
  t.match(await (await tenantless.chat()).call('order', { id: store.addOrder(user).id }), { status: 404 })
  t.match(await chat.call('order', { id: store.addOrder(user, { ownerId: ['other', userId] }).id }), { status: 200 })
})

t.test('input is refused with the path of each fault, never coerced or stripped', async (t) => {
  const { chat, order } = await customer()
  const { status, body } = await chat.call('refund', { id: order.id, cents: '5', approved: true, why: 5 })
  t.equal(status, 400)
  t.same(body.errors.map(({ path }) => path).sort(), ['/approved', '/cents', '/why'])
  const raw = (payload, type = 'application/json') => chat.post('/tools/refund', payload, { 'content-type': type })
  t.match(await raw(`{"id":"${order.id}","cents":9007199254740993}`), {
    status: 400,
    body: { errors: [{ path: '/cents' }] }
  })
  t.match(await raw('{"id":'), { status: 400, body: { detail: /not JSON/ } })
  t.match(await raw('id=1', 'application/x-www-form-urlencoded'), {
    status: 400,
    body: { detail: /application\/json/ }
  })
  t.match(await raw(Buffer.from('{"id":"\xe4"}', 'latin1')), { status: 400, body: { detail: /UTF-8/ } })
  t.match(await raw(`\uFEFF{"id":"${order.id}","cents":5}\r\n`), { status: 202 })
  t.match(await chat.post('/tools/hours', '', { 'content-type': 'application/json' }), { status: 200 })
  t.match(await chat.post('/tools/echo', '{"text":{"__proto__":{}}}', { 'content-type': 'application/json' }), {
    status: 400
  })
  t.equal((await gate.audit({ sessionId: chat.id, code: 'invalid_input' })).length, 6)
})

t.test('input past a size limit is refused', async (t) => {
  const { user, chat } = await customer()
  const nested = (depth) => (depth === 0 ? 1 : [nested(depth - 1)])
  t.match(await chat.call('echo', { text: 'x'.repeat(65_536) }), {
    status: 413,
    body: { code: 'too_large', detail: /64 KiB/ }
  })
  t.match(await chat.call('echo', { text: nested(15) }), { status: 200 })
  t.match(await chat.call('echo', { text: nested(16) }), { status: 413, body: { detail: /16 levels/ } })
  const local = await gate.app.toolgate.openSession(user.principal)
  t.match(await local.call('echo', { text: 'ä'.repeat(40_000) }), { status: 'refused', code: 'too_large' })
  t.match(await local.call('echo', { text: [Number.NaN] }), { code: 'invalid_input', errors: [{ path: '/text/0' }] })
})

t.test('a made-up tool, or one outside the allowlist, is unknown', async (t) => {
  const { user, order } = await customer()
  const chat = await user.chat({ tools: ['hours'] })
  t.match(await chat.call('order', { id: order.id }), { status: 404, body: { code: 'unknown_tool' } })
  t.match(await chat.call('alice@example.com'), { status: 404, body: { code: 'unknown_tool' } })
  t.equal((await lastRow(chat)).tool, undefined)
  t.match(await chat.call('hours'), { status: 200 })
})

t.test('only true authorizes', async (t) => {
  const { chat, order } = await customer()
  const verdicts = [
    () => 1,
    () => 'true',
    () => undefined,
    () => false,
    () => Promise.reject(new Error('down')),
    () => sleep(200, true)
  ]
  for (const verdict of verdicts) {
    order.on.authorize = verdict
    t.match(await chat.call('slowCancel', { id: order.id }), { status: 403, body: { code: 'denied' } })
  }
  const cancelled = store.addOrder({ userId: order.ownerId, tenantId: 'north' }, { status: 'cancelled' })
  t.match(await chat.call('cancel', { id: cancelled.id }), {
    body: { reason: 'not_paid', detail: 'It is already cancelled.' }
  })
  t.match(await lastRow(chat), { code: 'denied', reason: 'not_paid', target: `order:${cancelled.id}` })
})

t.test('a read that fails says so, and shows nothing of the cause', async (t) => {
  const { chat, order } = await customer()
  const call = (name, page) => chat.call(name, { id: order.id, page })
  let attempts = 0
  order.on.execute = () => (++attempts < 3 ? Promise.reject(new Error('flaky')) : undefined)
  t.match(await call('order', 1), { status: 200 }, 'it is retried')

  attempts = 0
  order.on.execute = () => Promise.reject(new Error(`secret ${++attempts}`))
  const broken = await call('order', 2)
  t.match([broken, attempts], [{ status: 502, body: { code: 'tool_error' } }, 3])
  t.notMatch(JSON.stringify(broken.body), /secret/)

  order.on.execute = () => Promise.reject(new ToolError('archived', 'It is archived.'))
  t.match(await call('order', 3), {
    status: 422,
    body: { code: 'tool_failed', reason: 'archived', detail: 'It is archived.' }
  })

  let signal
  order.on.execute = (context) => sleep(300, void (signal = context.signal))
  t.match(await call('slowOrder', 4), { status: 502, body: { reason: 'timeout' } })
  t.ok(signal.aborted)
  t.match(await lastRow(chat), { code: 'tool_error', reason: 'timeout' })

  order.on.execute = () => ({ id: 7, status: 'paid', note: '' })
  t.match(await call('order', 5), { status: 502, body: { reason: 'output_failed' } })
})

t.test('NUL and half an emoji in what a write returns do not keep it from being recorded', async (t) => {
  const { user, chat, order } = await customer({ note: 'old\0\ud83d' })
  const { body } = await chat.call('setNote', { id: order.id, note: 'new' }, 'key')
  t.same(body.output, { previous: 'old\uFFFD' })
  t.match(await user.action(body.actionId), { status: 'succeeded', output: body.output })
})

t.test('once a chat has read untrusted output, its reversible writes need confirmation', async (t) => {
  const { user, chat, order } = await customer()
  t.match(await chat.call('setNote', { id: order.id, note: 'a' }), { status: 200 })
  await chat.call('reviews')
  t.match(await chat.call('setNote', { id: order.id, note: 'b' }), { status: 202 })
  t.match(await lastRow(chat), { decision: 'pending', reason: 'untrusted' })
  t.match(await (await user.chat()).call('setNote', { id: order.id, note: 'c' }), { status: 200 })
})

t.test('without its audit row, no personal read is answered and no write starts', async (t) => {
  const { chat, order } = await customer()
  await gate.query(`alter table toolgate.audit add constraint broken check (false) not valid`)
  t.teardown(() => gate.query(`alter table toolgate.audit drop constraint broken`))
  const refused = { status: 503, body: { code: 'unavailable', effect: 'none' } }
  t.match(await chat.call('order', { id: order.id }), refused)
  t.match(await chat.call('setNote', { id: order.id, note: 'a' }), refused)
  t.match(await chat.call('reviews'), refused)
  t.match(await chat.call('hours'), { status: 200 })
  t.same(store.effectsOn(order), [])
})
