import { Readable } from 'node:stream'
import t from 'tap'
import { importDialogs } from '#dist/src/dialog/import/index'
import { retainOnlyOnRequest } from '../retention/past.js'
import { agentClient, startApp } from '../support/app.js'
import { closeHandoff, fallIdle, mention, options, range, store, surname, whileMemoryFails } from './memory-support.js'
import { found, itemsOf, REASON, say, timeline, wordsOf } from './support.js'

retainOnlyOnRequest()
const world = await startApp(t, options)
const { user, staff } = world
const [quality, support] = [staff('quality'), staff('support')]
const HIDDEN = 'the [REDACTED:PERSON] parcel, [REDACTED:PHONE]'
const assistant = (text) => ({ role: 'assistant', text })

async function begin(claims) {
  const who = user(claims)
  const chat = await who.chat()
  const { id } = store.addOrder(who)
  return { who, chat, id, list: (from, count) => chat.call('people', { id, from, count }) }
}
const lastWords = async (chat) => (await wordsOf(quality, chat.id)).at(-1)
const handOver = async (chat, reason) => (await chat.post('/handoffs', { reason })).body.handoffId

t.test('a hundred people from a tool are all hidden when the assistant lists them', async (t) => {
  const { chat, list } = await begin()
  await list(0, 100)
  await say(chat, assistant(range(0, 100).map(mention).join('\n')))
  t.equal(await lastWords(chat), Array(100).fill(HIDDEN).join('\n'))
})

t.test('a turn that was shown redacted stays so after more pages of results', async (t) => {
  const { chat, list } = await begin()
  await say(chat, mention(19))
  for (const [from, count] of [
    [0, 20],
    [100, 100],
    [200, 100]
  ]) {
    await list(from, count)
    t.equal(await lastWords(chat), HIDDEN)
  }
})

t.test('closing a handoff changes nothing about what is hidden', async (t) => {
  const { chat } = await begin()
  await say(chat, 'My name is Bill Drinjak', 'the bill is wrong')
  await closeHandoff(support, await handOver(chat))
  await say(chat, 'the bill is wrong', 'paketti drinjakille')
  t.same((await wordsOf(quality, chat.id)).slice(1), [
    'the bill is wrong',
    'the bill is wrong',
    'paketti [REDACTED:PERSON]'
  ])
})

t.test('a chat that goes on after an idle day still knows its values', async (t) => {
  const { chat, id, list } = await begin()
  await list(0, 1)
  await fallIdle(world)
  await chat.call('setNote', { id, note: mention(0) })
  t.equal((await itemsOf(quality, chat.id, 'action'))[0].preview.details[0].value, HIDDEN)
  await say(chat, mention(0))
  t.equal(await lastWords(chat), HIDDEN)
})

t.test('a person’s export hides an action’s input after an idle day too', async (t) => {
  const { who, chat, id, list } = await begin()
  await list(0, 1)
  await chat.call('setNote', { id, note: mention(0) })
  await fallIdle(world)
  const { body } = await staff('privacy').post('/staff/subjects/export', { userId: who.userId, reason: REASON })
  t.equal(body.actions[0].input.note, HIDDEN)
})

t.test('a label cannot be searched for once its chat has shown it to name somebody', async (t) => {
  const { chat, list } = await begin()
  const label = `crm/${surname(7).toLowerCase()}`
  await say(chat, { ...assistant('Hello'), promptHash: label, sources: [{ docId: label }, { docId: 'crm/faq' }] })
  await list(7, 1)
  const searches = [{ docId: label }, { promptHash: label }, { docId: 'crm/faq' }]
  t.same(await Promise.all(searches.map((search) => found(quality, search))), [[], [], [chat.id]])
})

t.test('a reason loses a lower-case surname, however long ago the chat was', async (t) => {
  const { chat } = await begin({ name: 'Maija Tindle' })
  await say(chat, 'Hello')
  await fallIdle(world)
  await timeline(support, chat.id, 'complaint from Maija tindle')
  t.equal((await staff('auditor').get('/staff/access')).body.items[0].reason.includes('tindle'), false)
})

t.test('a note loses what its chat shows later, and teaches what it shows itself', async (t) => {
  const { chat, list } = await begin()
  const handoffId = await handOver(chat, `Ms Brannik asks about ${mention(0)}`)
  await list(0, 1)
  t.equal((await support.get(`/staff/handoffs/${handoffId}`)).body.note, `Ms [REDACTED:PERSON] asks about ${HIDDEN}`)
  await say(chat, 'the brannik parcel')
  t.equal(await lastWords(chat), 'the [REDACTED:PERSON] parcel')
})

t.test('an imported chat knows what an earlier file showed', async (t) => {
  const ts = new Date().toISOString()
  for (const [turn, text] of ['My name is Ysolt Brannik', 'the brannik parcel'].entries()) {
    const file = Readable.from([Buffer.from(JSON.stringify({ session_id: 'in-parts', turn, role: 'user', text, ts }))])
    await importDialogs(world.gate, file, { tenant: 'north', ignore: () => {}, report: () => {} })
  }
  const [id] = await found(support, { importedId: 'in-parts' })
  t.equal(await lastWords({ id }), 'the [REDACTED:PERSON] parcel')
})

t.test('a read whose output could not be learned is not answered', async (t) => {
  const { list } = await begin()
  t.has(await whileMemoryFails(world, () => list(0, 1)), { body: { code: 'unavailable' } })
})

t.test('a chat does not become a user’s until their name is learned', async (t) => {
  const who = user({ name: 'Ysolt Brannik' })
  const chat = agentClient(world.app, (await world.nobody.post('/sessions', { anonymous: true })).body)
  await say(chat, 'the brannik parcel')
  const logIn = () => who.post(`/sessions/${chat.id}/token`, { token: chat.token })
  t.has(await whileMemoryFails(world, logIn), { body: { code: 'unavailable' } })
  t.same(await found(support, { userId: who.userId }), [])
  await logIn()
  t.equal(await lastWords(chat), 'the [REDACTED:PERSON] parcel')
})

t.test('values that could not be moved to a page stay in the row', async (t) => {
  const { chat, list } = await begin()
  t.equal((await whileMemoryFails(world, () => list(0, 100), 'chat_memory_pages')).status, 200)
  await say(chat, mention(50))
  t.equal(await lastWords(chat), HIDDEN)
  t.ok((await world.gate.chats.load(chat.id)).body.length < 1000, 'and the next turn moves them')
})

t.test('a full memory refuses what would add to it, but for a write that has happened', async (t) => {
  const { chat, id, list } = await begin()
  await say(chat, 'Hello')
  for (let from = 0; from < 24_000; from += 4000) t.equal((await list(from, 4000)).status, 200)
  const full = { body: { code: 'budget_exceeded', reason: 'dialogSize' } }
  t.has(await list(24_000, 2000), full)
  t.has(await chat.call('invite', { id, from: 24_000, count: 2000 }), { body: { status: 'succeeded' } })
  t.has(await say(chat, 'My name is Ysolt Brannik'), full)
  await say(chat, mention(0), mention(12_000), mention(25_999))
  t.same(await wordsOf(quality, chat.id), ['Hello', HIDDEN, HIDDEN, HIDDEN])
})
