// Whoever keeps the history, and however often a reply is regenerated, the model knows the truth and no write runs twice.
import { generateText, stepCountIs } from 'ai'
import fc from 'fast-check'
import { ToolError } from 'fastify-toolgate'
import { chatTurn, updates } from 'fastify-toolgate/ai-sdk'
import t from 'tap'
import { startApp } from '../support/app.js'
import { createStore } from '../support/store.js'
import { outcomesOf, scripted } from './support/ai-sdk.js'
import { codesOf, recordsIn, replyOf } from './support/formats.js'
import { recipe } from './support/recipe.js'

const store = createStore()
const { app, user, alter, query } = await startApp(t, { tools: store.tools })
const said = (id) => ({ id, role: 'user', parts: [{ type: 'text', text: 'Hello' }] })

async function open() {
  const ann = user()
  const session = await app.toolgate.openSession(ann.principal)
  const order = store.addOrder(ann)
  /** One attempt at the reply to a message. Each argument is the calls of a step. */
  const attemptAt =
    (id) =>
    async (...steps) => {
      const turn = await chatTurn(session, [said(id)])
      return outcomesOf(await generateText({ ...turn, model: scripted(steps), stopWhen: stepCountIs(20) }))
    }
  const note = (note) => ['setNote', { id: order.id, note }]
  const refund = (cents) => ['refund', { id: order.id, cents }]
  return { ann, session, order, note, refund, attemptAt, attempt: attemptAt('message-1') }
}

t.test('the recipe keeps every call in the history, and tells each outcome once', async (t) => {
  const { answer } = await recipe('Vercel AI SDK')
  const { ann, session, order, refund } = await open()
  const messages = []
  await answer(scripted([[['order', { id: order.id }]], [refund(1)]]), session, messages, 'a', 'Refund it')
  const roles = () => messages.map(({ role }) => role).join(' ')
  t.equal(roles(), 'user assistant tool assistant tool assistant')
  await ann.confirm((await ann.get('/actions')).body.items[0].actionId)
  for (const id of ['b', 'c']) await answer(scripted([]), session, messages, id, 'Well?')
  t.equal(roles(), 'user assistant tool assistant tool assistant user user assistant user assistant')
  t.match(recordsIn([messages[7]]), [{ status: 'succeeded', output: { cents: 1 } }])
})

t.test('an update that nobody kept is given again', async (t) => {
  const { ann, session, refund } = await open()
  await ann.confirm((await session.call(...refund(1))).actionId)
  for (const options of [undefined, undefined, { history: [] }, { history: [] }]) {
    t.match(recordsIn((await updates(session, options)).messages), [{ status: 'succeeded' }])
  }
  t.same((await updates(session, { after: (await updates(session)).next })).messages, [])
})

t.test('a history is told what it lacks or has wrong, and nothing else', async (t) => {
  const { ann, session, order, note } = await open()
  const history = []
  const catchUp = async () => {
    const { messages } = await updates(session, { history })
    history.push(...messages)
    t.same((await updates(session, { history })).messages, [])
    return recordsIn(messages)
  }
  const { actionId } = await session.call(...note('a'))
  t.match(await catchUp(), [{ actionId, status: 'succeeded', input: { note: 'a' } }])
  order.on.undo = () => Promise.reject(new ToolError('locked', 'It is locked.'))
  await ann.post(`/actions/${actionId}/undo`)
  t.same(codesOf(await catchUp()), ['undo_failed'])
  order.on = {}
  await ann.post(`/actions/${actionId}/undo`)
  t.same(codesOf(await catchUp()), ['undone'])
})

t.test('a call that a stopped reply left without a result is told as an update', async (t) => {
  const { session, note } = await open()
  const [, input] = note('a')
  await session.call('setNote', input)
  const parts = [{ type: 'tool-setNote', toolCallId: 'call_0', state: 'input-available', input }]
  const { messages } = await chatTurn(session, [said('a'), { id: 'b', role: 'assistant', parts }, said('c')])
  t.notMatch(JSON.stringify(messages), 'call_0')
  t.match(recordsIn(messages.slice(-1)), [{ status: 'succeeded', input }])
  await t.rejects(chatTurn(session, [{ role: 'user', content: 'Hello' }]), { message: /has an id/ })
})

t.test('a regenerated reply replays its writes, in any order and at any step', async (t) => {
  const { order, note, attempt } = await open()
  await attempt([['order', { id: order.id }]], [note('a'), note('b')])
  t.match(await attempt([note('b')], [note('a')]), [{ replayed: true }, { replayed: true }])
  t.same(store.effectsOn(order), ['setNote', 'setNote'])
})

