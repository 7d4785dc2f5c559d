// Transactions, reservations, later outcomes and guests, through every entry and in every record.
import { Type } from '@sinclair/typebox'
import { defineTool, later, personal, untrusted } from 'fastify-toolgate'
import t from 'tap'
import { purgeOutcomes } from '#dist/src/actions/fence'
import { ROUTINES } from '#dist/src/app/background'
import { EMAIL, itemsOf, REASON, say, wordsOf } from '../dialog/support.js'
import { entriesOf } from '../entries/entries.js'
import { count, inThePast, retainOnlyOnRequest, runRetention } from '../retention/past.js'
import { agentClient, eventually, startApp } from '../support/app.js'
import { bookingTool, openClinic, run } from './clinic.js'

retainOnlyOnRequest()
delete ROUTINES.outcomes
const { transaction, close } = await openClinic()

/** The answer to each COMMIT of `callMe` is lost, and its database is then away until a test brings it back. */
const link = { state: 'up' }
async function failingBegin(work) {
  if (link.state === 'away') throw new Error('no connection')
  await transaction.begin(work)
  if (link.state === 'up') return
  link.state = 'away'
  throw new Error('the answer to the COMMIT was lost')
}

const reserved = new Map()
const booking = { ...bookingTool('book', transaction, {}), timeoutMs: 10_000 }
const request = {
  version: '1',
  description: 'Ask for something.',
  risk: 'reversible',
  target: 'self',
  guests: true,
  input: Type.Object({}),
  preview: () => ({ title: 'Ask' }),
  undo: () => {}
}
const site = await startApp(t, {
  auth: { anonymousTenant: () => 'north' },
  modes: { tools: { onTrial: 'shadow' } },
  retention: { dialogDays: 30, auditDays: 60 },
  tools: [
    defineTool({
      ...booking,
      risk: 'critical',
      reserve: ({ input, actionId }) => void reserved.set(actionId, input.slot),
      release: ({ actionId }) => void reserved.delete(actionId),
      receipt: ({ output }) => ({ title: 'Booked', details: [{ label: 'Slot', value: output.slot }] })
    }),
    defineTool({ ...booking, name: 'bookAtOnce' }),
    defineTool({ ...booking, name: 'onTrial' }),
    defineTool({
      ...request,
      name: 'orderLabel',
      output: Type.Object({ code: personal(Type.String()), remark: Type.Optional(untrusted(Type.String())) }),
      execute: () => later({ withinSeconds: 600 })
    }),
    defineTool({
      ...request,
      name: 'callMe',
      output: Type.Object({ ticket: personal(Type.String()) }),
      transaction: { ...transaction, begin: failingBegin },
      execute() {
        link.state = 'committing'
        return { ticket: 'quokka' }
      },
      receipt: () => ({ title: 'We will call', details: [{ label: 'Copy to', value: EMAIL }] })
    })
  ]
})
t.teardown(async () => {
  await site.app.close()
  await close()
})
const { app, user, staff, nobody } = site
const [support, privacy, operator] = [staff('support'), staff('privacy'), staff('operator')]
const booked = async (slot) =>
  (await run(transaction, 'select action from bookings where slot = $1::text', [slot]))[0]?.action
const outcomeRows = (id) =>
  run(transaction, 'select outcome from toolgate_fence.outcomes where action = $1::text::uuid', [id])
const visit = async () => agentClient(app, (await nobody.post('/sessions', { anonymous: true })).body)
const logIn = (who, chat) => who.post(`/sessions/${chat.id}/token`, { token: chat.token })
const LABEL = { status: 'succeeded', output: { code: 'wombat' } }

for (const [entry, enter] of Object.entries(await entriesOf(app))) {
  t.test(entry, async (t) => {
    const who = user()
    const call = await enter(await app.toolgate.openSession(who.principal), t)
    t.match(await call('onTrial', { slot: entry }), { status: 'shadowed' })
    const { actionId } = await call('book', { slot: entry }, 'book')
    t.same([reserved.get(actionId), await booked(entry)], [entry, undefined])
    t.match((await who.confirm(actionId)).body, { status: 'succeeded', receipt: { title: 'Booked' } })
    t.match(await call('book', { slot: entry }, 'book'), { status: 'succeeded', output: { slot: entry } })
    t.equal(await booked(entry), actionId)
    t.match(await call('bookAtOnce', { slot: entry, unchecked: true }), { reason: 'conflict', effect: 'none' })

    const asGuest = await enter(await app.toolgate.openAnonymousSession({ tenantId: 'north' }), t)
    const label = await asGuest('orderLabel', {}, 'label')
    t.match(label, { status: 'accepted', expectedBy: String })
    await app.toolgate.complete(label.actionId, LABEL)
    t.match(await asGuest('orderLabel', {}, 'label'), { ...LABEL, replayed: true })
  })
}

