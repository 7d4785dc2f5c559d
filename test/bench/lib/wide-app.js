// The benchmark's gate with more tools: large, slow, and any number of fillers.
import { setTimeout as sleep } from 'node:timers/promises'
import { Type } from '@sinclair/typebox'
import { defineTool } from '../../../dist/plugins/index.js'
import build, { OPTIONS } from '../contenders/toolgate.js'

const [getBalance, addNote] = OPTIONS.tools
const accountId = Type.String({ maxLength: 40 })
const Lines = Type.Array(Type.Object({ sku: Type.String(), title: Type.String(), cents: Type.Integer() }))

/** Order lines that take about `kib` KiB as JSON. */
export const linesOf = (kib) =>
  Array.from({ length: Math.floor((kib * 1024) / 72) }, (_, n) => ({
    sku: `SKU-${10_000 + n}`,
    title: 'Kahvinkeitin, musta, 1,2 l',
    cents: 4990
  }))

const results = new Map()
const extras = [
  defineTool({
    ...addNote,
    name: 'importLines',
    input: Type.Object({ accountId, n: Type.Integer(), lines: Lines }),
    output: Type.Object({ count: Type.Integer() }),
    preview: ({ input }) => ({ title: `Import ${input.lines.length} lines` }),
    execute: ({ input }) => ({ count: input.lines.length })
  }),
  defineTool({
    ...getBalance,
    name: 'listLines',
    input: Type.Object({ accountId, kib: Type.Number() }),
    output: Type.Object({ lines: Lines }),
    execute: ({ input: { kib } }) => ({ lines: results.get(kib) ?? results.set(kib, linesOf(kib)).get(kib) })
  }),
  defineTool({ ...addNote, name: 'slowNote', execute: (context) => sleep(2000).then(() => addNote.execute(context)) })
]

const filler = (n) =>
  defineTool({
    ...addNote,
    name: `filler${n}`,
    input: Type.Object({ accountId, [`field${n}`]: Type.String({ maxLength: n + 1 }), lines: Type.Optional(Lines) }),
    output: Type.Object({ [`result${n}`]: Lines })
  })

export default async function buildWide(database, { catalogue = 0, ...options }) {
  const own = [...OPTIONS.tools, ...(catalogue ? [] : extras)]
  const tools = [...Array.from({ length: Math.max(0, catalogue - own.length) }, (_, n) => filler(n)), ...own]
  return build(database, { tools, ...options })
}
