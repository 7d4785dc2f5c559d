import t from 'tap'
import { startApp } from '../support/app.js'
import { createStore } from '../support/store.js'

const store = createStore()
const asked = []
/** A rule that does what the order says: `order.says.<id>` is its answer, or a function that gives it. */
const rule = (id, kind, more = {}) => ({
  id,
  text: `The text of ${id}.`,
  [kind]: ({ target, sessionId }) => {
    asked.push({ id, sessionId })
    const answer = Object.hasOwn(target.says ?? {}, id) ? target.says[id] : false
    return typeof answer === 'function' ? answer() : answer
  },
  ...more
})
const broken = () => {
  throw new Error('the fraud service is down')
}
const rules = [
  rule('late', 'deny', { trial: true }),
  rule('in_progress', 'deny', { text: { fi: 'Tilaus on jo matkalla.', en: 'The order is on its way.' } }),
  rule('fraud', 'deny', { internal: true }),
  rule('odd', 'confirm'),
  rule('fresh', 'stepUp'),
  rule('large', 'approval'),
  rule('foreign', 'approval'),
  rule('medium', 'approval', { trial: true }),
  rule('wordy', 'confirm', { trial: true })
]
const tools = [
  store.tool('setNote', { rules }),
  store.tool('setNote', { name: 'shadowNote', rules }),
  store.tool('order', { rules: rules.slice(0, 3) }),
  store.tool('cancel', { rules: [rule('fraud', 'deny')] }),
  store.tool('hours')
]
const errors = []
const gate = await startApp(t, {
  tools,
  modes: { tools: { shadowNote: 'shadow' } },
  limits: { haltAfter: 3 },
  onError: (_, { source }) => errors.push(source)
})

async function call(says, { tool = 'setNote', who } = {}) {
  const user = gate.user(who)
  const chat = await user.chat()
  const order = store.addOrder(user, { says })
  asked.length = 0
  const { body } = await chat.call(tool, { id: order.id, ...(tool.endsWith('Note') && { note: 'Ring twice' }) })
  const rows = async () => (await gate.audit({ sessionId: chat.id })).filter((row) => row.tool)
  const applied = async (index = 0) => (await rows()).at(index).rules?.map(({ id, result }) => `${id} ${result}`)
  return { user, chat, order, body, rows, applied }
}

t.test('a call that passes every rule runs, and a rule on trial is asked only when it is proposed', async (t) => {
  const { body, chat, applied } = await call({})
  t.equal(body.status, 'succeeded')
  t.equal(await applied(), undefined)
  const enforced = rules.filter(({ trial }) => !trial)
  t.same(
    asked,
    [...rules, ...enforced].map(({ id }) => ({ id, sessionId: chat.id }))
  )
})

t.test('the first denial ends the asking, and gives its id and its text in the chat’s language', async (t) => {
  for (const [locale, detail] of [
    ['fi-FI', 'Tilaus on jo matkalla.'],
    ['de', 'The order is on its way.']
  ]) {
    const { body, applied } = await call({ late: true, in_progress: true, fraud: true }, { who: { locale } })
    t.match(body, { code: 'denied', reason: 'in_progress', detail })
    t.equal(asked.length, 2)
    t.same(await applied(), ['late no_change', 'in_progress enforced'])
  }
})

t.test('a rule’s refusals count toward a halt, even if its id is also one of the gate’s codes', async (t) => {
  const { chat, order } = await call({ in_progress: true })
  for (const note of ['a', 'b']) await chat.call('setNote', { id: order.id, note })
  t.equal((await chat.call('hours')).body.code, 'session_halted')
})

t.test('only false lets a call pass', async (t) => {
  for (const answer of [undefined, null, 0, '', 'false']) {
    t.equal((await call({ in_progress: answer })).body.reason, 'in_progress')
    t.equal((await call({ odd: answer })).body.status, 'needs_confirmation')
  }
})

t.test('`authorize` is asked before the written rules', async (t) => {
  const { chat, order } = await call({}, { tool: 'order' })
  Object.assign(order, { status: 'cancelled', says: { fraud: true } })
  t.equal((await chat.call('cancel', { id: order.id })).body.reason, 'not_paid')
})

