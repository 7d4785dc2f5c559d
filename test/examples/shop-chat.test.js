import { promptLines } from 'fastify-toolgate'
import t from 'tap'
import { client } from '../support/app.js'
import { calls, says, startMockModel } from './mock-model.js'
import { startShop } from './start-shop.js'

const { model, replies, requests } = await startMockModel(t)
const { app, as, order } = await startShop(t, { model })
const alice = as('alice')

async function openChat(site) {
  const path = `/chats/${(await site.post('/chats', {})).body.id}`
  return { path, say: (text) => site.post(`${path}/messages`, { text }), update: () => site.post(`${path}/updates`) }
}

t.test('the model proposes, the customer confirms, and the model hears of it once', async (t) => {
  const chat = await openChat(alice.site)
  replies.push(
    calls('getOrderStatus', { orderId: '1042' }),
    calls('cancelOrder', { orderId: '1042' }),
    says('Confirm?')
  )
  const { id, entries } = (await chat.say('Cancel 1042. My email is alice@example.com')).body
  t.match(entries, [
    { type: 'user' },
    { name: 'getOrderStatus', outcome: { status: 'succeeded' } },
    { name: 'cancelOrder', outcome: { status: 'needs_confirmation' } },
    { type: 'assistant', text: 'Confirm?' }
  ])
  t.match(requests[0], { model: 'mock-1', authorization: 'Bearer test-key' })
  t.ok(promptLines.every((line) => requests[0].messages[0].content.includes(line)))
  t.ok(requests[0].tools.some((tool) => tool.function.name === 'refundOrder'))
  t.notMatch(JSON.stringify(requests), /Margin|digest/)
  t.equal((await order('1042')).status, 'placed')

  await alice.confirm(entries[2].outcome.actionId)
  replies.push(says('It is cancelled.'))
  await Promise.all([chat.update(), chat.update()])
  t.equal(requests.length, 4)
  t.match(requests[3].messages.at(-1).content, /succeeded/)

  const { items } = (await as('sam').post(`/staff/sessions/${id}/timeline`, { reason: 'Complaint' })).body
  t.match(
    items.filter((item) => item.type === 'turn'),
    [
      { role: 'user', text: 'Cancel 1042. My email is [REDACTED:EMAIL]' },
      { model: 'mock-1' },
      { text: 'It is cancelled.' }
    ]
  )
})

t.test('a chat is its owner’s alone', async (t) => {
  const { path } = await openChat(alice.site)
  t.equal((await as('bob').site.get(path)).status, 404)
  t.equal((await client(app, undefined, '').get(path)).status, 404)
  t.equal((await alice.site.get(path)).status, 200)
})

t.test('a visitor’s model reaches no customer’s data', async (t) => {
  const chat = await openChat(client(app, undefined, ''))
  replies.push(calls('getOpeningHours', {}), calls('listOrders', {}), says('Please sign in.'))
  const { entries } = (await chat.say('Hello')).body
  t.match(entries.slice(1), [{ outcome: { status: 'succeeded' } }, { outcome: { code: 'login_required' } }])
})

t.test('a guest’s chat becomes the user’s only with its visitor token', async (t) => {
  const nobody = client(app, undefined, '')
  const { id, visitorToken } = (await nobody.post('/chats', {})).body
  replies.push(calls('requestCallback', { phone: '+358 40 555 0177', time: 'morning' }), says('Confirm?'))
  const { body } = await nobody.post(`/chats/${id}/messages`, { text: 'Call me' })
  t.notMatch(JSON.stringify([body, requests]), visitorToken)
  t.equal((await as('bob').site.post(`/chats/${id}/login`, { visitorToken: 'a guess' })).status, 404)
  t.equal((await alice.site.post(`/chats/${id}/login`, { visitorToken })).status, 200)
  t.equal((await nobody.get(`/chats/${id}`)).status, 404)
  t.equal((await client(app, visitorToken).get('/actions')).status, 401)
  t.match((await alice.confirm(body.entries[1].outcome.actionId)).body, { status: 'succeeded' })
})

t.test('a message that is sent again is answered once', async (t) => {
  const { path } = await openChat(alice.site)
  replies.push(says('Hello!'))
  const send = () => alice.site.post(`${path}/messages`, { text: 'Hi', id: 'first' })
  for (const { body } of await Promise.all([send(), send()])) t.match(body.entries, { length: 2 })
})

t.test('a model that fails or never stops is reported, and the chat goes on', async (t) => {
  const chat = await openChat(alice.site)
  t.match(await chat.say('Hello'), { status: 200, body: { unanswered: true } })
  replies.push(...Array.from({ length: 8 }, (_, turn) => calls(turn % 2 ? 'listOrders' : 'getOpeningHours', {})))
  t.match(await chat.say('Hello?'), { status: 200, body: { unanswered: true } })
  replies.push(says('Sorry. Hello!'))
  const retry = () => alice.site.post(`${chat.path}/answer`)
  const asked = requests.length
  for (const { body } of await Promise.all([retry(), retry()]))
    t.same([body.unanswered, body.entries.at(-1).text], [false, 'Sorry. Hello!'])
  t.equal(requests.length, asked + 1)
})
