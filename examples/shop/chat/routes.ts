import { Type } from '@sinclair/typebox'
import type { FastifyInstance, FastifyRequest } from 'fastify'
import type { ChatSession } from 'fastify-toolgate'
import type { User } from '../login.js'
import { Chat, type Entry } from './chat.js'
import { askModel, type ModelEndpoint } from './model.js'
import { Line, Play, play } from './play.js'

const MAX_CHATS = 500

export interface ChatView {
  id: string
  entries: Entry[]
}

type InChat<Body = unknown> = { Params: { id: string }; Body: Body }

const noSuchChat = (): Error => Object.assign(new Error('This chat has ended. Start a new one.'), { statusCode: 404 })

/** The chat backend. It is the gate's agent: it can call tools, but it can never confirm. */
export function chatRoutes(app: FastifyInstance, model: ModelEndpoint | undefined): void {
  const chats = new Map<string, Chat>()

  /** The gate refuses to resume somebody else's chat. */
  async function resume(id: string, chat: Chat, user: User | undefined): Promise<ChatSession> {
    if (user) return app.toolgate.session(id, user)
    if (!chat.anonymousToken) throw noSuchChat()
    const session = await app.toolgate.anonymousSession(chat.anonymousToken)
    chat.anonymousToken = session.token
    return session
  }

  async function turn(
    request: FastifyRequest<InChat>,
    work: (chat: Chat, session: ChatSession) => Promise<void>
  ): Promise<ChatView> {
    const { id } = request.params
    const chat = chats.get(id)
    if (!chat) throw noSuchChat()
    const session = await resume(id, chat, app.shop.userOf(request))
    await chat.turn(() => work(chat, session))
    return { id, entries: chat.entries }
  }

  app.post<{ Body: { locale: string } }>(
    '/chats',
    { schema: { body: Type.Object({ locale: Type.String({ enum: ['en', 'fi', 'ru'], default: 'en' }) }) } },
    async (request): Promise<ChatView> => {
      const user = app.shop.userOf(request)
      const { locale } = request.body
      const session = await (user
        ? app.toolgate.openSession(user, { locale })
        : app.toolgate.openAnonymousSession({ locale, tenantId: 'north', address: request.ip }))
      const chat = new Chat()
      if (!user) chat.anonymousToken = session.token
      chats.set(session.id, chat)
      if (chats.size > MAX_CHATS) chats.delete(chats.keys().next().value ?? '')
      return { id: session.id, entries: [] }
    }
  )

  app.get<InChat>('/chats/:id', (request) => turn(request, async () => {}))

  // The page calls this when a card changes. It sends no news itself: the model hears it from the gate.
  app.post<InChat>('/chats/:id/updates', (request) =>
    turn(request, async (chat, session) => {
      if ((await chat.catchUp(session)) && model) await askModel(model, chat, session)
    })
  )

  if (model) {
    const schema = { body: Type.Object({ text: Line }) }
    app.post<InChat<{ text: string }>>('/chats/:id/messages', { schema }, (request) =>
      turn(request, async (chat, session) => {
        await chat.catchUp(session)
        await chat.say(session, 'user', request.body.text)
        chat.history.push({ role: 'user', content: request.body.text })
        await askModel(model, chat, session)
      })
    )
  } else {
    app.post<InChat<Play>>('/chats/:id/play', { schema: { body: Play } }, (request) =>
      turn(request, (chat, session) => play(request.body, chat, session))
    )
  }
}
