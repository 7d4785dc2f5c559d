import t from 'tap'
import { ENDPOINTS } from '#dist/src/contract/index'
import { agentClient, eventually, startApp } from '../support/app.js'
import { createStore } from '../support/store.js'

const store = createStore()
const events = []
let failures = 0
const onEvent = (event) => (failures-- > 0 ? Promise.reject(new Error('pager down')) : events.push(event))
const gate = await startApp(t, {
  tools: [...store.tools, store.tool('setNote', { name: 'trialNote' })],
  modes: { tools: { trialNote: 'shadow' } },
  auth: { anonymousTenant: (request) => request.headers['x-site'] },
  onEvent
})

async function customer(tenantId) {
  const user = gate.user({ tenantId })
  return { user, chat: await user.chat(), order: store.addOrder(user), operator: gate.staff('operator', { tenantId }) }
}

t.test('every staff route needs its role, and no role implies another', async (t) => {
  const roles = [...new Set(ENDPOINTS.flatMap(({ who }) => (Array.isArray(who) ? who : [])))]
  const { chat } = await customer('north')
  for (const { method, path, who } of ENDPOINTS.filter((endpoint) => Array.isArray(endpoint.who))) {
    const others = gate.user({ roles: roles.filter((role) => !who.includes(role)) })
    const send = async (sender) => (await sender[method.toLowerCase()](path.replace(':id', chat.id))).status
    t.same([await send(gate.nobody), await send(others), await send(chat)], [401, 403, 403], `${method} ${path}`)
  }
})

t.test('shadow decides and audits a write, but makes no draft and runs nothing', async (t) => {
  const { user, chat, order, operator } = await customer('a')
  t.same((await chat.call('trialNote', { id: order.id, note: 'a' })).body, { status: 'shadowed', would: 'run' })
  await operator.put('/staff/modes', { mode: 'live', tool: 'trialNote' })
  t.same(
    (await chat.call('trialNote', { id: order.id, note: 'b' })).body,
    { status: 'shadowed', would: 'run' },
    'the options cannot be loosened'
  )
  await operator.put('/staff/modes', { mode: 'shadow' })
  t.same((await chat.call('refund', { id: order.id, cents: 10_000 })).body, {
    status: 'shadowed',
    would: 'need_approval'
  })
  t.match(await chat.call('cancel', { id: 'none' }), { status: 404 })
  t.match(await chat.call('order', { id: order.id }), { status: 200 })
  t.same([store.effectsOn(order), (await user.get('/actions')).body.items], [[], []])
  const rows = (await gate.audit({ sessionId: chat.id }, 'a')).filter(({ mode }) => mode === 'shadow')
  t.same(
    rows.map(({ outcome, code }) => outcome ?? code),
    ['running', 'running', 'needs_approval', 'not_found']
  )
})

t.test('the strictest mode wins, inside its tenant', async (t) => {
  const [{ user, chat, order, operator }, other] = [await customer('b'), await customer('c')]
  const { actionId } = (await chat.call('cancel', { id: order.id })).body
  await operator.put('/staff/modes', { mode: 'read_only' })
  const { body } = await operator.put('/staff/modes', { mode: 'off', tool: 'hours' })
  t.same(
    body.items.map(({ mode, source }) => `${source} ${mode}`),
    ['options shadow', 'runtime read_only', 'runtime off']
  )
  t.match(await chat.call('hours'), { status: 503, body: { reason: 'off' } })
  t.match(await chat.call('order', { id: order.id }), { status: 200 })
  t.match(await chat.call('trialNote', { id: order.id, note: 'a' }), { status: 503, body: { reason: 'read_only' } })
  t.match(await user.confirm(actionId), { status: 503 })
  t.match(await other.chat.call('hours'), { status: 200 })
  await operator.put('/staff/modes', { mode: 'live' })
  t.match(await user.confirm(actionId), { status: 200 })
  t.equal((await gate.audit({ event: 'mode' }, 'b')).length, 3)
})

t.test('only an admin, or the app itself, reaches other tenants', async (t) => {
  const { chat, operator } = await customer('d')
  for (const scope of [{ tenantId: 'e' }, { allTenants: true }])
    t.match(await operator.put('/staff/modes', { mode: 'off', ...scope }), { status: 403 })
  t.match(await operator.put('/staff/modes', { mode: 'off', tool: 'typo' }), { status: 404 })
  await gate.staff('admin').put('/staff/modes', { mode: 'off', allTenants: true })
  t.match(await chat.call('hours'), { status: 503 })
  t.match(await chat.call('request_human'), { status: 200 }, 'a person can always be asked for')
  await gate.app.toolgate.setMode({ mode: 'live' })
  t.match(await chat.call('hours'), { status: 200 })
})

