import { createHash } from 'node:crypto'
import fc from 'fast-check'
import t from 'tap'
import { logTurns } from '#dist/src/replies/log'
import { startApp } from '../support/app.js'
import { createStore } from '../support/store.js'
import { chatThenLogIn, daysAgo, itemsOf, say, wordsOf } from './support.js'

const fails = { known: false }
const world = await startApp(t, {
  tools: createStore().tools,
  limits: { haltAfter: 2, requestsPerMinute: 10_000 },
  dialog: {
    patterns: [{ type: 'MEMBER', pattern: 'MB-\\d{4}' }],
    known: () => (fails.known ? Promise.reject(new Error('no profile')) : ['Vilhelmiina Korhonen', undefined]),
    redact: (text) => {
      if (text.includes('boom')) throw new Error(`cannot classify ${text}`)
      return text.replaceAll('quokka', '[REDACTED:PET]')
    }
  }
})
const { gate, user, staff } = world
const support = staff('support')

t.test('keeps a turn with its model, prompt hash, parameters and sources', async (t) => {
  const chat = await user().chat()
  const turn = {
    role: 'assistant',
    text: 'I refunded €59.00 for order 1042.',
    id: 'm2',
    turn: 2,
    model: 'model-2026-11',
    promptHash: 'ab12cd34',
    params: { temperature: 0.2, max_tokens: 400 },
    sources: [{ docId: 'refund-policy', version: '7', updatedAt: '2026-10-01' }]
  }
  t.match(await say(chat, turn), { status: 201, body: { stored: 1, duplicates: 0 } })
  const [{ type, at, ...kept }] = await itemsOf(support, chat.id, 'turn')
  t.strictSame(kept, { ...turn, claim: 'unbacked' })
})

t.test('stores a turn with an id once: in one request, at once, and on another day', async (t) => {
  const chat = await user().chat()
  const turn = { role: 'user', text: 'Hello', id: 'a' }
  t.same((await say(chat, { ...turn, ts: daysAgo(3) }, turn, 'Yes', 'Yes')).body, { stored: 3, duplicates: 1 })
  t.same((await say(chat, turn)).body, { stored: 0, duplicates: 1 })
  const answers = await Promise.all(Array.from({ length: 20 }, () => say(chat, { ...turn, id: 'b', text: 'Again' })))
  t.same(answers.map(({ body }) => body.stored).sort(), [...Array(19).fill(0), 1])
  t.same(await wordsOf(support, chat.id), ['Hello', 'Yes', 'Yes', 'Again'])
  t.equal((await say(await user().chat(), turn)).body.stored, 1, 'ids belong to one chat')
})

t.test('orders by number, then time, then arrival', async (t) => {
  const chat = await user().chat()
  for (const turn of [3, 1, 2]) await say(chat, { role: 'user', text: `n${turn}`, turn })
  await say(chat, 'first', { role: 'user', text: 'second', ts: daysAgo(1) })
  await say(chat, { role: 'user', text: 'dated ahead', ts: daysAgo(-400) })
  await say(chat, 'last')
  t.same(await wordsOf(support, chat.id), ['first', 'second', 'n1', 'n2', 'n3', 'dated ahead', 'last'])
})

t.test('keeps a system prompt only as its hash', async (t) => {
  const chat = await user().chat()
  await say(chat, { role: 'system', text: 'Be brief.' })
  const [turn] = await itemsOf(support, chat.id, 'turn')
  t.has(turn, { text: '', promptHash: createHash('sha256').update('Be brief.').digest('hex') })
})

