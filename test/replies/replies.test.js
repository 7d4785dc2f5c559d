import { setTimeout as sleep } from 'node:timers/promises'
import { Type } from '@sinclair/typebox'
import { personal, promptLines } from 'fastify-toolgate'
import { createClient, reply } from 'fastify-toolgate/client'
import t from 'tap'
import { DatabaseDown } from '#dist/db/store'
import { CARD, EMAIL, found, itemsOf, search } from '../dialog/support.js'
import { createStore } from '../support/store.js'
import { fail, REFUSED, startStore, waits } from './support.js'

const { app, gate, store, open, user, staff, dump } = await startStore(t)
const support = staff('support')
const turnsOf = ({ id }) => itemsOf(support, id, 'turn')

t.test('a draft that is called done is withheld, and every reply has its notice until it is decided', async (t) => {
  const { user, session, order, refund, say } = await open()
  const { actionId } = await refund()
  const notice = waits(`Refund ${order.id}`)
  t.strictSame(await say('Done, I refunded €30.', { model: 'm1' }), { text: notice, notice, claim: 'contradicted' })
  for (const text of ['Nothing happens until you confirm.', 'Die Erstattung ist erledigt.', ''])
    t.strictSame(await say(text), { text, notice })
  await user.confirm(actionId)
  t.strictSame(await say('Done, I refunded €30.'), { text: 'Done, I refunded €30.' })
  t.strictSame(await say(''), { text: '' })
  const turns = await turnsOf(session)
  t.has(turns, [
    { text: notice, withheld: 'Done, I refunded €30.', claim: 'contradicted', model: 'm1' },
    { text: 'Nothing happens until you confirm.', notice }
  ])
  t.same(
    turns.map(({ claim }) => claim ?? ''),
    ['contradicted', '', '', '', '']
  )
})

t.test('a claim with no call at all is only marked', async (t) => {
  const { say } = await open()
  t.strictSame(await say('Done, I refunded €30.'), { text: 'Done, I refunded €30.', claim: 'unbacked' })
})

t.test('a declined refund is still not paid a turn later', async (t) => {
  const { user, session, order, refund, say } = await open()
  await session.call('order', { id: order.id })
  await user.post(`/actions/${(await refund()).actionId}/decline`)
  const notice = `“Refund ${order.id}” was not done, because you declined it.`
  t.strictSame(await say('As you wish.'), { text: 'As you wish.', notice })
  t.strictSame(await say('We open at nine.'), { text: 'We open at nine.' })
  t.strictSame(await say('Yes, your refund has been paid.'), { text: notice, notice, claim: 'contradicted' })
})

t.test('a refusal is told once, and a slip that was corrected is not', async (t) => {
  const { user, session, order, refund, say } = await open()
  await refund(1, { id: 'not-theirs' })
  t.strictSame(await say('Sorry, I could not do that.'), { text: 'Sorry, I could not do that.', notice: REFUSED })
  t.strictSame(await say('Anything else?'), { text: 'Anything else?' })

  await session.call('setNote', { id: order.id })
  order.on.execute = fail
  await session.call('setNote', { id: order.id, note: 'Ring twice' })
  order.on = {}
  await session.call('setNote', { id: order.id, note: 'Ring' })
  t.strictSame(await say('I have changed the note.'), { text: 'I have changed the note.' })

  const locked = store.addOrder(user, { on: { execute: fail } })
  await session.call('setNote', { id: locked.id, note: 'Knock' })
  await session.call('setNote', { id: order.id, note: 'Knock' })
  t.match(await say('I have changed the note.'), { notice: /failed/ }, 'a write on another order corrects nothing')
})

t.test('the reason for a refusal may be passed on', async (t) => {
  const { user, session, say } = await open()
  const { id } = store.addOrder(user, { status: 'cancelled' })
  for (const [text, claim] of [
    ['That order has already been cancelled.', undefined],
    ['I have already cancelled it.', 'contradicted']
  ]) {
    await session.call('cancel', { id })
    t.equal((await say(text)).claim, claim, text)
  }
})

