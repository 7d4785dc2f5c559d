import { Type } from '@sinclair/typebox'
import { toStandardJsonSchema } from '@valibot/to-json-schema'
import { defineTool, personal, untrusted } from 'fastify-toolgate'
import t from 'tap'
import { Type as Type1 } from 'typebox'
import * as v from 'valibot'
import { z } from 'zod'
import { markedValues } from '#dist/src/dialog/personal'
import { compileTool } from '#dist/src/tools/tool'

const compile = (output) =>
  compileTool(
    defineTool({
      name: 'locker',
      version: '1',
      description: 'Looks up a locker.',
      risk: 'personal',
      target: 'self',
      input: Type.Object({}),
      output,
      execute: () => ({})
    })
  )
const who = () => Type.Object({ who: Type.String() })
const size = Type.Object({ size: Type.String() })
const DERIVED = {
  'Type.Composite': (mark) => Type.Composite([mark(who()), size]),
  'Type.Composite of an intersection': (mark) => Type.Composite([mark(Type.Intersect([who(), Type.Object({})])), size]),
  'Type.Partial of that': (mark) => Type.Partial(Type.Composite([mark(who()), size])),
  'a spread of the fields': (mark) => Type.Object({ ...mark(who()).properties, ...size.properties }),
  'Type.Interface of typebox 1': (mark) =>
    Type1.Interface([mark(Type1.Object({ who: Type1.String() }))], { size: Type1.String() }),
  'Zod’s extend and partial': (mark) =>
    mark(z.object({ who: z.string() }))
      .extend({ size: z.string() })
      .partial(),
  'Valibot’s entries': (mark) =>
    toStandardJsonSchema(v.object({ ...mark(v.object({ who: v.string() })).entries, size: v.string() }))
}

for (const [name, derive] of Object.entries(DERIVED)) {
  t.test(`a mark survives ${name}`, async (t) => {
    t.same(markedValues(compile(derive(personal)).output, { who: 'Hazel', size: 'large' }), ['Hazel'])
    t.ok(compile(derive(untrusted)).taints)
  })
}

t.test('a marked Zod object keeps its description, its rules and its recursion', async (t) => {
  const node = personal(
    z
      .strictObject({
        who: z.string().describe('Who collects it'),
        get next() {
          return node.optional()
        }
      })
      .refine(({ who }) => who !== 'nobody')
      .describe('A collector')
  )
  t.same([node.description, node.shape.who.description], ['A collector', 'Who collects it'])
  const samples = [{ who: 'Hazel', next: { who: 'Reed' } }, { who: 'nobody' }, { who: 'Hazel', more: 1 }]
  t.same(
    samples.map((sample) => node.safeParse(sample).success),
    [true, false, false]
  )
  t.same(markedValues(compile(node).output, samples[0]), ['Hazel', 'Reed'])
})
