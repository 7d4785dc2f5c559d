import { Type } from '@sinclair/typebox'
import { defineTool, deny } from 'fastify-toolgate'
import { checkTools, toolMatrix } from 'fastify-toolgate/testing'
import t from 'tap'

const as = { userId: '7', tenantId: 'north', roles: ['customer'] }
const orders = { 1: { shop: 'north', customer: 7 } }
const cards = { mine: { tenantId: 'north', ownerId: 7 }, theirs: { tenantId: 'north', ownerId: 8 } }
const input = { id: '1', cents: 500, card: 'mine', lines: [{ note: 'Broken' }] }
const example = { as, input, output: { refundId: 'r1' }, notOwned: [{ card: 'theirs' }] }

const load = ({ input: { id, card } }) =>
  orders[id] && {
    ref: `order:${id}`,
    tenantId: orders[id].shop,
    ownerId: orders[id].customer,
    data: orders[id],
    related: [cards[card]]
  }
const describe = ({ id, cents, card, lines }) => ({
  title: `Refund ${cents} of ${id} to ${card}: ${JSON.stringify(lines)}`
})

const refund = (name, faults) =>
  defineTool({
    name,
    version: '1',
    description: 'Refund an order.',
    risk: 'critical',
    roles: ['customer'],
    input: Type.Object({
      id: Type.String(),
      cents: Type.Integer({ minimum: 1 }),
      card: Type.String(),
      lines: Type.Array(Type.Object({ note: Type.String() }))
    }),
    output: Type.Object({ refundId: Type.String() }),
    target: load,
    preview: ({ input }) => describe(input),
    execute: () => ({ refundId: 'r1' }),
    ...faults
  })

const withoutCard = (context, changes) => load(context) && { ...load(context), related: [], ...changes }
let counter = 0

/** What is wrong with the tool, the check that must catch it, its words, and what the example adds. */
const fault = (fields, check, message, more) => ({ fields, check, message, more })
const FAULTS = {
  callerAsOwner: fault(
    { target: (context) => withoutCard(context, { ownerId: context.principal.userId }) },
    'object of another user',
    /A stranger reached order:1.*`ownerId` from the stored object/,
    { notOwned: [] }
  ),
  ownerLeftToAuthorize: fault(
    {
      target: (context) => withoutCard(context, { ownerId: context.principal.userId }),
      authorize: ({ target, principal }) => String(target.customer) === principal.userId || deny('not_yours')
    },
    'object of another user',
    /got denied/,
    { notOwned: [] }
  ),
  callerAsTenant: fault(
    { target: (context) => withoutCard(context, { tenantId: context.principal.tenantId }) },
    'object of another tenant',
    /`tenantId` from the stored object/
  ),
  cardUnchecked: fault({ target: withoutCard }, 'object of another user', /"theirs".* in `related`/),
  amountUnshown: fault(
    { preview: ({ input }) => ({ ...describe({ ...input, cents: '' }), quote: { cents: input.cents } }) },
    'preview shows every parameter',
    /stays the same when `cents` changes/
  ),
  nestedUnshown: fault(
    { preview: ({ input }) => describe({ ...input, lines: input.lines.length }) },
    'preview shows every parameter',
    /when `lines.note` changes/
  ),
  restlessPreview: fault(
    { preview: () => ({ title: `Refund ${counter++}` }) },
    'the example works',
    /clock or on chance/
  ),
  openInput: fault({ input: { type: 'object' } }, 'unknown parameter', /allow no others/),
  openOutput: fault({ output: { type: 'object' } }, 'extra output', /lets anything through at its root/),
  mapOutput: fault({ output: Type.Record(Type.String(), Type.String()) }, 'extra output', /reached the answer/),
  costsNothing: fault({ cost: () => 0, limits: { sessionCost: 100 } }, 'count limit passed', /costs 0/),
  wrongOutput: fault({ execute: () => ({ id: 1 }) }, 'runs for real', /does not fit/, { runForReal: true }),
  notIdempotent: fault(
    { idempotent: true, execute: () => ({ refundId: `r${counter++}` }) },
    'runs for real',
    /says `idempotent`/,
    { runForReal: true }
  ),
  brokenUndo: fault({ undo: () => Promise.reject(new Error('No')) }, 'runs for real', /Undoing it got/, {
    runForReal: true
  })
}

