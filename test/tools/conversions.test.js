import { Type } from '@sinclair/typebox'
import { Ajv2020 } from 'ajv/dist/2020.js'
import fc from 'fast-check'
import t from 'tap'
import { z } from 'zod'
import { startApp } from '../support/app.js'
import { entriesTo, FOR_PROGRAMS } from './support/entries.js'
import { definition, readerOf, toolOf } from './support/tool.js'

const Optional = (schema) => Type.Optional(schema)
const [Text, Count] = [Type.String(), Type.Integer()]
const received = []
const find = definition({
  name: 'find',
  input: Type.Object({
    id: Optional(Text),
    limit: Optional(Count),
    all: Optional(Type.Boolean()),
    pages: Optional(Type.Array(Count)),
    notify: Type.Boolean({ default: true })
  }),
  execute: ({ input }) => void received.push(input)
})
const book = definition({
  name: 'book',
  risk: 'critical',
  target: 'self',
  input: Type.Object({ seats: Count, notify: Optional(Type.Boolean({ default: true })) }),
  preview: ({ input }) => ({ title: JSON.stringify(input) }),
  execute: ({ input }) => void received.push(input)
})
const site = await startApp(t, { tools: [find, book] })

for (const [entry, call] of Object.entries(entriesTo(site, 'find'))) {
  const send = async (input) => (await call(JSON.stringify(input))).code ?? received.pop()
  t.test(`${entry}: defaults, nulls and conversions`, async (t) => {
    t.strictSame(await send({}), { notify: true })
    t.strictSame(await send({ limit: null, notify: null }), { notify: true })
    t.strictSame(await send({ notify: false }), { notify: false })
    for (const [sent, meant] of [
      [{ limit: '5' }, { limit: 5 }],
      [{ all: 'true' }, { all: true }],
      [{ all: 'True' }, { all: true }],
      [{ all: 'FALSE' }, { all: false }],
      [{ limit: '' }, {}],
      [{ pages: '[1]' }, { pages: [1] }],
      [{ id: 1042 }, { id: '1042' }]
    ]) {
      t.strictSame(await send(sent), FOR_PROGRAMS.includes(entry) ? 'invalid_input' : { ...meant, notify: true })
    }
    for (const sent of [{ other: null }, { limit: '1,000' }]) t.equal(await send(sent), 'invalid_input')
  })
}

t.test('the user confirms the input that runs, and another spelling of it is the same draft', async (t) => {
  const ann = site.user()
  const chat = await ann.chat()
  const sent = await entriesTo({ user: () => ({ chat: () => chat }) }, 'book').gemini('{"seats":"2"}')
  t.equal(sent.preview.title, '{"seats":2,"notify":true}')
  t.equal((await chat.call('book', { seats: 2, notify: true })).body.actionId, sent.actionId)
  await ann.confirm(sent.actionId)
  t.strictSame(received.pop(), { seats: 2, notify: true })
})

const field = (schema) => {
  const read = readerOf(Type.Object({ a: schema }))
  return async (a) => {
    const input = await read({ a })
    return typeof input === 'string' ? { refused: input } : input.a
  }
}

t.test('nothing is converted that has another reading, or would lose something', async (t) => {
  for (const [schema, ...values] of [
    [
      Type.Number(),
      '',
      ' ',
      '1.000',
      '007',
      '0x10',
      '1e400',
      '5 EUR',
      '9007199254740993',
      '0.12345678901234567891',
      'null',
      true
    ],
    [Count, '5.5', 'true'],
    [Type.Boolean(), 'yes', 'Truely', '1', 0],
    [Text, 10.5, 2 ** 53, true, ['a']],
    [Type.Array(Type.Number()), '1', '1,2', '[1', '[9007199254740993]'],
    [
      Type.Object({}, { additionalProperties: true }),
      '{"__proto__":{}}',
      `${'{"a":'.repeat(9000)}1${'}'.repeat(9000)}`
    ],
    [Type.Union([Type.Literal('all'), Count]), '5'],
    [Type.Union([Type.Object({ x: Count, y: Text }), Type.Object({ x: Text, y: Count })]), { x: '1', y: '2' }]
  ]) {
    for (const value of values)
      t.match(await field(schema)(value), { refused: String }, JSON.stringify(value).slice(0, 30))
  }
  t.strictSame(await field(Type.Union([Text, Count]))('5'), '5')
  t.strictSame(await field(Type.Unknown())('[1]'), '[1]')
})