t.test('a mode that changes during the last check stops the write', async (t) => {
  const { user, chat, order } = await customer('f')
  const { actionId } = (await chat.call('cancel', { id: order.id })).body
  order.on.target = () => gate.app.toolgate.setMode({ mode: 'read_only', tenantId: 'f' })
  t.match(await user.confirm(actionId), { status: 503, body: { actionStatus: 'denied' } })
  t.same(store.effectsOn(order), [])
})

t.test('revocation shuts out a user or a staff member until they are restored', async (t) => {
  const { user, chat, order, operator } = await customer('g')
  const { actionId } = (await chat.call('cancel', { id: order.id })).body
  const { digest } = await user.action(actionId)
  const auditor = gate.staff('auditor', { tenantId: 'g' })
  for (const { userId } of [user, auditor]) await operator.post('/staff/revocations', { userId })
  const attempts = [
    chat.call('hours'),
    chat.call('made-up'),
    user.confirm(actionId, digest),
    user.post('/sessions', {}),
    user.get('/actions'),
    auditor.get('/staff/audit')
  ]
  for (const attempt of await Promise.all(attempts)) t.match(attempt, { status: 403, body: { reason: 'revoked' } })
  t.equal((await operator.get('/staff/revocations')).body.items.length, 2)
  await operator.post('/staff/revocations', { userId: user.userId, revoked: false })
  t.match(await chat.call('hours'), { status: 200 })
})

t.test('a handoff is opened once, taken by one person, and closed', async (t) => {
  const { user, chat } = await customer('h')
  const [support, colleague] = [gate.staff('support', { tenantId: 'h' }), gate.staff('support', { tenantId: 'h' })]
  failures = 1
  const { handoffId } = (await chat.call('request_human', { reason: 'Write to kim@example.com' })).body.output
  t.match(await user.post('/handoffs', { sessionId: chat.id }), { status: 201, body: { handoffId } })
  t.match(await gate.user({ tenantId: 'h' }).post('/handoffs', { sessionId: chat.id }), { status: 404 })
  t.match((await support.get('/staff/handoffs')).body.items, [
    { handoffId, status: 'open', note: 'Write to [REDACTED:EMAIL]' }
  ])
  const event = await eventually(() => events.find((delivered) => delivered.handoffId === handoffId))
  t.same(event, {
    id: event.id,
    at: event.at,
    type: 'handoff',
    cause: 'requested',
    tenantId: 'h',
    sessionId: chat.id,
    handoffId
  })

  const path = `/staff/handoffs/${handoffId}`
  t.match(await gate.staff('support').post(`${path}/take`), { status: 404 })
  const takes = await Promise.all([support.post(`${path}/take`), colleague.post(`${path}/take`)])
  t.same(takes.map(({ status }) => status).sort(), [200, 409])
  t.match(await support.post(`${path}/close`), { body: { status: 'closed' } })
  t.same((await support.get('/staff/handoffs')).body.items, [])
  t.not((await chat.post('/handoffs')).body.handoffId, handoffId)
})

t.test('an anonymous chat belongs to the tenant whose site it is on', async (t) => {
  const chat = agentClient(gate.app, (await gate.nobody.post('/sessions', { anonymous: true }, { 'x-site': 'i' })).body)
  await chat.call('request_human')
  t.match((await gate.staff('support', { tenantId: 'i' }).get('/staff/handoffs')).body.items, [{ sessionId: chat.id }])
  t.match(await gate.user({ tenantId: 'j' }).post(`/sessions/${chat.id}/token`, { token: chat.token }), { status: 404 })
})

t.test('a chat that asked for a person before its login can ask again afterwards', async (t) => {
  const support = gate.staff('support', { tenantId: 'l' })
  const { body: visit } = await gate.nobody.post('/sessions', { anonymous: true }, { 'x-site': 'l' })
  const ask = async (session) => (await agentClient(gate.app, session).post('/handoffs')).body
  const { handoffId } = await ask(visit)
  const user = gate.user({ tenantId: 'l' })
  const { body: bound } = await user.post(`/sessions/${visit.sessionId}/token`, { token: visit.token })
  t.match(await ask(bound), { handoffId, status: 'open' })
  await support.post(`/staff/handoffs/${handoffId}/close`)
  const again = await Promise.all([ask(bound), ask(bound)])
  const queue = (await support.get('/staff/handoffs')).body.items.map((item) => item.handoffId)
  t.same(
    again.map((item) => [item.handoffId]),
    [queue, queue]
  )
})

t.test('a wanted approval is announced', async (t) => {
  const { user, chat, order } = await customer('k')
  const { actionId } = (await chat.call('refund', { id: order.id, cents: 10_000 })).body
  await user.confirm(actionId)
  t.match(await eventually(() => events.find((event) => event.actionId === actionId)), {
    type: 'approval_wanted',
    tool: 'refund',
    tenantId: 'k'
  })
})
