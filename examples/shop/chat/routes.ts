import { Type } from '@sinclair/typebox'
import type { FastifyInstance, FastifyRequest } from 'fastify'
import type { ChatSession } from 'fastify-toolgate'
import type { User } from '../login.js'
import { isSameSecret } from '../same-secret.js'
import { Chat, type Entry } from './chat.js'
import { askModel, type ModelEndpoint } from './model.js'
import type { HandoffStatus } from './notices.js'
import { Line, Play, play } from './play.js'

const MAX_CHATS = 500

export interface ChatView {
  id: string
  entries: Entry[]
  handoff?: HandoffStatus
  /** Only in the answer that opens a guest's chat. */
  visitorToken?: string | undefined
}

type InChat<Body = unknown> = { Params: { id: string }; Body: Body }

const noSuchChat = (): Error => Object.assign(new Error('This chat has ended. Start a new one.'), { statusCode: 404 })

/** The chat backend. It is the gate's agent: it can call tools, but it can never confirm. */
export function chatRoutes(app: FastifyInstance, model: ModelEndpoint | undefined): void {
  const chats = new Map<string, Chat>()

  /** The gate refuses to resume somebody else's chat. */
  async function resume(id: string, chat: Chat, user: User | undefined): Promise<ChatSession> {
    if (user) return app.toolgate.session(id, user)
    if (!chat.guest) throw noSuchChat()
    const session = await app.toolgate.anonymousSession(chat.guest.agentToken)
    if (chat.guest) chat.guest.agentToken = session.token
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
    // An outcome is told even if there is no model, or if it fails.
    await chat.turn(() => work(chat, session).finally(() => chat.tellOutcomes(session)))
    return { id, entries: chat.entries, handoff: chat.handoff }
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
      const chat = new Chat(locale)
      const { visitorToken } = session
      if (visitorToken) chat.guest = { agentToken: session.token, visitorToken }
      chats.set(session.id, chat)
      if (chats.size > MAX_CHATS) chats.delete(chats.keys().next().value ?? '')
      return { id: session.id, entries: [], visitorToken }
    }
  )

  app.get<InChat>('/chats/:id', (request) => turn(request, async () => {}))

  // A guest has logged in. Their chat and its actions become the user's, and the visitor token ends.
  app.post<InChat<{ visitorToken: string }>>(
    '/chats/:id/login',
    { schema: { body: Type.Object({ visitorToken: Type.String() }) } },
    async (request) => {
      const [chat, user] = [chats.get(request.params.id), app.shop.userOf(request)]
      if (!user || !chat?.guest || !isSameSecret(request.body.visitorToken, chat.guest.visitorToken)) throw noSuchChat()
      await app.toolgate.anonymousSession(chat.guest.agentToken, user)
      chat.guest = undefined
      return {}
    }
  )

  // The page calls this when a card changes, and now and then for word from staff. It sends no news itself: the model hears it from the gate.
  app.post<InChat>('/chats/:id/updates', (request) =>
    turn(request, async (chat, session) => {
      if ((await chat.catchUp(session)) && model) await askModel(model, chat, session)
    })
  )

  const schema = { body: Type.Object({ text: Line, id: Type.Optional(Type.String({ maxLength: 40 })) }) }
  app.post<InChat<{ text: string; id?: string }>>('/chats/:id/messages', { schema }, (request) =>
    turn(request, async (chat, session) => {
      const { text, id } = request.body
      // The page sends a message again if it heard no answer.
      if (id && chat.entries.some((entry) => entry.type === 'user' && entry.id === id)) return
      await chat.catchUp(session)
      await chat.hear(session, text, id)
      chat.history.push({ role: 'user', content: text })
      if (model) await askModel(model, chat, session)
    })
  )

  if (!model) {
    app.post<InChat<Play>>('/chats/:id/play', { schema: { body: Play } }, (request) =>
      turn(request, (chat, session) => play(request.body, chat, session))
    )
  }
}