t.test('each fault is caught by its own check, with the remedy', async (t) => {
  const entries = Object.entries(FAULTS)
  const crash = new Error('No such table')
  const others = {
    crashing: [refund('crashing', { target: () => Promise.reject(crash) }), example],
    waived: [refund('waived', FAULTS.amountUnshown.fields), { ...example, unshown: ['cents'] }],
    needsLogin: [
      refund('needsLogin', {
        risk: 'public',
        roles: undefined,
        target: undefined,
        preview: undefined,
        execute: ({ principal }) => ({ refundId: principal.userId })
      }),
      { as, input }
    ]
  }
  const matrix = toolMatrix({
    tools: [
      ...entries.map(([name, { fields }]) => refund(name, fields)),
      ...Object.values(others).map(([tool]) => tool)
    ],
    examples: Object.fromEntries([
      ...entries.map(([name, { more }]) => [name, { ...example, ...more }]),
      ...Object.entries(others).map(([name, [, given]]) => [name, given])
    ])
  })
  t.teardown(matrix.close)
  const run = (name) => matrix.cases.find((found) => found.name === name).run()
  // All at once, as a runner with concurrency would.
  await Promise.all(
    entries.map(([name, { check, message }]) => t.rejects(run(`${name}: ${check}`), { message }, `${name}: ${check}`))
  )
  await t.rejects(run('needsLogin: no login'), { message: /must cope with no `principal`/ })
  t.equal((await run('crashing: the example works').catch((error) => error)).cause, crash)
  await t.rejects(run('crashing: object of another tenant'), { message: /refused to its own user/ })
  await t.resolves(run('waived: preview shows every parameter'))
})

t.test('checkTools reports every case by name, and never calls a write', async (t) => {
  const called = []
  const spy = (name) => () => called.push(name)
  const callbacks = { execute: spy('execute'), undo: spy('undo'), reconcile: spy('reconcile') }
  const { ok, results } = await checkTools({
    tools: [refund('refund', { ...callbacks, ...FAULTS.amountUnshown.fields })],
    examples: { refund: { ...example, skip: { 'time limit passed': 'It has its own test.' } } }
  })
  t.equal(ok, false)
  t.equal(results.length, 16)
  t.same(
    results.filter(({ status }) => status !== 'passed').map(({ name, status }) => `${name}: ${status}`),
    ['refund: preview shows every parameter: failed', 'refund: time limit passed: skipped']
  )
  t.same(called, [])
})

t.test('a sound tool passes even with tight limits, raw rows, or a loader that starts from the caller', async (t) => {
  const row = { refundId: 'r1', serial: 1n }
  row.self = row
  const tools = [
    refund('tight', { cost: ({ input }) => input.cents, limits: { sessionCalls: 1, userCostPerDay: 600 } }),
    refund('account', {
      risk: 'personal',
      preview: undefined,
      execute: () => row,
      target: ({ principal }) => ({ ...principal, ref: 'account', ownerId: principal.userId, data: principal })
    })
  ]
  const { results } = await checkTools({ tools, examples: { tight: example, account: { as, input } } })
  t.same(
    results.flatMap(({ error }) => error?.message ?? []),
    []
  )
})

t.test('a mistake in the examples is named at once', async (t) => {
  const plan = (examples) => () => toolMatrix({ tools: [refund('refund')], examples })
  t.throws(plan({}), /`examples.refund` is missing/)
  t.throws(plan({ refund: example, refunds: example }), /`examples.refunds` names no tool/)
  t.throws(plan({ refund: { input } }), /the example of refund: it needs `as`/)
  t.throws(plan({ refund: { ...example, inputs: {} } }), /`inputs` is not a setting/)
  t.throws(plan({ refund: { ...example, skip: { limits: 'Why' } } }), /`skip.limits` is not a setting/)
})
