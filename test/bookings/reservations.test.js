import { setTimeout as sleep } from 'node:timers/promises'
import { Type } from '@sinclair/typebox'
import { anyone, defineTool, deny, ToolError } from 'fastify-toolgate'
import t from 'tap'
import { releaseHandlers } from '#dist/src/actions/release'
import { REASON } from '../dialog/support.js'
import { eventually, startApp } from '../support/app.js'

/** By name: `{ holder, until, booked, log, on }`. */
const slots = new Map()
const newSlot = () => {
  const slot = { name: `slot ${slots.size}`, log: [], reserves: 0, on: {} }
  return slots.set(slot.name, slot).get(slot.name)
}
const taken = ['taken', 'That slot is taken.']
const tool = (name, more) =>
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
      target.reserves++
      await target.on.reserve?.(input)
      if (![undefined, actionId, previousActionId].includes(target.holder)) throw new ToolError(...taken)
      Object.assign(target, { holder: actionId, until: expiresAt })
      await target.on.reserved?.(input)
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
    tool('bookApproved', { approval: true }),
    tool('bookPatiently', { timeoutMs: 60_000 }),
    tool('bookQuickly', { timeoutMs: 300 })
  ]
})

async function draft(name = 'book', slot = newSlot(), who = user()) {
  const chat = await who.chat()
  const propose = async (input, key) => (await chat.call(name, { slot: slot.name, ...input }, key)).body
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

t.test('correcting only the note keeps the slot, also when the correction is refused', async (t) => {
  const { who, slot, id, propose } = await draft()
  slot.on.reserve = ({ note }) => note === 'Bad' && Promise.reject(new ToolError('bad_note', 'No.'))
  t.match(await propose({ note: 'Bad' }), { code: 'tool_failed', reason: 'bad_note' })
  await eventually(() => slot.log.length > 0)
  t.same([slot.holder, slot.log.includes(id), (await who.action(id)).status], [id, false, 'needs_confirmation'])
  const { actionId } = await propose({ note: 'Wheelchair' })
  await jobIsDone(id)
  t.same([slot.holder, (await who.action(id)).status], [actionId, 'superseded'])
  t.match(await who.confirm(actionId), { status: 200 })
})

t.test('a correction that is lost after it took the slot over hands it back', async (t) => {
  const { who, slot, id, propose } = await draft()
  slot.on.reserved = ({ note }) => note && Promise.reject(new Error('the answer was lost'))
  t.match(await propose({ note: 'Wheelchair' }), { code: 'tool_error' })
  await eventually(() => slot.log.length > 0)
  t.equal(slot.holder, id)
  t.match(await who.confirm(id), { status: 200 })
})

t.test('if it cannot be handed back, the earlier draft ends', async (t) => {
  const { who, slot, id, propose } = await draft()
  slot.on.reserved = () => {
    slot.holder = 'the front desk'
    throw new Error('the answer was lost')
  }
  await propose({ note: 'Wheelchair' })
  await eventually(async () => (await who.action(id)).status === 'stale')
  t.match(await who.action(id), { error: { reason: 'reservation_lost' } })
})

t.test('one call that is sent several times at once gives one draft, which has the slot', async (t) => {
  for (const key of ['key', undefined]) {
    const [slot, chat] = [newSlot(), await user().chat()]
    slot.on.reserved = () => sleep(50)
    const send = (pause) => sleep(pause).then(() => chat.call('book', { slot: slot.name }, key))
    const answers = await Promise.all([0, 0, 5, 15, 40].map(send))
    t.same(
      answers.map(({ body }) => body.actionId ?? body),
      Array(5).fill(slot.holder ?? 'a holder')
    )
  }
})

t.test('a retry takes over from a request that never got from `reserve` to its draft', async (t) => {
  const { slot, id, propose } = await draft()
  let resume
  slot.on.reserved = () => !resume && new Promise((resolve) => (resume = resolve))
  const stalled = propose({ note: 'Wheelchair' }, 'key')
  await eventually(() => resume)
  const retry = await propose({ note: 'Wheelchair' }, 'key')
  t.match(retry, { status: 'needs_confirmation', actionId: slot.holder })
  resume()
  t.match(await stalled, { actionId: retry.actionId })
  await jobIsDone(id)
  t.equal(slot.holder, retry.actionId)
})

t.test('a draft is not confirmed while a correction has its slot, and can be once that is lost', async (t) => {
  const { who, slot, id, propose } = await draft()
  let lose
  slot.on.reserved = ({ note }) => note && new Promise((_, reject) => (lose = reject))
  const correcting = propose({ note: 'Wheelchair' })
  await eventually(() => lose)
  t.match(await who.confirm(id), { status: 409, body: { code: 'target_busy', retryAfterSeconds: 1 } })
  lose(new Error('the answer was lost'))
  await correcting
  await eventually(() => slot.log.length > 0)
  t.match(await who.confirm(id), { status: 200 })
})

t.test('a twin that fails takes nothing from the one that has reserved', async (t) => {
  for (const firstFails of [false, true]) {
    const { who, slot, id, propose } = await draft()
    let first
    slot.on.reserved = ({ note }) => note && new Promise((resolve, reject) => (first = { resolve, reject }))
    const correcting = propose({ note: 'Wheelchair' })
    await eventually(() => first)
    slot.on.reserve = ({ note }) => note && Promise.reject(new ToolError('closed', 'Not now.'))
    t.match(await propose({ note: 'Wheelchair' }), { code: 'tool_failed', reason: 'closed' })
    if (firstFails) first.reject(new Error('the answer was lost'))
    else first.resolve()
    const { actionId = id } = await correcting
    await eventually(() => slot.log.length > 0)
    t.same([slot.holder, actionId === id], [actionId, firstFails])
    t.match(await who.confirm(actionId), { status: 200 })
  }
})

t.test('a confirmation that is refused reserves nothing', async (t) => {
  const { who, slot, id } = await draft('bookApproved', newSlot(), user({ tenantId: 'closed' }))
  await app.toolgate.setMode({ mode: 'off', tenantId: 'closed' })
  t.match(await who.confirm(id), { status: 503, body: { reason: 'off' } })
  t.equal(slot.reserves, 1)
})

t.test('a user has ten reservations at most, in all of their chats, and loses them with their access', async (t) => {
  const who = user()
  const tries = await Promise.all(Array.from({ length: 14 }, () => draft('bookApproved', newSlot(), who)))
  const kept = tries.filter(({ id }) => id)
  t.same([kept.length, tries.filter(({ slot }) => slot.reserves > 0).length], [10, 10])
  for (const { id } of kept.slice(5)) await who.confirm(id)
  t.match((await draft('book', newSlot(), who)).body, { code: 'budget_exceeded', reason: 'userReservations' })
  t.match(await kept[0].propose({ note: 'Wheelchair' }), { status: 'needs_confirmation' }, 'a correction is no more')
  await app.toolgate.revoke(who.principal)
  for (const { slot } of kept) await freed(slot)
  t.notOk((await staff('approver').get('/staff/approvals')).body.items.some(({ actionId }) => actionId === kept[9].id))
})

t.test('a release that hangs holds up no other tool’s', async (t) => {
  const [stuck, other] = [await draft('bookPatiently'), await draft()]
  let finish
  stuck.slot.on.release = () => new Promise((resolve) => (finish = resolve))
  await stuck.who.post(`/actions/${stuck.id}/decline`)
  await eventually(() => finish)
  await other.who.post(`/actions/${other.id}/decline`)
  await freed(other.slot)
  t.same(stuck.slot.log, [])
  finish()
})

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
