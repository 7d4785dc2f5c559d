import { createHmac } from 'node:crypto'
import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { createChatRedactor, redactChat } from 'fastify-toolgate/redact'
import t from 'tap'
import { HOSTILE_FRAGMENTS } from './hostile-text.js'
import { faultsOf, parseSentence, sentences } from './sentences.js'

// Model-labelled chats with invented people and numbers: a title, then turns that are marked like the sentences.
const chats = readFileSync(new URL('chats.txt', import.meta.url), 'utf8')
  .trim()
  .split('\n\n')
  .map((block) => block.split('\n'))
  .map(([title, ...lines]) => ({ title: title.slice(2), turns: lines.map(parseSentence) }))

const hash = (text) => createHmac('sha256', 'test').update(text).digest('base64url')
const chat = createChatRedactor({ hash })
const user = (text) => ({ role: 'user', text })
const textsOf = (turns) => turns.map(({ text }) => text)
const memoryAfter = (turns, from = chat.empty) => turns.reduce((memory, turn) => chat.step(memory, turn).memory, from)

for (const { title, turns } of chats) {
  t.test(title, async (t) => {
    t.same(
      redactChat(turns).flatMap(({ text }, i) => faultsOf(turns[i], text)),
      []
    )
  })
}

const anyTurn = fc.oneof(
  { weight: 6, arbitrary: fc.constantFrom(...chats.flatMap(({ turns }) => turns)) },
  { weight: 2, arbitrary: fc.constantFrom(...sentences) },
  fc.record({
    role: fc.constantFrom('user', 'assistant', 'tool', 'staff'),
    text: fc
      .array(fc.oneof(fc.constantFrom(...HOSTILE_FRAGMENTS), fc.string({ unit: 'binary', maxLength: 3 })))
      .map((parts) => parts.join(''))
  })
)
const check = (t, predicate) =>
  t.doesNotThrow(() =>
    fc.assert(fc.property(fc.array(anyTurn, { maxLength: 20, size: 'max' }), predicate), { seed: 1, numRuns: 300 })
  )

t.test('stepping through JSON, on two instances in turn, and rewriting gives what redactChat gives', async (t) => {
  const instances = [chat, createChatRedactor({ hash })]
  check(t, (turns) => {
    let stored = JSON.stringify(chat.empty)
    const stepped = turns.map((turn, i) => {
      const { text, memory } = instances[i % 2].step(JSON.parse(stored), turn)
      stored = JSON.stringify(memory)
      return text
    })
    const rewritten = stepped.map((text, i) => chat.rewrite(JSON.parse(stored), text, turns[i].role))
    return JSON.stringify(rewritten) === JSON.stringify(textsOf(redactChat(turns)))
  })
})

t.test('a turn comes back as the same text with parts replaced', async (t) => {
  check(t, (turns) =>
    redactChat(turns).every(({ text }, i) => {
      let at = 0
      return text.split(/"?\[REDACTED:[A-Z_]+\]"?/).every((part) => {
        const found = turns[i].text.indexOf(part, at)
        at = found + part.length
        return found >= 0
      })
    })
  )
})

t.test('no memory ever holds a card or a secret, or a part of one, in the clear', async (t) => {
  const blind = createChatRedactor({ hash: (text) => hash(text).replace(/\d/g, '-') })
  for (const { title, turns } of chats) {
    const secrets = turns.flatMap(({ mask }) => mask).filter(({ type }) => type === 'CARD' || type === 'SECRET')
    if (secrets.length === 0) continue
    let memory = blind.empty
    const stored = turns.map((turn) => {
      memory = blind.step(memory, turn).memory
      return JSON.stringify([memory.values, memory.tail, memory.things])
    })
    const parts = secrets.flatMap(({ value }) => value.match(/\w{3,}/g) ?? [])
    t.same(
      parts.filter((part) => stored.join().includes(part)),
      [],
      title
    )
  }
  const taught = chat.teach(chat.empty, {
    known: [{ value: 'swordfish', type: 'SECRET' }],
    fields: { password: 'Marguerite' }
  })
  t.notMatch(JSON.stringify(taught), /swordfish|marguerite/i)
  t.equal(chat.rewrite(taught, 'try swordfish or Marguerite'), 'try [REDACTED:SECRET] or [REDACTED:SECRET]')
})

t.test('the memory keeps every value, however many follow', async (t) => {
  const name = (i) =>
    `Zq${i.toString(26).replace(/./g, (digit) => String.fromCharCode(97 + Number.parseInt(digit, 26)))}x`
  const turns = Array.from({ length: 700 }, (_, i) =>
    user(`my name is ${name(i)}, mail a${i}@example.org, pin ${10000 + i}`)
  )
  const memory = JSON.parse(JSON.stringify(memoryAfter(turns)))
  const said = turns.map((_, i) => `${name(i).toLowerCase()}, a${i} @ example . org, ${10000 + i}`)
  t.same(
    [...new Set(said.map((text) => chat.rewrite(memory, text)))],
    ['[REDACTED:PERSON], [REDACTED:EMAIL], [REDACTED:SECRET]']
  )
})

t.test('a known value of any length is found wherever it stands, however it is spaced', async (t) => {
  const value = fc.stringMatching(/^[a-zäя0-9]{8,400}$/, { size: 'max' })
  const isFound = (values, before, after, gap) => {
    const memory = chat.teach(chat.empty, { known: values.map((value) => ({ value, type: 'USERNAME' })) })
    return values.every((value) => {
      const text = `${before}${value.replace(/.{5}(?=.)/g, `$&${gap}`)}${after}`
      return chat.rewrite(memory, text) === `${before}[REDACTED:USERNAME]${after}`
    })
  }
  const around = fc.constantFrom('', ' ', 'ü', '/ü/')
  const property = fc.property(
    fc.array(value, { maxLength: 4 }),
    around,
    around,
    fc.constantFrom('', ' ', '-'),
    isFound
  )
  t.doesNotThrow(() => fc.assert(property, { seed: 1 }))
})

