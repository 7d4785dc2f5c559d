import { randomUUID } from 'node:crypto'
import { Type } from '@sinclair/typebox'
import type { FastifyInstance, FastifyRequest } from 'fastify'
import type { ChatSession } from 'fastify-toolgate'
import { isSameSecret } from '../same-secret.js'
import { Chat, type Entry } from './chat.js'
import { askModel, type ModelEndpoint, ModelFailure } from './model.js'
import type { HandoffStatus } from './notices.js'
import { Line, Play, play } from './play.js'

const MAX_CHATS = 500
const Locale = Type.String({ enum: ['en', 'fi', 'ru'], default: 'en' })

export interface ChatView {
  id: string
  entries: Entry[]
  handoff: HandoffStatus
  unanswered: boolean
  /** Only in the answer that opens a guest's first chat. */
  visitorToken?: string | undefined
}

type InChat<Body = unknown> = { Params: { id: string }; Body: Body }

const noSuchChat = (): Error => Object.assign(new Error('This chat has ended. Start a new one.'), { statusCode: 404 })

const viewOf = ({ id, entries, handoff, unanswered }: Chat): ChatView => ({ id, entries, handoff, unanswered })

/** The chat backend. It is the gate's agent: it can call tools, but it can never confirm. */
export function chatRoutes(app: FastifyInstance, model: ModelEndpoint | undefined): void {
  const chats = new Map<string, Chat>()

  function keep(chat: Chat): ChatView {
    chats.set(chat.id, chat)
    if (chats.size > MAX_CHATS) chats.delete(chats.keys().next().value ?? '')
    return viewOf(chat)
  }

  /** The gate refuses to resume somebody else's chat. */
  async function resume(request: FastifyRequest<InChat>): Promise<{ chat: Chat; session: ChatSession }> {
    const [chat, user] = [chats.get(request.params.id), app.shop.userOf(request)]
    if (chat && user) return { chat, session: await app.toolgate.session(chat.sessionId, user) }
    if (!chat?.guest) throw noSuchChat()
    const session = await app.toolgate.anonymousSession(chat.guest.agentToken)
    if (chat.guest) chat.guest.agentToken = session.token
    return { chat, session }
  }

  async function turn(
    request: FastifyRequest<InChat>,
    work: (chat: Chat, session: ChatSession) => Promise<void>
  ): Promise<ChatView> {
    const { chat, session: resumed } = await resume(request)
    await chat.turn(() => {
      const session = resumed.withLocale(chat.locale)
      // An outcome is told even if there is no model, or if it fails.
      return work(chat, session).finally(() => chat.tellOutcomes(session))
    })
    return viewOf(chat)
  }

  /** If the model fails, the chat stays `unanswered`, and the page offers to try again. */
  async function ask(chat: Chat, session: ChatSession): Promise<void> {
    try {
      if (model) await askModel(model, chat, session)
      chat.unanswered = false
    } catch (error) {
      if (!(error instanceof ModelFailure)) throw error
      app.log.error(error.message)
    }
  }

  const inLanguage = { schema: { body: Type.Object({ locale: Locale }) } }
  app.post<{ Body: { locale: string } }>('/chats', inLanguage, async (request): Promise<ChatView> => {
    const user = app.shop.userOf(request)
    const { locale } = request.body
    const session = await (user
      ? app.toolgate.openSession(user, { locale })
      : app.toolgate.openAnonymousSession({ locale, tenantId: 'north', address: request.ip }))
    const chat = new Chat(session.id, session.id, locale)
    const { visitorToken } = session
    if (visitorToken) chat.guest = { agentToken: session.token, visitorToken }
    return { ...keep(chat), visitorToken }
  })

  // A guest's New chat. The gate knows a guest only by the session, so that goes on, with its drafts and receipts.
  app.post<InChat>('/chats/:id/next', async (request) => {
    const { chat } = await resume(request)
    const { guest, handoff } = chat
    chats.delete(chat.id)
    return keep(Object.assign(new Chat(randomUUID(), chat.sessionId, chat.locale), { guest, handoff }))
  })

  // These two wait for no turn, so a model that hangs does not hold them up.
  app.get<InChat>('/chats/:id', async (request) => viewOf((await resume(request)).chat))
  app.put<InChat<{ locale: string }>>('/chats/:id/locale', inLanguage, async (request) => {
    const { chat } = await resume(request)
    chat.locale = request.body.locale
    return viewOf(chat)
  })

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
      if (await chat.catchUp(session)) await ask(chat, session)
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
      chat.unanswered = true
      await ask(chat, session)
    })
  )

  // After the model has failed, or after a reload while it was thinking. It waits for a turn that is under way.
  app.post<InChat>('/chats/:id/answer', (request) =>
    turn(request, async (chat, session) => {
      if (chat.unanswered) await ask(chat, session)
    })
  )

  if (!model) {
    app.post<InChat<Play>>('/chats/:id/play', { schema: { body: Play } }, (request) =>
      turn(request, (chat, session) => play(request.body, chat, session))
    )
  }
}