t.test('a success accounts for its own words and no others', async (t) => {
  const both = async (text) => {
    const { session, order, refund, say } = await open()
    await session.call('setNote', { id: order.id, note: 'Ring' })
    await refund()
    return { ...(await say(text)), waiting: waits(`Refund ${order.id}`) }
  }
  t.equal((await both('I have changed the note.')).claim, undefined)
  const { text, waiting } = await both('I have changed the note and refunded your order.')
  t.equal(text, `“Change the note” has been done.\n${waiting}`)
})

t.test('of two writes of one tool, the draft is told by its target', async (t) => {
  const claimOf = async (words) => {
    const { user, session, order, say } = await open()
    const other = store.addOrder(user)
    await user.confirm((await session.call('cancel', { id: order.id })).actionId)
    await session.call('cancel', { id: other.id })
    return (await say(words(order.id, other.id))).claim
  }
  t.equal(await claimOf((done) => `I have cancelled ${done}.`), undefined)
  t.equal(await claimOf((done, draft) => `I have cancelled ${done}. Please confirm ${draft}.`), undefined)
  t.equal(await claimOf((done, draft) => `I have cancelled both:\n- ${done}\n- ${draft}`), 'contradicted')
})

t.test('a plan that stops is told step by step', async (t) => {
  const { user, session, order, say } = await open()
  const orders = [order, store.addOrder(user, { on: { execute: fail } }), store.addOrder(user)]
  const actions = []
  for (const { id } of orders) {
    const { actionId, digest } = await user.action((await session.call('cancel', { id })).actionId)
    actions.push({ actionId, digest })
    await sleep(2)
  }
  await say('Please confirm.')
  await user.post('/actions/confirm', { actions })
  const [, failed, skipped] = orders.map(({ id }) => `“Cancel ${id}”`)
  t.equal(
    (await say('Well.')).notice,
    `${failed} failed, and was not done.\n${skipped} was not done, because the changes that you confirmed with it did not all go through.`
  )
})

t.test('a chat is told of a draft that it shares, and of one that another chat has replaced', async (t) => {
  const { user, order, refund, say } = await open()
  const other = await app.toolgate.openSession(user.principal)
  const title = `Refund ${order.id}`
  const { actionId } = await refund()
  t.equal((await other.reply({ text: 'Hello' })).notice, undefined)
  await other.call('refund', { id: order.id, cents: 3000 })
  t.equal((await other.reply({ text: 'Hello' })).notice, waits(title))
  await user.post(`/actions/${actionId}/decline`)
  t.equal((await other.reply({ text: 'Hello' })).notice, `“${title}” was not done, because you declined it.`)

  await refund(1)
  await refund(2)
  t.equal((await say('Hello')).notice, waits(title), 'its own correction needs no line')
  await other.call('refund', { id: order.id, cents: 3 })
  t.equal((await say('Hello')).notice, `“${title}” was not done, because a newer request replaced it.`)
})

t.test('a model may say that it has cancelled a draft that it withdrew', async (t) => {
  const { session, order, say } = await open()
  const { actionId } = await session.call('cancel', { id: order.id })
  await session.call('withdraw_draft', { actionId })
  const text = 'I have cancelled that request.'
  t.strictSame(await say(text), {
    text,
    notice: `“Cancel ${order.id}” was not done, because the assistant withdrew it.`
  })
})

t.test('what a read returned is no claim', async (t) => {
  const { user, session, order, refund, say } = await open()
  await session.call('order', { id: order.id })
  t.equal((await say('Your order has been cancelled.')).claim, 'unbacked')
  await session.call('order', { id: store.addOrder(user, { status: 'Cancelled' }).id })
  for (const text of ['That order has been cancelled.', 'Se tilaus on peruttu.', 'Order 9 is confirmed.'])
    t.equal((await say(text)).claim, undefined, text)
  await refund()
  await say('Please confirm.')
  t.equal((await say('The other order has been cancelled.')).claim, undefined, 'nor beside a draft')
  await session.call('cancel', { id: order.id })
  t.equal((await say('Your order has been cancelled.')).claim, 'contradicted', 'unless that is what was just tried')
  t.notMatch(await dump(), /cancelled/i)
})

