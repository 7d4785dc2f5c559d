import { Type } from '@sinclair/typebox'
import t from 'tap'
import { z } from 'zod'
import { exampleDetector } from '#dist/src/tools/copied-example'
import { toolOf } from './support/tool.js'

const detectorOf = (input) => exampleDetector(toolOf({ input }).input)
const ofField = (a) => detectorOf(Type.Object({ a }))

t.test('an example is found however it is spelled, and wherever the schema gives it', async (t) => {
  const phone = '+358 40 555 0142'
  for (const input of [
    Type.Object({ to: Type.Array(Type.String({ examples: [phone] })) }),
    Type.Object({ to: Type.Array(Type.String({ example: phone })) }),
    Type.Object({ to: Type.Array(Type.String()) }, { examples: [{ to: [phone] }] }),
    z.object({ to: z.array(z.string().meta({ examples: [phone] })) }),
    z.object({ to: z.array(z.string()).describe(`The user's numbers, such as '${phone}' or '112'.`) }),
    z.object({ to: z.array(z.string()).describe(`Where to call (e.g. ${phone}). Ask the user.`) })
  ]) {
    const copies = detectorOf(input)
    for (const text of [phone, '+358405550142', '040-555 0142']) t.ok(copies({ to: ['112', text] }), text)
    t.notOk(copies({ to: ['+358 40 555 0143'] }))
  }
  t.ok(ofField(Type.String({ examples: ['Jane.Doe@example.com'] }))({ a: 'jane.doe@example.com' }))
  t.ok(ofField(Type.String({ examples: ['Иван Петров'] }))({ a: 'иван петров' }))
  t.ok(ofField(Type.Integer({ examples: [1008292230] }))({ a: 1008292230 }))
})

t.test('a schema without a free-text example has nothing to look for', async (t) => {
  for (const field of [
    Type.String(),
    Type.Union([Type.Literal('morning'), Type.Literal('afternoon')], { examples: ['morning'] }),
    Type.String({ enum: ['express', 'standard'], examples: ['express'] }),
    Type.String({ default: 'Europe/Helsinki', examples: ['Europe/Helsinki'] }),
    Type.String({ examples: ['EUR', 'en-US', '19:00', ''] }),
    Type.String({ description: "The kind of account, such as 'checking' or 'savings'." }),
    Type.String({ description: 'At most 10000 characters.' }),
    Type.Boolean({ examples: [false] }),
    Type.Number({ examples: [2, 19.99, 1000] })
  ]) {
    t.equal(ofField(field), undefined, JSON.stringify(field))
  }
})