t.test('conversions reach into lists, records, tuples, parts and unions', async (t) => {
  for (const [schema, sent, meant] of [
    [Type.Number(), '19.90', 19.9],
    [Type.Union([Count, Type.Null()]), '-5', -5],
    [Type.Union([Type.Literal(1), Type.Literal(2)]), '2', 2],
    [Type.Array(Type.Object({ id: Text, n: Optional(Count) })), '[{"id":7,"n":null}]', [{ id: '7' }]],
    [Type.Record(Text, Count), { k: '1' }, { k: 1 }],
    [Type.Tuple([Text, Count]), [1, '2'], ['1', 2]],
    [Type.Intersect([Type.Object({ x: Count }), Type.Object({ y: Text })]), { x: '1', y: 2 }, { x: 1, y: '2' }],
    [
      Type.Union([Type.Object({ x: Count, y: Optional(Text) }), Type.Object({ x: Text, y: Optional(Text) })]),
      { x: '1', y: null },
      { x: '1' }
    ]
  ]) {
    t.strictSame(await field(schema)(sent), meant)
  }
})

const Payee = Type.Union([
  Type.Object({ kind: Type.Literal('card'), last4: Text, save: Optional(Type.Boolean({ default: false })) }),
  Type.Object({ kind: Type.Literal('bank'), iban: Text, days: Optional(Type.Integer({ default: 3 })) })
])

t.test(
  'a default is filled in at any depth, from the branch that applies, unless it breaks its own rules',
  async (t) => {
    t.strictSame(await field(Payee)({ kind: 'bank', iban: 'FI21' }), { kind: 'bank', iban: 'FI21', days: 3 })
    const paging = Type.Object({ size: Type.Integer({ default: 20 }) }, { default: {} })
    t.strictSame(await readerOf(Type.Object({ paging }))({}), { paging: { size: 20 } })
    const broken = Type.Partial(
      Type.Object({ a: Type.Boolean({ default: 'false' }), b: Type.String({ default: null }) })
    )
    t.strictSame(await readerOf(broken)({}), {})
    const read = readerOf(Type.Object({ tags: Type.Array(Text, { default: [] }) }))
    const first = await read({})
    first.tags.push('kept by a caller')
    t.strictSame(await read({}), { tags: [] })
  }
)

t.test('a refusal names only the faults of the branch that was meant', async (t) => {
  for (const schema of [Payee, Type.Union([Payee, Type.Null()]), { oneOf: Payee.anyOf }]) {
    const read = field(schema)
    t.same(await read({ kind: 'bank', days: null }), { refused: '/a/iban is required.' })
    t.same(await read({ kind: 'cash' }), { refused: '/a/kind must be one of ["card","bank"].' })
    t.same(await read({ iban: 'FI21' }), { refused: '/a/kind is required.' })
    t.match(await read(5), { refused: /^\/a must be object/ })
  }
})

t.test('a time without a zone is asked for its zone', async (t) => {
  const read = field(Type.String({ format: 'date-time' }))
  t.match(await read('2027-03-04T10:00:00'), { refused: /^\/a must have a time zone.*\+01:00/ })
  t.match(await read('next Monday'), { refused: 'must match format' })
})

t.test(
  'the advice on a time is one that its schema takes, and a model’s offset becomes UTC where it must',
  async (t) => {
    const utc = z.object({ a: z.iso.datetime().nullable() })
    for (const input of [utc, z.toJSONSchema(utc)]) {
      const read = readerOf(input)
      const advice = /^\/a must be converted to UTC, with Z after its seconds(, or must be null)?\.$/
      t.match(await read({ a: '2027-03-04T10:00:00' }), advice)
      await t.rejects(toolOf({ input }).readInput({ a: '2027-03-04T10:00:00+01:00' }), { message: advice })
      t.strictSame(await read({ a: '2027-03-01T01:00:00.123456+02:00' }), { a: '2027-02-28T23:00:00.123456Z' })
      t.match(await read({ a: '2027-02-30T10:00:00+02:00' }), /^\/a must be .*UTC/)
    }
    const sent = { a: '2027-03-04T10:00:00+01:00', b: '' }
    t.strictSame(await readerOf(z.object({ a: z.iso.datetime({ offset: true }), b: z.string() }))({ ...sent, b: 5 }), {
      ...sent,
      b: '5'
    })
  }
)

