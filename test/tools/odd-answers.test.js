import t from 'tap'
import { startApp } from '../support/app.js'
import { createStore } from '../support/store.js'

const store = createStore()
const preview = ({ target }) => ({ title: 'Cancel', quote: { fee: target.fee } })
const gate = await startApp(t, { tools: [store.tool('order'), store.tool('cancel', { preview })] })

t.test('a related object need not be in a list, and a null one is missing', async (t) => {
  const user = gate.user()
  const chat = await user.chat()
  const read = async (related) => (await chat.call('order', { id: store.addOrder(user, { related }).id })).status
  const card = (ownerId) => ({ tenantId: user.tenantId, ownerId })
  t.same([await read(card(user.userId)), await read(card('stranger')), await read(null)], [200, 404, 404])
})

t.test('a quote that JSON would lose makes no draft', async (t) => {
  const user = gate.user()
  const chat = await user.chat()
  const draft = (fee) => chat.call('cancel', { id: store.addOrder(user, { fee }).id })
  for (const fee of [Number.NaN, 1 / 0, new Map([['EUR', 5]]), Promise.resolve(5)])
    t.match(await draft(fee), { status: 502, body: { reason: 'preview_failed', effect: 'none' } })
  for (const fee of [null, {}, new Date(0)]) t.match(await draft(fee), { status: 202 })
})
