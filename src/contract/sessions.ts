import { type Static, Type } from '@sinclair/typebox'
import { Id, oneOf, Time, ToolName, UserId } from './common.js'
import { endpoint } from './endpoint.js'

/** A login with this role opens and renews its users' chat sessions, and can do nothing else. */
export const SERVICE_ROLE = 'toolgate:service'
const description = `Only with the role ${SERVICE_ROLE}: the user whose chat it is.`
const userId = Type.Optional(Type.String({ ...UserId, description }))

export const SessionRequest = Type.Object({
  locale: Type.Optional(Type.String({ maxLength: 35, description: 'A BCP 47 tag. By default the user’s, or `en`.' })),
  // The list travels in the agent token, which has to fit in a header.
  tools: Type.Optional(Type.Array(ToolName, { maxItems: 128, description: 'Narrows the chat to these tools.' })),
  anonymous: Type.Optional(Type.Boolean({ description: 'No login; only `public` tools and those open to `guests`.' }))
})
export type SessionRequest = Static<typeof SessionRequest>

export const SessionToken = Type.Object(
  {
    sessionId: Id,
    token: Type.String({ description: 'The agent token.' }),
    visitorToken: Type.Optional(
      Type.String({
        description: 'When an anonymous chat is opened. For the browser alone: it decides on that chat’s actions.'
      })
    ),
    expiresAt: Time
  },
  { $id: 'SessionToken' }
)
export type SessionToken = Static<typeof SessionToken>

const tag = 'Chat sessions'
const forVisitor = { method: 'POST', who: 'visitor', services: true, tag } as const

export const openSession = endpoint({
  ...forVisitor,
  path: '/sessions',
  summary: 'Open a chat session',
  body: Type.Object({ ...SessionRequest.properties, userId }, { $id: 'SessionRequest', examples: [{ locale: 'en' }] }),
  responses: { 201: SessionToken }
})

export const renewToken = endpoint({
  ...forVisitor,
  path: '/sessions/:id/token',
  summary: 'Renew the agent token, or bind an anonymous chat session',
  description:
    'Send an anonymous chat session’s current `token` with a login to bind it to that user, which voids its earlier ' +
    'tokens, or without a login to renew it.',
  body: Type.Object({ token: Type.Optional(Type.String({ maxLength: 16_384 })), userId }, { examples: [{}] }),
  responses: { 200: SessionToken },
  refusals: ['not_found', 'login_required', 'in_progress']
})

export const closeSession = endpoint({
  method: 'DELETE',
  path: '/sessions/:id',
  who: 'user',
  tag,
  summary: 'Close a chat session; its unconfirmed drafts lapse',
  responses: { 200: Type.Object({ sessionId: Id, status: oneOf(['closed']) }, { $id: 'ClosedSession' }) },
  refusals: ['not_found']
})