t.test('a write is the same one once its input is converted', async (t) => {
  const { order, note, attempt } = await open()
  await attempt([note('a'), note('7')])
  t.match(await attempt([note(7)]), [{ replayed: true }])
  t.equal(store.effectsOn(order).length, 2)
})

t.test('a write in other words is refused until the model has seen the first, or the user asks again', async (t) => {
  const { order, note, attempt, attemptAt } = await open()
  await attempt([note('a')])
  t.match(await attempt([note('A')], [note('A')]), Array(2).fill({ reason: 'earlier_attempt', detail: /took effect/ }))
  t.same(store.effectsOn(order), ['setNote'])
  t.match(await attempt([note('a'), note('b')]), [{ replayed: true }, { status: 'succeeded', replayed: undefined }])
  t.same(codesOf(await attemptAt('message-2')([note('c')])), ['succeeded'])
  t.equal(store.effectsOn(order).length, 3)
})

t.test('a regenerated reply may replace a draft, but not one that was confirmed', async (t) => {
  const { ann, order, refund, attempt } = await open()
  const [[first], [second], [third]] = [
    await attempt([refund(1)]),
    await attempt([refund(2)]),
    await attempt([refund(1)])
  ]
  t.same(codesOf(await Promise.all([first, second, third].map(({ actionId }) => ann.action(actionId)))), [
    'superseded',
    'superseded',
    'needs_confirmation'
  ])
  await ann.confirm(third.actionId)
  t.same(codesOf(await attempt([refund(2)], [refund(1)])), ['idempotency_mismatch', 'succeeded'])
  t.same(store.effectsOn(order), ['refund'])
})

t.test('a reply that is regenerated after its keys were purged does not write again', async (t) => {
  const { session, order, note, attempt } = await open()
  const [{ actionId }] = await attempt([note('a')])
  await query(`delete from toolgate.idempotency_keys where action = '${actionId}'`)
  const past = `now() - interval '4 days'`
  await alter(`update toolgate.actions set created = ${past}, changed = ${past} where session = '${session.id}'`)
  t.match(await attempt([note('a')]), [{ reason: 'earlier_attempt' }])
  t.same(store.effectsOn(order), ['setNote'])
})

t.test('attempts that run at once write once', async (t) => {
  const { order, note, attempt } = await open()
  await Promise.all(['a', 'A', 'a', 'a.'].map((text) => attempt([note(text)], [note(text)])))
  t.same(store.effectsOn(order), ['setNote'])
})

t.test('a model is never told to use a new key', async (t) => {
  const { session, note } = await open()
  const run = (text) => session.run('openai', replyOf('openai', [note(text)]), { key: 'reply-1' })
  await run('a')
  const [{ content }] = (await run('b')).messages
  t.match(JSON.parse(content), { code: 'idempotency_mismatch', summary: /Do not call again/ })
  t.notMatch(content, /key/i)
})

t.test('whatever the attempts at a reply call, no write runs twice', async (t) => {
  const step = fc.array(fc.constantFrom('a', 'b', 'c'), { minLength: 1, maxLength: 2 })
  const attempts = fc.array(fc.array(step, { maxLength: 2 }), { minLength: 2, maxLength: 3 })
  const property = fc.asyncProperty(attempts, async (attempts) => {
    const { session, order, note, attempt } = await open()
    const written = []
    order.on.execute = ({ input }) => void written.push(input.note)
    for (const steps of attempts) {
      await attempt(...steps.map((notes) => notes.map(note)))
      // Past the window in which a repeat becomes a draft anyway.
      await alter(`update toolgate.actions set changed = changed - interval '1 hour' where session = '${session.id}'`)
    }
    return new Set(written).size === written.length
  })
  await t.resolves(fc.assert(property, { seed: 14, numRuns: 15 }))
})

t.test('a reply that is regenerated after a guest’s login replays its write', async (t) => {
  let runs = 0
  const execute = () => ({ previous: `${++runs}` })
  const tool = store.tool('setNote', { guests: true, target: 'self', execute, undo: () => {} })
  const { app, user } = await startApp(t, { tools: [tool] })
  const attempt = async (session) => {
    const model = scripted([[['setNote', { id: 'mine', note: 'Ring' }]]])
    return outcomesOf(await generateText({ ...(await chatTurn(session, [said('a')])), model }))
  }
  const guest = await app.toolgate.openAnonymousSession()
  const [{ actionId, status }] = await attempt(guest)
  if (status === 'needs_confirmation') {
    const visitor = app.toolgate.visitor(guest.visitorToken)
    await visitor.confirm(actionId, (await visitor.get(actionId)).digest)
  }
  const again = await attempt(await app.toolgate.anonymousSession(guest.token, user().principal))
  t.has(again, [{ status: 'succeeded', actionId, replayed: true }])
  t.equal(runs, 1)
})
