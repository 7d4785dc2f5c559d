// The recipe in docs/frameworks.md, with LangChain's own chat models against a local mock.
import { ChatAnthropic } from '@langchain/anthropic'
import { BaseLanguageModel } from '@langchain/core/language_models/base'
import { ChatOpenAI } from '@langchain/openai'
import t from 'tap'
import { startApp } from '../support/app.js'
import { createStore } from '../support/store.js'
import { startMockModel } from './support/mock-model.js'
import { recipe } from './support/recipe.js'

// With `streaming`, ChatOpenAI would download a tokenizer to estimate the usage.
BaseLanguageModel.prototype.getNumTokens = async () => 0

const { answer } = await recipe('LangChain')
const store = createStore()
const { app, user } = await startApp(t, { tools: store.tools })
const replies = []
const addresses = {
  sensible: await startMockModel(t),
  scripted: await startMockModel(t, () => replies.shift() ?? { text: 'Sorry.' })
}

const local = { model: 'mock-1', apiKey: 'none', maxRetries: 0 }
const openai = (address, options) =>
  new ChatOpenAI({ ...local, configuration: { baseURL: `${address}/v1` }, ...options })
const anthropic = (address, options) => new ChatAnthropic({ ...local, anthropicApiUrl: address, ...options })
/** A handler that listens, as LangGraph's do, makes `invoke` stream. */
const listening = (preference) => ({ callbacks: [{ name: 'listener', [preference]: true }] })
const STREAMED = {
  'streaming: true': { streaming: true },
  'a listener to chunks': listening('lc_prefer_streaming'),
  'a listener to events': listening('lc_prefer_chat_model_stream_events')
}
const MODELS = [
  { name: 'ChatOpenAI', make: openai, cutOff: 'length' },
  { name: 'ChatOpenAI, Responses', make: openai, options: { useResponsesApi: true }, cutOff: 'incomplete' },
  { name: 'ChatAnthropic', make: anthropic, cutOff: 'max_tokens' },
  ...Object.entries(STREAMED).flatMap(([how, options]) => [
    { name: `ChatOpenAI, ${how}`, make: openai, options, cutOff: 'length', streams: true },
    { name: `ChatAnthropic, ${how}`, make: anthropic, options, cutOff: 'max_tokens', streams: true }
  ])
]

async function open() {
  const ann = user()
  const order = store.addOrder(ann)
  const history = [{ role: 'user', content: `Cancel ${order.id}.` }]
  return { ann, order, history, session: await app.toolgate.openSession(ann.principal) }
}

for (const { name, make, options, cutOff, streams } of MODELS) {
  t.test(`${name} reads, proposes, and hears the outcome`, async (t) => {
    const { ann, order, history, session } = await open()
    const model = make(addresses.sensible, options)
    t.match(await answer(model, session, history), { text: 'Please confirm.', notice: /waiting for you/ })
    t.same(store.effectsOn(order), [])
    await ann.confirm((await ann.get('/actions')).body.items[0].actionId)
    t.same(await answer(model, session, history), { text: 'Outcome: succeeded, fee 5.' })
  })

  t.test(`${name} runs no write that was cut off`, async (t) => {
    const { order, history, session } = await open()
    const { id } = order
    const read = { id: 'call_1', name: 'order', input: { id } }
    const note = (input) => ({ id: 'call_2', name: 'setNote', input })
    const partial = note(`{"id":"${id}","note":"Do not`)
    const cases = []
    // Here LangChain drops the finish reason, so only the JSON itself shows a cut.
    if (name !== 'ChatOpenAI, a listener to chunks') cases.push({ calls: [note({ id, note: 'Do not' })], stop: cutOff })
    // Without streaming, Anthropic sends arguments as an object.
    if (streams || make === openai) cases.push({ calls: [partial], stop: cutOff }, { calls: [read, partial] })
    if (streams) cases.push({ calls: [partial], stop: null }, { calls: [note('')], stop: null })
    for (const reply of cases) {
      const told = [...history]
      replies.push(reply)
      t.has(await answer(make(addresses.scripted, options), session, told), { text: 'Sorry.' })
      t.same(store.effectsOn(order), [])
      t.match(told.at(-2), { tool_call_id: 'call_2', content: /Nothing happened.*cut off/ })
    }
  })
}

t.test('the mock refuses strict tools with bounds, as Anthropic does', async (t) => {
  const { history, session } = await open()
  const bound = anthropic(addresses.sensible).bindTools(await session.tools('openai'))
  await t.rejects(bound.invoke(history), { status: 400 })
})
