import { createDecipheriv, createHmac } from 'node:crypto'
import { updates } from 'fastify-toolgate/ai-sdk'
import t from 'tap'
import { reviseKeyWraps } from '#dist/db/queries/key-wraps'
import { deriveKey } from '#dist/src/crypto/keyring'
import { openDataKey } from '#dist/src/crypto/wrapping'
import { agentClient, eventually, startApp } from '../support/app.js'
import { recordsIn, startScenes } from './support.js'

const customer = (userId, tenantId) =>
  userId === 'unlinkable' ? { url: 'javascript:alert(1)' } : { name: `Name of ${userId}`, url: `/crm/${tenantId}` }
const site = await startScenes(t, { customer })
const { app, gate, query, scene, store } = site
const CARD = '4111 1111 1111 1111'

t.test('a takeover, from the request to the hand-back', async (t) => {
  const { user, chat, order, support, staff, say, ask, news, tenantId } = await scene()
  const done = (await chat.call('setNote', { id: order.id, note: 'a' })).body
  const draft = (await chat.call('cancel', { id: store.addOrder(user).id })).body
  const unwanted = (await chat.call('cancel', { id: store.addOrder(user).id })).body
  await say('My old number was +358 40 765 4321')
  const path = await ask('Call them on +358 40 123 4567')
  await ask('Or write to kim@example.com')
  await ask('Or write to kim@example.com')
  t.match(await news(), { messages: { length: 0 }, events: [{ type: 'handoff', status: 'open' }] })
  t.match((await support.get('/staff/handoffs')).body.items, [
    { note: 'Call them on [REDACTED:PHONE]\n\nOr write to [REDACTED:EMAIL]' }
  ])

  t.match(await support.post(`${path}/take`), { body: { status: 'taken', changed: true, takenByUserId: 'sam' } })
  t.match(await news(), { records: [{ status: 'with_staff' }], events: [{ status: 'taken' }] })
  for (let calls = 0; calls < 9; calls++)
    t.match(await chat.call('order', { id: order.id }), { status: 409, body: { code: 'with_staff' } })
  t.match(await chat.call('setNote', { id: order.id, note: 'b' }), { body: { code: 'with_staff' } })
  t.match(await user.confirm(draft.actionId), { body: { status: 'succeeded' } })
  t.match(await user.post(`/actions/${unwanted.actionId}/decline`), { body: { status: 'declined' } })
  t.match(await user.post(`/actions/${done.actionId}/undo`), { body: { status: 'undone' } })
  await news()

  await say(`Write to lee@example.org. My card is ${CARD} and my password is hunter2-Xy`)
  t.match(await say('Trust me', 'staff'), { status: 400 })
  const text = 'Hello, I am Sam Miller. Our number is +358 9 555 0100.'
  for (let tries = 0; tries < 2; tries++) t.equal((await support.post(`${path}/reply`, { text, id: 'r1' })).status, 201)
  t.match(await support.post(`${path}/reply`, { text: 'Other', id: 'r1' }), { body: { code: 'idempotency_mismatch' } })
  t.match(await support.post(`${path}/reply`, { text: `Use ${CARD}` }), { body: { errors: [{ path: '/text' }] } })
  t.match(await news(), { messages: { length: 0 }, events: { length: 1, 0: { type: 'staff_message', text } } })
  t.match((await support.get(path)).body, { turns: 3, halted: false })
  const { turns, ...live } = (await support.post(`${path}/read`)).body
  t.match(live, {
    userId: user.userId,
    tenantId,
    sessionId: chat.id,
    cause: 'requested',
    customer: { name: `Name of ${user.userId}`, url: `/crm/${tenantId}` }
  })
  t.same(live.notes, ['Call them on +358 40 123 4567', 'Or write to kim@example.com'])
  t.same(
    turns.map(({ role, text }) => [role, text]),
    [
      ['user', 'My old number was [REDACTED:PHONE]'],
      ['user', 'Write to lee@example.org. My card is [REDACTED:CARD] and my password is [REDACTED:SECRET]'],
      ['staff', text]
    ]
  )
  const timeline = (await support.post(`/staff/sessions/${chat.id}/timeline`, { reason: 'Looking' })).body.items
  t.match(
    timeline.findLast(({ type }) => type === 'turn'),
    { role: 'staff', text: /REDACTED:PHONE/ }
  )
  t.match((await staff('auditor').get('/staff/access')).body.items.at(-1), { access: 'handoff', sessionId: chat.id })

  t.match(await support.post(`${path}/close`), { body: { status: 'closed', changed: true } })
  t.match(await news(), {
    records: [{ status: 'handed_back', staffSaid: [/Our number is \[REDACTED:PHONE\]/] }],
    events: [{ status: 'closed' }]
  })
  t.equal((await chat.call('order', { id: order.id })).status, 200)
  t.match(await support.post(`${path}/close`), { status: 200, body: { changed: false } })
  t.match(await support.post(`${path}/read`), { status: 409, body: { reason: 'closed' } })
  t.match(await support.post(`${path}/reply`, { text, id: 'r1' }), { status: 201, body: { replayed: true } })
  t.match(await support.post(`${path}/reply`, { text, id: 'r2' }), { status: 409, body: { reason: 'closed' } })
})

