import t from 'tap'
import { eventually, startApp } from '../support/app.js'
import { createStore } from '../support/store.js'

const store = createStore()
const gate = await startApp(t, { tools: store.tools })

async function customer() {
  const user = gate.user()
  return { user, chat: await user.chat(), order: store.addOrder(user) }
}

t.test('a key replays the known answer, before policy, in any of the user’s chats', async (t) => {
  const { user, chat, order } = await customer()
  const { actionId } = (await chat.call('cancel', { id: order.id }, 'k')).body
  t.match(await chat.call('cancel', { id: order.id }, 'k'), { status: 202, body: { actionId, replayed: true } })
  await user.confirm(actionId)
  for (const again of [chat, await user.chat()]) {
    t.same((await again.call('cancel', { id: order.id }, 'k')).body, {
      status: 'succeeded',
      output: { fee: 5 },
      actionId,
      replayed: true
    })
  }
  t.match(await chat.call('cancel', { id: order.id }, 'new'), { status: 403, body: { reason: 'not_paid' } })
  t.match(await chat.call('setNote', { id: order.id, note: 'a' }, 'k'), {
    status: 422,
    body: { code: 'idempotency_mismatch' }
  })
  t.same(store.effectsOn(order), ['cancel'])
  t.equal((await gate.audit({ actionId, decision: 'replayed' })).length, 3)
})

t.test('a key belongs to one user, and only an action binds it', async (t) => {
  const [first, second] = [await customer(), await customer()]
  t.match(await first.chat.call('setNote', { id: 'none', note: 'a' }, 'k'), { status: 404 })
  for (const { chat, order } of [first, second]) {
    t.same(Object.keys((await chat.call('setNote', { id: order.id, note: 'a' }, 'k')).body), [
      'status',
      'output',
      'actionId'
    ])
  }
  t.match(await first.chat.call('order', { id: first.order.id }, 'k'), { body: { output: { note: 'a' } } })
  t.match(await first.chat.call('setNote', { id: 'x', note: 'a' }, 'k'.repeat(256)), {
    status: 400,
    body: { detail: /Idempotency-Key/ }
  })
})

t.test('simultaneous retries make one action', async (t) => {
  const { chat, order } = await customer()
  const answers = await Promise.all(
    Array.from({ length: 30 }, () => chat.call('setNote', { id: order.id, note: 'a' }, 'k'))
  )
  t.same(new Set(answers.map(({ status, body }) => `${status} ${body.actionId}`)).size, 1)
  t.same(store.effectsOn(order), ['setNote'])
})

t.test('while a write runs, its retry waits briefly and other writes are refused', async (t) => {
  const { user, chat, order } = await customer()
  let finish
  order.on.execute = () => new Promise((resolve) => (finish = resolve))
  const first = chat.call('setNote', { id: order.id, note: 'a' }, 'k')
  await eventually(() => finish)
  t.match(await chat.call('setNote', { id: order.id, note: 'a' }, 'k'), {
    status: 409,
    body: { code: 'in_progress', effect: 'unknown' }
  })
  t.match(await chat.call('setNote', { id: order.id, note: 'b' }), { status: 409, body: { code: 'target_busy' } })
  t.match(await chat.call('cancel', { id: order.id }), { status: 409, body: { code: 'target_busy' } })
  const spouse = gate.user()
  order.ownerId = [user.userId, spouse.userId]
  t.match(await (await spouse.chat()).call('cancel', { id: order.id }), { status: 409, body: { code: 'target_busy' } })
  finish()
  t.match(await first, { status: 200 })
  t.same(store.effectsOn(order), ['setNote'])
})

t.test('without a key, a repeat returns the draft, and a repeat of a success needs confirmation', async (t) => {
  const { user, chat, order } = await customer()
  const draft = (await chat.call('cancel', { id: order.id })).body
  t.same((await chat.call('cancel', { id: order.id })).body, draft)

  const note = { id: order.id, note: 'a' }
  const { actionId } = (await chat.call('setNote', note)).body
  const twice = (await chat.call('setNote', note, 'another key')).body
  t.match(twice, { status: 'needs_confirmation', duplicateOf: actionId })
  t.match(await user.confirm(twice.actionId), { status: 200, body: { duplicateOf: actionId } })
  await gate.alter(
    `update toolgate.actions set changed = changed - interval '601 seconds' where session = '${chat.id}'`
  )
  t.match(await chat.call('setNote', note), { status: 200 }, 'past the window it is a new request')
  t.same(store.effectsOn(order), ['setNote', 'setNote', 'setNote'])
})

t.test('the same request in two tabs runs once', async (t) => {
  for (const cents of [100, 10_000]) {
    const { user, chat, order } = await customer()
    const propose = async (tab) => (await tab.call('refund', { id: order.id, cents })).body.actionId
    const [first, second] = [await propose(chat), await propose(await user.chat())]
    t.equal(second, first)
    const { body } = await user.confirm(first)
    if (body.status === 'needs_approval') await gate.staff('approver').approve(first, body.digest)
    t.match(await user.confirm(second), { status: 200, body: { replayed: true } })
    t.same(store.effectsOn(order), ['refund'])
  }
})

t.test('actions are listed newest first, a page at a time', async (t) => {
  const { user, chat, order } = await customer()
  for (const note of ['a', 'b', 'c']) await chat.call('setNote', { id: order.id, note })
  const first = (await user.get(`/actions?limit=2&sessionId=${chat.id}`)).body
  const second = (await user.get(`/actions?limit=2&cursor=${first.next}`)).body
  t.same(
    [...first.items, ...second.items].map(({ input }) => input.note),
    ['c', 'b', 'a']
  )
  t.equal(second.next, undefined)
  t.same((await gate.user().get(`/actions?sessionId=${chat.id}`)).body, { items: [] })
  t.match(await user.get('/actions?limit=0'), { status: 400, body: { errors: [{ path: '/limit' }] } })
})
