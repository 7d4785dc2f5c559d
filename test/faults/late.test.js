// What comes late: a result after its action was settled, a retry after its claim ran out, a question about the past.
import { Type } from '@sinclair/typebox'
import { defineTool, ToolError } from 'fastify-toolgate'
import t from 'tap'
import { eventually, startApp } from '../support/app.js'

const tool = (name, rules) =>
  defineTool({
    name,
    version: '1',
    description: 'A write.',
    risk: 'critical',
    target: 'self',
    timeoutMs: 50,
    input: Type.Object({}),
    output: Type.Object({}),
    preview: () => ({ title: name }),
    ...rules
  })

const refunds = []
let attempts = 0
let deleted = false
const freeze = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms)

const site = await startApp(t, {
  tools: [
    tool('refund', { approval: true, execute: () => new Promise((resolve) => refunds.push(resolve)) }),
    tool('charge', {
      idempotent: true,
      execute() {
        // As when a machine is paused: it wakes between two attempts, after the claim's deadline.
        if (++attempts === 1) setImmediate(freeze, 3300)
        throw new Error('connection reset')
      }
    }),
    tool('deleteCard', {
      target({ principal: { userId, tenantId } }) {
        if (deleted) throw new ToolError('no_card', 'There is no such card.')
        return { ref: 'card:1', ownerId: userId, tenantId, data: {} }
      },
      execute() {
        deleted = true
        throw new Error('connection reset')
      },
      reconcile: ({ target }) => ({ status: target ? 'failed' : 'succeeded' })
    })
  ]
})

async function confirmed(user, name) {
  const { actionId } = (await (await user.chat()).call(name)).body
  return { actionId, ...(await user.confirm(actionId)).body }
}
const becomes = (user, actionId, status) => eventually(async () => (await user.action(actionId)).status === status)

t.test('a late success stops its replacement, even one that only awaits approval', async (t) => {
  const [user, staff] = [site.user(), site.staff(['approver', 'operator'])]
  const first = await confirmed(user, 'refund')
  t.equal((await staff.approve(first.actionId, first.digest)).body.code, 'outcome_unknown')
  await staff.post(`/staff/actions/${first.actionId}/settle`, { outcome: 'failed' })
  const second = await confirmed(user, 'refund')
  t.equal(second.status, 'needs_approval')
  refunds[0]({})
  await becomes(user, first.actionId, 'succeeded')
  t.match((await staff.approve(second.actionId, second.digest)).body, { code: 'stale', reason: 'done_elsewhere' })
  t.equal(refunds.length, 1)
})

t.test('a stalled process does not retry once its claim has run out', async (t) => {
  t.equal((await confirmed(site.user(), 'charge')).code, 'outcome_unknown')
  t.equal(attempts, 1)
  // A connection that was being opened has timed out meanwhile, which counts as an outage.
  await eventually(() => !site.gate.store.down)
})

t.test('`reconcile` is asked even when the loader says that the target is gone', async (t) => {
  const user = site.user()
  const { actionId, code } = await confirmed(user, 'deleteCard')
  t.equal(code, 'outcome_unknown')
  t.ok(await becomes(user, actionId, 'succeeded'))
})
