import { setTimeout as sleep } from 'node:timers/promises'
import postgres from 'postgres'
import t from 'tap'
import { chatThenLogIn, daysAgo, found, itemsOf, REASON, say, search, timeline, wordsOf } from '../dialog/support.js'
import { client, startApp } from '../support/app.js'
import { needsServer } from '../support/database.js'
import { createStore } from '../support/store.js'
import { count, inThePast, retainOnlyOnRequest, runRetention } from './past.js'

retainOnlyOnRequest()
const store = createStore()
const world = await startApp(t, {
  tools: [...store.tools, store.tool('setNote', { name: 'setLongNote', undoWindowSeconds: 35 * 86_400 })],
  retention: { dialogDays: 30, auditDays: 60 },
  onEvent: () => Promise.reject(new Error('the pager is down'))
})
const { user, staff, query } = world
const [support, privacy, auditor] = [staff('support'), staff('privacy'), staff('auditor')]
const ago = (days, work) => inThePast(world, days, work)
const inChat = (table, chat) => count(world, table, `${table === 'sessions' ? 'id' : 'session'} = '${chat.id}'`)
const note = async (chat, order, key) => (await chat.call('setNote', { id: order.id, note: 'Hi' }, key)).body
const hold = ({ userId }, held) => privacy.post('/staff/holds', { userId, held, reason: REASON })

async function oldChat(days, who = user(), order = store.addOrder(who)) {
  return ago(days, async () => {
    const { chat } = await chatThenLogIn(world, who, 'Before')
    await say(chat, { role: 'assistant', text: 'After', model: `m-${chat.id}` })
    return { ...chat, ...(await note(chat, order, `key-${chat.id}`)), who }
  })
}

t.test('expired turns are not served, even before their partition goes', async (t) => {
  const who = user()
  const chat = await who.chat()
  await ago(0.002, () => say(chat, { role: 'assistant', text: 'Old', model: 'm-old', ts: daysAgo(30.0001) }, 'New'))
  t.equal(await inChat('turns', chat), 2)
  t.same(await wordsOf(support, chat.id), ['New'])
  t.same(await found(staff('quality'), { model: 'm-old' }), [])
  t.has((await search(support, { userId: who.userId })).body.items, [{ turns: 1 }])
  t.notMatch(
    JSON.stringify((await privacy.post('/staff/subjects/export', { userId: who.userId, reason: REASON })).body),
    /Old/
  )
  await runRetention(world)
  t.equal(await count(world, 'analytics_turns', `model = 'm-old'`), 0)
})

t.test('after a long shutdown, each log loses what is past its own period, and the audit verifies', async (t) => {
  const [ancient, old, recent] = [await oldChat(200), await oldChat(40), await oldChat(10)]
  await ago(200, () => timeline(support, ancient.id))
  for (let day = 100; day < 160; day++) await query(`select toolgate.add_partition('turns', current_date - ${day})`)
  await runRetention(world)
  const left = async (chat) =>
    Promise.all(['turns', 'dialog_tags', 'sessions', 'actions'].map((table) => inChat(table, chat)))
  t.same(
    [await left(ancient), await left(old), await left(recent)],
    [
      [0, 0, 0, 0],
      [0, 0, 0, 0],
      [2, 1, 1, 1]
    ]
  )
  t.same([await inChat('audit', ancient), await inChat('access_log', ancient)], [0, 0])
  t.ok(await inChat('audit', old))
  t.same(await query(`select child from toolgate.expired_partitions('turns', now() - interval '30 days')`), [])
  t.equal(
    await count(world, 'actors', 'id not in (select actor from toolgate.subjects)'),
    1,
    'one anonymous actor is left'
  )
  t.equal((await timeline(support, old.id)).status, 404)
  t.match((await auditor.post('/staff/audit/verify')).body, { ok: true })
})

t.test('a key lasts 72 hours, and can then be used anew', async (t) => {
  const who = user()
  const [orderA, orderB] = [store.addOrder(who), store.addOrder(who)]
  await ago(4, async () => note(await who.chat(), orderA, 'old'))
  await ago(2, async () => note(await who.chat(), orderB, 'young'))
  await runRetention(world)
  const chat = await who.chat()
  t.match(await note(chat, orderB, 'young'), { replayed: true })
  t.match(await note(chat, store.addOrder(who), 'old'), { status: 'succeeded', replayed: undefined })
})