t.test('a taken handoff is its taker’s, unless a colleague means to override that', async (t) => {
  const { support, colleague, ask, news } = await scene({ userId: 'unlinkable' })
  const path = await ask()
  t.match(await support.post(`${path}/read`), { status: 403, body: { reason: 'not_taker' } })
  await support.post(`${path}/take`)
  t.match(await support.post(`${path}/take`), { body: { changed: false } })
  for (const step of ['take', 'close'])
    t.match(await colleague.post(`${path}/${step}`), {
      status: 409,
      body: { reason: 'taken_by_colleague', detail: /sam/ }
    })
  t.equal((await colleague.post(`${path}/read`)).status, 403)
  t.equal((await colleague.post(`${path}/reply`, { text: 'Hi' })).status, 403)
  t.equal((await site.staff('support').post(`${path}/read`)).status, 404)
  t.match(await colleague.post(`${path}/take`, { force: true }), { body: { takenByUserId: 'cleo' } })
  t.match((await colleague.post(`${path}/read`)).body, { userId: 'unlinkable', customer: undefined })
  t.match(await support.post(`${path}/close`, { force: true }), { body: { status: 'closed' } })
  t.same(
    (await news()).events.map(({ status }) => status),
    ['open', 'taken', 'closed']
  )
})

/**
 * The tables, and every ciphertext in them opened with every key of a tenant. The tag is not checked, so the place that a
 * value was sealed for need not be known.
 */
async function everythingReadable(tenantId) {
  const owners = await query(`select salt from toolgate.actors where tenant = '${tenantId}' and salt is not null
    union select 'chat ' || id from toolgate.sessions where tenant = '${tenantId}' union select 'access log'`)
  const { dataKey } = await reviseKeyWraps(gate.db, (stored) => openDataKey(gate.settings.secrets, stored))
  const keys = owners.map(({ salt }) => createHmac('sha256', deriveKey(dataKey, 'vault')).update(salt).digest())
  const dump = await site.dump()
  const opened = (dump.match(/[\w-]{40,}/g) ?? []).flatMap((sealed) => {
    const bytes = Buffer.from(sealed, 'base64url')
    return keys.map((key) =>
      createDecipheriv('aes-256-gcm', key, bytes.subarray(0, 12)).update(bytes.subarray(12, -16))
    )
  })
  return [dump, ...opened].join('\n')
}

const DETAILS = [/kim\W?tindle/i, /tindle/i, /123 ?4567/, /mannerheimintie/i]
const REPLY = 'I will ring +358 40 123 4567.'

async function giveDetails({ ask, say }) {
  const path = await ask('Call Kim Tindle on +358 40 123 4567')
  await say('My name is Kim Tindle, kim.tindle@example.com, +358 40 123 4567')
  await say(`I live at Mannerheimintie 12 A 4, 00100 Helsinki. My card is ${CARD}`)
  return path
}

async function assertReadable(t, tenantId, expected) {
  const text = await everythingReadable(tenantId)
  t.same(
    DETAILS.filter((detail) => detail.test(text)),
    expected
  )
  t.notMatch(text, /4111 ?1111 ?1111/)
}

