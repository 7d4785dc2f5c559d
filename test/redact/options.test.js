import { createRedactor, redact, redactValue } from 'fastify-toolgate/redact'
import t from 'tap'

const PERSON = '[REDACTED:PERSON]'

t.test('known names match in any case, in parts and inflected', async (t) => {
  t.equal(
    redact('ask ZED or quill, not quilling', { known: ['Zed Quill'] }),
    `ask ${PERSON} or ${PERSON}, not quilling`
  )
  t.equal(redact('передайте фёкле жуковской', { known: ['Фекла Жуковская'] }), `передайте ${PERSON}`)
  t.equal(redact('kerro martille ja ryynäselle', { known: ['Martti Ryynänen'] }), `kerro ${PERSON} ja ${PERSON}`)
  t.equal(redact('Will will come', { known: ['Will'] }), `${PERSON} will come`)
})

t.test('other known values match however they are spaced', async (t) => {
  t.equal(redact('order 0401234567', { known: ['+358 40 123 4567'] }), 'order [REDACTED:PHONE]')
  t.equal(redact('it is zx 99-12', { known: [{ value: 'ZX9912', type: 'PASSPORT' }] }), 'it is [REDACTED:PASSPORT]')
  t.equal(redact('refund 42 EUR', { known: ['42', '', ' '] }), 'refund 42 EUR')
})

t.test('the role decides whether a condition is a disclosure', async (t) => {
  t.equal(redact('for asthma'), 'for [REDACTED:HEALTH]')
  t.equal(redact('for asthma', { role: 'tool' }), 'for [REDACTED:HEALTH]')
  t.equal(redact('for asthma', { role: 'assistant' }), 'for [REDACTED:HEALTH]')
  t.equal(redact('2 puffs for asthma', { role: 'assistant' }), '2 puffs for asthma')
  t.equal(redact('for your asthma', { role: 'assistant' }), 'for your [REDACTED:HEALTH]')
})

t.test('a placeholder is no cue when text is redacted twice', async (t) => {
  const once = redact('a@example.org +358401234567 5512039981')
  t.equal(redact(`${once} 5512039981`), `${once} 5512039981`)
})

t.test("a team's patterns add types and protect text", async (t) => {
  const own = createRedactor({
    patterns: [{ type: 'MEMBER', pattern: /m-\d{4}/i }],
    keep: ['help@shop\\.example', /M-\d+/]
  })
  t.equal(
    own('😀 M\u20111234, help@shop.example, a@shop.example'),
    '😀 [REDACTED:MEMBER], help@shop.example, [REDACTED:EMAIL]'
  )
  t.equal(own('selfhelp@shop.example'), '[REDACTED:EMAIL]', 'a keep pattern must cover the whole value')
})

t.test('bad options name the cause', async (t) => {
  const refuses = (options, message) => t.throws(() => createRedactor(options), { name: 'TypeError', message })
  refuses({ patterns: [{ type: 'X', pattern: /(?=a)b/ }] }, /patterns\[0\].*\(\?=a\)b.*without lookaround/)
  refuses({ keep: ['a', '['] }, /keep\[1\].*missing closing/)
  refuses({ keep: ['a*'] }, /matches empty text/)
  refuses({ keep: [5] }, /string or a RegExp/)
  refuses({ keep: 'a' }, /must be an array/)
  refuses({ patterns: [{ type: 'my type', pattern: 'a' }] }, /name in capitals/)
  refuses({ patterns: [/a/] }, /name in capitals/)
  refuses({ pattern: [] }, /Unknown redaction option "pattern"/)
  t.throws(() => redact(undefined), /takes a string/)
})

t.test('JSON is redacted with its keys as context', async (t) => {
  const kept = {
    orderId: 4012888888881881,
    at: 1790000000123,
    maxTokens: 200,
    temperature: 0.2,
    name: 'Desk Lamp',
    ok: true,
    none: null
  }
  const value = {
    ...kept,
    newPassword: 'cat',
    phone: 5550142,
    n: 4012888888881881,
    card: { number: '4111111111111112' },
    notes: ['mail a@example.org']
  }
  const before = structuredClone(value)
  t.strictSame(redactValue(value, redact), {
    ...kept,
    newPassword: '[REDACTED:SECRET]',
    phone: '[REDACTED:PHONE]',
    n: '[REDACTED:CARD]',
    card: { number: '[REDACTED:CARD]' },
    notes: ['mail [REDACTED:EMAIL]']
  })
  t.strictSame(value, before)
})

t.test('keys are redacted without losing values', async (t) => {
  t.strictSame(redactValue({ 'a@example.org': 1, 'b@example.org': 2 }, redact), {
    '[REDACTED:EMAIL]': 1,
    '[REDACTED:EMAIL] (2)': 2
  })
  t.equal(JSON.stringify(redactValue(JSON.parse('{"__proto__":{"a":1}}'), redact)), '{"__proto__":{"a":1}}')
  const circular = {}
  circular.self = circular
  t.throws(() => redactValue(circular, redact), /circular or nested/)
})

t.test('only a key that names something numbered protects a valid card number', async (t) => {
  for (const card of ['4242424242424242', '4242 4242 4242 4242', 4242424242424242]) {
    for (const key of ['id', 'docId', 'reference', 'Ref', 'model', 'traceId', 'error'])
      t.strictSame(redactValue({ [key]: card }, redact), { [key]: '[REDACTED:CARD]' }, key)
  }
  const kept = { order: { id: '4242424242424242' }, id: '4242424242424241', note: 'order 4242424242424242' }
  t.strictSame(redactValue(kept, redact), kept)
  t.strictSame(redactValue({ orderId: '4242 4242 4242 4242' }, redact), { orderId: '[REDACTED:CARD]' })
})

t.test('nothing is found inside a UUID or a digest', async (t) => {
  for (const id of [
    'ab4242424242424242cdef0123abcdef',
    'msg_42424242-4242-4242-a242-0123456789ab',
    '0f3c9a1b-ad12-4001-2030-200359100100',
    'ad1200012030200359a00f00',
    `sha256:${'4242424242424242'.padEnd(64, 'e')}`
  ])
    t.equal(redact(id), id)
  t.equal(redact('AD1200012030200359100100'), '[REDACTED:IBAN]')
})

t.test('a label may name a condition', async (t) => {
  t.equal(redact('diabetes-faq', { role: 'label' }), 'diabetes-faq')
})