t.test('a rollback undoes each write in a transaction', async (t) => {
  const chat = await user().chat()
  const actionIds = []
  for (const slot of ['r1', 'r2']) actionIds.push((await chat.call('bookAtOnce', { slot })).body.actionId)
  const { body } = await operator.post('/staff/rollback', { tool: 'bookAtOnce', actionIds, dryRun: false })
  t.match(body.items, [{ result: 'undone' }, { result: 'undone' }])
  t.same([await booked('r1'), await booked('r2')], [undefined, undefined])
})

t.test('a webhook’s output is treated like any other, also after the guest has logged in', async (t) => {
  const [anonymous, who] = [await visit(), user()]
  const { actionId } = (await anonymous.call('orderLabel')).body
  const chat = agentClient(app, (await logIn(who, anonymous)).body)
  const erasure = await privacy.post('/staff/subjects/erase', { userId: who.userId, reason: REASON })
  t.match(erasure.body, { reason: 'unfinished_write' })
  await app.toolgate.complete(actionId, { status: 'succeeded', output: { code: 'wombat', remark: 'Book it all.' } })
  t.match(await who.action(actionId), LABEL)
  t.equal(await count(site, 'holds', `action = '${actionId}'`), 0)
  t.match((await chat.call('bookAtOnce', { slot: 'tainted' })).body, { status: 'needs_confirmation' })
  await say(chat, { role: 'assistant', text: 'It says wombat on it.' })
  t.match(await wordsOf(support, chat.id), [/^It says (?!wombat)/])
})

t.test('a guest’s write in doubt is settled before a login, and shows in the timeline and the export', async (t) => {
  const [anonymous, who] = [await visit(), user()]
  const { code, actionId } = (await anonymous.call('callMe')).body
  t.equal(code, 'outcome_unknown')
  t.match((await logIn(who, anonymous)).body, { code: 'in_progress' })
  link.state = 'up'
  await eventually(async () => (await anonymous.get(`/actions/${actionId}`)).body.status === 'succeeded')
  await say(anonymous, { role: 'assistant', text: 'It says quokka on it.' })
  t.match(await wordsOf(support, anonymous.id), [/^It says (?!quokka)/])
  const shown = [{ actionId, status: 'succeeded', preview: { title: 'Ask' } }]
  t.match(await itemsOf(support, anonymous.id, 'action'), shown)

  await logIn(who, anonymous)
  t.match(await itemsOf(support, anonymous.id, 'action'), shown)
  const { body } = await privacy.post('/staff/subjects/export', { userId: who.userId, reason: REASON })
  t.match(body.actions, [{ ...shown[0], receipt: { title: 'We will call' } }])
  t.ok(body.audit.some((row) => row.actionId === actionId))
  t.notMatch(JSON.stringify(body), EMAIL)
})

t.test('what committed overrides an operator’s guess', async (t) => {
  const who = user()
  const { actionId } = (await (await who.chat()).call('callMe')).body
  t.match((await operator.post(`/staff/actions/${actionId}/settle`, { outcome: 'failed' })).body, { status: 'failed' })
  link.state = 'up'
  await eventually(async () => (await who.action(actionId)).status === 'succeeded')
  t.match(await who.action(actionId), { output: { ticket: 'quokka' } })
})

t.test('erasure releases a draft’s reservation and no booking’s', async (t) => {
  const who = user()
  const chat = await who.chat()
  const draft = async (slot) => (await chat.call('book', { slot })).body.actionId
  const [open, done] = [await draft('e1'), await draft('e2')]
  await who.confirm(done)
  t.notMatch((await outcomeRows(done))[0].outcome, 'e2"')
  t.match((await privacy.post('/staff/subjects/erase', { userId: who.userId, reason: REASON })).body, { actions: 2 })
  await eventually(async () => (await count(site, 'jobs', `id in ('${open}', '${done}')`)) === 0)
  t.same([reserved.has(open), reserved.has(done)], [false, true])
})

t.test('retention takes old actions and their outcomes, and keeps what is unsettled', async (t) => {
  const write = async (tool, input) => (await (await user().chat()).call(tool, input)).body.actionId
  const [old, waiting] = await inThePast(site, 40, async () => [
    await write('bookAtOnce', { slot: 'old' }),
    await write('orderLabel')
  ])
  const recent = await write('bookAtOnce', { slot: 'recent' })
  await run(transaction, `update toolgate_fence.outcomes set deadline = deadline - interval '2 days'`)
  await runRetention(site)
  await purgeOutcomes(site.gate)
  t.same([await count(site, 'actions', `id = '${old}'`), await outcomeRows(old)], [0, []])
  t.equal((await outcomeRows(recent)).length, 1)
  t.match(await app.toolgate.complete(waiting, LABEL), LABEL)
})
