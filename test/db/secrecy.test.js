import { ToolError } from 'fastify-toolgate'
import t from 'tap'
import { startApp } from '../support/app.js'
import { SECRET } from '../support/database.js'
import { createStore } from '../support/store.js'

const store = createStore()
const errors = []
const gate = await startApp(t, { tools: store.tools, onError: (error, where) => errors.push([error.message, where]) })
const user = gate.user({ userId: 'planted-user' })
const chat = await user.chat()
const order = store.addOrder(user, { note: 'planted-result' })
const planted = 'planted 4111 1111 1111 1111 kim@example.com'
const written = (await chat.call('setNote', { id: order.id, note: planted }, 'planted-key')).body

t.test('neither a dump nor the log holds a user id, token, key, argument or result', async (t) => {
  await chat.call('order', { id: order.id })
  await chat.call('order', { 'planted-field': planted })
  await chat.call('planted-tool')
  await user.get('/actions?status=planted')
  await chat.call('refund', { id: order.id, cents: 5, why: planted })
  order.on.execute = () => Promise.reject(new ToolError(planted, planted))
  await chat.call('setNote', { id: order.id, note: 'b' })
  order.on.execute = () =>
    Promise.reject(
      Object.assign(new Error(`${planted}\n    at planted (planted.js:1:1)`), { code: planted, body: planted })
    )
  await chat.call('setNote', { id: order.id, note: 'c' })
  t.match(errors, [[planted, { source: 'execute', tool: 'setNote' }]], 'only onError gets the error itself')

  const texts = { dump: await gate.dump(), log: gate.logs.join('') }
  t.match(texts, { dump: written.actionId, log: /execute failed/ })
  for (const [name, text] of Object.entries(texts)) {
    for (const secret of ['planted', '4111 1111', 'kim@', order.id, user.token.slice(-20), chat.token.slice(-20)])
      t.notOk(text.includes(secret), `${name}: ${secret}`)
  }
})

t.test('the audit cannot be changed', async (t) => {
  for (const statement of [`update toolgate.audit set code = 'x'`, 'delete from toolgate.audit']) {
    t.match(await gate.query(statement).catch(({ cause }) => cause.message), /append-only/)
  }
})

t.test('after a restart', async (t) => {
  const draft = (await chat.call('cancel', { id: store.addOrder(user).id })).body
  await gate.app.close()
  const restart = (t, secret, tools = store.tools) => startApp(t, { tools, storage: { ...gate.storage, secret } })
  const NEW = `new-${SECRET}`

  await t.test('a wrong secret stops start-up', (t) =>
    t.rejects(restart(t, NEW), /`secret` does not open this database/)
  )
  for (const secret of [[NEW, SECRET], SECRET, NEW]) {
    await t.test('what was written opens at each step of a rotation, a straggler included', async (t) => {
      const again = await (await restart(t, secret)).user(user.principal).chat()
      t.same((await again.call('setNote', { id: order.id, note: planted }, 'planted-key')).body, {
        ...written,
        replayed: true
      })
    })
  }
  await t.test('the retired secret opens nothing', (t) => t.rejects(restart(t, SECRET), /`secret` does not open/))
  await t.test('a draft does not run under another version of its tool', async (t) => {
    const newer = await restart(t, NEW, [
      store.tool('cancel', { version: '2', risk: 'reversible', authorize: undefined, undo() {} })
    ])
    t.match(await newer.user(user.principal).confirm(draft.actionId), {
      status: 409,
      body: { code: 'stale', reason: 'tool_changed' }
    })
    t.notOk(store.effects.some(({ tool }) => tool === 'cancel'))
  })
})