t.test('a model’s "" leaves out an optional field that can never be blank', async (t) => {
  const never = [z.int(), z.boolean(), z.iso.date(), z.iso.datetime(), z.enum(['s', 'm']), z.array(z.string())]
  const withBoth = (schema) => [z.object({ a: schema }), z.toJSONSchema(z.object({ a: schema }), { io: 'input' })]
  for (const input of never.flatMap((schema) => withBoth(schema.optional())))
    t.strictSame(await readerOf(input)({ a: '' }), {})
  t.equal(await field(Optional(Type.Union([Type.Literal('s'), Type.Literal('m')])))(''), undefined)
  t.strictSame(await readerOf(z.object({ a: z.int().default(3) }))({ a: '' }), { a: 3 })
  for (const input of [z.string().optional(), z.enum(['', 's']).optional()].flatMap(withBoth)) {
    t.strictSame(await readerOf(input)({ a: '' }), { a: '' })
  }
  // It is required, or the model may have meant to clear it.
  for (const input of [z.int(), z.int().nullish(), z.string().min(1).optional()].flatMap(withBoth)) {
    t.match(await readerOf(input)({ a: '' }), /^\/a must /)
  }
})

t.test('text that a database cannot store is refused, in a value, a name or converted text', async (t) => {
  const read = readerOf(Type.Object({ tags: Optional(Type.Array(Text)), more: Optional(Type.Record(Text, Text)) }))
  const nul = 'a NUL character, ⟨U+0000⟩, which a database cannot store.'
  t.equal(await read({ tags: ['a', 'b\0'] }), `/tags/1 holds ${nul}`)
  t.equal(await read({ tags: '["\\u0000"]' }), `/tags/0 holds ${nul}`)
  t.equal(await read({ more: { 'a\0': 'b' } }), `/more/a⟨U+0000⟩ has in its name ${nul}`)
  t.match(await read({ tags: ['😀'.slice(1)] }), /^\/tags\/0 holds half of a surrogate pair, ⟨U\+DE00⟩/)
  t.strictSame(await read({ tags: ['😀\n\t\\u0000\uFFFF'] }), { tags: ['😀\n\t\\u0000\uFFFF'] })
})

t.test('a recursive union is read at every level', async (t) => {
  const kinds = (node) => ['d', 'e', 'f'].map((name) => Type.Object({ next: Optional(node), [name]: Count }))
  let [sent, meant] = [{ f: '1' }, { f: 1 }]
  for (let depth = 0; depth < 5; depth++)
    [sent, meant] = [
      { next: sent, f: '1' },
      { next: meant, f: 1 }
    ]
  t.strictSame(await field(Type.Recursive((node) => Type.Union(kinds(node))))(sent), meant)
})

t.test('for any schema and value: a valid input stays as it is, and whatever is let through is valid', async (t) => {
  const names = fc.constantFrom('a', 'b', 'kind')
  const { schema, value } = fc.letrec((tie) => ({
    schema: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(Text, Count, Type.Boolean(), Type.Null(), Type.Literal('x'), Type.Literal(1)),
      tie('schema').map((item) => Type.Array(item)),
      fc.array(tie('schema'), { minLength: 2, maxLength: 3 }).map((branches) => Type.Union(branches)),
      fc
        .dictionary(names, fc.oneof(tie('schema'), tie('schema').map(Optional)), { maxKeys: 2 })
        .map((fields) => Type.Object(fields))
    ),
    value: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom('x', '1', 'true', '[1]', '{}', 1, true, null),
      fc.array(tie('value'), { maxLength: 2 }),
      fc.dictionary(names, tie('value'), { maxKeys: 2, noNullPrototype: true })
    )
  }))
  const ajv = new Ajv2020({ strict: false })
  let converted = 0
  const holds = async (a, values) => {
    const tool = toolOf({ input: Type.Object({ a }) })
    const isValid = ajv.compile(tool.input)
    for (const sent of values.map((given) => ({ a: given }))) {
      const read = await tool.readInput(sent, { fromModel: true }).catch((error) => error)
      if (isValid(sent) ? JSON.stringify(read) !== JSON.stringify(sent) : !read.extras?.errors.length && !isValid(read))
        return false
      if (!isValid(sent) && !read.extras) converted++
    }
    return true
  }
  const values = fc.array(value, { minLength: 30, maxLength: 30 })
  await t.resolves(fc.assert(fc.asyncProperty(schema, values, holds), { seed: 3, numRuns: 120 }))
  t.ok(converted > 50, `${converted} were converted`)
})