t.test('refuses what it does not keep, says why, and stores none of the request', async (t) => {
  const chat = await user().chat()
  const cases = [
    [{ audio: 'UklGRg==' }, 400, /\/turns\/1\/audio holds audio/],
    [{ text: 'data:audio/webm;codecs=opus;base64,GkXfo' }, 400, /holds audio/],
    [{ text: `data:application/pdf;base64,${'JVBE'.repeat(20)}` }, 400, /document body/],
    [{ sources: [{ docId: 'd', content: 'All of it' }] }, 400, /sources\/0\/content holds a document body/],
    [{ documents: ['All of it'] }, 400, /document body/],
    [{ params: { system: 'Be brief.' } }, 400, /only as a hash/],
    [{ params: { stop: 'x'.repeat(9000) } }, 413, /params is larger than 8 KiB/],
    [{ text: 'ä'.repeat(131_073) }, 413, /text is larger than 256 KiB/],
    [{ ts: daysAgo(91) }, 400, /past the dialog log’s retention of 90 days/],
    [{ role: 'bot' }, 400, /role must be one of/],
    [{ colour: 'red' }, 400, /not a known field/]
  ]
  for (const [fields, status, detail] of cases) {
    const turn = Object.assign({ role: 'user', text: 'Hi' }, fields)
    t.match(await say(chat, 'Fine', turn), { status, body: { detail } })
  }
  t.same(await wordsOf(support, chat.id), [])
  t.equal((await say(chat, 'word '.repeat(52_428))).status, 201, 'just under the limit')
})

t.test('applies the team’s patterns, known values and classifier, and stores nothing if one fails', async (t) => {
  const chat = await user().chat()
  await say(chat, { role: 'user', text: 'Korhonen here, MB-1234, with a quokka', params: { note: 'quokka', user: 7 } })
  t.has(await itemsOf(support, chat.id, 'turn'), [
    {
      text: '[REDACTED:PERSON] here, [REDACTED:MEMBER], with a [REDACTED:PET]',
      params: { note: '[REDACTED:PET]', user: '[REDACTED:USER_ID]' }
    }
  ])
  t.match(await say(chat, 'Fine', 'boom secret'), { status: 503, body: { reason: 'redaction_failed' } })
  fails.known = true
  t.equal((await say(chat, 'Fine')).status, 503)
  fails.known = false
  t.equal((await wordsOf(support, chat.id)).length, 1)
  t.notMatch(world.logs.join(), /boom secret/)
})

t.test('a halted session may log; a closed, replaced or revoked one may not', async (t) => {
  const alice = user()
  const [halted, closed] = [await alice.chat(), await alice.chat()]
  for (let i = 0; i < 3; i++) await halted.call('hours')
  t.equal((await halted.call('hours')).body.code, 'session_halted')
  t.equal((await say(halted, 'Hello?')).status, 201)
  await alice.delete(`/sessions/${closed.id}`)
  t.equal((await say(closed, 'Hello?')).status, 401)
  const { anonymous, chat } = await chatThenLogIn(world, alice, 'Before')
  t.equal((await say(anonymous, 'Stale')).status, 401)
  await say(chat, 'After')
  t.same(await wordsOf(support, chat.id), ['Before', 'After'])
  await staff('operator').post('/staff/revocations', { userId: alice.userId })
  t.equal((await say(chat, 'Hello?')).status, 403)
  t.equal((await say(user(), 'A login is no agent token')).status, 401)
})

t.test('a full chat refuses more, and still answers a retry', async (t) => {
  const chat = await user().chat()
  const turn = { role: 'user', text: 'Hello', id: 'a' }
  await say(chat, turn)
  await world.query(`update toolgate.dialogs set turns = 20000 where session = '${chat.id}'`)
  t.match(await say(chat, 'More'), { status: 429, body: { code: 'budget_exceeded', detail: /20,000 turns/ } })
  t.same((await say(chat, turn)).body, { stored: 0, duplicates: 1 })
})

t.test('in process, any text comes back as the redactor left it', async (t) => {
  const chat = await user().chat()
  const agent = gate.tokens.verify(chat.token)
  const odd = fc.string({
    unit: fc.constantFrom('\0', '\ud83d', '\udc00', '\u202e', '"', '\\', "'", 'я', ' ', '\n'),
    minLength: 1
  })
  const texts = fc.sample(odd, { numRuns: 100, seed: 4 })
  const turns = texts.map((text, i) => ({
    role: 'user',
    text,
    model: text,
    id: `${i}${text}`,
    params: { stop: [text] }
  }))
  t.same(await logTurns(gate, agent, { turns }), { stored: 100, duplicates: 0 })
  t.strictSame(await wordsOf(support, chat.id), texts)
  await t.rejects(logTurns(gate, agent, { turns: [{ role: 'user', text: '', params: { n: Number.NaN } }] }), {
    code: 'invalid_input'
  })
  await t.rejects(logTurns(gate, agent, { turns: 'Hello' }), { code: 'invalid_input' })
})
