import { Readable } from 'node:stream'
import fc from 'fast-check'
import t from 'tap'
import { readLines } from '#dist/src/dialog/import/lines'
import { grouped } from '#dist/src/dialog/import/spool'
import { readTimestamp } from '#dist/src/dialog/import/timestamp'
import { startApp } from '../support/app.js'
import { importInto, said } from './import-support.js'
import { CARD, daysAgo, EMAIL, found, itemsOf, REASON, wordsOf } from './support.js'

const world = await startApp(t, { dialog: { redact: (text) => (text === 'boom' ? undefined : text) } })
const ts = daysAgo(20)
const line = (fields) =>
  JSON.stringify({ session_id: 'chat-7f3q', turn: 1, role: 'user', text: 'Hello', ts, ...fields })
const CLEAN = [
  line({ text: `My card is ${CARD}, ask ${EMAIL} about the €59.00` }),
  line({
    turn: 2,
    role: 'assistant',
    text: 'Привет 🙂\u2028ok',
    model: 'm-1',
    prompt_hash: 'p1',
    sources: [{ doc_id: 'faq', updated_at: '2026-10-01' }]
  }),
  line({ session_id: 'other', ts: daysAgo(3) })
]
const load = (content, options) => importInto(world, content, options)

t.test('redacts, stores, and adds nothing on a second run', async (t) => {
  const { tenant, fates } = await load(CLEAN.join('\n'))
  t.same(fates, ['stored', 'stored', 'stored'])
  t.same((await load([...CLEAN, line({ turn: 3 })].join('\n'), { tenant })).fates, [
    'duplicate',
    'duplicate',
    'duplicate',
    'stored'
  ])
  const support = world.staff('support', { tenantId: tenant })
  const [id] = await found(support, { importedId: 'chat-7f3q' })
  t.same(await found(support, { docId: 'faq', from: daysAgo(21), to: daysAgo(19) }), [id])
  t.has(await itemsOf(support, id, 'turn'), [
    { at: ts, text: 'My card is [REDACTED:CARD], ask [REDACTED:EMAIL] about the €59.00' },
    { model: 'm-1', promptHash: 'p1', sources: [{ docId: 'faq', updatedAt: '2026-10-01' }] }
  ])
  t.notMatch(await world.dump(), /chat-7f3q|My card|Hello|planted@/)
})

t.test('a file as people save it gives the same result', async (t) => {
  const { turns } = await load(`${CLEAN.join('\n')}\n`)
  const rewritten = (change) => CLEAN.map((text) => JSON.stringify(change(JSON.parse(text)))).join('\n')
  const variants = {
    'byte-order mark': `\ufeff${CLEAN.join('\n')}`,
    'joined files with marks': CLEAN.map((text) => `\ufeff${text}\n`).join(''),
    CRLF: `${CLEAN.join('\r\n')}\r\n`,
    'blank lines': `\n${CLEAN.join('\n\n \t\r\n')}\n\n`,
    reversed: CLEAN.toReversed().join('\n'),
    nulls: rewritten((turn) => ({ model: null, prompt_hash: '', sources: null, ...turn })),
    'other spellings': rewritten(({ session_id, role, turn, ...rest }) => ({
      sessionId: session_id,
      Role: role.toUpperCase(),
      turn: `${turn}`,
      ...rest
    })),
    'one array': `[${CLEAN.join()}]`,
    'an indented array': JSON.stringify(
      CLEAN.map((text) => JSON.parse(text)),
      null,
      2
    ).replaceAll('\n', '\r\n'),
    'indented objects': CLEAN.map((text) => JSON.stringify(JSON.parse(text), null, 2)).join('\n'),
    'common names': rewritten(({ session_id, text, ts, ...rest }) => ({
      conversation_id: session_id,
      content: text,
      created_at: ts,
      ...rest
    })),
    'parts and attachments': rewritten(({ text, ...rest }) => ({
      ...rest,
      content: [
        { type: 'text', text },
        { type: 'image_url', image_url: 'https://example.org/a.png' }
      ],
      attachments: [],
      context: { page: 'checkout' },
      audio_url: 'x',
      sources: rest.sources?.map((source) => ({ ...source, content: 'All of it' }))
    })),
    'seconds since 1970': rewritten((turn) => ({ ...turn, ts: Date.parse(turn.ts) / 1000 }))
  }
  for (const [name, content] of Object.entries(variants)) t.strictSame((await load(content)).turns, turns, name)
})