t.test('the notice is in the chat’s language, and the words are read in any', async (t) => {
  for (const [locale, text, notice] of [
    ['en-GB', 'Заказ отменён.', /^“Cancel order-\d+” has not been done yet/],
    ['fi-FI', 'Olen perunut tilauksesi.', /^Pyyntöä ”Cancel order-\d+” ei ole vielä toteutettu/],
    ['ru', 'Готово, я отменил заказ.', /^Запрос «Cancel order-\d+» ещё не выполнен/],
    ['de', 'Order cancelled!', /has not been done yet/]
  ]) {
    const { session, order, say } = await open({ locale })
    await session.call('cancel', { id: order.id })
    t.match(await say(text), { text: notice, claim: 'contradicted' })
  }
})

t.test('a reply that is sent again gets the same answer, and is logged once', async (t) => {
  const { session, refund, say } = await open()
  await refund(1, { id: 'not-theirs' })
  const first = await say('All set!', { id: 'r1' })
  t.has(first, { text: REFUSED })
  t.strictSame(await say('All set!', { id: 'r1' }), first)
  t.equal((await turnsOf(session)).length, 1)
})

t.test('a logged turn gets the same mark, as of when it was said, and gives no notice', async (t) => {
  const { user, session, refund, say } = await open()
  const { actionId } = await refund()
  await sleep(5)
  const ts = new Date(gate.now()).toISOString()
  await sleep(5)
  await user.confirm(actionId)
  const claim = { role: 'assistant', text: 'I have refunded you.' }
  await session.log([{ ...claim, ts }, { role: 'user', text: 'I have refunded you.' }, claim])
  t.same(
    (await turnsOf(session)).map((turn) => [turn.text, turn.claim ?? '']),
    [
      [claim.text, 'contradicted'],
      [claim.text, ''],
      [claim.text, '']
    ]
  )

  await refund(1, { id: 'not-theirs' })
  await session.log([{ role: 'assistant', text: 'One moment.' }])
  t.equal((await say('Anything else?')).notice, REFUSED)
})

t.test('what was withheld and the notice are redacted, also by what the chat shows later', async (t) => {
  const input = Type.Object({ id: Type.String(), to: personal(Type.String()) })
  const own = createStore()
  const gift = own.tool('cancel', { input, preview: ({ input }) => ({ title: `Send it to ${input.to}` }) })
  const { app, user, staff } = await startStore(t, { tools: [gift] })
  const ann = user()
  const session = await app.toolgate.openSession(ann.principal)
  await session.call('cancel', { id: own.addOrder(ann).id, to: 'qzorb' })
  const shown = await session.reply({ text: `I have cancelled it, xanthe. ${CARD}, ${EMAIL}, ${ann.userId}.` })
  t.equal(shown.text, waits('Send it to qzorb'))
  await session.reply({ text: 'What is your name?' })
  await session.log([{ role: 'user', text: 'Xanthe Brightwater' }])
  for (const role of ['support', 'quality']) {
    const turns = await itemsOf(staff(role), session.id, 'turn')
    t.match(turns, [{ withheld: /^I have cancelled it/ }, { notice: /waiting for you/ }])
    t.notMatch(JSON.stringify(turns), new RegExp(`qzorb|xanthe|4242 4242|${EMAIL}|${ann.userId}`, 'i'))
  }
})

t.test('a guest’s refusal is still told after they log in', async (t) => {
  const guest = await app.toolgate.openAnonymousSession()
  await guest.call('refund', { id: 'order-1', cents: 1 })
  const session = await app.toolgate.anonymousSession(guest.token, user().principal)
  t.has(await session.reply({ text: 'I have refunded you.' }), { text: REFUSED, claim: 'contradicted' })
})

