import { type Static, Type } from '@sinclair/typebox'
import {
  createUIMessageStream,
  createUIMessageStreamResponse,
  type LanguageModel,
  stepCountIs,
  streamText,
  type UIMessage
} from 'ai'
import type { FastifyInstance } from 'fastify'
import { type Principal, promptLines } from 'fastify-toolgate'
import { type ActionUpdate, chatTurn } from 'fastify-toolgate/ai-sdk'

export type Message = UIMessage<unknown, { actionUpdate: ActionUpdate }>
/** Who keeps the history. */
export type Keeper = 'browser' | 'server'

const system = ['You are the assistant of a shop. Answer briefly.', ...promptLines].join('\n')

const Sent = Type.Unsafe<Message>(
  Type.Object({ id: Type.String(), role: Type.String({ enum: ['user', 'assistant'] }), parts: Type.Array(Type.Any()) })
)
const Body = Type.Object({ id: Type.String(), messages: Type.Array(Sent, { minItems: 1 }) })

/** The browser sends its last message. One that is already kept replaces all from there on: its reply is regenerated. */
function continued(kept: Message[], last: Message): Message[] {
  if (last.role !== 'user') return kept
  const index = kept.findIndex(({ id }) => id === last.id)
  return [...(index < 0 ? kept : kept.slice(0, index)), last]
}

export function chatRoutes(app: FastifyInstance, user: Principal, model: LanguageModel, keeper: Keeper): void {
  const histories = new Map<string, Message[]>()

  app.post('/chats', async () => ({ id: (await app.toolgate.openSession(user)).id, keeper }))

  app.post<{ Body: Static<typeof Body> }>('/api/chat', { schema: { body: Body } }, async ({ body }, reply) => {
    const session = await app.toolgate.session(body.id, user)
    const last = body.messages[body.messages.length - 1]
    if (last.role === 'user') {
      const text = last.parts.map((part) => (part.type === 'text' ? part.text : '')).join('')
      await session.log([{ role: 'user', text, id: last.id }])
    }
    const messages = keeper === 'server' ? continued(histories.get(session.id) ?? [], last) : body.messages
    const stop = new AbortController()
    reply.raw.once('close', () => stop.abort())

    const stream = createUIMessageStream<Message>({
      originalMessages: messages,
      async execute({ writer }) {
        const turn = await chatTurn(session, messages, { writer })
        // A card asked the model to go on, but the model already knows.
        if (turn.messages.at(-1)?.role === 'assistant') return
        // `turn` also checks and logs what the model says.
        const result = streamText({
          ...turn,
          model,
          system,
          stopWhen: stepCountIs(10),
          abortSignal: stop.signal
        })
        writer.merge(result.toUIMessageStream())
      },
      onFinish({ messages }) {
        if (keeper === 'server') histories.set(session.id, messages)
      }
    })
    return createUIMessageStreamResponse({ stream })
  })
}
