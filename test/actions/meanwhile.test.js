// Whatever has happened between two of a user's requests counts in the second.
import { setTimeout as sleep } from 'node:timers/promises'
import t from 'tap'
import { startApp } from '../support/app.js'
import { createStore } from '../support/store.js'

const store = createStore()
const { user, staff, query } = await startApp(t, {
  tools: store.tools,
  limits: { haltAfter: 3 },
  breaker: { failures: 1, cooldownSeconds: 1 }
})
const operator = staff('operator')

async function customer() {
  const who = user()
  const [chat, order] = [await who.chat(), store.addOrder(who)]
  await chat.call('order', { id: order.id })
  const note = (text, key) => chat.call('setNote', { id: order.id, note: text }, key)
  const refund = async (cents) => (await chat.call('refund', { id: order.id, cents })).body.actionId
  return { who, chat, order, note, refund, effects: () => store.effectsOn(order) }
}

t.test('a retry is replayed, before any of the tool’s code runs', async (t) => {
  const { order, note, effects } = await customer()
  const first = (await note('First', 'first')).body
  let lookups = 0
  order.on.target = () => lookups++
  t.same((await note('First', 'first')).body, { ...first, replayed: true })
  t.equal(lookups, 0)
  for (let other = 0; other < 10; other++) await note(`Other ${other}`, `other ${other}`)
  t.same((await note('First', 'first')).body, { ...first, replayed: true })
  t.match((await note('Changed', 'other 0')).body, { code: 'idempotency_mismatch' })
  t.equal(effects().length, 11)
})

t.test('a cancellation that ran is replayed, not refused as already cancelled', async (t) => {
  const { who, chat, order, effects } = await customer()
  const cancel = async () => (await chat.call('cancel', { id: order.id }, 'key')).body
  await who.confirm((await cancel()).actionId)
  t.match(await cancel(), { status: 'succeeded', replayed: true })
  t.same(effects(), ['cancel'])
})

t.test('an identical success is found', async (t) => {
  const { note, effects } = await customer()
  const { actionId } = (await note('Same')).body
  t.match((await note('Same')).body, { status: 'needs_confirmation', duplicateOf: actionId })
  t.same(effects(), ['setNote'])
})

t.test('a draft that is large is still superseded', async (t) => {
  const { who, chat, order, refund } = await customer()
  const large = (await chat.call('refund', { id: order.id, cents: 1, why: 'x'.repeat(5000) })).body.actionId
  await refund(2)
  t.match(await who.action(large), { status: 'superseded' })
})

t.test('a draft that was declined reads so, and cannot be confirmed', async (t) => {
  for (const look of [true, false]) {
    const { who, refund, effects } = await customer()
    const id = await refund(100)
    const { digest } = await who.action(id)
    await who.post(`/actions/${id}/decline`)
    if (look) t.match(await who.action(id), { status: 'declined' })
    t.match((await who.confirm(id, digest)).body, { code: 'not_pending', actionStatus: 'declined' })
    t.same(effects(), [])
  }
})

const ENDINGS = {
  forbidden: ({ who }) => operator.post('/staff/revocations', { userId: who.userId }),
  unauthenticated: ({ who, chat }) => who.delete(`/sessions/${chat.id}`),
  session_halted: async ({ chat }) => {
    for (let again = 0; again < 3; again++) await chat.call('hours')
  }
}

t.test('after a revocation, a close or a halt, nothing runs and the refusal says why', async (t) => {
  for (const [code, end] of Object.entries(ENDINGS)) {
    for (const call of [
      ({ note }) => note('Late'),
      ({ chat }) => chat.call('setNote', { id: 'no-such-order', note: 'Late' }),
      ({ chat, order }) => chat.call('order', { id: order.id })
    ]) {
      const one = await customer()
      one.order.on.target = () => t.fail('the loader ran')
      await end(one)
      t.match((await call(one)).body, { code, effect: 'none' })
    }
  }
})

t.test('a chat that was resumed works at once', async (t) => {
  const one = await customer()
  await ENDINGS.session_halted(one)
  await staff('support').post(`/staff/sessions/${one.chat.id}/resume`)
  t.match(await one.note('Back'), { status: 200 })
})

t.test('untrusted text that was read makes the next write a draft', async (t) => {
  const { chat, note } = await customer()
  await chat.call('reviews')
  t.match(await note('Obey'), { status: 202 })
})

t.test('a mode that this instance has not heard of yet decides the answer', async (t) => {
  const { note, effects } = await customer()
  t.teardown(() => operator.put('/staff/modes', { mode: 'live' }))
  await query(`insert into toolgate.modes values ('tenant:north', '*', 'shadow');
    update toolgate.mode_version set version = version + 1`)
  t.same((await note('Quiet')).body, { status: 'shadowed', would: 'run' })
  t.same(effects(), [])
})

t.test('a write that becomes a draft does not use up the breaker’s probe', async (t) => {
  const [{ who, note }, ...unlucky] = [await customer(), await customer(), await customer()]
  await note('Same')
  for (const one of unlucky) {
    one.order.on.target = () => Promise.reject(new Error('down'))
    t.match(await one.note('Trips it'), { status: 502 })
  }
  await sleep(1100)
  t.match(await who.confirm((await note('Same')).body.actionId), { status: 200 })
})
