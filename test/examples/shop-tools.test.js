import t from 'tap'
import { buildShop } from '#dist/examples/shop/app'
import { callbacks } from '#dist/examples/shop/db/tables'
import { ROLES } from '#dist/src/contract/common'
import { client } from '../support/app.js'
import { startShop } from './start-shop.js'

const { app, as, db, order, setOrder, payments, accounts } = await startShop(t)
const alice = as('alice')
const address = { street: 'Birch Lane 5', postalCode: '02100', city: 'Espoo' }

t.test('the demo login', async (t) => {
  const nobody = client(app, undefined, '')
  const { headers } = await nobody.post('/login', { userId: 'alice' })
  const cookie = `theme=dark; ${headers['set-cookie'].split(';')[0]}`
  t.equal((await nobody.get('/ai/actions', undefined, { cookie })).status, 200)
  t.equal((await nobody.get('/ai/actions', undefined, { cookie: `${cookie}x` })).status, 401)
  t.equal((await nobody.post('/login', { userId: 'mallory' })).status, 401)
  t.equal((await nobody.post('/login', { userId: 'alice' }, { host: 'shop.example' })).status, 403)

  t.intercept(process, 'env', { value: { ...process.env, NODE_ENV: 'production' } })
  await t.rejects(buildShop(), /demo login asks for no password/)
})

t.test('each staff role has an account with that role alone', async (t) => {
  const alone = [...accounts.values()].filter(({ roles }) => roles.length === 1).map(({ roles }) => roles[0])
  t.same(alone, ROLES)
})

t.test('reads give the declared fields of the customer’s own orders', async (t) => {
  const chat = await alice.chat()
  const { output } = (await chat.call('getOrderStatus', { orderId: '1042' })).body
  t.same(Object.keys(output).sort(), ['address', 'cardId', 'id', 'product', 'status', 'totalCents'])
  const { orders } = (await chat.call('listOrders')).body.output
  t.same(
    orders.map((order) => order.id),
    ['1042', '1043', '1017']
  )
  for (const orderId of ['2051', '3008', '9999']) {
    t.equal((await chat.call('getOrderStatus', { orderId })).body.code, 'not_found', orderId)
  }
})

t.test('a callback runs at once, but not after the model has read a review', async (t) => {
  const chat = await alice.chat()
  const { body } = await chat.call('requestCallback', { phone: '+358 40 555 0177', time: 'morning' })
  t.equal(await db.$count(callbacks), 1)
  await alice.post(`/actions/${body.actionId}/undo`)
  t.equal(await db.$count(callbacks), 0)

  await chat.call('getReviews', { product: 'tent' })
  const injected = await chat.call('requestCallback', { phone: '+358 40 555 0199', time: 'morning' })
  t.equal(injected.body.status, 'needs_confirmation')
  t.equal(await db.$count(callbacks), 0)
})

t.test('an address with a blank part is refused', async (t) => {
  const chat = await alice.chat()
  for (const blank of [{ street: '   ' }, { postalCode: '\u00a0\t' }, { city: '\u200b' }]) {
    const { body } = await chat.call('changeAddress', { orderId: '1043', address: { ...address, ...blank } })
    t.match(body, { code: 'denied', reason: 'address_incomplete' })
  }
})

t.test('an address changes, and changes back unless staff have changed it or the parcel has gone', async (t) => {
  const chat = await alice.chat()
  const current = async () => (await order('1043')).address
  const before = await current()
  const change = async () => {
    const { actionId } = (await chat.call('changeAddress', { orderId: '1043', address })).body
    await alice.confirm(actionId)
    t.same(await current(), address)
    return actionId
  }
  await alice.post(`/actions/${await change()}/undo`)
  t.same(await current(), before)

  const second = await change()
  await setOrder('1043', { address: { ...address, street: 'Birch Lane 6' } })
  t.match((await alice.post(`/actions/${second}/undo`)).body, { code: 'tool_failed', reason: 'order_changed' })
  await setOrder('1043', { address, status: 'delivered' })
  t.match((await alice.post(`/actions/${second}/undo`)).body, { code: 'tool_failed', reason: 'order_closed' })
  t.same(await current(), address)
})

t.test('a cancellation is not undone once the order has gone another way', async (t) => {
  const bob = as('bob')
  const { actionId } = (await (await bob.chat()).call('cancelOrder', { orderId: '2051' })).body
  await bob.confirm(actionId)
  await setOrder('2051', { status: 'delivered' })
  t.match((await bob.post(`/actions/${actionId}/undo`)).body, { code: 'tool_failed', reason: 'order_changed' })
  t.equal((await order('2051')).status, 'delivered')
})

t.test('previews speak the chat’s language', async (t) => {
  const titles = { 'fi-FI': 'Peruuta tilaus 1042', ru: 'Отменить заказ 1042', de: 'Cancel order 1042' }
  for (const [locale, title] of Object.entries(titles)) {
    const chat = await alice.chat({ locale })
    t.equal((await chat.call('cancelOrder', { orderId: '1042' })).body.preview.title, title)
  }
})

t.test('a refund goes to the customer’s own card, within the order’s total', async (t) => {
  const chat = await alice.chat()
  const refund = async (input) => (await chat.call('refundOrder', { orderId: '1017', amountCents: 100, ...input })).body
  t.equal((await refund({ cardId: 'card-bob' })).code, 'not_found')
  t.equal((await refund({ amountCents: 42_001 })).reason, 'exceeds_total')
  t.equal((await refund({ orderId: '1042' })).reason, 'not_delivered')
})

t.test('small refunds do not add up past the step-up threshold', async (t) => {
  const bob = as('bob', { remembered: true })
  const draft = async (amountCents) =>
    (await (await bob.chat()).call('refundOrder', { orderId: '2033', amountCents })).body.actionId
  const [first, second] = [await draft(9000), await draft(8000)]
  t.equal((await bob.confirm(second)).body.status, 'succeeded')
  t.equal((await bob.confirm(first)).body.actionStatus, 'superseded')
  t.equal((await bob.confirm(await draft(8000))).body.code, 'step_up_required')
  t.equal(await payments.refundedCents('2033'), 8000)
})

t.test('a silent payment provider pays once, however often it is retried', async (t) => {
  const chat = await alice.chat()
  t.intercept(payments, 'condition', { value: 'silent' })
  const { actionId } = (await chat.call('refundOrder', { orderId: '1017', amountCents: 2000 })).body
  t.equal((await alice.confirm(actionId)).body.code, 'outcome_unknown')
  t.equal((await chat.call('refundOrder', { orderId: '1017', amountCents: 1999 })).body.code, 'target_busy')
  t.equal(await payments.refundedCents('1017'), 2000)
})

t.test('an account that is closed while its refund awaits approval gets nothing', async (t) => {
  const [carol, tess] = [as('carol'), as('tess')]
  const { actionId } = (await (await carol.chat()).call('refundOrder', { orderId: '3002', amountCents: 30_000 })).body
  const { status, digest } = (await carol.confirm(actionId)).body
  t.equal(status, 'needs_approval')
  accounts.delete('carol')
  t.equal((await tess.post(`/actions/${actionId}/approve`, { digest })).status, 403)
  t.equal(await payments.refundedCents('3002'), 0)
})
