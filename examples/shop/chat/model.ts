import { type ChatSession, promptLines } from 'fastify-toolgate'
import type { Chat } from './chat.js'

/** Any server that speaks OpenAI's Chat Completions. */
export interface ModelEndpoint {
  baseUrl: string
  apiKey: string
  name: string
}

interface Reply {
  role: 'assistant'
  content?: string | null
  tool_calls?: { id: string; type: 'function'; function: { name: string; arguments: string } }[]
}

interface Choice {
  message: Reply
  finish_reason?: string
}

const MAX_ROUNDS = 8
const SYSTEM_PROMPT = [
  'You are the assistant of Fern & Flint, an outdoor shop. Answer briefly, in plain text, in the customer’s language.',
  ...promptLines
].join('\n')

/** Its message is for whoever runs the shop, and never for the customer. */
export class ModelFailure extends Error {}

async function complete({ baseUrl, apiKey, name }: ModelEndpoint, history: object[], tools: unknown): Promise<Choice> {
  const response = await fetch(`${baseUrl.replace(/\/$/, '')}/chat/completions`, {
    method: 'POST',
    headers: { authorization: `Bearer ${apiKey}`, 'content-type': 'application/json' },
    body: JSON.stringify({ model: name, messages: [{ role: 'system', content: SYSTEM_PROMPT }, ...history], tools }),
    signal: AbortSignal.timeout(60_000)
  }).catch(() => {
    throw new ModelFailure('The model’s endpoint did not answer. Check OPENAI_BASE_URL.')
  })
  const body = (await response.json().catch(() => null)) as { choices?: Choice[] } | null
  const choice = body?.choices?.[0]
  if (choice?.message) return choice
  throw new ModelFailure(
    `The model’s endpoint answered ${response.status} with no message. Check the OPENAI_ settings.`
  )
}

/** Lets the model speak, and hands each of its tool calls to the gate, until it has nothing more to call. */
export async function askModel(model: ModelEndpoint, chat: Chat, session: ChatSession): Promise<void> {
  const isWithStaff = (): boolean => chat.handoff === 'taken'
  if (isWithStaff()) return
  const tools = await session.tools('openai')
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const choice = await complete(model, chat.history, tools)
    const reply = choice.message
    // While the model thought, a person may have taken over, or an outcome have made its answer old.
    const isOld = await chat.catchUp(session)
    if (isWithStaff()) return
    if (isOld) continue
    if (!reply.tool_calls?.length) {
      // The history has what the customer read, so the model does not go on from a claim that was withheld.
      const content = await chat.answer(session, reply.content ?? '', model.name)
      chat.history.push({ role: 'assistant', content })
      if (content && content === reply.content) chat.markTold()
      return
    }
    // The key names the message's place in the chat. Providers reuse call ids, so those would not do.
    const key = `${chat.id}:${chat.history.length}`
    // With its `finish_reason`, so that no call runs from a reply that was cut off.
    const { messages, outcomes } = await session.run('openai', { choices: [choice] }, { key })
    chat.history.push(reply, ...messages)
    for (const [index, { function: call }] of reply.tool_calls.entries()) {
      const outcome = outcomes[index]
      if (outcome) chat.entries.push({ type: 'call', name: call.name, input: call.arguments, outcome })
    }
    // After the calls, because words that come with a call may already say that it is done.
    if (reply.content) await chat.answer(session, reply.content, model.name)
  }
  throw new ModelFailure(`The model was still calling tools after ${MAX_ROUNDS} rounds.`)
}
