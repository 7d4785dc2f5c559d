import { setTimeout as sleep } from 'node:timers/promises'
import { Type } from '@sinclair/typebox'
import { anyone, defineTool, deny, ToolError } from 'fastify-toolgate'
import t from 'tap'
import { releaseHandlers } from '#dist/src/actions/reservations'
import { REASON } from '../dialog/support.js'
import { eventually, startApp } from '../support/app.js'

/** By name: `{ holder, until, booked, log, on }`. */
const slots = new Map()
const newSlot = () => {
  const slot = { name: `slot ${slots.size}`, log: [], on: {} }
  return slots.set(slot.name, slot).get(slot.name)
}
const taken = ['taken', 'That slot is taken.']
const tool = (name, { takesOver = true, ...more } = {}) =>
  defineTool({
    name,
    version: '1',
    description: 'Book a slot.',
    risk: 'critical',
    input: Type.Object({ slot: Type.String(), note: Type.Optional(Type.String()) }),
    output: Type.Object({}),
    target: ({ input, tenantId }) => ({ ref: input.slot, ownerId: anyone, tenantId, data: slots.get(input.slot) }),
    authorize: ({ target, actionId }) =>
      (!target.booked && [undefined, actionId].includes(target.holder)) || deny(...taken),
    preview: ({ input }) => ({ title: `Book ${input.slot} ${input.note}` }),
    async reserve({ target, input, actionId, previousActionId, expiresAt }) {
      await target.on.reserve?.(input)
      if (![undefined, actionId, takesOver && previousActionId].includes(target.holder)) throw new ToolError(...taken)
      Object.assign(target, { holder: actionId, until: expiresAt })
      await target.on.reserved?.()
    },
    async release({ input, actionId }) {
      const slot = slots.get(input.slot)
      await slot.on.release?.()
      slot.log.push(actionId)
      if (slot.holder === actionId) slot.holder = undefined
    },
    execute: async ({ target }) => void (target.booked = (await target.on.execute?.()) ?? true),
    ...more
  })
const { app, gate, user, staff, query, alter } = await startApp(t, {
  tools: [
    tool('book', { replaces: 'tool' }),
    tool('bookPlainly', { takesOver: false }),
    tool('bookApproved', { approval: true }),
    tool('bookQuickly', { timeoutMs: 300 })
  ]
})

async function draft(name = 'book', slot = newSlot(), who = user()) {
  const chat = await who.chat()
  const propose = async (input) => (await chat.call(name, { slot: slot.name, ...input })).body
  const body = await propose()
  return { who, chat, slot, body, id: body.actionId, propose }
}
const freed = (slot) => eventually(() => slot.log.length > 0 && slot.holder === undefined)
const jobIsDone = (id) =>
  eventually(async () => (await query(`select from toolgate.jobs where id = '${id}'`)).length === 0)

t.jobs = 8

t.test('a draft keeps its slot from others, until it is booked', async (t) => {
  const { who, slot, body, id, propose } = await draft()
  t.same([slot.holder, slot.until.toISOString()], [id, body.expiresAt])
  t.match((await draft('book', slot)).body, { code: 'denied', reason: 'taken' })
  t.match(await propose(), { actionId: id }, 'asking again gives the same draft')
  t.match(await who.confirm(id), { status: 200 })
  await jobIsDone(id)
  t.same([slot.booked, slot.log], [true, []])
})

const ENDINGS = {
  declined: ({ who, id }) => who.post(`/actions/${id}/decline`),
  expired: ({ id }) => alter(`update toolgate.actions set due = now() where id = '${id}'`),
  'closed with its chat': ({ who, chat }) => who.delete(`/sessions/${chat.id}`),
  'replaced by another slot': ({ propose }) => propose({ slot: newSlot().name }),
  'erased with its user': ({ who }) =>
    staff('privacy').post('/staff/subjects/erase', { userId: who.userId, reason: REASON }),
  failed: ({ who, slot, id }) =>
    Object.assign(slot.on, { execute: () => Promise.reject(new ToolError(...taken)) }) && who.confirm(id)
}
for (const [how, end] of Object.entries(ENDINGS)) {
  t.test(`a draft that is ${how} is released, even if the first try fails`, async (t) => {
    const one = await draft()
    let tries = 0
    one.slot.on.release = () => tries++ || Promise.reject(new Error('down'))
    await end(one)
    await freed(one.slot)
    t.same([one.slot.log, tries], [[one.id], 2])
  })
}

