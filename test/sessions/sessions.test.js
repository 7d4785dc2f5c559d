import t from 'tap'
import { agentClient, startApp } from '../support/app.js'
import { createStore } from '../support/store.js'

const store = createStore()
const seen = []
const gate = await startApp(t, {
  tools: [
    ...store.tools,
    store.tool('hours', { name: 'spy', execute: (context) => seen.push(context) && { open: '' } })
  ]
})
const claimsOf = (token) => JSON.parse(Buffer.from(token.split('.')[1], 'base64url'))
const now = () => Math.floor(Date.now() / 1000)

t.test('an agent token lasts 15 minutes, never longer than its login, and names nobody', async (t) => {
  const user = gate.user({ exp: now() + 60 })
  const short = claimsOf((await user.chat()).token)
  t.match(short, { aud: 'toolgate', exp: user.exp })
  t.notMatch(JSON.stringify(short), user.userId)
  t.ok(Math.abs(claimsOf((await gate.user().chat()).token).exp - now() - 900) < 30)

  const agent = gate.gate.tokens.verify((await user.chat()).token)
  const expired = agentClient(gate.app, gate.gate.tokens.mint(agent, Date.now() - 5000))
  t.match(await expired.call('hours'), { status: 401, body: { code: 'token_expired' } })
  t.match((await gate.audit({ sessionId: expired.id })).at(-1), { code: 'token_expired' })
})

t.test('an altered agent token is refused', async (t) => {
  const { token } = await gate.user().chat({ tools: ['hours'] })
  const [header, , signature] = token.split('.')
  const widened = Buffer.from(JSON.stringify({ ...claimsOf(token), tools: undefined })).toString('base64url')
  for (const bad of [`${header}.${widened}.${signature}`, `${header}.${widened}.`, `${header}.`]) {
    t.match(await agentClient(gate.app, { token: bad }).call('hours'), { status: 401 })
  }
})

t.test('callbacks get the credential’s principal and the session’s locale', async (t) => {
  const user = gate.user({ locale: 'fi', roles: ['vip'] })
  await (await user.chat()).call('spy')
  t.match(seen.pop(), { locale: 'fi', principal: { userId: user.userId, tenantId: 'north', roles: ['vip'] } })
  await (await user.chat({ locale: 'ru_ru' })).call('spy')
  t.equal(seen.pop().locale, 'ru-RU')
  t.match(await user.post('/sessions', { locale: 'not a tag', tools: ['typo'] }), {
    body: { errors: [{ path: '/tools/0' }, { path: '/locale' }] }
  })
})

t.test('only its user renews or closes a session', async (t) => {
  const [user, other] = [gate.user(), gate.user()]
  const [chat] = [await user.chat(), await other.chat()]
  const path = `/sessions/${chat.id}`
  t.match([await other.post(`${path}/token`), await other.delete(path)], [{ status: 404 }, { status: 404 }])
  t.match(await other.post(`${path}/token`, { token: chat.token }), { status: 404 })
  t.match(
    await gate.nobody.post(`${path}/token`, { token: chat.token }),
    { status: 401 },
    'an agent cannot renew itself'
  )
  t.match([await chat.post(`${path}/token`), await chat.post('/sessions', {})], [{ status: 403 }, { status: 403 }])
  t.match([await user.delete(path), await user.delete(path)], [{ status: 200 }, { status: 200 }])
  t.match(await chat.call('hours'), { status: 401, body: { reason: 'session_closed' } })
  t.match(await user.post(`${path}/token`), { status: 404 })
  t.match(await user.delete('/sessions/nonsense'), { status: 404 })
})

t.test('an anonymous session is bound once, at login, which voids its tokens', async (t) => {
  t.match(await gate.nobody.post('/sessions', {}), { status: 401 })
  const anonymous = agentClient(gate.app, (await gate.nobody.post('/sessions', { anonymous: true })).body)
  const bind = (who) => who.post(`/sessions/${anonymous.id}/token`, { token: anonymous.token })
  await anonymous.call('reviews')
  t.match(await bind(gate.nobody), { status: 200 }, 'it renews with its own token')
  const user = gate.user()
  t.match(await user.post(`/sessions/${anonymous.id}/token`), { status: 404 }, 'its id alone is no proof')

  const bound = agentClient(gate.app, (await bind(user)).body)
  t.equal(bound.id, anonymous.id)
  t.match(
    await bound.call('setNote', { id: store.addOrder(user).id, note: 'a' }),
    { status: 202 },
    'what it has read still counts'
  )
  t.match(
    [await anonymous.call('hours'), await bind(gate.nobody), await bind(gate.user())],
    [{ status: 401 }, { status: 401 }, { status: 404 }]
  )
  t.match(await bind(user), { status: 200 })
})

t.test('in process, a session gives the same answers', async (t) => {
  const { toolgate } = gate.app
  const { principal } = gate.user()
  const order = store.addOrder(principal)
  const session = await toolgate.openSession(principal)
  const overHttp = agentClient(gate.app, session)
  t.same(await session.call('order', { id: order.id }), (await overHttp.call('order', { id: order.id })).body)
  t.same(await session.call('order', { id: 'none' }), {
    status: 'refused',
    code: 'not_found',
    detail: 'No such object was found.',
    effect: 'none'
  })

  const resumed = await toolgate.session(session.id, principal)
  const { actionId } = await resumed.call('cancel', { id: order.id })
  const user = toolgate.user(principal)
  await t.rejects(user.confirm(actionId, 'wrong'), { code: 'digest_mismatch' })
  t.match(await user.confirm(actionId, (await user.list()).items[0].digest), { status: 'succeeded' })
  await t.rejects(toolgate.session(session.id, gate.user().principal), { code: 'not_found' })
  await t.rejects(toolgate.openSession({ id: 7 }), { name: 'TypeError', message: /`userId`/ })

  const anonymous = await toolgate.openAnonymousSession()
  t.match(await anonymous.call('order', { id: order.id }), { code: 'login_required' })
  t.match(await (await toolgate.anonymousSession(anonymous.token, principal)).call('order', { id: order.id }), {
    status: 'succeeded'
  })
})
