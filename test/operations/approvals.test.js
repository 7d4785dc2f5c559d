import t from 'tap'
import { createStore } from '../support/store.js'
import { startScenes } from './support.js'

const store = createStore()
let previews = 0
const refund = store.tool('refund', {
  stepUp: undefined,
  authorize: ({ target }) => target.status === 'paid',
  preview({ input, locale, target }) {
    previews++
    return { title: locale === 'fi' ? 'Hyvitys' : 'Refund', details: [{ label: '€', value: input.cents - target.fee }] }
  }
})
const site = await startScenes(t, {
  store,
  tools: [refund, store.tool('setNote'), store.tool('cancel')],
  customer: () => ({ name: 'Kim Tindle' })
})

async function awaitingApproval() {
  const scene = await site.scene({ locale: 'fi' })
  const { actionId: id } = (await scene.chat.call('refund', { id: scene.order.id, cents: 26_000 })).body
  const { digest } = (await scene.user.confirm(id)).body
  const approver = scene.staff('approver')
  const read = (locale) => approver.post(`/staff/approvals/${id}/read`, { locale })
  return { ...scene, id, digest, approver, read }
}

t.test('an approver learns whose it is, what came before, and what it says in their language', async (t) => {
  const { user, chat, order, say, read, staff } = await awaitingApproval()
  const { actionId } = (await chat.call('setNote', { id: order.id, note: 'a' })).body
  await chat.call('setNote', { id: store.addOrder(user).id, note: 'a' })
  await say('It broke. Write to kim@example.com')
  t.match((await read('en')).body, {
    action: { sessionId: chat.id, preview: { title: 'Hyvitys' } },
    userId: user.userId,
    customer: { name: 'Kim Tindle' },
    preview: { title: 'Refund' },
    earlier: { length: 1, 0: { actionId, title: 'Change the note', status: 'succeeded' } },
    turns: [{ text: 'It broke. Write to [REDACTED:EMAIL]' }]
  })
  t.match((await staff('auditor').get('/staff/access')).body.items, [{ access: 'approval', sessionId: chat.id }])
  order.fee = 6
  t.notOk((await read('en')).body.preview, 'no translation of what the customer did not confirm')
  t.match((await read('no such')).body.errors, [{ path: '/locale' }])
})

t.test('a rejection’s reason reaches the customer and the model', async (t) => {
  const { id, user, approver, news, read } = await awaitingApproval()
  const reject = (reason) => approver.post(`/actions/${id}/reject`, { reason })
  t.match((await reject('Use 4111 1111 1111 1111 instead.')).body, { status: 400, errors: [{ path: '/reason' }] })
  t.match((await reject('It was signed for.')).body, { status: 'rejected', replayed: undefined })
  t.match((await reject('Use 4111 1111 1111 1111 instead.')).body, { replayed: true })
  t.equal((await user.action(id)).rejection, 'It was signed for.')
  t.match((await news()).records, [{ status: 'rejected', rejection: 'It was signed for.' }])
  t.match(await read(), { status: 409 })
})

t.test('a second approver is told that nothing changed, and who was first', async (t) => {
  const { id, digest, approver, staff } = await awaitingApproval()
  t.match((await approver.approve(id, digest)).body, { status: 'succeeded', replayed: undefined })
  const { pseudonym } = (await approver.get('/staff/me')).body
  t.match((await staff('approver').approve(id, digest)).body, { replayed: true, approver: pseudonym })
})

t.test('a waiting approval that a later write has spoiled does not read as waiting', async (t) => {
  const readings = [
    async ({ user, id }) => (await user.action(id)).status === 'needs_approval',
    async ({ user }) => (await user.get('/actions?status=needs_approval')).body.items.length > 0,
    async ({ approver }) => (await approver.get('/staff/approvals')).body.items.length > 0
  ]
  for (const isWaiting of readings) {
    const scene = await awaitingApproval()
    const { id, user, chat, order, news } = scene
    await chat.call('setNote', { id: order.id, note: 'harmless' })
    const before = previews
    t.same([await isWaiting(scene), await isWaiting(scene), previews - before], [true, true, 1])
    await user.confirm((await chat.call('cancel', { id: order.id })).body.actionId)
    order.on.target = () => Promise.reject(new Error('down'))
    t.ok(await isWaiting(scene), 'a loader that fails proves nothing')
    order.on.target = undefined
    t.notOk(await isWaiting(scene))
    t.match((await news()).records.at(-1), { actionId: id, status: 'stale', reason: 'later_write' })
  }
})
