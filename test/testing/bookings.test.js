import { Type } from '@sinclair/typebox'
import { anyone, defineTool, deny, later, ToolError } from 'fastify-toolgate'
import { toolMatrix } from 'fastify-toolgate/testing'
import t from 'tap'

const as = { userId: '7', tenantId: 'north', roles: ['receptionist'] }
const example = { as, input: { id: '1' }, output: { code: 'A' } }
const real = { ...example, runForReal: true }
const slot = { ref: 'slot:1', tenantId: 'north', ownerId: anyone, locks: ['room:1'], data: {} }
const [called, tenants] = [[], new Set()]
let counter = 0

const write = (name, fields) =>
  defineTool({
    name,
    version: '1',
    description: 'Book a slot.',
    risk: 'critical',
    input: Type.Object({ id: Type.Literal('1') }),
    output: Type.Object({ code: Type.String() }),
    target: () => slot,
    preview: () => ({ title: 'Book' }),
    execute: () => ({ code: 'A' }),
    ...fields
  })

/** Its last check insists on its own reservation. `faults` gets the slot's state. */
function booking(name, faults = () => {}) {
  const state = { holder: undefined }
  const noting = (callback, work) => (context) => called.push(`${name}.${callback}`) && work(context)
  return write(name, {
    transaction: { begin: noting('begin', (work) => work('the tx')), query: noting('query', () => []) },
    authorize: ({ actionId }) => state.holder === actionId || deny('taken'),
    reserve: noting('reserve', ({ actionId }) => (state.holder = actionId)),
    release: noting('release', ({ actionId }) => state.holder === actionId && (state.holder = undefined)),
    execute: noting('execute', ({ tx }) => ({ code: tx.toUpperCase() })),
    ...faults(state)
  })
}

const forGuests = { target: 'self', guests: true }
const SOUND = {
  untouched: [booking('untouched'), example],
  booked: [booking('booked'), real],
  byRole: [
    write('byRole', { roles: ['receptionist'], target: () => ({ ...slot, ownerId: '8', roles: ['receptionist'] }) }),
    example
  ],
  deferred: [write('deferred', { idempotent: true, execute: () => later({ withinSeconds: 60 }), undo() {} }), real],
  undoneLater: [write('undoneLater', { undo: () => later({ withinSeconds: 60 }) }), real],
  callMe: [write('callMe', { ...forGuests, authorize: ({ tenantId }) => Boolean(tenants.add(tenantId)) }), real]
}

/** @type {[tool: { name: string }, check: string, message: RegExp | string][]} */
const FAULTS = [
  [
    booking('strictRelease', (state) => ({
      release() {
        if (!state.holder) throw new ToolError('none', 'Nothing is reserved.')
        state.holder = undefined
      }
    })),
    'reservation is released',
    /threw when nothing was reserved/
  ],
  [booking('idleRelease', () => ({ release() {} })), 'reservation is released', /must give the reservation back/],
  [booking('needsTarget', () => ({ release: ({ target }) => target.id })), 'reservation is released', /no `target`/],
  [booking('ownRival', (state) => ({ authorize: () => !state.holder || deny('taken') })), 'runs for real', /taken/],
  [
    write('guestPreview', { ...forGuests, preview: ({ principal }) => ({ title: principal.userId }) }),
    'no login',
    /`guests` must cope with no `principal`/
  ],
  [
    write('guestExecute', { ...forGuests, execute: ({ principal }) => ({ code: principal.userId }) }),
    'runs for real as a guest',
    /`guests` must cope with no `principal`/
  ],
  [write('restlessLocks', { target: () => ({ ...slot, locks: [`${counter++}`] }) }), 'the example works', /`locks`/],
  [write('noReceipt', { receipt: ({ output }) => output.missing.title }), 'the example works', /`receipt` failed/],
  [
    write('anyTenant', { target: ({ tenantId }) => ({ ...slot, tenantId }) }),
    'object of another tenant',
    /`tenantId` from the stored object/
  ],
  [
    write('anyOrder', {
      target: ({ principal }) => ({ ...slot, related: [{ tenantId: 'north', ownerId: principal.userId }] })
    }),
    'object of another user',
    /`ownerId` from the stored object/
  ]
]

const entries = [...Object.values(SOUND), ...FAULTS.map(([tool]) => [tool, real])]
const matrix = toolMatrix({
  tools: entries.map(([tool]) => tool),
  examples: Object.fromEntries(entries.map(([{ name }, given]) => [name, given]))
})
t.teardown(matrix.close)

t.test('sound tools pass, and only `runForReal` reserves, releases or opens a transaction', async (t) => {
  const bearsOn = ({ tool, check }) => tool === 'untouched' || /another|removed|login|real|reservation/.test(check)
  for (const { name, run } of matrix.cases.filter((found) => found.tool in SOUND && bearsOn(found)))
    await t.resolves(run(), name)
  t.same(new Set(called), new Set(['booked.reserve', 'booked.release', 'booked.begin', 'booked.execute']))
  t.same([...tenants], ['north'])
})

t.test('each fault is caught by its own check, with the remedy', async (t) => {
  for (const [tool, check, message] of FAULTS) {
    const { name, run } = matrix.cases.find(({ name }) => name === `${tool.name}: ${check}`)
    await t.rejects(run(), { message }, name)
  }
})

t.test('`later()` is no example of an output', async (t) => {
  const examples = { book: { ...example, output: later({ withinSeconds: 1 }) } }
  t.throws(() => toolMatrix({ tools: [write('book')], examples }), /what `complete` gets/)
})
