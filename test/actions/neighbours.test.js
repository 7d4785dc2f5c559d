// What one caller does must not harm the others.
import { setTimeout as sleep } from 'node:timers/promises'
import { anyone, later, ToolError } from 'fastify-toolgate'
import t from 'tap'
import { startApp } from '../support/app.js'
import { createStore } from '../support/store.js'

const store = createStore()
const site = await startApp(t, { tools: store.tools })
const shared = (on) => store.addOrder({ tenantId: 'north' }, { ownerId: anyone, on })
const unknown = () => Promise.reject(new Error('the line went dead'))
const isHalted = async (chat) => (await chat.call('hours')).body.code === 'session_halted'

t.test('one user leaves at most ten targets unknown, even with all of their writes at once', async (t) => {
  const { user } = await startApp(t, { tools: store.tools, breaker: { failures: 100 } })
  const chat = await user().chat()
  const note = (order) => chat.call('setNote', { id: order.id, note: 'a' })
  const answers = await Promise.all(Array.from({ length: 20 }, () => note(shared({ execute: unknown }))))
  t.same(answers.map(({ body }) => body.reason ?? body.code).sort(), [
    ...Array(10).fill('outcome_unknown'),
    ...Array(10).fill('unsettledWrites')
  ])
})

t.test('writes whose outcomes come later count too', async (t) => {
  const chat = await site.user().chat()
  const statuses = []
  for (let count = 0; count < 11; count++) {
    const { id } = shared({ execute: () => later({ withinSeconds: 600 }) })
    const { body } = await chat.call('setNote', { id, note: 'a' })
    statuses.push(body.reason ?? body.status)
  }
  t.same(statuses, [...Array(10).fill('accepted'), 'unsettledWrites'])
})

t.test('writes that end well only wait for their turn under that limit', async (t) => {
  const chat = await site.user().chat()
  const answers = await Promise.all(
    Array.from({ length: 15 }, () => chat.call('setNote', { id: shared({}).id, note: 'a' }))
  )
  t.same(new Set(answers.map(({ status }) => status)), new Set([200]))
})

t.test('meeting a stranger’s hold does not halt a chat', async (t) => {
  const order = shared({ execute: unknown })
  await (await site.user().chat()).call('setNote', { id: order.id, note: 'a' })
  const chat = await site.user().chat()
  for (let tries = 0; tries < 10; tries++)
    t.match((await chat.call('setNote', { id: order.id, note: 'b' })).body, {
      code: 'target_busy',
      reason: 'held_by_another'
    })
  t.notOk(await isHalted(chat))
})

t.test('nor does an `authorize` that throws', async (t) => {
  const who = site.user()
  const [chat, order] = [await who.chat(), store.addOrder(who, { on: { authorize: unknown } })]
  for (let tries = 0; tries < 10; tries++)
    t.match((await chat.call('cancel', { id: order.id })).body, { code: 'denied', reason: 'authorize_failed' })
  t.notOk(await isHalted(chat))
})

t.test('a tool’s own refusals do, whatever it calls them', async (t) => {
  const who = site.user()
  const refuse = () => Promise.reject(new ToolError('held_by_another', 'Taken.'))
  const [chat, order] = [await who.chat(), store.addOrder(who, { on: { execute: refuse } })]
  for (let page = 0; page < 8; page++) await chat.call('order', { id: order.id, page })
  t.ok(await isHalted(chat))
})

t.test('30 people who confirm places in one class at once take turns, and no draft is lost', async (t) => {
  const lesson = shared({ execute: () => sleep(5) })
  const drafts = await Promise.all(
    Array.from({ length: 30 }, async () => {
      const who = site.user()
      const { actionId } = (await (await who.chat()).call('refund', { id: lesson.id, cents: 1 })).body
      return { who, actionId, digest: (await who.action(actionId)).digest }
    })
  )
  const answers = await Promise.all(drafts.map(({ who, actionId, digest }) => who.confirm(actionId, digest)))
  t.ok(answers.filter(({ status }) => status === 200).length > 3, 'they waited for each other')
  for (const [place, { status, body }] of answers.entries()) {
    if (status === 200) continue
    // On a slow machine the brief wait runs out.
    t.match(body, { code: 'target_busy', detail: /Try again shortly/, retryAfterSeconds: 1 })
    t.match(await drafts[place].who.confirm(drafts[place].actionId), { status: 200 })
  }
  t.equal(store.effectsOn(lesson).length, 30)
})