for (const name of ['book', 'bookPlainly']) {
  t.test(`correcting only the note keeps the slot (${name})`, async (t) => {
    const { who, slot, id, propose } = await draft(name)
    slot.on.reserve = ({ note }) => note === 'Bad' && Promise.reject(new ToolError('bad_note', 'No.'))
    t.match(await propose({ note: 'Bad' }), { code: 'tool_failed', reason: 'bad_note' })
    t.same([slot.holder, (await who.action(id)).status], [id, 'needs_confirmation'])
    const { actionId } = await propose({ note: 'Wheelchair' })
    await jobIsDone(id)
    t.same([slot.holder, (await who.action(id)).status], [actionId, 'superseded'])
    t.match(await who.confirm(actionId), { status: 200 })
  })
}

t.test('a refusal to reserve makes no draft, and one that comes too late is released', async (t) => {
  const refusing = Object.assign(newSlot(), { on: { reserve: () => Promise.reject(new ToolError(...taken)) } })
  const { who, body } = await draft('book', refusing)
  t.match(body, { code: 'tool_failed', reason: 'taken' })
  t.same((await who.get('/actions')).body.items, [])

  const slow = newSlot()
  let hasReserved = false
  slow.on = { reserve: () => eventually(() => slow.log.length > 0), reserved: () => (hasReserved = true) }
  t.match((await draft('bookQuickly', slow)).body, { code: 'tool_error', reason: 'timeout' })
  await eventually(() => hasReserved)
  await freed(slow)
})

t.test('a wait for approval reserves again, or finds the slot gone', async (t) => {
  const { who, slot, id } = await draft('bookApproved')
  const { body } = await who.confirm(id)
  t.same([body.status, slot.holder, slot.until.toISOString()], ['needs_approval', id, body.expiresAt])
  await staff('approver').post(`/actions/${id}/reject`)
  await freed(slot)

  const lost = await draft('bookApproved')
  lost.slot.holder = 'the front desk'
  t.match(await lost.who.confirm(lost.id), { status: 409, body: { code: 'stale', reason: 'reservation_lost' } })
})

t.test('an unknown outcome keeps its reservation until it is settled', async (t) => {
  const { who, slot, id } = await draft()
  slot.on.execute = () => Promise.reject(new Error('lost'))
  t.match(await who.confirm(id), { body: { code: 'outcome_unknown' } })
  await query(`update toolgate.jobs set due = now() where id = '${id}'`)
  await eventually(async () => (await query(`select from toolgate.jobs where id = '${id}' and attempts > 0`)).length)
  await sleep(100)
  t.equal(slot.holder, id)
  await staff('operator').post(`/staff/actions/${id}/settle`, { outcome: 'failed' })
  await freed(slot)
})

t.test('a booking is not released by a job that began just before its user was erased', async (t) => {
  const { who, slot, id } = await draft()
  const job = (await gate.db.orm.select().from(gate.db.tables.jobs)).find((row) => row.id === id)
  await who.confirm(id)
  await staff('privacy').post('/staff/subjects/erase', { userId: who.userId, reason: REASON })
  await releaseHandlers(gate)
    .find(({ kind }) => kind === job.kind)
    .run(job)
  t.same([slot.booked, slot.log], [true, []])
})

t.test('shadow mode reserves nothing', async (t) => {
  await app.toolgate.setMode({ mode: 'shadow', tenantId: 'trial' })
  const { slot, body } = await draft('book', newSlot(), user({ tenantId: 'trial' }))
  t.same([body.status, slot.holder], ['shadowed', undefined])
})
