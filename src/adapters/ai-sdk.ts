// `fastify-toolgate/ai-sdk`: a chat session in the Vercel AI SDK.

import {
  convertToModelMessages,
  type JSONSchema7,
  jsonSchema,
  type ModelMessage,
  type StepResult,
  type StreamTextTransform,
  type Tool,
  type ToolSet,
  type UIMessage
} from 'ai'
import { audited } from '../audit/refusals.js'
import { ensure } from '../base/checks.js'
import type { ChatEvent } from '../contract/handoffs.js'
import type { Outcome } from '../contract/outcome.js'
import { Attempt } from './ai-sdk/attempt.js'
import { checkedStream, stepLogOf, type TurnDetails } from './ai-sdk/checked-stream.js'
import { type ActionUpdate, updateFor } from './ai-sdk/history.js'
import { splitAtUpdates, UPDATE_PART, type UpdateWriter } from './ai-sdk/ui-messages.js'
import { ChatSession } from './chat-session.js'
import { MAX_OPENAI_TOOLS } from './providers/formats/openai.js'
import { MessageRun } from './providers/message.js'
import { portableInput } from './providers/portable-schema.js'
import { availableTools, withinLimit } from './providers/tools.js'
import type { UpdateOptions } from './providers/updates.js'
import { resultText } from './providers/wording.js'

export type { ActionUpdate } from './ai-sdk/history.js'

/**
 * The chat session's tools, for `generateText`, `streamText` or an agent. A tool's output is the call's outcome, and a
 * refusal is an outcome too. `key` makes it safe to retry or regenerate the reply: pass the id of the user's message.
 */
export async function toolSet(
  session: ChatSession,
  { key }: { key?: string } = {}
): Promise<Record<string, Tool<unknown, Outcome>>> {
  const { gate, agent } = ChatSession.insidesOf(session)
  // The SDK starts a step's calls all at once, and gives each the same list of messages.
  const steps = new WeakMap<ModelMessage[], MessageRun>()
  const attempt = key ? new Attempt(key) : undefined
  const execute = async (name: string, input: unknown, messages: ModelMessage[]): Promise<Outcome> => {
    const step = steps.get(messages) ?? new MessageRun(gate, agent, undefined)
    steps.set(messages, step)
    const outcome = await step.add({ name, input, chooseKey: attempt && ((call) => attempt.keyFor(call, messages)) })
    attempt?.note(outcome)
    return outcome
  }
  // The model behind the SDK may be OpenAI's.
  const offered = withinLimit(await availableTools(gate, agent), MAX_OPENAI_TOOLS)
  const tools = offered.map((tool): [string, Tool<unknown, Outcome>] => [
    tool.name,
    {
      description: tool.description,
      // No validator: the gate checks the full schema, and counts and audits what fails it.
      inputSchema: jsonSchema(structuredClone(portableInput(tool)) as JSONSchema7),
      strict: false,
      execute: (input, { messages }) => execute(tool.name, input, messages),
      toModelOutput: ({ output }) => ({
        type: output.status === 'refused' ? 'error-text' : 'text',
        value: resultText(output)
      })
    }
  ])
  return Object.fromEntries(tools)
}

async function missingFrom(session: ChatSession, history: readonly ModelMessage[]): Promise<ActionUpdate | undefined> {
  const { gate, agent } = ChatSession.insidesOf(session)
  return audited(gate, { agent }, 'read_updates', () => updateFor(gate, agent, history))
}

const asMessages = (update: ActionUpdate | undefined): ModelMessage[] =>
  update ? [{ role: 'user', content: update.text }] : []

/** Whatever `history` lacks or has wrong about the session's actions, as messages to append to it. */
export function updates(
  session: ChatSession,
  options: { history: readonly ModelMessage[] }
): Promise<{ messages: ModelMessage[] }>
/** What became of the session's actions since `after`, or else since it opened. A `wait` alone is for what is new. */
export function updates(
  session: ChatSession,
  options?: UpdateOptions
): Promise<{ messages: ModelMessage[]; events: ChatEvent[]; next: string }>
export async function updates(
  session: ChatSession,
  { history, ...options }: UpdateOptions & { history?: readonly ModelMessage[] } = {}
): Promise<{ messages: ModelMessage[] }> {
  if (history) return { messages: asMessages(await missingFrom(session, history)) }
  // A browser that keeps the history never gets these messages, so one that was given only once would be lost.
  return session.updates('openai', { ...options, after: options.after ?? (options.wait ? undefined : '0') })
}

/**
 * The `messages` and `tools` for `streamText`, from the messages of `useChat`. The model learns whatever those lack about
 * the session's actions, and the reply is safe to regenerate. `writer` keeps the update in the reply, so it is told once.
 * Its `experimental_transform` checks and logs what the model says, as `session.reply` does; `details` go on each turn.
 */
export async function chatTurn(
  session: ChatSession,
  uiMessages: readonly UIMessage[],
  { writer, tools: others, ...details }: { writer?: UpdateWriter; tools?: ToolSet } & TurnDetails = {}
): Promise<{ messages: ModelMessage[]; tools: ToolSet; experimental_transform: StreamTextTransform<ToolSet> }> {
  const key = uiMessages.findLast(({ role }) => role === 'user')?.id
  ensure(key, 'fastify-toolgate: chatTurn needs the messages of useChat, with a message from the user that has an id.')
  const tools = { ...others, ...(await toolSet(session, { key })) }
  // A reply that was stopped may end in a call without a result. The update says what became of it.
  const options = { tools, ignoreIncompleteToolCalls: true }
  const history: ModelMessage[] = []
  for (const piece of uiMessages.flatMap(splitAtUpdates)) {
    history.push(...('parts' in piece ? await convertToModelMessages([piece], options) : asMessages(piece)))
  }
  const [update, transform] = await Promise.all([missingFrom(session, history), checkedStream(session, details)])
  if (update) {
    // The reply gets its id from `start`. A part that came before it would make a message of its own.
    writer?.write({ type: 'start' })
    writer?.write({ type: UPDATE_PART, data: update })
  }
  return { messages: [...history, ...asMessages(update)], tools, experimental_transform: transform }
}

type Later<T> = T | PromiseLike<T>

/** The messages of every step of a result. AI SDK 6 has them in `response.messages`, where 7 has only the last step's. */
export async function responseMessages(result: {
  responseMessages?: Later<ModelMessage[]>
  response: Later<{ messages: ModelMessage[] }>
}): Promise<ModelMessage[]> {
  return result.responseMessages ?? (await result.response).messages
}

type Step = Pick<StepResult<ToolSet>, 'text' | 'response'>

/** An `onStepFinish` that appends what the model said to the dialog log, and withholds nothing. `details` go on each turn. */
export function logSteps(session: ChatSession, details: TurnDetails = {}): (step: Step) => Promise<void> {
  const { gate } = ChatSession.insidesOf(session)
  const { logged } = Object.assign(stepLogOf(session), { details })
  return async ({ text, response }) => {
    if (logged.delete(response.id) || !text) return
    const turn = { role: 'assistant', text, model: response.modelId, ...details } as const
    // The SDK would swallow the error.
    await session.log([turn]).catch((error: unknown) => gate.report(error, 'logSteps'))
  }
}
