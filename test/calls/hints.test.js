// Slips that models really make.
import { Type } from '@sinclair/typebox'
import t from 'tap'
import { startApp } from '../support/app.js'
import { createStore } from '../support/store.js'

const store = createStore()
const input = Type.Object({ id: Type.String(), note: Type.String({ examples: ['+358 40 555 0142'] }) })
const site = await startApp(t, {
  tools: [store.tool('setNote', { input }), store.tool('cancel', { roles: ['manager'] })]
})

t.test('an unknown tool’s refusal suggests a near name, of those that the chat is offered', async (t) => {
  const who = site.user()
  const [overHttp, inProcess] = [await who.chat(), await site.app.toolgate.openSession(who.principal)]
  t.match((await overHttp.call('set_note')).body, { code: 'unknown_tool', detail: /Did you mean setNote\?/ })
  t.match(await inProcess.call('set_notes', {}), { code: 'unknown_tool', detail: /Did you mean setNote\?/ })
  t.equal((await inProcess.call('cancell', {})).detail, 'This chat has no tool of that name.')
})

t.test('a write that copies an example of its schema needs confirmation', async (t) => {
  const who = site.user()
  const [chat, order] = [await who.chat(), store.addOrder(who)]
  const { body } = await chat.call('setNote', { id: order.id, note: '+358405550142' })
  t.same([body.status, store.effectsOn(order)], ['needs_confirmation', []])
  t.match(await site.audit({ actionId: body.actionId }), [{ decision: 'pending', reason: 'example' }])
  t.match(await who.confirm(body.actionId), { status: 200 })
  t.match(await chat.call('setNote', { id: order.id, note: '+358 50 123 4567' }), { status: 200 })
})
