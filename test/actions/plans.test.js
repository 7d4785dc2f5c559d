// Several drafts, one press.

import { later, ToolError } from 'fastify-toolgate'
import t from 'tap'
import { eventually, startApp } from '../support/app.js'
import { createStore } from '../support/store.js'

const store = createStore()
const reservations = []
const tools = [
  ...store.tools,
  store.tool('refund', { name: 'costly', cost: ({ input }) => input.cents, limits: { sessionCost: 100 } }),
  store.tool('refund', {
    name: 'reserving',
    reserve: ({ actionId, expiresAt }) => void reservations.push([actionId, expiresAt.toISOString()]),
    release() {}
  }),
  store.tool('refund', {
    name: 'callback',
    guests: true,
    target: 'self',
    stepUp: undefined,
    approval: undefined,
    execute: ({ input }) => ({ cents: input.cents })
  })
]
const { app, user, staff, nobody, query, alter, audit } = await startApp(t, {
  tools,
  anonymous: true,
  limits: { unsettledWrites: 4 }
})
const approver = staff('approver')

async function customer(count = 3) {
  const who = user()
  const chat = await who.chat()
  const orders = Array.from({ length: count }, () => store.addOrder(who))
  const draft = async (tool, input, inChat = chat) => who.action((await inChat.call(tool, input)).body.actionId)
  const cancelAll = async () => {
    const drafts = []
    for (const { id } of orders) drafts.push(await draft('cancel', { id }))
    return drafts
  }
  const press = (drafts) =>
    who.post('/actions/confirm', { actions: drafts.map(({ actionId, digest }) => ({ actionId, digest })) })
  const statuses = (drafts) => Promise.all(drafts.map(async ({ actionId }) => (await who.action(actionId)).status))
  const effects = () => store.effects.filter(({ id }) => orders.some((order) => order.id === id)).map(({ id }) => id)
  return { who, chat, orders, draft, cancelAll, press, statuses, effects }
}

const outcome = ({ status, body }) => [status, body.status, ...body.actions.map((action) => action.status)]
const idsOf = (drafts) => drafts.map(({ actionId }) => `'${actionId}'`).join()
const leftOf = (drafts) =>
  query(`select 'hold' as kind from toolgate.holds where action in (${idsOf(drafts)})
    union all select kind from toolgate.jobs where kind = 'plan' and id in (${idsOf(drafts)})`)
const handoffsOf = (chat) => query(`select cause, action from toolgate.handoffs where session = '${chat.id}'`)
const refuse = () => Promise.reject(new ToolError('no', 'The bank said no.'))

t.test('the steps run once, in the order in which they were proposed', async (t) => {
  const { orders, cancelAll, press, effects } = await customer()
  const drafts = await cancelAll()
  const pressed = await press(drafts.toReversed())
  t.same(outcome(pressed), [200, 'succeeded', 'succeeded', 'succeeded', 'succeeded'])
  const actionIds = drafts.map(({ actionId }) => actionId)
  for (const { plan } of pressed.body.actions) t.match(plan, { status: 'succeeded', allOrNothing: false, actionIds })
  t.same((await press(drafts)).body, { ...pressed.body, replayed: true })
  t.same(
    effects(),
    orders.map(({ id }) => id)
  )
  t.same(await leftOf(drafts), [])
  t.same(
    (await audit({ actionId: actionIds[1] })).map(({ event, outcome }) => `${event} ${outcome}`),
    ['call needs_confirmation', 'confirm queued', 'plan running', 'result succeeded', 'confirm succeeded']
  )
})

t.test('a press that is refused confirms nothing, and names the draft in its way', async (t) => {
  const { who, orders, draft, cancelAll, press, statuses, effects } = await customer(2)
  const [a, b] = await cancelAll()
  const refusal = async (drafts, as = press) => {
    const { code, reason, actionId } = (await as(drafts)).body
    return [code, reason ?? actionId]
  }
  t.same(await refusal([a, { ...b, digest: a.digest }]), ['digest_mismatch', b.actionId])
  t.same(await refusal([a, a]), ['invalid_input', undefined])
  t.same(await refusal([]), ['invalid_input', undefined])
  const other = await customer(1)
  t.same(await refusal([a, ...(await other.cancelAll())]), ['not_found', undefined])
  const costly = [
    await draft('costly', { id: orders[0].id, cents: 60 }),
    await draft('costly', { id: orders[1].id, cents: 60 })
  ]
  t.same(await refusal([a, ...costly]), ['budget_exceeded', 'tool.sessionCost'])
  const large = await draft('refund', { id: orders[0].id, cents: 5000 })
  t.same(await refusal([a, b, ...costly, large]), ['budget_exceeded', 'unsettledWrites'])
  const longAgo = app.toolgate.user({ ...who.principal, authTime: 1 })
  await t.rejects(longAgo.confirmAll([a, large]), { code: 'step_up_required' })
  await who.confirm(b.actionId)
  t.same(await refusal([a, b]), ['not_pending', b.actionId])
  t.same(await statuses([a, large, ...costly]), Array(4).fill('needs_confirmation'))
  t.same(effects(), [orders[1].id])
})