t.test('names the line and the cause of what it skips, quotes nothing personal, and keeps the rest', async (t) => {
  const cases = [
    [line({}), /^stored$/],
    [line({ text: 'Goodbye' }), /already has other text as turn 1/],
    [line({ role: 'assistant' }), /^stored$/],
    [`{"text": "${CARD}`, /not JSON/],
    [`${line({})}\r${line({})}`, /CR alone/],
    ['42', /not an object/],
    [line({ session_id: undefined }), /session_id is required/],
    [line({ session_id: 2 ** 60 }), /lost digits/],
    [line({ text: undefined }), /^text is required.*--fields text=/],
    [line({ role: 'agent' }), /^role must be one of.*--roles/],
    [line({ ts: daysAgo(91) }), /past the retention of 90 days/],
    [line({ ts: daysAgo(-1) }), /in the future/],
    [line({ ts: '01/02/2027 10:00' }), /"01\/02\/2027 10:00" is not a year, month, day/],
    [line({ ts: ts.slice(0, -1) }), /no time zone.*--offset/],
    [line({ ts: CARD }), /^ts is not/],
    [line({ sources: [{ updated_at: 'x' }] }), /^sources\.0\.doc_id is required/],
    [line({ text: `data:audio/wav;base64,AAAA` }), /audio/],
    [line({ text: 'x'.repeat(300_000) }), /^text is larger than 256 KiB/],
    [line({ turn: 9, text: 'boom' }), /could not be redacted/],
    [Buffer.from(line({ text: 'Hyvää päivää' }), 'latin1'), /not UTF-8/],
    [line({ turn: 5, channel: 'web' }), /^stored$/]
  ]
  const { results, fates, turns, ignored } = await load(
    Buffer.concat(cases.flatMap(([text]) => [Buffer.from(text), Buffer.from('\n\n')]))
  )
  t.match(
    fates,
    cases.map(([, cause]) => cause)
  )
  t.same(
    results.map(({ line }) => line),
    cases.map((_, index) => index * 2 + 1)
  )
  t.notMatch(fates.join(), /4242/)
  t.equal(turns.length, 3)
  t.same(ignored, ['channel'])
})

t.test('takes Chatwoot’s messages, from its API and its webhooks', async (t) => {
  const created_at = Math.floor(Date.parse(ts) / 1000)
  const sender = { id: 9, name: 'Sunny Gale', type: 'contact', identifier: 'cust-5512' }
  const message = (id, message_type, content, more) => ({
    id,
    content,
    message_type,
    created_at,
    conversation_id: 7,
    private: false,
    attachments: [],
    ...more
  })
  const payload = [
    message(6, 1, 'Checking.', { sender: { name: 'Bot', type: 'agent_bot' } }),
    message(5, 1, 'A difficult one', { private: true }),
    message(4, 2, 'Assigned'),
    message(3, 0, null, { attachments: [{ file_type: 'image' }] }),
    message(2, 0, 'sunny here', { sender, sender_type: 'Contact' })
  ]
  const hook = message(8, 'incoming', 'Thanks', {
    conversation_id: undefined,
    conversation: { id: 7 },
    created_at: daysAgo(19)
  })
  const loaded = await load(`${JSON.stringify({ meta: {}, payload })}\n${JSON.stringify(hook)}`)
  t.same(loaded.fates, ['stored', 'private note', 'activity notice', 'message without text', 'stored', 'stored'])
  t.same(said(loaded), ['user: [REDACTED:PERSON] here', 'assistant: Checking.', 'user: Thanks'])
  t.equal((await found(world.staff('support', { tenantId: loaded.tenant }), { userId: 'cust-5512' })).length, 1)
})

t.test('takes a map of fields and roles', async (t) => {
  const content = JSON.stringify({ Ticket: 4, who: { kind: 'Agent' }, body: { plain: 'Hi' }, sent: ts })
  const fields = { session_id: 'Ticket', role: 'who.kind', text: 'body.plain', ts: 'sent' }
  t.same(said(await load(content, { fields, roles: new Map([['agent', 'assistant']]) })), ['assistant: Hi'])
})

t.test('takes whole chats if they have times, and otherwise says so', async (t) => {
  const messages = ['yes', 'Sure?', 'yes'].map((content, n) => ({ role: n % 2 ? 'assistant' : 'user', content }))
  const timed = messages.map((message, n) => ({ ...message, timestamp: daysAgo(5 - n) }))
  for (const chat of [{ id: 'a', created_at: ts, messages }, { messages: timed }, [{ chat_id: 1, turns: timed }]]) {
    const loaded = await load(JSON.stringify(chat))
    t.same(said(loaded), ['user: yes', 'assistant: Sure?', 'user: yes'])
    t.same((await load(JSON.stringify(chat), { tenant: loaded.tenant })).fates, Array(3).fill('duplicate'))
  }
  t.match((await load(JSON.stringify({ id: 'a', messages }))).results[2], {
    line: 1,
    item: 3,
    result: { skipped: /chat has no times/ }
  })
  t.match((await load(`[\n${CLEAN[0]},`)).fates, [/cut short/])
})