t.test('keeps an action that is unknown, can be undone, or is spoken of; open handoffs; and revocations', async (t) => {
  const who = user()
  const lost = store.addOrder(who, { on: { execute: () => Promise.reject(new Error('timeout')) } })
  const [unknown, undoable, spoken, waiting] = [
    await oldChat(50, who, lost),
    await oldChat(33),
    await oldChat(50),
    await oldChat(50)
  ]
  const renewed = async ({ who, id }) => (await who.post(`/sessions/${id}/token`, {})).body.token
  await say(client(world.app, await renewed(spoken)), 'What about my note?')
  await ago(50, () => waiting.who.post('/handoffs', { sessionId: waiting.id }))
  await ago(50, () => staff('operator').post('/staff/revocations', { userId: waiting.who.userId }))
  t.ok(await count(world, 'jobs', `kind = 'event'`))
  await runRetention(world)
  t.same(await Promise.all([unknown, undoable, spoken, waiting].map((chat) => inChat('actions', chat))), [1, 1, 1, 0])
  t.has(await itemsOf(support, spoken.id, 'action'), [{ status: 'succeeded' }])
  t.same(await itemsOf(support, undoable.id, 'action'), [], 'kept for its undo, but no longer shown')
  t.same([await inChat('handoffs', waiting), await inChat('sessions', waiting)], [1, 1])
  t.equal((await waiting.who.post('/sessions', {})).status, 403)
  t.equal(await count(world, 'jobs', `kind = 'event' and scheduled < now() - interval '30 days'`), 0)
})

t.test('a handoff that stays open loses its contact details with its turns', async (t) => {
  const asked = (days) =>
    ago(days, async () => {
      const chat = await user().chat()
      await chat.post('/handoffs', { reason: 'Write to kim@example.com' })
      await say(chat, 'Or ring +358 40 1234567')
      return chat
    })
  const copiesOf = ({ id }) =>
    Promise.all(['handoffs', 'handoff_entries'].map((table) => count(world, table, `session = '${id}' and copy <> ''`)))
  const [old, recent] = [await asked(31), await asked(29)]
  t.same(await copiesOf(old), [1, 1])
  await runRetention(world)
  t.same([await copiesOf(old), await inChat('handoffs', old)], [[0, 0], 1])
  t.same(await copiesOf(recent), [1, 1])
})

t.test('the release of a tool that is gone is kept for 30 days after its action', async (t) => {
  await query(`insert into toolgate.jobs (id, kind, payload, scheduled, due, attempts)
    select gen_random_uuid(), 'release gone', '{}', at, at, 0 from (values (29), (31)) days (n),
      lateral (select now() - n * interval '1 day' as at) times`)
  await runRetention(world)
  t.equal(await count(world, 'jobs', `kind = 'release gone'`), 1)
})

t.test('a hold keeps turns, actions and audit rows past the drop, until it is released', async (t) => {
  const who = user()
  await who.chat()
  t.match((await hold(who)).body, { held: true, heldAt: String })
  const [chat, other] = [await oldChat(300, who), await oldChat(300)]
  const before = (await timeline(support, chat.id)).body
  t.equal(before.items.filter(({ type }) => type !== 'decision').length, 3)
  await runRetention(world)
  t.same([await inChat('turns', chat), await inChat('audit', chat), await inChat('held_turns', other)], [0, 0, 0])
  t.same((await timeline(support, chat.id)).body, before)
  t.has((await search(support, { userId: who.userId, to: daysAgo(200) })).body.items, [
    { sessionId: chat.id, turns: 2 }
  ])
  const exported = (await privacy.post('/staff/subjects/export', { userId: who.userId, reason: REASON })).body
  t.match(
    exported.audit.find(({ event }) => event === 'result'),
    { outcome: 'succeeded', target: /^order:/ }
  )
  t.equal((await privacy.get('/staff/holds')).body.items.length, 1)

  await hold(who, false)
  t.same((await timeline(support, chat.id)).body.items, [])
  await runRetention(world)
  for (const table of ['held_turns', 'held_audit', 'sessions', 'actions']) t.equal(await inChat(table, chat), 0, table)
})

t.test('purging a later write never lets an earlier one be undone over it', async (t) => {
  const [alice, bob] = [user(), user()]
  const order = store.addOrder(alice, { ownerId: [alice.userId, bob.userId] })
  await alice.chat()
  await hold(alice)
  const [earlier, later] = [await oldChat(50, alice, order), await oldChat(49, bob, order)]
  await runRetention(world)
  t.equal(await inChat('actions', later), 0)
  t.match((await staff('operator').post(`/staff/actions/${earlier.actionId}/undo`)).body, { code: 'cannot_undo' })
})

t.test('a long reader postpones a drop instead of making writers wait for it', needsServer, async (t) => {
  const sql = postgres(world.storage.database, { max: 1 })
  t.teardown(() => sql.end())
  const chat = await user().chat()
  await query(`select toolgate.add_partition('turns', current_date - 500)`)
  const expired = () => count(world, `expired_partitions('turns', now() - interval '400 days')`)
  await sql.begin(async (reader) => {
    await reader`select count(*) from toolgate.turns`
    const pass = runRetention(world)
    await sleep(100)
    t.equal((await say(chat, 'Still here')).status, 201)
    await pass
    t.equal(await expired(), 1)
  })
  t.match(world.logs.join(), /a long query kept an expired partition/)
  await Promise.all([runRetention(world), runRetention(world)])
  t.equal(await expired(), 0)
})
