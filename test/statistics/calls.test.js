import fc from 'fast-check'
import t from 'tap'
import { rollUpAudit } from '#dist/src/audit/statistics/tallies'
import { DAY, HOUR, iso } from '#dist/src/base/time'
import { appendRows } from '../audit/log.js'
import { eventually, startApp } from '../support/app.js'
import { createStore } from '../support/store.js'

const store = createStore()
const { gate, user, staff, query } = await startApp(t, { tools: store.tools, limits: { requestsPerMinute: 100_000 } })
const read = async (tenantId, path, filter = {}) =>
  (await staff('analyst', { tenantId }).get(`/staff/${path}?${new URLSearchParams(filter)}`)).body
const rolledUp = () =>
  eventually(async () => {
    await rollUpAudit(gate)
    const [{ done }] = await query(
      'select seq = (select max(seq) from toolgate.audit) as done from toolgate.audit_rollup_mark'
    )
    return done
  })

t.test('the list shows what the model got wrong, and nothing that leads to a person', async (t) => {
  const customer = user()
  const chat = await customer.chat()
  const order = store.addOrder(customer)
  await chat.call('get_order')
  await chat.call('order', { order_id: order.id })
  const { actionId } = (await chat.call('cancel', { id: order.id }, 'a-key')).body
  const list = await read('north', 'calls')
  t.match(list.items, [
    { tool: 'cancel', decision: 'pending' },
    { tool: 'order', code: 'invalid_input', invalidFields: ['/id', '/order_id'] },
    { code: 'unknown_tool', madeUpTool: 'get_order' }
  ])
  t.notMatch(JSON.stringify(list), new RegExp(`[0-9a-f]{8}-|${order.id}|${customer.userId}|${actionId}`))
  const { totals, tools, withoutTool } = await read('north', 'statistics')
  t.same([totals.calls, tools.length, withoutTool.calls], [3, 2, 1])
  t.match(await read('north', 'calls', { tool: '-' }), { items: { length: 1 } })
  t.same(await read('south', 'calls'), { items: [] })
  t.match(await read('south', 'calls', { tenantId: 'north' }), { code: 'forbidden' })
  t.match(await read('north', 'calls', { ruleResult: 'failed' }), { code: 'invalid_input', detail: /needs a `rule`/ })
  t.equal((await staff('support').get('/staff/calls')).status, 403)
})

t.test('each figure has exactly its calls behind it, and the earlier period’s beside it', async (t) => {
  const start = Math.floor(Date.now() / DAY - 9) * DAY
  const moment = fc
    .tuple(fc.nat(5), fc.constantFrom(0, 1, 23), fc.constantFrom(-1, 0, 1, 900_000))
    .map(([day, hour, ms]) => start + day * DAY + hour * HOUR + ms)
  const sort = fc.constantFrom(
    {},
    { rules: 'late:would_change' },
    { decision: 'pending', reason: 'approval', rules: 'large late:no_change' },
    { decision: 'refused', code: 'denied', reason: 'flown', rules: 'flown' },
    { decision: 'refused', code: 'denied' },
    { decision: 'refused', code: 'denied', reason: 'flown', rules: 'flown', mode: 'shadow' },
    { decision: 'refused', code: 'unknown_tool', tool: undefined },
    { decision: 'shadowed', outcome: 'needs_approval', reason: 'approval', mode: 'shadow' },
    { event: 'result', decision: 'refused', code: 'denied', reason: 'flown', rules: 'flown' },
    { event: 'confirm' },
    { event: 'session_open' }
  )
  const row = fc.tuple(moment, fc.constantFrom('a', 'b'), fc.nat(5000), sort)
  const rows = fc
    .sample(row, { seed: 1, numRuns: 450 })
    .map(([at, tool, duration, rest]) => ({ at, tool, duration, tenant: 'past', ...rest }))
  await appendRows(gate, rows.slice(0, 200)).then(rolledUp)
  await appendRows(gate, rows.slice(200, 400)).then(rolledUp)
  await appendRows(gate, rows.slice(400))

  async function listed(filter) {
    const seqs = []
    for (let page = { next: '' }; page.next !== undefined; ) {
      page = await read('past', 'calls', { ...filter, limit: 60, ...(page.next && { cursor: page.next }) })
      seqs.push(...page.items.map(({ seq }) => seq))
    }
    t.same(
      seqs,
      [...new Set(seqs)].sort((a, b) => b - a)
    )
    return seqs.length
  }
  const property = fc.asyncProperty(moment, moment, async (from, to) => {
    fc.pre(from < to)
    const period = { from: iso(from), to: iso(to) }
    const { totals, previous, tools, withoutTool, refusals, rules } = await read('past', 'statistics', period)
    const inside = rows.filter(({ at }) => at >= from && at < to)
    const slow = inside.filter(
      (one) => one.duration >= 4000 && one.decision !== 'refused' && one.event !== 'session_open'
    )
    const figures = [
      ...['calls', 'refused', 'proposed', 'confirmed'].map((figure) => [totals[figure], { figure }]),
      ...tools.slice(0, 1).map(({ tool, refused }) => [refused, { tool, figure: 'refused' }]),
      [refusals.find(({ reason }) => reason === 'flown')?.count ?? 0, { code: 'Denied · flown' }],
      [withoutTool.calls, { tool: '-' }],
      ...refusals.map(({ code, reason = '-', count }) => [count, { figure: 'refused', code, reason }]),
      ...rules
        .filter(({ tool }) => tool === 'a')
        .map(({ tool, id, enforced, wouldChange }) => [
          enforced + wouldChange,
          { tool, rule: id, ruleResult: id === 'late' ? 'would_change' : 'enforced' }
        ]),
      [slow.length, { minMs: 4000 }]
    ]
    for (const [count, filter] of figures)
      t.equal(await listed({ ...period, ...filter }), count, JSON.stringify(filter))
    const flown = rules.filter(({ id }) => id === 'flown').reduce((sum, { enforced }) => sum + enforced, 0)
    t.equal(flown, inside.filter((one) => one.rules === 'flown').length)
    t.same(previous, (await read('past', 'statistics', { from: iso(2 * from - to), to: iso(from) })).totals)
  })
  await fc.assert(property, { seed: 1, numRuns: 5 })
})

t.test('a period that retention has cut into is not compared with', async (t) => {
  const daysAgo = (days) => ({ from: iso(Date.now() - days * DAY) })
  t.match(await read('north', 'statistics', daysAgo(150)), {
    previous: { calls: 0 },
    tools: [{ previous: { calls: 0 } }]
  })
  const long = await read('north', 'statistics', daysAgo(250))
  t.same([long.previous, long.tools[0].previous, long.refusals[0].previous], [undefined, undefined, undefined])
})