t.test('every safeguard that applies is named, and a trial says whether it would add anything', async (t) => {
  const both = await call({ large: true, foreign: true, medium: true, wordy: true })
  t.same(await both.applied(), ['large enforced', 'foreign enforced', 'medium no_change', 'wordy no_change'])
  t.same((await both.user.action(both.body.actionId)).requires, { stepUp: false, approval: true })

  const fresh = await call({ fresh: true, medium: true })
  t.same(await fresh.applied(), ['fresh enforced', 'medium would_change'])
  t.same((await fresh.user.action(fresh.body.actionId)).requires, { stepUp: true, approval: false })
})

t.test('a rule on trial changes nothing, even when it throws', async (t) => {
  const tried = await call({ late: true, medium: broken, wordy: true })
  t.equal(tried.body.status, 'succeeded')
  t.same(await tried.applied(), ['late would_change', 'medium failed', 'wordy would_change'])
  t.same(errors.splice(0), ['trial'])
  const read = await call({ late: true }, { tool: 'order' })
  t.same([read.body.status, await read.applied()], ['succeeded', ['late would_change']])
})

t.test('an enforced rule that throws refuses the call', async (t) => {
  const denying = await call({ fraud: broken })
  t.match(denying.body, { code: 'denied', reason: 'authorize_failed' })
  t.same(await denying.applied(), ['fraud failed'])
  const guarding = await call({ large: broken })
  t.match(guarding.body, { code: 'tool_error', reason: 'approval_failed' })
  t.same([store.effectsOn(denying.order), store.effectsOn(guarding.order)], [[], []])
})

t.test('the last check asks again, and its row names the rule that stopped the write', async (t) => {
  for (const [id, code] of [
    ['in_progress', 'denied'],
    ['large', 'stale']
  ]) {
    const { user, order, body, applied } = await call({ odd: true })
    order.says[id] = true
    t.equal((await user.confirm(body.actionId)).body.code, code)
    t.same([await applied(), await applied(-1), store.effectsOn(order)], [['odd enforced'], [`${id} enforced`], []])
  }
})

t.test('an internal rule reaches the audit, but neither the caller nor their export', async (t) => {
  const { user, chat, order, body, applied } = await call({ odd: true })
  order.says.fraud = true
  const confirmed = await user.confirm(body.actionId)
  const refused = await chat.call('order', { id: order.id })
  for (const { body } of [confirmed, refused]) t.match(body, { code: 'denied', reason: 'not_allowed' })
  t.same([await applied(-2), await applied(-1)], [['fraud enforced'], ['fraud enforced']])
  const request = { userId: user.userId, reason: 'Request 12' }
  const exported = await gate.staff('privacy').post('/staff/subjects/export', request)
  t.equal(exported.body.actions.length, 1)
  const action = await chat.get(`/actions/${body.actionId}`)
  t.notMatch(JSON.stringify([confirmed.body, refused.body, action.body, exported.body]), /fraud/)
})

t.test('the model is told of enforced denials only, and the public document of none', async (t) => {
  const chat = await gate.user().chat()
  const offered = (await chat.get('/tools')).body.tools.find(({ name }) => name === 'setNote')
  t.equal(
    offered.description,
    'The setNote tool.\n\nA call that breaks one of these rules is refused:\n- The order is on its way.'
  )
  const document = await gate.nobody.get('/openapi.json')
  t.equal(document.status, 200)
  t.notMatch(JSON.stringify(document.body), /on its way|The text of/)
})

t.test('a shadowed answer says what would have happened', async (t) => {
  for (const [says, would] of [
    [{ medium: true }, 'run'],
    [{ odd: true }, 'need_confirmation'],
    [{ large: true }, 'need_approval']
  ]) {
    const { body, applied } = await call(says, { tool: 'shadowNote' })
    t.same([body, (await applied()).length], [{ status: 'shadowed', would }, 1])
  }
})

t.test('rows that name rules verify, and an edit to their rules is found', async (t) => {
  const verify = async () => (await gate.staff('auditor').post('/staff/audit/verify')).body
  t.match(await verify(), { ok: true })
  const [{ seq }] = await (await call({ fraud: true })).rows()
  await gate.query(
    `set session_replication_role = replica; update toolgate.audit set rules = null where seq = ${seq}; reset session_replication_role`
  )
  t.match((await verify()).faults, [{ kind: 'edited', seq }])
})
