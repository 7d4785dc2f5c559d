import { Type } from '@sinclair/typebox'
import fc from 'fast-check'
import t from 'tap'
import { z } from 'zod'
import { portableInput } from '#dist/src/adapters/providers/portable-schema'
import { startApp } from '../support/app.js'
import { definition, toolOf } from '../tools/support/tool.js'
import { FORMATS, replyOf } from './support/formats.js'
import { checkTools } from './support/rules.js'

const Text = Type.String()
const received = []
const tool = (name, input) => definition({ name, input, execute: ({ input }) => void received.push(input) })
const tools = [
  tool('names', Type.Object({ '*': Text, 'filter[status]': Text, filter_status: Type.Optional(Text) })),
  // The lookaheads are those of Zod 4.3's `z.email()`.
  tool('mail', z.object({ to: z.email({ pattern: /^(?!\.)(?!.*\.\.)[\w.]+@[\w.]+$/ }), more: z.looseObject({}) })),
  tool('keys', Type.Object({ tags: Type.Record(Type.String({ pattern: '^(?!_)\\p{L}+$' }), Text) }))
]
const { app, user } = await startApp(t, { tools })

for (const [format, { schemas }] of Object.entries(FORMATS)) {
  t.test(`${format}: no name or pattern that fails a request is offered, and both still count`, async (t) => {
    const chat = await app.toolgate.openSession(user().principal)
    const listed = await chat.tools(format)
    t.doesNotThrow(() => checkTools[format](listed))
    const offered = schemas(listed)
    t.same(Object.keys(offered.get('names').properties), ['path', 'filter_status_2', 'filter_status'])
    t.same(offered.get('mail').properties.to, { type: 'string', format: 'email' })
    const calls = [
      ['names', { path: 'a/b', filter_status_2: 'open', filter_status: 'other' }],
      ['names', { path: 'a', '*': 'b', 'filter[status]': 'open' }],
      ['mail', { to: '.kim@example.com', more: {} }],
      ['keys', { tags: { _a: 'b' } }]
    ]
    const { outcomes } = await chat.run(format, replyOf(format, calls))
    t.strictSame(received.splice(0), [{ '*': 'a/b', 'filter[status]': 'open', filter_status: 'other' }])
    t.same(
      outcomes.slice(1).map(({ errors }) => errors[0].path),
      ['/path', '/to', '/tags/_a']
    )
  })
}

t.test('a test that rests on such a pattern is dropped whole, not turned into "nothing fits"', async (t) => {
  const { properties } = portableInput(
    toolOf({ input: Type.Object({ a: Type.String({ not: { pattern: '(?=x)' } }) }) })
  )
  t.same(properties.a, { type: 'string', description: '(not: {"pattern":"(?=x)"})' })
})

t.test('whatever its parameters are called, each value sent under an offered name reaches its own', async (t) => {
  const name = fc.string({
    unit: fc.constantFrom('a', '_', '2', '[', ']', '*', 'ñ', 'я', ' ', 'b'.repeat(40)),
    maxLength: 4
  })
  const holds = fc.asyncProperty(fc.uniqueArray(name, { maxLength: 8 }), async (names) => {
    const compiled = toolOf({ input: Type.Object(Object.fromEntries(names.map((own) => [own, Type.Literal(own)]))) })
    const offered = Object.entries(portableInput(compiled).properties)
    const sent = Object.fromEntries(offered.map(([alias, field]) => [alias, field.enum[0]]))
    const read = await compiled.readInput(sent, { fromModel: true })
    return offered.every(([alias]) => /^[\w.-]{1,64}$/.test(alias)) && names.every((own) => read[own] === own)
  })
  await t.resolves(fc.assert(holds, { seed: 1, numRuns: 60 }))
})