t.test('if a step fails the opening check, nothing runs and the others are drafts again', async (t) => {
  const { chat, orders, cancelAll, press, effects } = await customer()
  const drafts = await cancelAll()
  orders[2].fee = 50
  const expected = [200, 'nothing_done', 'needs_confirmation', 'needs_confirmation', 'stale']
  t.same(outcome(await press(drafts)), expected)
  t.same(outcome(await press(drafts)), expected, 'that press is used up')
  t.same([effects(), await leftOf(drafts), await handoffsOf(chat)], [[], [], []])
  t.same(outcome(await press(drafts.slice(0, 2))), [200, 'succeeded', 'succeeded', 'succeeded'])
})

t.test('a failure stops the rest, and a person is called if something had run', async (t) => {
  for (const [failing, expected] of [
    [0, ['nothing_done', 'failed', 'skipped', 'skipped']],
    [1, ['partly_done', 'succeeded', 'failed', 'skipped']]
  ]) {
    const { chat, orders, cancelAll, press, effects } = await customer()
    const drafts = await cancelAll()
    orders[failing].on.execute = refuse
    t.same(outcome(await press(drafts)), [200, ...expected])
    t.equal(effects().length, failing)
    t.same(await handoffsOf(chat), failing ? [{ cause: 'partly_done', action: drafts[1].actionId }] : [])
    t.same(await leftOf(drafts), [])
  }
})

t.test('every target is held from the start, and each step has its own last check', async (t) => {
  const { who, orders, cancelAll, press } = await customer()
  const drafts = await cancelAll()
  const partner = await customer(0)
  orders[2].ownerId = [who.userId, partner.who.userId]
  orders[0].on.execute = async () => {
    t.match((await partner.chat.call('setNote', { id: orders[2].id, note: 'Mine' })).body, { code: 'target_busy' })
    orders[2].fee = 50
  }
  t.same(outcome(await press(drafts)), [200, 'partly_done', 'succeeded', 'succeeded', 'stale'])
})

t.test('steps wait for an outcome that comes later', async (t) => {
  const waiting = async () => {
    const made = await customer(2)
    const drafts = [await made.draft('cancel', { id: made.orders[0].id })]
    // On the same target, which the first step has to pass on.
    drafts.push(await made.draft('refund', { id: made.orders[0].id, cents: 5 }))
    made.orders[0].on.execute = () => {
      delete made.orders[0].on.execute
      return later({ withinSeconds: 3600 })
    }
    t.same(outcome(await made.press(drafts)), [202, 'waiting', 'accepted', 'queued'])
    const complete = () => app.toolgate.complete(drafts[0].actionId, { status: 'succeeded', output: { fee: 5 } })
    return { ...made, drafts, complete }
  }
  const goesOn = await waiting()
  await goesOn.complete()
  await eventually(async () => (await goesOn.statuses(goesOn.drafts))[1] === 'succeeded')
  t.same(await leftOf(goesOn.drafts), [])

  const stops = {
    skipped: ({ drafts }) =>
      alter(`update toolgate.actions set due = now() - interval '1 s' where id = '${drafts[1].actionId}'`),
    declined: ({ who, drafts }) => who.post(`/actions/${drafts[1].actionId}/decline`)
  }
  for (const [status, stop] of Object.entries(stops)) {
    const stopped = await waiting()
    await stop(stopped)
    t.same(outcome(await stopped.press(stopped.drafts)), [202, 'waiting', 'accepted', status])
    t.same(await leftOf(stopped.drafts), [{ kind: 'hold' }])
    await stopped.complete()
    t.same(outcome(await stopped.press(stopped.drafts)), [200, 'partly_done', 'succeeded', status])
    t.match(await handoffsOf(stopped.chat), [{ cause: 'partly_done' }])
  }
})

