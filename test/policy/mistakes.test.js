import t from 'tap'
import { startApp } from '../support/app.js'
import { createStore } from '../support/store.js'

const gate = await startApp(t, { tools: createStore().tools })

async function refusedRow(name, input, who) {
  const user = gate.user(who)
  const chat = await user.chat()
  await chat.call(encodeURIComponent(name), input)
  const read = async () => (await gate.audit({ sessionId: chat.id, event: 'call' }))[0]
  return { user, read, ...(await read()) }
}

t.test('the audit has the name of a made-up tool, as the model wrote it', async (t) => {
  for (const name of ['get_order_status', 'cancelOrderNow', 'functions.refund', 'send_email', 'reset_password'])
    t.equal((await refusedRow(name)).madeUpTool, name)
  t.equal((await refusedRow('lookup_'.repeat(200))).madeUpTool.length, 100)
})

t.test('and the paths of up to three invalid fields', async (t) => {
  t.same((await refusedRow('refund', { id: 'a', cents: 0, order_id: 1 })).invalidFields.sort(), ['/cents', '/order_id'])
  t.equal((await refusedRow('refund', { a: 1, b: 1, c: 1, d: 1 })).invalidFields.length, 3)
  t.same((await refusedRow('refund', [])).invalidFields, ['/'])
})

t.test('a person’s data in either is redacted', async (t) => {
  const who = { contact: { name: 'Maija Tindle' } }
  for (const text of [
    'charge_4111111111111111',
    'anna_smith@example.com',
    'findMaijaTindle',
    'orders_of_maija_tindle',
    `${'a b '.repeat(23)}4111111111111111`
  ]) {
    const { madeUpTool } = await refusedRow(text, {}, who)
    t.notMatch(madeUpTool, /4111|anna|smith|maija|tindle/i, madeUpTool)
    const { invalidFields } = await refusedRow('order', { id: 'a', [text]: 1 }, who)
    t.notMatch(invalidFields[0], /4111|anna|smith|maija|tindle/i, invalidFields[0])
  }
})

t.test('both are encrypted, and go with their person', async (t) => {
  const { user, read } = await refusedRow('teleport_parcel')
  t.notMatch(await gate.dump(), /teleport/)
  await gate.staff('privacy').post('/staff/subjects/erase', { userId: user.userId, reason: 'Request 12' })
  const [row] = await gate.audit({ event: 'call' }).then((rows) => rows.slice(-1))
  t.same([row.code, row.madeUpTool, (await read())?.madeUpTool], ['unknown_tool', undefined, undefined])
})
