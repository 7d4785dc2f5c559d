import { Type } from '@sinclair/typebox'
import fc from 'fast-check'
import t from 'tap'
import { startApp } from '../support/app.js'
import { createStore } from '../support/store.js'

const store = createStore()
/** It writes on one order, and may hold a second. */
const move = (name) =>
  store.tool('setNote', {
    name,
    input: Type.Object({ id: Type.String(), also: Type.Optional(Type.String()), note: Type.String() }),
    target: ({ input, principal }) => ({
      ref: `order:${input.id}`,
      locks: input.also ? [`order:${input.also}`] : [],
      tenantId: principal.tenantId,
      ownerId: principal.userId,
      data: store.orders.get(input.id)
    })
  })
const callMe = store.tool('setNote', {
  name: 'callMe',
  target: 'self',
  input: Type.Object({ note: Type.String() }),
  execute: () => ({ previous: '' }),
  undo: () => {}
})
const { user, staff, query } = await startApp(t, {
  tools: [...store.tools, move('move'), move('otherMove'), callMe],
  breaker: { failures: 1000 }
})
const operator = staff('operator')
const rollBack = (more) => operator.post('/staff/rollback', { tool: 'setNote', from: '2020-01-01T00:00:00Z', ...more })
const results = ({ body }) => body.items.map(({ result }) => result)

async function note(who) {
  const order = store.addOrder(who)
  const { actionId } = (await (await who.chat()).call('setNote', { id: order.id, note: 'x' })).body
  return { order, actionId }
}

t.test('a rollback undoes only what was reviewed', async (t) => {
  const reviewed = [await note(user()), await note(user())]
  const actionIds = (await rollBack()).body.items.map(({ actionId }) => actionId)
  const [unseen, foreign] = [await note(user()), await note(user({ tenantId: 'south' }))]
  const notes = () => [...reviewed, unseen, foreign].map(({ order }) => order.note)

  t.match(await rollBack({ dryRun: false }), { status: 400, body: { detail: /actionIds/ } })
  t.match(await rollBack({ dryRun: false, actionIds: [...actionIds, foreign.actionId] }), {
    status: 400,
    body: { detail: /actionIds\/2 is no action of setNote/ }
  })
  t.same(results(await rollBack({ actionIds })), ['can_undo', 'can_undo'])
  t.same(notes(), ['x', 'x', 'x', 'x'])

  t.same(results(await rollBack({ dryRun: false, actionIds })), ['undone', 'undone'])
  t.same(results(await rollBack({ dryRun: false, actionIds })), ['already_undone', 'already_undone'])
  t.same(notes(), ['', '', 'x', 'x'])
})

const hangUp = () => Promise.reject(new Error('socket hang up'))

t.test('a dry run knows of an undo whose outcome is unknown, and of what that blocks', async (t) => {
  const who = user({ tenantId: 'unsettled' })
  const [order, chat] = [store.addOrder(who), await who.chat()]
  const write = async (note) => (await chat.call('setNote', { id: order.id, note })).body.actionId
  const [, second] = [await write('a'), await write('b')]
  order.on.undo = hangUp
  await who.post(`/actions/${second}/undo`)
  const { body } = await staff('admin').post('/staff/rollback', {
    tool: 'setNote',
    from: '2020-01-01T00:00:00Z',
    tenantId: 'unsettled'
  })
  t.match(body.items, [{ result: 'unknown' }, { result: 'cannot_undo', reason: 'target_busy' }])
})

t.test('a dry run says `can_undo` of exactly those that a rollback undoes', async (t) => {
  const place = fc.nat(2)
  const fate = fc.constantFrom('stands', 'stands', 'stands', 'left out', 'by another tool', 'undo unknown', 'unknown')
  const history = fc.array(fc.record({ on: place, also: place, fate }), { minLength: 2, maxLength: 6, size: 'max' })
  const seen = new Set()
  let tenants = 0
  async function agrees(writes) {
    const tenantId = `history-${++tenants}`
    const [who, operator] = [user({ tenantId }), staff('operator', { tenantId })]
    const [orders, chat, leaveOut] = [[0, 1, 2].map(() => store.addOrder(who)), await who.chat(), []]
    for (const [index, { on, also, fate }] of writes.entries()) {
      const order = orders[on]
      order.on = { unknown: { execute: hangUp }, 'undo unknown': { undo: hangUp } }[fate] ?? {}
      const input = { id: order.id, note: `${index}`, ...(also !== on && { also: orders[also].id }) }
      const { actionId } = (await chat.call(fate === 'by another tool' ? 'otherMove' : 'move', input)).body
      if (actionId && fate === 'undo unknown') await who.post(`/actions/${actionId}/undo`)
      if (actionId && fate === 'left out') leaveOut.push(actionId)
      order.on = {}
    }
    const ask = async (more) => (await operator.post('/staff/rollback', { tool: 'move', leaveOut, ...more })).body
    // A page at a time, so that no page can lean on what an earlier one found.
    const predicted = []
    for (let page = { next: undefined }; predicted.length === 0 || page.next; ) {
      page = await ask({ from: '2020-01-01T00:00:00Z', limit: 1, cursor: page.next })
      if (page.items.length === 0) return
      predicted.push(...page.items)
    }
    for (const { result, reason } of predicted) seen.add(reason ?? result)
    const { items } = await ask({ dryRun: false, actionIds: predicted.map(({ actionId }) => actionId) })
    t.same(
      predicted.map(({ result }) => result === 'can_undo'),
      items.map(({ result }) => result === 'undone'),
      JSON.stringify(writes)
    )
  }
  const [stands, other] = ['stands', 'by another tool']
  const chain = [
    { on: 0, also: 0, fate: stands },
    { on: 0, also: 1, fate: stands },
    { on: 1, also: 1, fate: other }
  ]
  for (const writes of [chain, ...fc.sample(history, { seed: 26, numRuns: 25 })]) await agrees(writes)
  t.same([...seen].sort(), ['can_undo', 'later_write', 'left_out', 'outcome_unknown', 'target_busy'])
})

t.test('the rows of a tool on `self` say whose they are, and what was asked, redacted', async (t) => {
  for (const note of ['morning, ask for Maija Virtanen', 'evening, +358 40 123 4567']) {
    await (await user().chat()).call('callMe', { note })
  }
  const { items } = (await rollBack({ tool: 'callMe' })).body
  t.same(
    items.map(({ details }) => details),
    ['Note: evening, [REDACTED:PHONE]', 'Note: morning, ask for [REDACTED:PERSON]']
  )
  t.not(items[0].requester, items[1].requester)
})

t.test('an action is found by the end of its id, within the operator’s tenant', async (t) => {
  const { actionId } = await note(user())
  const find = async (who, shown) => (await who.post('/staff/actions/search', { actionId: shown })).body
  const end = `…${actionId.slice(-8).toUpperCase()}`
  t.match(await find(operator, end), { actionId, tool: 'setNote', result: 'can_undo' })
  t.match(await find(staff('admin', { tenantId: 'south' }), end), { actionId, tenantId: 'north' })
  for (const shown of [end, actionId]) {
    t.match(await find(staff('operator', { tenantId: 'south' }), shown), { code: 'not_found' })
  }
  const twin = (await note(user())).actionId
  await query(`update toolgate.actions set id = '${twin.slice(0, -8)}${actionId.slice(-8)}' where id = '${twin}'`)
  t.match(await find(operator, end), { code: 'invalid_input', detail: /the end of several ids/ })
})
