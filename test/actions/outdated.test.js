// Every request, after every change on another instance: outdated memory must give the answer that none gives.
import t from 'tap'
import { REASON } from '../dialog/support.js'
import { startApp } from '../support/app.js'
import { createStore } from '../support/store.js'
import { restoreTrust, withoutMemory } from './elsewhere.js'

const store = createStore()
const { gate, user, staff } = await startApp(t, { tools: store.tools, limits: { haltAfter: 3 } })

const note = ({ chat, order }, text, key) => chat.call('setNote', { id: order.id, note: text }, key)
const refund = ({ chat, order }, cents) => chat.call('refund', { id: order.id, cents })
const confirm = ({ who, draft }, digest = draft.digest) => who.confirm(draft.actionId, digest)

const EVENTS = {
  'a keyed write': (one) => note(one, 'Hello', 'key'),
  'a confirmation': confirm,
  'a newer draft': (one) => refund(one, 2)
}
const ENDINGS = {
  'nothing more': () => {},
  'a revocation': ({ who }) => staff('operator').post('/staff/revocations', { userId: who.userId }),
  'an erasure': ({ who }) => staff('privacy').post('/staff/subjects/erase', { userId: who.userId, reason: REASON }),
  'a close': ({ who, chat }) => who.delete(`/sessions/${chat.id}`),
  'a halt': async ({ chat }) => {
    for (let again = 0; again < 3; again++) await chat.call('hours')
  }
}
const REQUESTS = {
  'the keyed write': (one) => note(one, 'Hello', 'key'),
  'its key with another input': (one) => note(one, 'Other', 'key'),
  'the newer draft': (one) => refund(one, 2),
  'a missing order': ({ chat }) => chat.call('setNote', { id: 'none', note: '' }),
  'a read': ({ chat, order }) => chat.call('order', { id: order.id }),
  'a confirmation': confirm,
  'a wrong digest': (one) => confirm(one, 'wrong'),
  'the action': ({ who, draft }) => who.get(`/actions/${draft.actionId}`)
}

/** Leaves a new user's draft in memory, changes things elsewhere, and then asks. */
async function play(event, ending, ask) {
  const who = user()
  const one = { who, chat: await who.chat(), order: store.addOrder(who) }
  one.draft = await who.action((await refund(one, 1)).body.actionId)
  await withoutMemory(gate, async () => {
    await event(one)
    await ending(one)
  })
  restoreTrust(gate)
  const { status, body } = await ask(one)
  const { code, reason, replayed, actionStatus } = body
  return {
    http: status,
    status: body.status,
    code,
    reason,
    replayed,
    actionStatus,
    effects: store.effectsOn(one.order)
  }
}

for (const [after, ending] of Object.entries(ENDINGS)) {
  for (const [first, event] of Object.entries(EVENTS)) {
    await t.test(`after ${first} and ${after}`, async (t) => {
      for (const [name, request] of Object.entries(REQUESTS)) {
        const loaded = await play(event, ending, (one) => withoutMemory(gate, () => request(one)))
        t.same(await play(event, ending, request), loaded, name)
      }
    })
  }
}