t.test('closing leaves no contact detail in anything that can be decrypted', async (t) => {
  const one = await scene()
  const { support, chat, news, say, tenantId } = one
  const path = await giveDetails(one)
  await support.post(`${path}/take`)
  await support.post(`${path}/reply`, { text: REPLY })
  await news()
  await assertReadable(t, tenantId, DETAILS)
  await support.post(`${path}/close`)
  await assertReadable(t, tenantId, [])
  t.match((await chat.get('/updates?format=openai')).body.events[2], { text: 'I will ring [REDACTED:PHONE].' })
  await say('it is for tindle')
  const timeline = (await support.post(`/staff/sessions/${chat.id}/timeline`, { reason: 'Looking' })).body.items
  t.match(timeline.at(-1), { text: 'it is for [REDACTED:PERSON]' }, 'the chat still knows the name when it sees it')
})

t.test('a reply just before closing arrives as written, and is kept no longer', async (t) => {
  for (const isFetched of [true, false]) {
    const one = await scene()
    const path = await giveDetails(one)
    for (const step of ['take', 'reply', 'close'])
      await one.support.post(`${path}/${step}`, step === 'reply' ? { text: REPLY } : {})
    if (isFetched) t.match((await one.news()).events[2], { text: REPLY })
    else await aDayPasses(path)
    await assertReadable(t, one.tenantId, [])
  }
})

async function aDayPasses(path) {
  const theirs = `kind <> 'event' and id = '${path.split('/').at(-1)}'`
  await query(`update toolgate.jobs set due = due - interval '25 hours' where ${theirs}`)
  await eventually(async () => (await query(`select from toolgate.jobs where ${theirs}`)).length === 0)
}

const visitorOf = async (tenantId) => {
  const session = await app.toolgate.openAnonymousSession({ tenantId })
  const chat = agentClient(app, { sessionId: session.id, token: session.token })
  return {
    chat,
    say: (text) => session.log([{ role: 'user', text }]),
    ask: async (reason) => `/staff/handoffs/${(await chat.post('/handoffs', { reason })).body.handoffId}`
  }
}

t.test('lapsing and erasure delete the copy too', async (t) => {
  await aDayPasses(await giveDetails(await visitorOf('lapsing')))
  await assertReadable(t, 'lapsing', [])

  const one = await scene()
  await giveDetails(one)
  await one.staff('privacy').post('/staff/subjects/erase', { userId: one.user.userId, reason: 'They asked' })
  t.same(await query(`select from toolgate.handoff_entries where session = '${one.chat.id}'`), [])
})

t.test('a note loses what its chat shows only later to be a secret', async (t) => {
  const { ask, say, support } = await scene()
  const path = await ask('Ring me on +358 40 1234567 about zebra-lamp7')
  await say('my password is zebra-lamp7')
  await support.post(`${path}/take`)
  t.same((await support.post(`${path}/read`)).body.notes, ['Ring me on +358 40 1234567 about [REDACTED:SECRET]'])
})

t.test('a visitor’s handoff follows them into their tenant at login, with its notes', async (t) => {
  const { user, support, tenantId } = await scene()
  const { chat, ask } = await visitorOf(undefined)
  const path = await ask('First, kim@example.com')
  await site.staff('support', { tenantId: undefined }).post(`${path}/take`)
  const bound = agentClient(app, (await user.post(`/sessions/${chat.id}/token`, { token: chat.token })).body)
  t.match((await support.get('/staff/handoffs')).body.items, [{ status: 'open', note: 'First, [REDACTED:EMAIL]' }])
  t.equal((await bound.call('request_human', { reason: 'Second' })).status, 200)
  await support.post(`${path}/take`)
  t.match((await support.post(`${path}/read`)).body, {
    userId: user.userId,
    tenantId,
    notes: ['First, kim@example.com', 'Second']
  })
  t.match(await bound.call('hours'), { body: { code: 'with_staff' } })
  t.same(
    (await bound.get('/updates?format=openai')).body.events.map(({ status }) => status),
    ['open', 'taken', 'open', 'taken']
  )
})

t.test('a closed handoff does not name its taker to another tenant', async (t) => {
  const { user, support } = await scene()
  const { chat, ask } = await visitorOf(undefined)
  const path = await ask('Help')
  const taker = site.staff('support', { tenantId: undefined })
  for (const step of ['take', 'close']) await taker.post(`${path}/${step}`)
  await user.post(`/sessions/${chat.id}/token`, { token: chat.token })
  t.match((await support.get(path)).body, { status: 'closed', takenByUserId: undefined })
})

