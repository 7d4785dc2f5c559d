// Another system has accepted a write, and its webhook never comes.
import { later } from 'fastify-toolgate'
import t from 'tap'
import { REASON } from '../dialog/support.js'
import { eventually, startApp } from '../support/app.js'
import { createStore } from '../support/store.js'

const store = createStore()
const waitsAMonth = store.tool('setNote', { name: 'askCarrier', execute: () => later({ withinSeconds: 30 * 86_400 }) })
const world = await startApp(t, { tools: [...store.tools, waitsAMonth] })
const { staff } = world
const [operator, privacy] = [staff('operator'), staff('privacy')]
const erase = async ({ userId }) => (await privacy.post('/staff/subjects/erase', { userId, reason: REASON })).body
const listed = async (by, list = 'accepted') =>
  (await by.get(`/staff/${list}`)).body.items.map(({ actionId }) => actionId)
const settle = (id, outcome, by = operator) => by.post(`/staff/actions/${id}/settle`, { outcome })

async function write(user, tool, order) {
  const { body } = await (await user.chat()).call(tool, { id: store.addOrder(user, order).id, note: 'Ring twice' })
  return body.actionId
}

t.test('an operator finds the accepted actions of their tenant, oldest first, and settles them', async (t) => {
  const [alice, bob] = [world.user(), world.user({ tenantId: 'south' })]
  const [first, second, foreign] = [
    await write(alice, 'askCarrier'),
    await write(alice, 'askCarrier'),
    await write(bob, 'askCarrier')
  ]
  t.same(await listed(operator), [first, second])
  t.same(await listed(operator, 'unknown'), [])
  t.same(await listed(staff('admin')), [first, second, foreign])
  t.equal((await staff('support').get('/staff/accepted')).status, 403)
  t.equal((await settle(foreign, 'failed')).status, 404)

  t.match((await settle(first, 'succeeded')).body, { status: 'succeeded' })
  t.match((await settle(second, 'failed')).body, { status: 'failed' })
  t.same(await listed(operator), [])
  t.match((await world.audit({ actionId: second })).at(-1), { event: 'settle', operator: String })
})

t.test('erasure names each write in its way with the remedy, and the remedies work', async (t) => {
  const alice = world.user()
  const accepted = await write(alice, 'askCarrier')
  const unknown = await write(alice, 'setNote', { on: { execute: () => Promise.reject(new Error('timeout')) } })
  let finish
  const slow = write(alice, 'setNote', { on: { execute: () => new Promise((resolve) => (finish = resolve)) } })
  await eventually(() => finish)
  const { reason, detail } = await erase(alice)
  finish()
  const running = await slow
  t.equal(reason, 'unfinished_write')
  t.match(detail, `3 unfinished writes. Action ${accepted} waits for another system to report its outcome.`)
  t.match(detail, `Action ${unknown} has an unknown outcome. Have an operator settle it.`)
  t.match(detail, `Action ${running} is still running. Try again when it has ended.`)

  await settle(unknown, 'failed')
  t.notMatch((await erase(alice)).detail, /unknown|running/)
  await settle(accepted, 'failed')
  t.match(await erase(alice), { actions: 3 })
})