t.test('nothing starts before the last approval', async (t) => {
  const waiting = async () => {
    const made = await customer()
    const [a, b, c] = made.orders.map(({ id }) => id)
    const drafts = [
      await made.draft('reserving', { id: a, cents: 5 }),
      await made.draft('refund', { id: b, cents: 10_000 }),
      await made.draft('refund', { id: c, cents: 20_000 })
    ]
    const pressed = await made.press(drafts)
    t.same(outcome(pressed), [202, 'waiting', ...Array(3).fill('needs_approval')])
    t.same(reservations.at(-1), [drafts[0].actionId, pressed.body.actions[0].expiresAt])
    const approve = async (index) => (await approver.approve(drafts[index].actionId, drafts[index].digest)).body
    const queue = async () => {
      const { items } = (await approver.get('/staff/approvals')).body
      return drafts.flatMap(({ actionId }, index) => (items.some((item) => item.actionId === actionId) ? index : []))
    }
    t.same(await queue(), [1, 2])
    t.match(await approve(0), { code: 'not_pending' })
    t.match(await approve(2), { status: 'needs_approval' })
    t.same([await queue(), made.effects()], [[1], []])
    return { ...made, drafts, approve, queue }
  }
  const approved = await waiting()
  t.match(await approved.approve(1), { status: 'succeeded', plan: { status: 'succeeded' } })
  t.same(
    approved.effects(),
    approved.orders.map(({ id }) => id)
  )

  const { drafts, press, statuses, queue, effects } = await waiting()
  await approver.post(`/actions/${drafts[1].actionId}/reject`)
  t.same(await statuses(drafts), ['needs_confirmation', 'rejected', 'needs_confirmation'])
  t.same(outcome(await press([drafts[0], drafts[2]])), [202, 'waiting', 'needs_approval', 'needs_approval'])
  t.same([await queue(), effects()], [[2], []], 'the earlier approval is void')
})

t.test('each step is charged to its own chat, and gets its cost back if it does not run', async (t) => {
  const { who, chat, orders, draft, press } = await customer()
  const second = await who.chat()
  const drafts = [
    await draft('costly', { id: orders[0].id, cents: 70 }),
    await draft('costly', { id: orders[1].id, cents: 60 }, second),
    await draft('costly', { id: orders[2].id, cents: 30 })
  ]
  orders[1].on.execute = refuse
  t.same(outcome(await press(drafts)), [200, 'partly_done', 'succeeded', 'failed', 'skipped'])
  const spent = async ({ id }) =>
    (await query(`select state from toolgate.sessions where id = '${id}'`))[0].state.counters['cost:costly']
  t.same([await spent(chat), await spent(second)], [70, 0])
  t.same([(await handoffsOf(chat)).length, (await handoffsOf(second)).length], [0, 1])
})

t.test('a revocation or a change of mode midway stops the plan, and an erasure waits for it', async (t) => {
  const midway = async (disturb) => {
    const { who, orders, cancelAll, effects } = await customer()
    const drafts = await cancelAll()
    orders[0].on.execute = () => disturb(who).then(() => {})
    const { status, actions } = await app.toolgate.user(who.principal).confirmAll(drafts)
    t.same(await leftOf(drafts), [])
    return [effects().length, status, ...actions.map((action) => action.status)]
  }
  t.same(await midway((who) => app.toolgate.revoke(who.principal)), [
    1,
    'partly_done',
    'succeeded',
    'skipped',
    'skipped'
  ])
  const setMode = (mode) => app.toolgate.setMode({ mode, tool: 'cancel' })
  t.same(await midway(() => setMode('read_only')), [1, 'partly_done', 'succeeded', 'denied', 'skipped'])
  await setMode('live')
  const erase = async ({ userId }) => {
    const { body } = await staff('privacy').post('/staff/subjects/erase', { userId, reason: 'They asked for it.' })
    t.equal(body.reason, 'unfinished_write')
  }
  t.same(await midway(erase), [3, ...Array(4).fill('succeeded')])
})

t.test('a guest confirms a plan with their visitor token', async (t) => {
  const session = await app.toolgate.openAnonymousSession({ tenantId: 'north' })
  for (const cents of [1, 2]) await session.call('callback', { id: 'me', cents })
  const guest = app.toolgate.visitor(session.visitorToken)
  const { items } = await guest.list()
  const actions = items.map(({ actionId, digest }) => ({ actionId, digest }))
  const pressAs = (token) => nobody.post('/actions/confirm', { actions }, { authorization: `Bearer ${token}` })
  t.equal((await pressAs(session.token)).status, 403, 'the agent cannot')
  t.same(outcome(await pressAs(session.visitorToken)), [200, 'succeeded', 'succeeded', 'succeeded'])
})

t.test('a step that is a draft again is not confirmed together with its correction', async (t) => {
  const { who, orders, draft, press, effects } = await customer()
  const refund = ({ id }, cents) => draft('refund', { id, cents })
  const [small, large] = [await refund(orders[0], 10), await refund(orders[1], 10_000)]
  await press([small, large])
  const correction = await refund(orders[0], 20)
  await who.post(`/actions/${large.actionId}/decline`, {})
  t.same(outcome(await press([small, correction])), [200, 'nothing_done', 'superseded', 'needs_confirmation'])
  t.same(effects(), [])
})

t.test('a void press that is sent again does not say nothing_done beside a step that has run since', async (t) => {
  const { who, orders, cancelAll, press } = await customer(2)
  const drafts = await cancelAll()
  orders[0].fee = 7
  for (let again = 0; again < 2; again++)
    t.same(outcome(await press(drafts)), [200, 'nothing_done', 'stale', 'needs_confirmation'])
  await who.confirm(drafts[1].actionId)
  t.match((await press(drafts)).body, { code: 'not_pending', actionId: drafts[1].actionId, actionStatus: 'succeeded' })
})
