// A draft outlasts the code that made it. Each deploy here changes the running gate's tool, and when that gate started.
import { Type } from '@sinclair/typebox'
import t from 'tap'
import { z } from 'zod'
import { openBody, sealBody } from '#dist/src/state/action-body'
import { compileTool } from '#dist/src/tools/tool'
import { startApp } from '../support/app.js'
import { createStore } from '../support/store.js'

const store = createStore()
const site = await startApp(t, { tools: [store.tool('refund')] })
const { gate } = site
const began = gate.startedAt

/** Instances are numbered in the order in which they started. */
function serveFrom(instance, changes) {
  gate.startedAt = began + instance
  gate.tools.set('refund', compileTool(store.tool('refund', changes)))
  return gate.tools.get('refund')
}

async function draft(input) {
  const who = site.user()
  const [chat, order] = [await who.chat(), store.addOrder(who)]
  const propose = async () => (await chat.call('refund', { id: order.id, cents: 100, ...input })).body
  return { who, order, propose, id: (await propose()).actionId }
}

const allow = () => true
function allowWithComment() {
  // Reviewed in spring.
  return true
}

t.test('an edit to a callback ends no action, and the audit names the policy that decided', async (t) => {
  const before = serveFrom(1, { authorize: allow })
  const { who, order, propose, id } = await draft({ cents: 20_000 })
  await who.confirm(id)
  const after = serveFrom(2, { authorize: allowWithComment })
  t.not(after.policyVersion, before.policyVersion)
  t.match(await propose(), { status: 'needs_approval', actionId: id })
  const { digest } = await who.action(id)
  t.match(await site.staff('approver').approve(id, digest), { status: 200, body: { status: 'succeeded' } })
  t.same(store.effectsOn(order), ['refund'])
  const policies = Object.fromEntries(
    (await site.audit({ actionId: id })).toReversed().map((row) => [row.event, row.policyVersion])
  )
  t.match(policies, { call: before.policyVersion, approve: after.policyVersion, result: after.policyVersion })
})

t.test('a version or policy version that the team has set does end it', async (t) => {
  const deploys = [
    [{}, { version: '2' }],
    [{ policyVersion: 'a' }, { policyVersion: 'b' }],
    [{}, { policyVersion: 'a' }],
    [{ policyVersion: 'a' }, {}]
  ]
  for (const [before, after] of deploys) {
    serveFrom(1, before)
    const { who, id } = await draft()
    serveFrom(2, after)
    t.match(await who.confirm(id), { status: 409, body: { code: 'stale', reason: 'tool_changed' } })
  }
})

t.test('the last check holds the input to today’s schema', async (t) => {
  const inputOf = (cents, more) => ({ input: Type.Object({ id: Type.String(), cents: Type.Integer(cents), ...more }) })
  const cases = [
    [inputOf({ maximum: 500 }), 'succeeded'],
    [inputOf({ maximum: 50 }), 'input_refused'],
    [inputOf({}, { why: Type.String() }), 'input_refused'],
    [inputOf({}, { currency: Type.Optional(Type.String({ default: 'EUR' })) }), 'input_changed']
  ]
  for (const [after, expected] of cases) {
    serveFrom(1)
    const { who, order, id } = await draft()
    serveFrom(2, after)
    const { body } = await who.confirm(id)
    t.same([body.reason ?? body.status, store.effectsOn(order).length], [expected, expected === 'succeeded' ? 1 : 0])
  }
})

t.test('an input that was transformed, or given a drawn default, is judged as it was sent', async (t) => {
  let drawn = 0
  const asText = (cents, more) => ({ input: z.object({ id: z.string(), cents, ...more }), output: Type.Object({}) })
  const drawing = { why: z.string().default(() => `case ${drawn++}`) }
  const cases = [
    [asText(z.string().transform(Number)), { authorize: allow }, 'succeeded'],
    [asText(z.string(), drawing), { authorize: allow }, 'succeeded'],
    [asText(z.string().transform(() => drawn++)), {}, 'succeeded'],
    [asText(z.string().transform(Number)), asText(z.string().max(2).transform(Number)), 'input_refused'],
    [asText(z.string()), asText(z.string().transform((text) => `${text}00`)), 'input_changed'],
    [{ ...asText(z.string()), policyVersion: 'kept' }, asText(z.number()), 'input_changed']
  ]
  for (const [before, changes, expected] of cases) {
    serveFrom(1, before)
    const { who, id } = await draft({ cents: '100' })
    serveFrom(2, { ...before, ...changes })
    const { body } = await who.confirm(id)
    t.equal(body.reason ?? body.status, expected)
  }
})

t.test('a draft of 0.2.0, which kept only its transformed input, runs under the same policy', async (t) => {
  serveFrom(1, {
    input: z.object({
      id: z.string(),
      cents: z
        .number()
        .max(5)
        .transform((euros) => euros * 100)
    })
  })
  const { who, id } = await draft({ cents: 2 })
  const [row] = await site.query(`select id, actor, body from toolgate.actions where id = '${id}'`)
  const { vault } = await gate.state.load({ actor: row.actor })
  const { body } = sealBody(vault, id, { ...openBody(vault, row), sent: undefined })
  await site.alter(
    `update toolgate.actions set body = '${body}', facts = (facts::jsonb - 'instanceStart')::json where id = '${id}'`
  )
  t.match(await who.confirm(id), { status: 200, body: { output: { cents: 200 } } })
})

t.test('the last check charges today’s cost', async (t) => {
  const costing = (cost) => ({ cost: () => cost, limits: { userCostPerDay: 10 } })
  serveFrom(1, costing(1))
  const [tooDear, dearer] = [await draft(), await draft()]
  serveFrom(2, costing(11))
  t.match(await tooDear.who.confirm(tooDear.id), { body: { code: 'budget_exceeded', effect: 'none' } })
  t.same(store.effectsOn(tooDear.order), [])
  serveFrom(3, costing(10))
  t.match(await tooDear.propose(), { status: 'needs_confirmation' }, 'what did not run costs nothing')
  t.match(await dearer.who.confirm(dearer.id), { status: 200 })
  serveFrom(4, costing(1))
  t.match(await dearer.propose(), { code: 'budget_exceeded' })
})

t.test('in a rolling deploy, an old instance leaves a new one’s draft confirmable', async (t) => {
  for (const newer of [{ version: '2' }, { policyVersion: 'a' }, { authorize: allow }]) {
    serveFrom(2, newer)
    const { who, order, propose, id } = await draft()
    serveFrom(1)
    t.match(await who.confirm(id), { status: 503, body: { reason: 'newer_version', effect: 'none' } })
    t.match(await propose(), { actionId: id })
    t.same(store.effectsOn(order), [])
    serveFrom(2, newer)
    t.match(await who.confirm(id), { status: 200 })
  }
})

t.test('an edit that never reaches this instance holds its drafts up only for a while', async (t) => {
  serveFrom(2, { authorize: allow })
  const { who, id } = await draft()
  serveFrom(1)
  await site.alter(`update toolgate.actions set created = now() - interval '16 minutes' where id = '${id}'`)
  t.match(await who.confirm(id), { status: 200 })
})
