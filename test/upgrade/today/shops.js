// Each release's example shop, as it was built then, on today's package.
import assert from 'node:assert/strict'
import { accepted, agree, call, eventually, get, post, staff, undo } from '../app.js'
import { assertHas } from './answers.js'

async function asAlice(send) {
  const ok = (request) => accepted(send, request)
  const alice = { userId: 'alice', tenantId: 'north', authTime: Math.floor(Date.now() / 1000) }
  const chat = await ok(post(alice, '/sessions', {}))
  const read = ({ actionId }) => ok(get(alice, `/actions/${actionId}`))
  const confirmed = async (tool, input) =>
    (await send(agree(alice, 'confirm', await read(await ok(call(chat, tool, input)))))).body
  return { ok, alice, chat, read, confirmed, output: async (tool, input) => (await ok(call(chat, tool, input))).output }
}

async function readAndRefund(check, send, payments) {
  const { chat, read, confirmed, output } = await asAlice(send)
  await check('the shop reads', async () => {
    assertHas(await output('getOpeningHours'), { sunday: 'closed' })
    assertHas(await output('getReviews', { product: 'kettle' }), { reviews: [{ stars: 5 }] })
    assert.deepEqual((await output('listOrders')).orders.map(({ id }) => id).sort(), ['1017', '1042', '1043'])
    assertHas(await output('getOrderStatus', { orderId: '1042' }), { status: 'placed', internalNote: undefined })
    assertHas((await send(call(chat, 'getOrderStatus', { orderId: '2051' }))).body, { code: 'not_found' })
  })
  await check('the shop refunds once: with approval, and when the provider is silent', async () => {
    const refund = async (amountCents) => {
      const action = await confirmed('refundOrder', { orderId: '1017', amountCents })
      return (await send(agree(staff('approver'), 'approve', action))).body
    }
    assertHas(await refund(30_000), { status: 'succeeded' })
    payments.condition = 'silent'
    const second = await refund(100)
    assertHas(second, { code: 'outcome_unknown' })
    payments.condition = 'working'
    await eventually(async () => assertHas(await read(second), { status: 'succeeded' }))
    assert.equal(await payments.refundedCents('1017'), 30_100)
  })
}

async function ofFormat1(load) {
  const store = (await load('store.js')).createStore()
  const payments = new (await load('payments.js')).Payments()
  async function use(check, { send }) {
    const { ok, alice, chat, confirmed } = await asAlice(send)
    await check('the shop books a callback, and takes it back', async () => {
      const action = await ok(call(chat, 'requestCallback', { phone: '+358 40 555 0177', time: 'morning' }))
      assert.deepEqual([...store.callbacks.keys()], [action.actionId])
      await ok(undo(alice, action))
      assert.equal(store.callbacks.size, 0)
    })
    await check('the shop changes an order, and changes it back', async () => {
      const address = { street: 'Birch Lane 5', postalCode: '02100', city: 'Espoo' }
      const order = store.orders.get('1042')
      const before = structuredClone(order)
      const actions = [
        await confirmed('changeAddress', { orderId: '1042', address }),
        await confirmed('cancelOrder', { orderId: '1042' })
      ]
      assertHas(order, { address, status: 'cancelled' })
      for (const action of actions.reverse()) await ok(undo(alice, action))
      assert.deepEqual(order, before)
    })
    await readAndRefund(check, send, payments)
  }
  return { tools: (await load('tools/index.js')).shopTools(store, payments), use, close() {} }
}

async function ofFormat2(load, database) {
  const { db, close } = await (await load('db/open.js')).openShopDatabase({ database })
  const payments = new (await load('payments.js')).Payments(db)
  const carrier = new (await load('carrier.js')).Carrier(db)
  async function use(check, { app, send }) {
    const { ok, alice, confirmed, output } = await asAlice(send)
    await check('the shop books a delivery in its own transaction, and takes it back', async () => {
      const isFree = async () => (await output('listDeliverySlots')).slots.includes('tue-morning')
      const action = await confirmed('bookDelivery', { orderId: '1043', slotId: 'tue-morning' })
      assert.deepEqual([action.status, await isFree()], ['succeeded', false])
      await ok(undo(alice, action))
      assert.equal(await isFree(), true)
    })
    await check('the shop orders a label, and completes that later', async () => {
      const { actionId, status } = await confirmed('orderReturnLabel', { orderId: '1017' })
      assert.equal(status, 'accepted')
      const label = { ...(await carrier.find(actionId)), status: 'ready' }
      const ending = await (await load('tools/return-label.js')).recordLabel(db, label)
      assertHas(await app.example.complete(actionId, ending), ending)
    })
    await readAndRefund(check, send, payments)
  }
  return { tools: (await load('tools/index.js')).shopTools(db, payments, carrier), use, close }
}

/** `load` imports one of the shop's files. */
export const openShop = (format, load, database) => (format === 1 ? ofFormat1(load) : ofFormat2(load, database))
