import t from 'tap'
import { startApp } from '../support/app.js'
import { importInto, said } from './import-support.js'
import { daysAgo } from './support.js'

const world = await startApp(t)
const ts = daysAgo(2)
const load = (messages, options) => importInto(world, JSON.stringify({ id: 'c', ts, messages }), options)

const input = { last_name: 'Orlath' }
const output = { first_name: 'Quenby', dob: '1988-03-09', order: 'W-1042' }
const [args, json] = [input, output].map((value) => JSON.stringify(value))
const text = 'noted: quenby; orlath; March 9, 1988'
const reply = { role: 'assistant', content: text }
const RESULT = 'tool: {"first_name":"[REDACTED:PERSON]","dob":"[REDACTED:BIRTH_DATE]","order":"W-1042"}'
const REPLY = 'assistant: noted: [REDACTED:PERSON]; [REDACTED:PERSON]; [REDACTED:BIRTH_DATE]'
const call = { role: 'assistant', content: null, tool_calls: [{ type: 'function', function: { arguments: args } }] }
const picture = { type: 'image', source: { type: 'base64', data: 'AAAA' } }
const invocation = { toolName: 'find', state: 'result', args: input, result: output }

t.test('a call teaches, a result is a tool turn, and a second import adds nothing', async (t) => {
  const chats = {
    OpenAI: [call, { role: 'tool', tool_call_id: 'a', content: json }, reply],
    'an object as a result': [call, { role: 'tool', content: output }, reply],
    'a result under another name': [call, { role: 'tool', output }, reply],
    'an MCP result': [call, { role: 'tool', content: { content: [{ type: 'text', text: json }] } }, reply],
    'OpenAI’s Responses': [
      { type: 'function_call', name: 'find', arguments: args },
      { type: 'function_call_output', output: json },
      { role: 'assistant', content: [{ type: 'output_text', text }] }
    ],
    Anthropic: [
      { role: 'assistant', content: [{ type: 'tool_use', name: 'find', input }] },
      { role: 'user', content: [{ type: 'tool_result', content: [{ type: 'text', text: json }, picture] }] },
      reply
    ],
    Gemini: [
      { role: 'model', parts: [{ functionCall: { name: 'find', args: input } }] },
      { role: 'user', parts: [{ functionResponse: { name: 'find', response: output } }] },
      { role: 'model', parts: [{ text: 'Hm', thought: true }, { text }] }
    ],
    'the AI SDK’s model messages': [
      { role: 'assistant', content: [{ type: 'tool-call', input }] },
      { role: 'tool', content: [{ type: 'tool-result', output: { type: 'json', value: output } }] },
      reply
    ],
    'the AI SDK’s UI messages': [
      {
        id: 'm',
        role: 'assistant',
        parts: [
          { type: 'tool-findUser', input, output },
          { type: 'text', text }
        ]
      }
    ],
    'the AI SDK 4': [
      { ...reply, toolInvocations: [invocation], parts: [{ type: 'tool-invocation', toolInvocation: invocation }] }
    ]
  }
  for (const [shape, messages] of Object.entries(chats)) {
    const loaded = await load(messages)
    t.same(said(loaded), [RESULT, REPLY], shape)
    const again = await load(messages, { tenant: loaded.tenant })
    t.same(
      again.fates.filter((fate) => fate !== 'tool call'),
      ['duplicate', 'duplicate'],
      shape
    )
  }
})

t.test('several results in one message are each kept once', async (t) => {
  const results = ['one', 'two'].map((content) => ({ type: 'tool_result', content }))
  for (const naming of [{}, { id: 7 }, { ts }]) {
    const messages = [{ ...naming, role: 'user', content: [...results, { type: 'text', text: 'And?' }] }]
    const { tenant } = await load(messages)
    t.same(said(await load(messages, { tenant })), ['tool: one', 'tool: two', 'user: And?'])
  }
})

t.test('a tool’s list of rows is not taken for a list of parts', async (t) => {
  const content = [{ type: 'text', text: 'Hi', ...input }]
  t.match(said(await load([{ role: 'tool', content }, reply])), [/"last_name":"\[REDACTED/, /; \[REDACTED:PERSON\];/])
})

t.test('what cannot be kept still teaches', async (t) => {
  const cutShort = { ...call, tool_calls: [{ function: { arguments: `${args.slice(0, -1)},"no` } }] }
  const chats = [
    [call, { role: 'tool', content: json, ts: daysAgo(100) }, reply],
    [call, { ...reply, parts: [{ type: 'tool-find', output: { ...output, log: 'x '.repeat(140_000) } }] }],
    [reply, cutShort, { role: 'assistant', tool_result: output }]
  ]
  for (const messages of chats) t.same(said(await load(messages)), [REPLY])
})

t.test('each call of a long chat teaches the turn after it', async (t) => {
  const names = 'bcdfghjklm'.split('').flatMap((a) => 'bcdfgh'.split('').map((b) => `zor${a}u${b}ek`))
  const messages = names.flatMap((last_name) => [
    { role: 'assistant', content: [{ type: 'tool_use', input: { last_name } }] },
    { role: 'assistant', content: `done: ${last_name}` }
  ])
  t.same(new Set(said(await load(messages))), new Set(['assistant: done: [REDACTED:PERSON]']))
})

t.test('no empty turn is stored, but for a prompt’s hash', async (t) => {
  const empty = [' ', [], [picture], null].map((content) => ({ role: 'user', content }))
  const loaded = await load([...empty, call, { role: 'system', text: '', prompt_hash: 'p1' }])
  t.same(loaded.fates, [...Array(4).fill('message without text'), 'tool call', 'stored'])
  t.match(loaded.turns, [{ role: 'system', prompt_hash: 'p1' }])
})

t.test('tool data that is nested without end does not stop the import', async (t) => {
  const deep = `${'['.repeat(100_000)}${']'.repeat(100_000)}`
  const start = `{"session_id":"c","ts":"${ts}","role":"tool"`
  const { fates } = await importInto(world, `${start},"content":${deep}}\n${start},"text":"ok","args":"${deep}"}`)
  // Newer versions of Node.js write JSON of any depth.
  t.match(fates, [/nested too deeply|^stored$/, 'stored'])
})

t.test('a turn that was stored without its message_id is known again', async (t) => {
  for (const position of [{}, { turn: 1 }]) {
    const { tenant } = await load([{ ...reply, ...position, ts }])
    const again = await load([{ ...reply, ...position, ts, message_id: 'm1', tool_calls: [{ args: input }] }], {
      tenant
    })
    t.same(again.fates, ['duplicate'])
    t.notMatch(said(again).join(), 'orlath')
  }
})
