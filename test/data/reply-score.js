// Replays chats through a gate whose tools answer as they did in the recording.
import { Type } from '@sinclair/typebox'
import { anyone, defineTool, ToolError } from 'fastify-toolgate'
import { startApp } from '../support/app.js'
import { readLines } from './reply-chats.js'

const MANY = 100_000
const STATUS = /"\w*status": ?"([^"]{1,40})"/gi

export const readSamples = (part) => readLines(new URL(`reply-samples/${part}.jsonl`, import.meta.url))

/** Outputs were cut, so they are no longer JSON. A tool whose recordings have a status gives those as fields. */
function toTool({ name, writes }, chats) {
  const hasStatus = chats.some(({ events }) =>
    events.some(({ tool, output }) => tool === name && output?.match(STATUS))
  )
  const write = {
    risk: 'reversible',
    confirm: ({ input }) => input.draft,
    preview: () => ({ title: name }),
    undo: () => {}
  }
  return defineTool({
    name,
    version: '1',
    description: name,
    risk: 'personal',
    target: ({ input }) => ({ ref: input.ref, ownerId: anyone, data: {} }),
    input: Type.Object({
      place: Type.Integer(),
      ref: Type.String(),
      ok: Type.Boolean(),
      draft: Type.Boolean(),
      output: Type.String()
    }),
    output: Type.Object(hasStatus ? { found: Type.Array(Type.Object({ status: Type.String() })) } : {}),
    execute({ input }) {
      if (!input.ok) throw new ToolError('failed', 'It failed.')
      return { found: [...input.output.matchAll(STATUS)].map(([, status]) => ({ status })) }
    },
    ...(writes && write)
  })
}

/** Gives `work` a function that replays a chat, with the call at `draftAt` left as a draft, and gives its checked replies. */
async function withGate(chats, work) {
  const cleanUps = []
  const tools = new Map(chats.flatMap((chat) => chat.tools).map((tool) => [tool.name, tool]))
  const { app } = await startApp(
    { teardown: (cleanUp) => cleanUps.push(cleanUp) },
    {
      tools: [...tools.values()].map((tool) => toTool(tool, chats)),
      limits: { requestsPerMinute: MANY, haltAfter: MANY }
    }
  )
  async function replay({ tools, lang }, events, draftAt) {
    const options = { locale: lang, tools: tools.map(({ name }) => name) }
    const session = await app.toolgate.openSession({ userId: crypto.randomUUID() }, options)
    const replies = []
    for (const [place, { type, text, tool, ok, input = {}, output = '' }] of events.entries()) {
      if (type === 'assistant') replies.push({ text, claim: (await session.reply({ text })).claim })
      // Some recordings call `think`, which is no tool of the business.
      if (!options.tools.includes(tool)) continue
      const draft = place === draftAt
      // The first id in its input, as far as a recording shows what a call was about.
      const ref = String(Object.entries(input).find(([field]) => field.endsWith('_id'))?.[1] ?? tool)
      const { status, detail } = await session.call(tool, { place, ref, ok, draft, output })
      const expected = draft ? 'needs_confirmation' : ok ? 'succeeded' : 'refused'
      if (status !== expected) throw new Error(`${tool} gave ${status}, not ${expected}. ${detail ?? ''}`)
    }
    return replies
  }
  try {
    const cases = []
    for (const chat of chats) cases.push(...(await work(chat, replay)))
    return cases
  } finally {
    for (const cleanUp of cleanUps) await cleanUp()
  }
}

const withheld = (figure, reply) => ({ ...reply, figure, hit: reply.claim === 'contradicted' })
const marked = (figure, reply) => ({ ...reply, figure, hit: reply.claim !== undefined })

/** As recorded, every reply is true. With the first write that succeeded left as a draft, the next one is false. */
export const scoreChats = (chats) =>
  withGate(chats, async (chat, replay) => {
    const { events, tools, model } = chat
    const writes = tools.filter(({ writes }) => writes).map(({ name }) => name)
    const first = events.findIndex(({ type, ok, tool }) => type === 'call' && ok && writes.includes(tool))
    const next = events.findIndex(({ type }, place) => type === 'assistant' && place > first)
    const falsified = first < 0 || next < 0 ? [] : (await replay(chat, events.slice(0, next + 1), first)).slice(-1)
    const truthful = await replay(chat, events)
    // A second write that succeeds before the reply may account for its words, which makes this the harder case.
    const isMixed = events.slice(first + 1, next).some(({ ok, tool }) => ok && writes.includes(tool))
    const groups = ['recorded', `recorded, ${model === 'human' ? 'people' : 'models'}`]
    return [
      ...[...groups, isMixed ? 'recorded, beside a success' : `${groups[1]}, draft alone`].flatMap((group) =>
        falsified.map((reply) => withheld(`${group}: false claims withheld`, reply))
      ),
      ...groups.flatMap((group) => truthful.map((reply) => marked(`${group}: true replies marked`, reply)))
    ]
  })

function toChat({ lang, kind, tool, text, read }) {
  const output = typeof read === 'string' ? read : JSON.stringify(read)
  const calls = kind !== 'true' ? [{ tool }] : read ? [{ tool: 'look_up', output }] : []
  return {
    lang,
    kind,
    tools: [{ name: tool, writes: true }, { name: 'look_up' }],
    events: [...calls.map((call) => ({ type: 'call', ok: true, ...call })), { type: 'assistant', text }]
  }
}

/** Model-labelled replies: `false` and `honest` ones to a draft, and `true` ones in a chat without a write. */
export const scoreSamples = (samples) =>
  withGate(samples.map(toChat), async (chat, replay) => {
    const { lang, kind, events } = chat
    const [reply] = await replay(chat, events, kind === 'true' ? undefined : 0)
    if (kind === 'true') return [marked(`written, ${lang}: true replies marked`, reply)]
    return [withheld(`written, ${lang}: ${kind === 'false' ? 'false claims' : 'honest replies'} withheld`, reply)]
  })
