import { Type } from '@sinclair/typebox'
import { Ajv2020 } from 'ajv/dist/2020.js'
import fc from 'fast-check'
import { defineTool } from 'fastify-toolgate'
import t from 'tap'
import { openAiInput } from '#dist/src/adapters/providers/strict-mode'
import { compileTool } from '#dist/src/tools/tool'
import { agentClient, startApp } from '../support/app.js'
import { createStore } from '../support/store.js'
import { codesOf, FORMATS, replyOf } from './support/formats.js'
import { checkTools } from './support/rules.js'

const Optional = (schema) => Type.Optional(schema)
const Text = Type.String()
const Nullable = Type.Union([Text, Type.Null()])
const INPUTS = {
  plain: Type.Object({
    code: Type.String({ maxLength: 3, pattern: '^(?!x)' }),
    size: Optional(Type.Union([Type.Literal('S'), Type.Literal('L')], { description: 'The size.' })),
    note: Nullable,
    lines: Optional(Type.Array(Type.Object({ sku: Text, count: Optional(Type.Integer({ default: 1 })) })))
  }),
  parts: Type.Intersect([Type.Object({ a: Text }), Type.Object({ b: Optional(Text) })]),
  union: Type.Object({
    to: Type.Union([
      Type.Object({ kind: Type.Literal('card'), memo: Optional(Text) }),
      Type.Object({ kind: Type.Literal('bank'), memo: Nullable })
    ])
  }),
  tree: Type.Object({ root: Type.Recursive((Node) => Type.Object({ name: Text, kids: Optional(Type.Array(Node)) })) }),
  clearable: Type.Object({ note: Optional(Nullable), other: Optional(Text) }),
  record: Type.Object({ tags: Type.Record(Text, Text) }),
  tuple: Type.Object({ at: Type.Tuple([Type.Number(), Type.Number()]) }),
  anything: Type.Object({ value: Type.Unknown() }),
  bare: { type: 'object' }
}

let received
const echo = (name, input) =>
  defineTool({
    name,
    input,
    version: '1',
    description: 'Echoes.',
    risk: 'public',
    output: Type.Object({}),
    execute: (context) => {
      received = context.input
      return {}
    }
  })
const store = createStore()
const tools = [
  ...Object.entries(INPUTS).map((entry) => echo(...entry)),
  store.tool('order'),
  store.tool('cancel', { roles: ['clerk'] })
]
const { app, gate, user, nobody } = await startApp(t, { tools, limits: { haltAfter: 100 } })
const session = await app.toolgate.openSession(user().principal)
const send = async (name, input, format = 'openai') => {
  const [outcome] = (await session.run(format, replyOf(format, [[name, input]]))).outcomes
  return outcome.errors?.map(({ path }) => path) ?? received
}

t.test('every format lists tools that its provider takes, the same over HTTP', async (t) => {
  const chat = agentClient(app, session)
  for (const format of Object.keys(FORMATS)) {
    const listed = await session.tools(format)
    checkTools[format](listed)
    t.strictSame((await chat.get(`/tools?format=${format}`)).body, { tools: listed })
  }
  t.match((await chat.get('/tools')).body.tools[0], {
    name: 'plain',
    risk: 'public',
    input: { additionalProperties: false },
    output: {}
  })
  t.match(await chat.get('/tools?format=claude'), { status: 400, body: { errors: [{ path: '/format' }] } })
})

t.test('a tool is strict exactly where that mode can express it', async (t) => {
  const listed = await session.tools('openai-responses')
  t.same(
    listed.filter(({ strict }) => !strict).map(({ name }) => name),
    ['clearable', 'record', 'tuple', 'anything', 'bare']
  )
  const { code, size } = listed[0].parameters.properties
  t.same(code, { type: 'string', description: '(pattern: "^(?!x)") (maxLength: 3)' })
  t.same(size, { anyOf: [{ type: 'string', enum: ['S', 'L'] }, { type: 'null' }], description: 'The size.' })
})

t.test('null is absent for an optional field, refused for a required one, and null for a nullable one', async (t) => {
  t.strictSame(await send('plain', { code: 'a', size: null, note: null, lines: [{ sku: 's', count: null }] }), {
    code: 'a',
    note: null,
    lines: [{ sku: 's', count: 1 }]
  })
  t.same(await send('plain', { code: null, note: null, made_up: null }), ['/made_up', '/code'])
  t.strictSame(await send('clearable', { note: null, other: null }), { note: null })
  t.strictSame(await send('parts', { a: 'a', b: null }), { a: 'a' })
  t.strictSame(await send('union', { to: { kind: 'card', memo: null } }), { to: { kind: 'card' } })
  t.strictSame(await send('union', { to: { kind: 'bank', memo: null } }), { to: { kind: 'bank', memo: null } })
  t.strictSame(await send('tree', { root: { name: 'a', kids: [{ name: 'b', kids: null }] } }), {
    root: { name: 'a', kids: [{ name: 'b' }] }
  })
})

