import fc from 'fast-check'
import t from 'tap'
import { advanceAuditHorizon } from '#dist/src/audit/horizon'
import { rollUpAudit } from '#dist/src/audit/statistics/tallies'
import { DAY, HOUR, iso } from '#dist/src/base/time'
import { appendRows } from '../audit/log.js'
import { eventually, startApp } from '../support/app.js'
import { createStore } from '../support/store.js'

const store = createStore()
const { gate, user, staff, query, alter } = await startApp(t, {
  tools: store.tools,
  modes: { tenants: { trial: 'shadow' } },
  limits: { requestsPerMinute: 10_000 }
})
const read = async (tenantId, path, period = {}) =>
  (await staff('analyst', { tenantId }).get(`/staff/${path}?${new URLSearchParams(period)}`)).body
const rolledUp = () =>
  eventually(async () => {
    await rollUpAudit(gate)
    return (
      await query('select seq = (select max(seq) from toolgate.audit) as done from toolgate.audit_rollup_mark')
    )[0].done
  })

t.test('real calls are counted at once, and the same after the roll-up', async (t) => {
  const customer = user()
  const chat = await customer.chat()
  const draft = async () => (await chat.call('cancel', { id: store.addOrder(customer).id })).body.actionId
  await chat.call('hours')
  await chat.call('order', { id: 'missing' })
  await chat.call('nothing')
  await chat.call('setNote', { id: store.addOrder(customer).id, note: 'x' })
  const confirmed = await draft()
  await customer.confirm(confirmed)
  await customer.confirm(confirmed)
  await customer.post(`/actions/${await draft()}/decline`)
  await alter(`update toolgate.actions set due = now() where id = '${await draft()}'`)
  const statistics = await eventually(() => read('north', 'statistics').then((all) => all.totals.expired && all))
  const { totals, series, tools, refusals } = statistics
  t.match(totals, { calls: 7, refused: 2, proposed: 3, confirmed: 1, declined: 1, expired: 1, p95Ms: Number })
  t.match(statistics, { bucket: 'hour', series: { length: 25 } })
  t.equal(
    series.reduce((sum, { calls }) => sum + calls, 0),
    7
  )
  t.strictSame(
    tools.map(({ tool, calls, refused }) => `${tool} ${calls} ${refused}`),
    ['cancel 3 0', 'hours 1 0', 'order 1 1', 'setNote 1 0']
  )
  t.match(refusals, [
    { code: 'not_found', count: 1 },
    { code: 'unknown_tool', count: 1 }
  ])
  await rolledUp()
  t.hasStrict(await read('north', 'statistics'), { totals, tools, refusals })
  t.match(await read('south', 'statistics'), { totals: { calls: 0 }, tools: { length: 0 } })
  t.strictSame(await read('north', 'shadow'), { items: [] })
})

t.test('the shadow report says what would have happened, and why', async (t) => {
  const customer = user({ tenantId: 'trial' })
  const chat = await customer.chat()
  const { id } = store.addOrder(customer)
  await chat.call('order', { id })
  await chat.call('setNote', { id, note: 'x' })
  for (const cents of [1, 2, 20_000]) await chat.call('refund', { id, cents })
  await chat.call('cancel', { id: store.addOrder(customer, { status: 'cancelled' }).id })
  const none = {
    reserves: false,
    allowed: 0,
    needsConfirmation: 0,
    needsApproval: 0,
    refused: 0,
    confirmationReasons: [],
    refusals: []
  }
  const confirmationReasons = [
    { reason: 'critical', count: 2 },
    { reason: 'approval', count: 1 }
  ]
  const items = [
    { ...none, tool: 'refund', needsConfirmation: 2, needsApproval: 1, confirmationReasons },
    { ...none, tool: 'cancel', refused: 1, refusals: [{ code: 'denied', reason: 'not_paid', count: 1 }] },
    { ...none, tool: 'setNote', allowed: 1 }
  ]
  t.strictSame(await read('trial', 'shadow'), { items })
  await rolledUp()
  t.strictSame(await read('trial', 'shadow'), { items })
  t.match(await read('trial', 'statistics'), { totals: { calls: 6, refused: 1 }, refusals: { length: 1 } })
})

t.test('any period is counted exactly, wherever the roll-up stands', async (t) => {
  const start = Math.floor(Date.now() / DAY - 9) * DAY
  const moment = fc
    .tuple(fc.nat(7), fc.constantFrom(0, 1, 23), fc.constantFrom(-1, 0, 1, 900_000, 1_800_000))
    .map(([day, hour, ms]) => start + day * DAY + hour * HOUR + ms)
  const row = fc.record({ at: moment, duration: fc.nat(5000), tenant: fc.constant('past'), tool: fc.constant('hours') })
  const rows = fc.sample(row, { seed: 1, numRuns: 600 })
  await appendRows(gate, rows.slice(0, 250)).then(rolledUp)
  await appendRows(gate, rows.slice(250, 500)).then(rolledUp)
  await appendRows(gate, rows.slice(500))
  const property = fc.asyncProperty(moment, moment, async (from, to) => {
    fc.pre(from < to)
    const { totals, series, bucket } = await read('past', 'statistics', { from: iso(from), to: iso(to) })
    const inside = rows.filter(({ at }) => at >= from && at < to)
    const inBucket = (first) => inside.filter(({ at }) => at >= first && at < first + (bucket === 'day' ? DAY : HOUR))
    t.strictSame(
      [totals.calls, series.map(({ calls }) => calls)],
      [inside.length, series.map(({ at }) => inBucket(Date.parse(at)).length)]
    )
    const exact = inside.map(({ duration }) => duration).sort((a, b) => a - b)[Math.ceil(inside.length / 2) - 1]
    return exact === undefined || Math.abs(totals.p50Ms - exact) <= exact * 0.05 + 0.5
  })
  await fc.assert(property, { seed: 1, numRuns: 80 })

  await rolledUp()
  await advanceAuditHorizon(gate, start + 3 * DAY)
  const [{ oldest }] = await query(`select date_part('epoch', min(start)) * 1000 as oldest from toolgate.audit_rollups`)
  t.equal(oldest, start + 3 * DAY, 'retention prunes the roll-ups')
})

t.test('a period is bounded by retention and by now, and must run forwards', async (t) => {
  const all = await read('north', 'statistics', { from: '1970-01-01T00:00:00Z', to: '9000-01-01T00:00:00Z' })
  t.match(all, { bucket: 'day', series: { length: 401 }, totals: { calls: 7 } })
  t.match(await read('north', 'statistics', { from: '9000-01-01T00:00:00Z' }), { totals: { calls: 0 } })
  t.match(await read('north', 'shadow', { from: iso(2 * DAY), to: iso(DAY) }), { code: 'invalid_input' })
  t.equal((await staff('support').get('/staff/statistics')).status, 403)
})