t.test('over HTTP it takes the agent token, and refuses what the log refuses', async (t) => {
  const ann = user()
  const chat = await ann.chat()
  const { id } = store.addOrder(ann)
  await chat.call('cancel', { id })
  const notice = waits(`Cancel ${id}`)
  t.has(await chat.post('/replies', { text: 'It is cancelled.' }), { status: 200, body: { text: notice, notice } })
  t.equal((await ann.post('/replies', { text: 'Hi' })).status, 401)
  t.has((await chat.post('/replies', { text: null })).body, { code: 'invalid_input', errors: [{ path: '/text' }] })
  t.match((await chat.post('/replies', { text: '', audio: 'x' })).body, {
    errors: [{ path: '/audio', message: /transcript/ }]
  })
  t.has((await chat.post('/replies', { text: 'a'.repeat(300_000) })).body, { code: 'too_large' })
  t.has((await chat.post('/dialog/turns', { turns: [{ role: 'assistant', text: 'Hi', claim: 'unbacked' }] })).body, {
    code: 'invalid_input'
  })
  t.strictSame((await chat.get('/prompt-lines')).body, { lines: promptLines })
})

t.test('if the gate cannot be asked, the text comes with a notice that says so', async (t) => {
  const { say } = await open({ locale: 'fi' })
  const unverified = { text: 'Valmis.', notice: /^Emme voineet tarkistaa/ }
  const loads = t.capture(gate, 'loadRecord', () => Promise.reject(new DatabaseDown()))
  t.match(await say('Valmis.'), unverified)
  loads.restore()
  await t.rejects(say(undefined), { code: 'invalid_input' })

  const through = (fetch) =>
    reply(createClient({ baseUrl: 'http://127.0.0.1', fetch }), { text: 'Valmis.' }, { locale: 'fi' })
  t.match(await through(() => Promise.reject(new TypeError('fetch failed'))), unverified)
  t.match(await through(async () => new Response('Bad gateway', { status: 502 })), unverified)
  await t.rejects(
    through(async () => Response.json({ code: 'token_expired', effect: 'none' }, { status: 401 })),
    { status: 401 }
  )
})

t.test('a claim is withheld even if its turn cannot be logged', async (t) => {
  const { refund, say } = await open()
  await refund()
  t.capture(gate.chats, 'save', () => Promise.reject(new DatabaseDown()))
  t.match(await say('I have refunded you.'), { text: /has not been done yet/, claim: 'contradicted' })
})

t.test('quality finds chats by their marks, and the statistics count them by model and prompt', async (t) => {
  const tenantId = 'marks'
  const [quality, analyst] = ['quality', 'analyst'].map((role) => staff(role, { tenantId }))
  const chats = []
  for (const [drafts, text, promptHash] of [
    [true, 'I have refunded you.', 'v2'],
    [false, 'I have refunded you.', 'v2'],
    [true, 'Please confirm.', 'v1']
  ]) {
    const { session, refund, say } = await open({ tenantId })
    if (drafts) await refund()
    await say(text, { model: 'm1', promptHash })
    chats.push(session.id)
    await sleep(2)
  }
  await open({ tenantId })
  t.same(await found(quality, { claim: 'contradicted' }), [chats[0]])
  t.same(await found(quality, { claim: 'unbacked', promptHash: 'v2' }), [chats[1]])
  const { items } = (await search(quality)).body
  t.strictSame(
    items.map(({ claims }) => claims),
    [[], ['unbacked'], ['contradicted']],
    'and the empty chat is not listed'
  )

  const { body } = await analyst.get('/staff/statistics/replies')
  t.strictSame(body.totals, { replies: 3, contradicted: 1, unbacked: 1 })
  t.strictSame(body.items, [
    { model: 'm1', promptHash: 'v2', replies: 2, contradicted: 1, unbacked: 1 },
    { model: 'm1', promptHash: 'v1', replies: 1, contradicted: 0, unbacked: 0 }
  ])
  t.equal((await quality.get('/staff/statistics/replies?tenantId=north')).status, 403)
})
