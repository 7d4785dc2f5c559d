import { later } from 'fastify-toolgate'
import t from 'tap'
import { eventually, startApp } from '../support/app.js'
import { serverUrl } from '../support/database.js'
import { createStore } from '../support/store.js'

const store = createStore()
const events = []
const receipt = ({ output, locale }) => ({ title: `Was ${output.previous}`, details: [{ label: 'In', value: locale }] })
const options = {
  tools: [store.tool('setNote', { receipt }), store.tool('cancel')],
  onEvent: (event) => events.push(event)
}
const site = await startApp(t, options)
const { toolgate: elsewhere } = (serverUrl ? await startApp(t, { ...options, storage: site.storage }) : site).app
const DONE = { status: 'succeeded', output: { previous: 'x' } }

async function start(execute = () => later({ withinSeconds: 60 })) {
  const who = site.user()
  const [chat, order] = [await who.chat(), store.addOrder(who, { on: { execute } })]
  const call = (note = 'a', key = note) => chat.call('setNote', { id: order.id, note }, key)
  const answer = await call()
  const id = answer.body.actionId
  const outcomes = async () =>
    (await site.audit({ actionId: id })).filter(({ decision }) => decision === 'recorded').map(({ outcome }) => outcome)
  const news = async () => (await chat.get('/updates?format=openai')).body.messages
  return { who, chat, order, call, answer, id, outcomes, news }
}
const alertsOn = (id) =>
  events.filter((event) => event.actionId === id && event.type === 'alert').map(({ code }) => code)

t.test('it is accepted, not done, until a webhook ends it once', async (t) => {
  const { who, call, answer, id, outcomes, news } = await start()
  t.match(answer, { status: 202, body: { status: 'accepted', expectedBy: String } })
  t.match(
    [await call(), await call('b')],
    [{ status: 202, body: { actionId: id, replayed: true } }, { body: { code: 'target_busy' } }]
  )
  t.same(await news(), [])
  const answers = await Promise.all(
    [site.app.toolgate, elsewhere, elsewhere].map((toolgate) => toolgate.complete(id, DONE))
  )
  t.match(answers, [DONE, DONE, DONE])
  t.same(await outcomes(), ['accepted', 'succeeded'])
  t.match(await news(), [{ content: '"status":"succeeded"' }])
  t.same((await who.action(id)).receipt, { title: 'Was x', details: [{ label: 'In', value: 'en' }] })
  t.same((await call()).body, { ...DONE, actionId: id, replayed: true })
  t.same(alertsOn(id), [])
})

t.test('a webhook may come before `execute` has returned', async (t) => {
  const { answer, outcomes } = await start(
    async ({ actionId }) => (await elsewhere.complete(actionId, DONE)) && later({ withinSeconds: 60 })
  )
  t.match(answer, { status: 200, body: DONE })
  t.same(await outcomes(), ['succeeded'])
})

t.test('past its time it is unknown, and a late webhook still settles it', async (t) => {
  const { who, id, outcomes } = await start(() => later({ withinSeconds: 0.2 }))
  await eventually(() => alertsOn(id).includes('outcome_unknown'))
  t.match(await who.action(id), { status: 'unknown' })
  t.match(await elsewhere.complete(id, DONE), DONE)
  t.same(
    (await outcomes()).filter((outcome) => outcome !== 'open'),
    ['accepted', 'unknown', 'succeeded', 'closed'],
    'and its handoff closes'
  )
})

t.test('a failure may come early, twice and late, and only a success overrides it', async (t) => {
  const failure = { status: 'failed', code: 'no_pickup', message: 'No pick-up there.' }
  const early = await start(
    async ({ actionId }) => (await elsewhere.complete(actionId, failure)) && later({ withinSeconds: 60 })
  )
  t.match(early.answer.body, { reason: 'no_pickup', effect: 'none' })
  t.match(await site.app.toolgate.complete(early.id, failure), { status: 'failed' })
  t.same(await early.outcomes(), ['failed'])

  t.match(await elsewhere.complete(early.id, DONE), DONE)
  t.match(await elsewhere.complete(early.id, failure), DONE)
  await eventually(() => alertsOn(early.id).length === 2)
  t.same(alertsOn(early.id).sort(), ['late_failure', 'late_success'])
})

t.test('an undo may end later too', async (t) => {
  const { who, order, id } = await start(() => ({ previous: 'x' }))
  let undoId
  order.on.undo = ({ actionId }) => (undoId = actionId) && later({ withinSeconds: 60 })
  t.match((await who.post(`/actions/${id}/undo`)).body, { code: 'in_progress', actionStatus: 'accepted' })
  t.match(await who.action(id), { status: 'succeeded' })
  await elsewhere.complete(undoId, { status: 'succeeded' })
  t.match(await who.action(id), { status: 'undone' })
})

t.test('a failure frees the target, and says why', async (t) => {
  const { order, call, id } = await start()
  const failure = { status: 'failed', code: 'no_pickup', message: 'No pick-up there.' }
  t.match(await elsewhere.complete(id, failure), {
    status: 'failed',
    error: { reason: 'no_pickup', detail: 'No pick-up there.' }
  })
  order.on.execute = undefined
  t.match(await call('b'), { status: 200 })
})

t.test('a confirmation answers 202, and what never ran cannot be completed', async (t) => {
  const who = site.user()
  const order = store.addOrder(who, { on: { execute: () => later({ withinSeconds: 60 }) } })
  const { actionId } = (await (await who.chat()).call('cancel', { id: order.id })).body
  await t.rejects(elsewhere.complete(actionId, DONE), { code: 'not_pending' })
  await t.rejects(elsewhere.complete(crypto.randomUUID(), DONE), { code: 'not_found' })
  await t.rejects(elsewhere.complete(actionId, { status: 'done' }), { code: 'invalid_input' })
  t.match(await who.confirm(actionId), { status: 202, body: { status: 'accepted' } })
})

t.test('a webhook that contradicts a success alerts once, however often it is sent', async (t) => {
  const { id } = await start()
  await elsewhere.complete(id, DONE)
  for (let sent = 0; sent < 3; sent++) await elsewhere.complete(id, { status: 'failed', code: 'lost' })
  await eventually(async () => (await site.query(`select from toolgate.jobs where kind = 'event'`)).length === 0)
  t.same(alertsOn(id), ['late_failure'])
})
