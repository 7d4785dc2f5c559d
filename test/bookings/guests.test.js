import { Type } from '@sinclair/typebox'
import { defineTool } from 'fastify-toolgate'
import t from 'tap'
import { REASON } from '../dialog/support.js'
import { agentClient, client, eventually, startApp } from '../support/app.js'

const calls = []
let during
const definition = {
  version: '1',
  description: 'Ask for a call.',
  risk: 'reversible',
  input: Type.Object({ phone: Type.String() }),
  output: Type.Object({ ticket: Type.Integer() }),
  target: 'self',
  confirm: true,
  preview: ({ input }) => ({ title: `Call ${input.phone}` }),
  execute: async ({ principal, tenantId }) => ({
    ticket: calls.push({ principal, tenantId, waited: await during?.() })
  }),
  undo: ({ output, principal }) =>
    void Object.assign(calls[output.ticket - 1], { undoneBy: principal?.userId ?? 'guest' })
}
const tools = [
  defineTool({ ...definition, name: 'callMe', guests: true }),
  defineTool({ ...definition, name: 'membersOnly' })
]
const { app, user, staff, nobody, dump } = await startApp(t, {
  tools,
  auth: { anonymousTenant: () => 'north' },
  limits: { addressWritesPerHour: 30 }
})

async function visit() {
  const { body } = await nobody.post('/sessions', { anonymous: true })
  const [chat, browser] = [agentClient(app, body), client(app, body.visitorToken)]
  const draft = async (phone = '1') => (await chat.call('callMe', { phone })).body.actionId
  const confirm = async (id, who = browser) =>
    who.post(`/actions/${id}/confirm`, { digest: (await browser.get(`/actions/${id}`)).body.digest })
  const logIn = (who) => who.post(`/sessions/${chat.id}/token`, { token: chat.token })
  return { chat, browser, draft, confirm, logIn }
}

t.test('a guest confirms, declines and undoes with the visitor token, and the agent cannot', async (t) => {
  const { chat, browser, draft, confirm } = await visit()
  t.same(
    (await chat.get('/tools')).body.tools.map(({ name }) => name),
    ['callMe', 'request_human', 'withdraw_draft']
  )
  t.match((await chat.call('membersOnly', { phone: '1' })).body, { code: 'login_required' })
  const [first, second] = [await draft('1'), await draft('2')]
  t.match(await confirm(first, chat), { status: 403 })
  t.match(await confirm(first, client(app, `visitor.${chat.token}`)), { status: 401 })
  t.match(await confirm(first, (await visit()).browser), { status: 404 })
  t.notOk((await nobody.post(`/sessions/${chat.id}/token`, { token: chat.token })).body.visitorToken)
  t.match(await confirm(first), { status: 200 })
  t.same(calls.at(-1), { principal: undefined, tenantId: 'north', waited: undefined })
  await browser.post(`/actions/${second}/decline`)
  await browser.post(`/actions/${first}/undo`)
  t.match((await browser.get('/actions')).body.items, [{ undoes: first }, { status: 'declined' }, { status: 'undone' }])
})

t.test('a visitor token does nothing else', async (t) => {
  const { chat, browser } = await visit()
  const answers = [
    browser.post('/tools/callMe', { phone: '1' }),
    browser.post('/sessions', {}),
    browser.delete(`/sessions/${chat.id}`),
    browser.get('/staff/me'),
    client(app, browser.token.replace('visitor.', '')).post('/tools/callMe', { phone: '1' })
  ]
  t.same(
    (await Promise.all(answers)).map(({ status }) => status),
    [401, 403, 403, 403, 401]
  )
})

t.test('at login the actions become the user’s, and go with their erasure', async (t) => {
  const { browser, draft, confirm, logIn } = await visit()
  const [done, open, who] = [await draft('1'), await draft('2'), user()]
  let finish
  during = () => new Promise((resolve) => (finish = resolve))
  const confirming = confirm(done)
  await eventually(() => finish)
  during = undefined
  t.match(await logIn(who), { status: 409, body: { code: 'in_progress' } })
  finish()
  await confirming
  const chat = agentClient(app, (await logIn(who)).body)
  t.match(await browser.get('/actions'), { status: 401 })
  t.match((await chat.call('callMe', { phone: '1' })).body, { duplicateOf: done })
  t.match(await who.confirm(open), { status: 200 })
  t.equal(calls.at(-1).principal.userId, who.userId)
  t.match(await who.post(`/actions/${done}/undo`), { body: { status: 'undone', preview: { title: 'Call 1' } } })
  t.match((await staff('privacy').post('/staff/subjects/erase', { userId: who.userId, reason: REASON })).body, {
    actions: 4
  })
  t.notMatch(await dump(), 'Call 1')
})

t.test('a key from before the login still finds its action', async (t) => {
  const { chat, confirm, logIn } = await visit()
  const { actionId } = (await chat.call('callMe', { phone: '1' }, 'sent once')).body
  await confirm(actionId)
  const bound = agentClient(app, (await logIn(user())).body)
  t.match((await bound.call('callMe', { phone: '1' }, 'sent once')).body, {
    status: 'succeeded',
    actionId,
    replayed: true
  })
  t.match((await bound.call('callMe', { phone: '2' }, 'sent once')).body, { code: 'idempotency_mismatch' })
})

t.test('in process, within the limits of a chat and of an address', async (t) => {
  const codes = []
  for (let chats = 0; chats < 7; chats++) {
    const chat = await app.toolgate.openAnonymousSession({ address: '192.0.2.1' })
    for (let phone = 0; phone < 6; phone++) codes.push((await chat.call('callMe', { phone: `${phone}` })).reason)
    const visitor = app.toolgate.visitor(chat.visitorToken)
    for (const { actionId, digest } of (await visitor.list({ limit: 1 })).items)
      t.match(await visitor.confirm(actionId, digest), { status: 'succeeded' })
  }
  t.same([codes.indexOf('guestWrites'), codes.at(-1)], [5, 'addressWritesPerHour'])
})

t.test("only a write on 'self' can be open to guests", async (t) => {
  await t.rejects(
    startApp(t, { tools: [defineTool({ ...definition, name: 'a', guests: true, target: () => null })] }),
    /needs `target: 'self'`/
  )
})