t.test('a chat that has grown since its import is not doubled, and its earlier turns are rewritten', async (t) => {
  const texts = ['parcel for tindle', 'What is your last name?', 'tindle']
  const lines = texts.map((text, n) =>
    line({ turn: undefined, role: n % 2 ? 'assistant' : 'user', text, ts: daysAgo(5 - n) })
  )
  const { tenant } = await load(lines.slice(0, 2).join('\n'))
  t.notMatch(said(await load(lines[2], { tenant })).join(), 'tindle')
  t.same((await load(lines.join('\n'), { tenant })).fates, Array(3).fill('duplicate'))
  t.same((await load(lines[0], { tenant })).fates, ['duplicate'])
})

t.test('a file too large for memory still gives each chat whole and in order', async (t) => {
  const items = Array.from({ length: 300 }, (_, n) => ({ chat: `c${n % 7}`, n }))
  const parts = await Readable.from(grouped(world.gate.keys, Readable.from(items), ({ chat }) => chat, 500)).toArray()
  t.ok(parts.length > 1)
  for (const { chat } of items.slice(0, 7)) {
    const own = (some) => some.filter((item) => item.chat === chat)
    t.same(
      parts.map(own).filter((part) => part.length > 0),
      [own(items)]
    )
  }
})

t.test('with user_id, a chat is found, exported and erased with its person', async (t) => {
  const lines = [line({}), line({ turn: 2, user_id: 771204 }), line({ turn: 3, user_id: 'somebody-else' })]
  const { tenant, fates } = await load(lines.join('\n'))
  t.match(fates, ['stored', 'stored', /another user_id/])
  const officer = world.staff(['support', 'privacy'], { tenantId: tenant })
  const [id] = await found(officer, { userId: '771204' })
  t.same(await wordsOf(officer, id), ['Hello', 'Hello'])
  t.match((await officer.post('/staff/subjects/erase', { userId: '771204', reason: REASON })).body, { turns: 2 })
})

t.test('an export can be imported elsewhere, and doubles nothing at home', async (t) => {
  const { tenant, kept, turns } = await load(CLEAN.join('\n'))
  t.strictSame((await load(kept.join('\n'))).turns, turns)
  t.strictSame((await load(kept.join('\n'), { tenant })).turns, turns)
})

t.test('two imports at once, over several batches, store each turn once', async (t) => {
  const content = Array.from({ length: 1200 }, (_, i) =>
    line({ session_id: i % 50, turn: i, ts: daysAgo(1 + (i % 3)) })
  ).join('\n')
  const both = await Promise.all([1, 2].map(() => load(content, { tenant: 'shared' })))
  t.equal(both.flatMap(({ fates }) => fates).filter((fate) => fate === 'stored').length, 1200)
  t.equal((await load('', { tenant: 'shared' })).turns.length, 1200)
})

t.test('reads every unambiguous spelling of a time', async (t) => {
  const noon = Date.UTC(2027, 0, 31, 12)
  const spellings = [
    '2027-01-31T12:00:00Z',
    '2027-01-31 14:00:00+02',
    '2027-01-31t06:30-0530',
    '2027-01-31 12:00:00.000000 UTC'
  ]
  for (const spelling of [...spellings, noon, `${noon / 1000}`]) t.equal(readTimestamp(spelling), noon, `${spelling}`)
  t.equal(readTimestamp('2027-01-31 14:00', '+02:00'), noon)
  for (const wrong of ['2027-02-30T12:00:00Z', '2027-13-01T12:00:00Z', '2027-01-31', 20270131, true])
    t.throws(() => readTimestamp(wrong), { code: 'invalid_input' })
})

t.test('lines do not depend on where the chunks are cut', async (t) => {
  const text = fc.string({ unit: fc.constantFrom('a', 'я', '🙂', '\r', '\u2028'), minLength: 1 })
  const property = fc.asyncProperty(fc.array(text), fc.integer({ min: 1, max: 9 }), async (lines, size) => {
    const bytes = Buffer.from(lines.join('\n'))
    const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, i) =>
      bytes.subarray(i * size, (i + 1) * size)
    )
    const read = await Readable.from(readLines(chunks)).toArray()
    return JSON.stringify(read.map((line) => line.text)) === JSON.stringify(lines)
  })
  await t.resolves(fc.assert(property, { seed: 7 }))
})
