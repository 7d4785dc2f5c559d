import { Readable } from 'node:stream'
import { Type } from '@sinclair/typebox'
import { defineTool, personal } from 'fastify-toolgate'
import { redactChat } from 'fastify-toolgate/redact'
import t from 'tap'
import { exportDialogs } from '#dist/src/dialog/export'
import { importDialogs } from '#dist/src/dialog/import/index'
import { count, inThePast, retainOnlyOnRequest, runRetention } from '../retention/past.js'
import { agentClient, startApp } from '../support/app.js'
import { freshDatabase } from '../support/database.js'
import { createStore } from '../support/store.js'
import { chatThenLogIn, daysAgo, found, itemsOf, REASON, say, search, timeline, wordsOf } from './support.js'

retainOnlyOnRequest()
const store = createStore()
const lookUp = (name, input, output, result) =>
  defineTool({
    name,
    version: '1',
    description: 'Looks up.',
    risk: 'personal',
    target: 'self',
    input: Type.Object(input),
    output: Type.Object(output),
    execute: () => result
  })
const tools = [
  ...store.tools,
  lookUp('profile', {}, { last_name: Type.String(), dob: Type.String() }, { last_name: 'Brook', dob: '1984-03-17' }),
  lookUp(
    'locker',
    { who: personal(Type.String()) },
    { slots: Type.Array(Type.Object({ tag: personal(Type.String(), 'USERNAME'), size: Type.String() })) },
    { slots: [{ tag: 'bluefinch', size: 'large' }] }
  ),
  store.tool('setNote', {
    name: 'sendGift',
    output: Type.Object({ wrappedBy: personal(Type.String()) }),
    execute: () => ({ wrappedBy: 'Reed' }),
    receipt: ({ output }) => ({ title: `Ask ${output.wrappedBy}`, details: [] }),
    undo: () => {}
  })
]
const ask = (text) => ({ role: 'assistant', text })
const CHAT = [
  { role: 'user', text: 'parcel for tindle has not come, order 10421' },
  ask('Sorry! What is your last name?'),
  { role: 'user', text: 'tindle' },
  ask('Thanks. And the security code?'),
  { role: 'user', text: '737' },
  ask('Which order?'),
  { role: 'user', text: '10421' },
  ask('Tindle, I have refunded €59.00 on 10421 with code 737.')
].map((turn, index) => ({ ...turn, id: `m${index}` }))
const CLEAN = redactChat(CHAT).map(({ text }) => text)

const { options: storage, drop } = await freshDatabase()
t.teardown(drop)
const begun = {}

await t.test('a chat begins before a restart', async (t) => {
  begun.chat = await (await startApp(t, { tools, storage })).user().chat()
  t.equal((await say(begun.chat, ...CHAT.slice(0, 4))).status, 201)
})

