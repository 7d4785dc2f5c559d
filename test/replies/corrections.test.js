// A later call takes a write's notice away only if it was surely about the same thing.
import { deny } from 'fastify-toolgate'
import t from 'tap'
import { itemsOf } from '../dialog/support.js'
import { createStore } from '../support/store.js'
import { REFUSED, startStore, waits } from './support.js'

const own = createStore()
const send = own.tool('refund', {
  name: 'send',
  target: 'self',
  authorize: ({ input }) => input.cents < 100 || deny('too_much', 'That is too much.'),
  preview: ({ input }) => ({ title: `Send to ${input.id}${input.why ?? ''}` })
})
const { app, open, staff } = await startStore(t, { tools: [send, own.tool('refund')] })

t.test('a refusal keeps its notice when the tool is then called for another thing', async (t) => {
  const { session, say } = await open()
  await session.call('send', { id: 'savings', cents: 500 })
  await session.call('send', { id: 'rent', cents: 5 })
  t.equal((await say('Hello')).notice, `${REFUSED}\n${waits('Send to rent')}`)
})

t.test('a draft that another chat replaced keeps its notice when this one goes on to another target', async (t) => {
  const { user, session, refund, say } = await open()
  const [first, second] = [own.addOrder(user), own.addOrder(user)]
  await refund(1, first)
  await say('Hello')
  await (await app.toolgate.openSession(user.principal)).call('refund', { id: first.id, cents: 2 })
  await session.call('refund', { id: second.id, cents: 1 })
  const replaced = `“Refund ${first.id}” was not done, because a newer request replaced it.`
  t.equal((await say('Hello')).notice, `${replaced}\n${waits(`Refund ${second.id}`)}`)
})

t.test('a long title is cut where it leaves no half of a personal value in the log', async (t) => {
  for (const value of ['mia.karlsson77@examplemail.com', '4111 1111 1111 1111']) {
    const { session, say } = await open()
    await session.call('send', { id: 'me', cents: 1, why: `${' word'.repeat(35)} ${value}` })
    await say('Hello')
    const [{ notice }] = await itemsOf(staff('support'), session.id, 'turn')
    t.equal(notice, waits(`Send to me${' word'.repeat(35)}…`))
  }
})