t.test('a name is found in its inflections, whichever of them was caught', async (t) => {
  const memory = chat.teach(chat.empty, { known: ['Matti Korhoselle', 'Лев Тинделевой', 'Jörg'] })
  for (const form of ['Mattia', 'Matin', 'Korhonen', 'Korhosta', 'Льву', 'Тинделева', 'JOERGMR'])
    t.equal(chat.rewrite(memory, form), '[REDACTED:PERSON]', form)
  t.equal(chat.rewrite(memory, 'Matkalla Korhola'), 'Matkalla Korhola')
  t.notMatch(JSON.stringify(memory), /matti|korho|тиндел|jorg/)
})

t.test('a memory in a newer format is refused', async (t) => {
  t.throws(() => chat.rewrite({ ...chat.empty, version: 99 }, 'hello'), /has version 99, which a newer/)
})

t.test('what the gate knows is taught once, and found in any form', async (t) => {
  const facts = {
    login: { id: 'usr-80412', name: 'Zsófia Quill', email: null, phone: '+358 40 123 4567' },
    known: [{ value: 'ZX9912', type: 'PASSPORT' }],
    fields: { patient: { name: 'Oru Tamaki', birthDate: '1971-06-09' }, product: { name: 'Billy' }, total: 5n }
  }
  const memory = chat.teach(chat.empty, facts)
  t.equal(chat.teach(memory, facts), memory)
  t.equal(
    chat.step(memory, user('usr-80412: ZSOFIA, order 0401234567, zx 9912, tamaki, 9.6.1971, the billy')).text,
    '[REDACTED:USER_ID]: [REDACTED:PERSON], order [REDACTED:PHONE], [REDACTED:PASSPORT], [REDACTED:PERSON], [REDACTED:BIRTH_DATE], the billy'
  )
  t.same(textsOf(redactChat([user('42 for quill')], { login: { id: '42', name: 'Quill' } })), [
    '42 for [REDACTED:PERSON]'
  ])
})

t.test('the revision grows only when a value is added', async (t) => {
  const memory = memoryAfter([user('my name is Oru Tamaki')])
  t.ok(memory.revision > chat.empty.revision)
  t.equal(memoryAfter([user('Tamaki again, about order 5512')], memory).revision, memory.revision)
})

t.test("a tool's JSON stays JSON, and a turn keeps its other fields", async (t) => {
  const [turn] = redactChat([{ id: 7, role: 'tool', text: '{"pin":1234,"phone":5550142999,"qty":2}' }])
  t.same(JSON.parse(turn.text), { pin: '[REDACTED:SECRET]', phone: '[REDACTED:PHONE]', qty: 2 })
  t.equal(turn.id, 7)
})

t.test("a team's patterns and kept text apply in a chat", async (t) => {
  const options = { patterns: [{ type: 'MEMBER', pattern: /M-\d{4}/ }], keep: ['Tamaki Tours'] }
  t.same(textsOf(redactChat([user('my name is Oru Tamaki'), user('M-1234 of Tamaki Tours')], options)), [
    'my name is [REDACTED:PERSON]',
    '[REDACTED:MEMBER] of Tamaki Tours'
  ])
})

t.test('bad input names the cause', async (t) => {
  t.throws(() => redactChat('hello'), /takes an array of turns/)
  t.throws(() => redactChat([{ role: 'user', content: 'hello' }]), /must have a `role` and a `text`/)
  t.throws(() => redactChat([null]), /must have a `role` and a `text`/)
  t.throws(() => redactChat([], { knwon: [] }), /Unknown redaction option "knwon"/)
  t.throws(() => createChatRedactor({}), /needs `hash`/)
})

const redacted = (turns, options) => textsOf(redactChat(turns, options))

t.test('a birth date in parts goes whole, leaves JSON, and is found again', async (t) => {
  for (const dob of [{ day: 19, month: 7, year: 1984 }, [1984, 7, 19]]) {
    const [result, answer] = redacted([
      { role: 'tool', text: JSON.stringify({ dob, pin: [4817, 5521], note: 'a, 4817, b', seats: [2, 3] }, null, 1) },
      { role: 'assistant', text: 'That is 19 July 1984.' }
    ])
    const secret = '[REDACTED:SECRET]'
    t.same(JSON.parse(result), {
      dob: '[REDACTED:BIRTH_DATE]',
      pin: [secret, secret],
      note: `a, ${secret}, b`,
      seats: [2, 3]
    })
    t.equal(answer, 'That is [REDACTED:BIRTH_DATE].')
  }
})

t.test('a table’s head says what each row holds', async (t) => {
  const table = (...rows) => ['| Name | **DOB** | Flight date |', '|---|:--|--|', ...rows].join('\n')
  const text = table('| Ysolt Brannik | 1990-01-02 | 2027-03-01 |', '| Zorvath Prakkel | 2015-06-07 | 2027-03-02 |')
  const hidden = (day) => `| [REDACTED:PERSON] | [REDACTED:BIRTH_DATE] | 2027-03-0${day} |`
  t.same(redacted([{ role: 'assistant', text }]), [table(hidden(1), hidden(2))])
})

t.test('a known date is a birth date', async (t) => {
  const turns = [{ role: 'assistant', text: 'On file: April 5, 2012' }]
  t.same(redacted(turns, { known: ['2012-04-05'] }), ['On file: [REDACTED:BIRTH_DATE]'])
})