await t.test('after it', async (t) => {
  const world = await startApp(t, { tools, storage })
  const { user, staff, gate } = world
  const [quality, support, privacy] = [staff('quality'), staff('support'), staff('privacy')]
  // The embedded database serves one instance.
  const second = storage.database ? await startApp(t, { tools, storage }) : world
  const on = ({ app }, chat) => agentClient(app, { sessionId: chat.id, token: chat.token })
  const exported = async (id) => {
    const batches = await Readable.from(exportDialogs(gate, { tenant: 'north', from: 0, to: Date.UTC(9999) })).toArray()
    return batches
      .flat()
      .map((line) => JSON.parse(line))
      .filter((turn) => turn.session_id === id)
      .map(({ text }) => text)
  }
  const memories = (chat) => count(world, 'chat_memories', `session = '${chat.id}'`)

  await t.test('the result is the same however the turns arrive', async (t) => {
    t.notMatch(CLEAN.join(), /tindle|737/i)
    t.match(CLEAN.join(), /10421.*10421.*€59\.00/)
    const ways = {
      together: (chat) => say(chat, ...CHAT),
      'one by one': async (chat) => {
        for (const turn of CHAT) await say(chat, turn)
      },
      'through two instances': async (chat) => {
        for (const [index, turn] of CHAT.entries()) await say(on(index % 2 ? second : world, chat), turn)
      },
      'the whole history each time': async (chat) => {
        for (const index of CHAT.keys()) await say(chat, ...CHAT.slice(0, index + 1))
      },
      'with late retries': async (chat) => {
        for (const [index, turn] of CHAT.entries())
          await say(chat, turn).then(() => say(chat, CHAT[Math.max(0, index - 2)]))
      }
    }
    for (const [name, send] of Object.entries(ways)) {
      const chat = await user().chat()
      await send(chat)
      t.same(await wordsOf(quality, chat.id), CLEAN, name)
      t.same(await exported(chat.id), CLEAN, `${name}, exported`)
    }
    await say(on(world, begun.chat), ...CHAT.slice(4))
    t.same(await wordsOf(quality, begun.chat.id), CLEAN, 'across a restart')

    const lines = CHAT.map((turn, index) => JSON.stringify({ ...turn, session_id: 'c', ts: daysAgo(2 - index / 1000) }))
    const options = { tenant: 'north', ignore: () => {}, report: () => {} }
    await importDialogs(gate, Readable.from([Buffer.from(lines.toReversed().join('\n'))]), options)
    t.same(await wordsOf(quality, (await found(support, { importedId: 'c' }))[0]), CLEAN, 'by import, last line first')
  })

  await t.test('simultaneous writers lose neither a turn nor a value', async (t) => {
    const chat = await user().chat()
    const codes = Array.from({ length: 12 }, (_, n) => `${481_000 + 37 * n}`)
    await say(chat, ask(`I see ${codes.join(' and ')}`))
    const answers = await Promise.all(
      codes.map((code, n) => say(on(n % 2 ? second : world, chat), `my pin is ${code}`))
    )
    t.same([...new Set(answers.map(({ body }) => body.stored))], [1])
    const words = await wordsOf(quality, chat.id)
    t.equal(words.length, 13)
    t.notMatch(words.join(), /\d/)
  })

  await t.test('the login names its user, also in what was said before it', async (t) => {
    const claims = { userId: 'qx-20931', given_name: 'Sunny', family_name: 'Gale', phone_number: '+358401234567' }
    const { chat } = await chatThenLogIn(world, user(claims), 'sunny here, about qx-20931')
    t.same(await wordsOf(support, chat.id), ['[REDACTED:PERSON] here, about [REDACTED:USER_ID]'])
    await say(chat, 'gale, 401234567')
    t.equal((await exported(chat.id))[1], '[REDACTED:PERSON], [REDACTED:PHONE]')
  })

  await t.test('tools’ personal fields are known, by their names or their marks', async (t) => {
    const who = user()
    const chat = await who.chat()
    const text = 'Brook, 17 March 1984; for Hazel, tag bluefinch, size large; ask Reed'
    await say(chat, ask(text))
    t.match(await wordsOf(quality, chat.id), [/17 March 1984; for Hazel.*bluefinch.*Reed/])
    await chat.call('profile')
    await chat.call('locker', { who: 'Hazel' })
    await chat.call('sendGift', { id: store.addOrder(who).id, note: 'x' })
    t.same(await wordsOf(quality, chat.id), [
      '[REDACTED:PERSON], [REDACTED:BIRTH_DATE]; for [REDACTED:PERSON], tag [REDACTED:USERNAME], size large; ask [REDACTED:PERSON]'
    ])
    t.throws(() => personal(Type.String(), 'NAME'), /takes one of these types/)
  })

  await t.test('a tool with no personal field does not touch the memory', async (t) => {
    const who = user({ name: 'Sunny Gale' })
    const chat = await who.chat()
    const loads = t.capture(gate.chats, 'load', gate.chats.load)
    t.equal((await chat.call('order', { id: store.addOrder(who).id })).status, 200)
    t.equal((await chat.call('setNote', { id: store.addOrder(who).id, note: 'Ring twice' })).status, 200)
    t.same([loads().length, await memories(chat)], [0, 0])
  })

  await t.test('after an idle day the memory’s row is gone, and what is stored is clean without it', async (t) => {
    const who = user()
    const chat = await inThePast(world, 1.1, async () => {
      const chat = await who.chat()
      await chat.call('setNote', { id: store.addOrder(who).id, note: 'with tindle' })
      await say(chat, ...CHAT, ask('What is your PIN?'))
      await chat.post('/handoffs', { reason: 'about tindle' })
      return chat
    })
    const active = await user().chat()
    await say(active, 'Hello')
    const before = (await timeline(quality, chat.id)).body
    t.match(JSON.stringify(before), '"with [REDACTED:PERSON]"')
    t.equal(await memories(chat), 1)
    t.notMatch(await world.dump(), /tindle/i)
    await runRetention(world)
    t.same([await memories(chat), await memories(active)], [0, 1])
    t.same((await timeline(quality, chat.id)).body, before)
    const { body } = await privacy.post('/staff/subjects/export', { userId: who.userId, reason: REASON })
    t.equal(body.handoffs[0].note, 'about [REDACTED:PERSON]')
    t.notMatch(JSON.stringify(body.sessions), /tindle/i)

    await say(agentClient(world.app, (await who.post(`/sessions/${chat.id}/token`, {})).body), '4817')
    t.equal((await wordsOf(quality, chat.id)).at(-1), '[REDACTED:SECRET]', 'its last question still counts')
    await privacy.post('/staff/subjects/erase', { userId: who.userId, reason: REASON })
    t.same([await memories(chat), await count(world, 'chat_memory_pages', `session = '${chat.id}'`)], [0, 0])
  })

  await t.test('an undo and an export hide what the memory did, after an idle day too', async (t) => {
    const who = user()
    const { chat, actionId } = await inThePast(world, 1.1, async () => {
      const chat = await who.chat()
      await say(chat, ...CHAT)
      const { body } = await chat.call('sendGift', { id: store.addOrder(who).id, note: 'with tindle' })
      return { chat, actionId: body.actionId }
    })
    await runRetention(world)
    t.equal((await staff('operator').post(`/staff/actions/${actionId}/undo`, {})).status, 200)
    const notes = (await itemsOf(quality, chat.id, 'action')).map(({ preview }) => preview.details[0].value)
    t.same(notes, ['with [REDACTED:PERSON]', 'with [REDACTED:PERSON]'])
    const { body } = await privacy.post('/staff/subjects/export', { userId: who.userId, reason: REASON })
    t.has(body.actions[0], { output: { wrappedBy: '[REDACTED:PERSON]' }, receipt: { title: 'Ask [REDACTED:PERSON]' } })
  })

  await t.test('a birth date and a phone number are still known after a handoff has closed', async (t) => {
    const chat = await user().chat()
    await say(chat, 'my phone is 3125550177')
    await chat.call('profile')
    const { handoffId } = (await chat.post('/handoffs', {})).body
    await support.post(`/staff/handoffs/${handoffId}/close`, {})
    await say(chat, ask('On file: 1984-03-17, or March 17, 1984'), ask('Noted: 3125550177'))
    t.same((await wordsOf(quality, chat.id)).slice(1), [
      'On file: [REDACTED:BIRTH_DATE], or [REDACTED:BIRTH_DATE]',
      'Noted: [REDACTED:PHONE]'
    ])
  })

  await t.test('a document or a prompt that is named after the user does not name them', async (t) => {
    const chat = await user({ name: 'Claude Bill Brannik' }).chat()
    const sources = ['crm/brannik', 'bill-faq', 'gift/tindle'].map((docId) => ({ docId }))
    await say(chat, { ...ask('Hello'), model: 'claude-9', promptHash: 'for-brannik', sources })
    await say(chat, ...CHAT)
    t.has((await itemsOf(quality, chat.id, 'turn'))[0], {
      model: 'claude-9',
      promptHash: 'for-[REDACTED:PERSON]',
      sources: ['crm/[REDACTED:PERSON]', 'bill-faq', 'gift/[REDACTED:PERSON]'].map((docId) => ({ docId }))
    })
    t.same(await found(quality, { docId: 'crm/brannik' }), [])
  })

  await t.test('a reason loses what its subject’s chats have shown', async (t) => {
    const who = user({ name: 'Ysolt Brannik' })
    await say(await who.chat(), 'Hello')
    await privacy.post('/staff/subjects/erase', { userId: who.userId, reason: 'brannik rang' })
    t.has((await staff('auditor').get('/staff/access')).body.items[0], { reason: '[REDACTED:PERSON] rang' })
  })

  await t.test('a reason does not tell which guess at a secret is right', async (t) => {
    const who = user()
    await say(await who.chat(), ask('And the security code?'), '737')
    await privacy.post('/staff/subjects/export', { userId: who.userId, reason: 'try 736 or 737' })
    t.has((await staff('auditor').get('/staff/access')).body.items[0], { reason: 'try 736 or 737' })
  })

  await t.test('a damaged memory does not stand in the way of an erasure', async (t) => {
    const who = user()
    const chat = await who.chat()
    await say(chat, 'Hello')
    await world.query(`update toolgate.chat_memories set body = 'damaged' where session = '${chat.id}'`)
    t.equal((await privacy.post('/staff/subjects/erase', { userId: who.userId, reason: REASON })).status, 200)
  })

  await t.test('a setting that equals a secret by chance does not give it away', async (t) => {
    const chat = await user().chat()
    await say(chat, { ...ask('What is your PIN?'), params: { max_tokens: 1024 } }, '1024')
    t.has(await itemsOf(quality, chat.id, 'turn'), [{ params: { max_tokens: 1024 } }, { text: '[REDACTED:SECRET]' }])
  })

  await t.test('a label that names the user before the chat does loses its tag after an idle day', async (t) => {
    const chat = await inThePast(world, 1.1, async () => {
      const chat = await user().chat()
      const sources = ['late/tindle', 'late/faq'].map((docId) => ({ docId }))
      await say(chat, { ...ask('Hello'), promptHash: 'late-tindle', sources })
      await say(chat, ...CHAT)
      return chat
    })
    await runRetention(world)
    const searches = [{ docId: 'late/tindle' }, { promptHash: 'late-tindle' }, { docId: 'late/faq' }]
    t.same(await Promise.all(searches.map(async (search) => (await found(quality, search)).length)), [0, 0, 1])
    t.equal(await count(world, 'turns', `session = '${chat.id}' and prompt_hash is not null`), 0)
  })

  await t.test('the memory holds its values only as hashes', async (t) => {
    const chat = await user().chat()
    await say(chat, 'my name is Ines Tindle, card 4242 4242 4242 4242, password is Zq7!mirror')
    const { body } = await gate.chats.load(chat.id)
    const kept = JSON.stringify(gate.keys.vault(`chat ${chat.id}`).open(body, 'memory'))
    t.match(kept, /PERSON.*CARD.*SECRET/)
    t.notMatch(kept, /tindle|42424242|mirror/i)
  })

  await t.test('quality reads only the last 30 days, hold or not, and support all 90', async (t) => {
    const who = user()
    const turn = (text, days) => ({ role: 'assistant', text, model: 'm-aged', ts: daysAgo(days) })
    const old = await inThePast(world, 31, async () => {
      const chat = await who.chat()
      await say(chat, turn('Old', 31.001))
      return chat
    })
    const long = await who.chat()
    await say(long, turn('Early', 31), turn('Late', 29))
    await privacy.post('/staff/holds', { userId: who.userId, reason: REASON })
    t.equal((await timeline(quality, old.id)).status, 404)
    t.same(await wordsOf(quality, long.id), ['Late'])
    t.has((await search(quality, { model: 'm-aged' })).body.items, [{ sessionId: long.id, turns: 1 }])
    t.notOk((await found(quality, { limit: 1000 })).includes(old.id))
    t.same(await found(quality, { model: 'm-aged', to: daysAgo(30.5) }), [])
    t.same(await found(support, { model: 'm-aged' }), [long.id, old.id])
    t.equal((await itemsOf(support, long.id, 'turn')).length, 2)
  })
})