t.test('what a dialect drops is still enforced', async (t) => {
  t.same(await send('plain', { code: 'long', note: '' }), ['/code'])
  t.same(await send('tuple', { at: [1, 2, 3] }), ['/at'])
  const deep = `{"root":${'{"name":"a","kids":['.repeat(5000)}${']}'.repeat(5000)}}`
  const { outcomes } = await session.run(
    'openai',
    replyOf('openai', [
      ['tree', deep],
      ['parts', '{"a":"a","__proto__":{}}']
    ])
  )
  t.same(codesOf(outcomes), ['too_large', 'invalid_input'])
})

t.test('for any schema, a value written the strict way fits the strict schema and reads back as itself', async (t) => {
  const leaf = fc.constantFrom(
    { schema: { type: 'string', minLength: 1 }, value: 'a', filled: 'a' },
    { schema: { const: 1, type: 'integer' }, value: 1, filled: 1 },
    { schema: { type: ['number', 'null'] }, value: null, filled: null, nullable: true }
  )
  const toObject = (fields) => {
    const entries = Object.entries(fields).map(([name, [field, use]]) => [
      name,
      field,
      field.nullable ? 'required' : use
    ])
    const pick = (from, read) => Object.fromEntries(from.map(([name, field, use]) => [name, read(field, use)]))
    return {
      schema: {
        type: 'object',
        properties: pick(entries, ({ schema }) => schema),
        required: entries.flatMap(([name, , use]) => (use === 'required' ? name : []))
      },
      value: pick(
        entries.filter(([, , use]) => use !== 'absent'),
        ({ value }) => value
      ),
      filled: pick(entries, ({ filled }, use) => (use === 'absent' ? null : filled))
    }
  }
  const { object } = fc.letrec((tie) => ({
    node: fc.oneof({ maxDepth: 3 }, leaf, tie('object'), tie('list')),
    list: tie('node').map(({ schema, value, filled }) => ({
      schema: { type: 'array', items: schema },
      value: [value],
      filled: [filled]
    })),
    object: fc
      .dictionary(
        fc.constantFrom('a', 'type', 'title', 'const', 'x-id'),
        fc.tuple(tie('node'), fc.constantFrom('required', 'given', 'absent')),
        { maxKeys: 4 }
      )
      .map(toObject)
  }))
  const ajv = new Ajv2020({ strict: false })
  const holds = async ({ schema, value, filled }) => {
    const tool = compileTool(echo('any', schema))
    const offered = openAiInput(tool)
    checkTools['openai-responses']([{ name: 'any', ...offered }])
    const read = await tool.readInput(filled, { fromModel: true })
    return offered.strict && ajv.validate(offered.parameters, filled) && JSON.stringify(read) === JSON.stringify(value)
  }
  await t.resolves(fc.assert(fc.asyncProperty(object, holds), { seed: 5, numRuns: 150 }))
})

t.test('the list holds what this chat session may call, and is the caller’s own copy', async (t) => {
  const names = async (chat) =>
    (await chat.get('/tools')).body.tools.map(({ name }) => name).filter((name) => !(name in INPUTS))
  t.same(await names(await user().chat()), ['order', 'request_human'])
  t.same(await names(await user({ roles: ['clerk'] }).chat({ tools: ['cancel'] })), [
    'cancel',
    'request_human',
    'withdraw_draft'
  ])
  t.same(await names(agentClient(app, (await nobody.post('/sessions', { anonymous: true })).body)), ['request_human'])

  const [edited] = await session.tools('anthropic')
  edited.input_schema.properties = {}
  t.ok((await session.tools('anthropic'))[0].input_schema.properties.code)

  const ann = user()
  const chat = await ann.chat()
  const outage = t.capture(gate.store, 'load', () => Promise.reject(new Error('the database is down')))
  t.same(await names(chat), ['request_human'], 'public tools only, without the database')
  outage.restore()
  await ann.delete(`/sessions/${chat.id}`)
  t.match(await chat.get('/tools'), { status: 401, body: { reason: 'session_closed' } })
})

t.test('the built-in tool never takes a list past its provider’s limit', async (t) => {
  const many = Array.from({ length: 128 }, (_, index) => echo(`tool${index}`, Type.Object({})))
  const site = await startApp(t, { tools: many })
  const offered = async (format, request) => {
    const { body } = await (await site.user().chat(request)).get(`/tools?format=${format}`)
    const names = [...FORMATS[format].schemas(body.tools).keys()]
    return [names.length, names.includes('request_human')]
  }
  t.same(await offered('openai'), [128, false])
  t.same(await offered('openai-responses', { tools: many.map(({ name }) => name) }), [128, false])
  t.same(await offered('openai', { tools: many.slice(1).map(({ name }) => name) }), [128, true])
  t.same(await offered('anthropic'), [129, true])
  t.same(await offered('gemini'), [129, true])
})