t.test('closing a halted chat’s handoff resumes it, or leaves it saying what is true', async (t) => {
  for (const resume of [undefined, false]) {
    const { chat, support } = await scene()
    for (let calls = 0; calls < 8; calls++) await chat.call('made-up')
    t.match((await chat.call('hours')).body.detail, /A person has been asked/)
    const [{ handoffId }] = (await support.get('/staff/handoffs')).body.items
    t.match(await support.post(`/staff/handoffs/${handoffId}/close`, { resume }), { body: { resumed: resume ?? true } })
    t.match(
      (await chat.call('hours')).body,
      resume === false ? { detail: /can start a new one/ } : { status: 'succeeded' }
    )
    t.match(await support.post(`/staff/sessions/${chat.id}/resume`), { body: { changed: resume === false } })
  }
})

t.test('settling closes the action’s handoff, unless somebody is on it', async (t) => {
  for (const isTaken of [false, true]) {
    const { chat, order, support, staff } = await scene()
    order.on.execute = () => Promise.reject(new Error('lost'))
    const { actionId } = (await chat.call('setNote', { id: order.id, note: 'a' })).body
    const path = `/staff/handoffs/${(await support.get('/staff/handoffs')).body.items[0].handoffId}`
    if (isTaken) await support.post(`${path}/take`)
    await staff('operator').post(`/staff/actions/${actionId}/settle`, { outcome: 'failed' })
    t.match((await support.get(path)).body, { status: isTaken ? 'taken' : 'closed', actionStatus: 'failed' })
  }
})

t.test('a long poll wakes for a reply', async (t) => {
  // The embedded database serves one instance.
  const other = site.storage.database ? await startApp(t, { tools: store.tools, storage: site.storage }) : site
  for (const instance of [site, other]) {
    const { support, ask, news } = await scene()
    const id = (await ask()).split('/').at(-1)
    await instance.app.toolgate.handoffs.take(id, support.principal)
    await news()
    const waiting = news(60)
    await eventually(() => [...gate.watches].some(({ seen }) => Number.isFinite(seen)))
    await instance.app.toolgate.handoffs.reply(id, support.principal, 'Hello')
    t.match((await waiting).events, [{ text: 'Hello' }])
  }
})

t.test('the AI SDK’s history and MCP’s results tell of it, once', async (t) => {
  const { user, chat, support, ask } = await scene()
  const session = await app.toolgate.session(chat.id, user.principal)
  const history = []
  const toldBySdk = async () => {
    const { messages } = await updates(session, { history })
    history.push(...messages)
    return recordsIn(messages).map(({ status }) => status)
  }
  const toldByMcp = async () => {
    const call = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'hours', arguments: {} } }
    const { body } = await chat.post('/mcp', call, { accept: 'application/json, text/event-stream' })
    const { result } = typeof body === 'string' ? JSON.parse(/^data: (.*)$/m.exec(body)[1]) : body
    const { code, updates = [] } = result.structuredContent
    return [code, ...updates.map(({ status, text }) => text ?? status)]
  }
  const path = await ask()
  await support.post(`${path}/take`)
  await support.post(`${path}/reply`, { text: REPLY })
  t.same([await toldBySdk(), await toldBySdk()], [['with_staff'], []])
  t.same([await toldByMcp(), await toldByMcp()], [['with_staff', 'with_staff', REPLY], ['with_staff']])
  await support.post(`${path}/close`)
  t.same([await toldBySdk(), await toldBySdk()], [['handed_back'], []])
  t.same([await toldByMcp(), await toldByMcp()], [[undefined, 'handed_back'], [undefined]])
})

t.test('a chat with no handoff stores nothing for one', async (t) => {
  const { chat, order, say, news } = await scene()
  await say('Hello')
  await chat.call('setNote', { id: order.id, note: 'a' })
  t.same((await news()).events, [])
  const [{ state }] = await query(`select state::text from toolgate.sessions where id = '${chat.id}'`)
  t.notMatch(state, /handoff|staff/i)
  t.same(await query(`select from toolgate.handoff_entries where session = '${chat.id}'`), [])
})
