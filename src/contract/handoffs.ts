import { type Static, Type } from '@sinclair/typebox'
import { ActionStatus } from './action-status.js'
import {
  Changed,
  Count,
  Customer,
  Id,
  idPaging,
  oneOf,
  Pseudonym,
  page,
  SpokenTurn,
  TenantId,
  Time,
  UserId
} from './common.js'
import { endpoint } from './endpoint.js'

const HANDOFF_CAUSES = [
  'requested',
  'outcome_unknown',
  'undo_failed',
  'cannot_undo',
  'partly_done',
  'session_halted'
] as const
export type HandoffCause = (typeof HANDOFF_CAUSES)[number]
const Status = oneOf(['open', 'taken', 'closed'])

export const Handoff = Type.Object(
  {
    handoffId: Id,
    status: Status,
    cause: oneOf(HANDOFF_CAUSES),
    note: Type.Optional(
      Type.String({ description: 'What the agent or the user wrote, redacted. A blank line separates notes.' })
    ),
    sessionId: Id,
    actionId: Type.Optional(Id),
    requester: Type.Optional(Pseudonym),
    takenBy: Type.Optional(Pseudonym),
    takenByUserId: Type.Optional(UserId),
    createdAt: Time,
    updatedAt: Time
  },
  { $id: 'Handoff' }
)
export type Handoff = Static<typeof Handoff>

export const HandoffNote = Type.String({ maxLength: 2000, description: 'What the person should know, in brief.' })
export const HandoffFilter = Type.Object({ status: Type.Optional(Status), ...idPaging })
export type HandoffFilter = Static<typeof HandoffFilter>

const HandoffState = Type.Object(
  {
    ...Handoff.properties,
    turns: Type.Integer({ ...Count, description: 'How many turns the chat has. Read it again when this grows.' }),
    halted: Type.Boolean(),
    chatClosed: Type.Boolean(),
    actionStatus: Type.Optional(ActionStatus)
  },
  { $id: 'HandoffState' }
)
export type HandoffState = Static<typeof HandoffState>

const force = Type.Optional(Type.Boolean({ description: 'Do it although a colleague has taken it.' }))
export const TakeRequest = Type.Object({ force }, { examples: [{}] })
export type TakeRequest = Static<typeof TakeRequest>
export const CloseRequest = Type.Object(
  { force, resume: Type.Optional(Type.Boolean({ description: 'False leaves a halted chat halted.' })) },
  { examples: [{}] }
)
export type CloseRequest = Static<typeof CloseRequest>

const TakenHandoff = Type.Object({ ...Handoff.properties, changed: Changed }, { $id: 'TakenHandoff' })
export type TakenHandoff = Static<typeof TakenHandoff>
const ClosedHandoff = Type.Object(
  { ...TakenHandoff.properties, resumed: Type.Boolean({ description: 'The chat was halted, and this resumed it.' }) },
  { $id: 'ClosedHandoff' }
)
export type ClosedHandoff = Static<typeof ClosedHandoff>

const LiveChat = Type.Object(
  {
    handoffId: Id,
    userId: Type.Optional(Type.String({ ...UserId, description: 'Absent for a visitor.' })),
    tenantId: Type.Optional(TenantId),
    customer: Type.Optional(Customer),
    sessionId: Id,
    locale: Type.String(),
    cause: oneOf(HANDOFF_CAUSES),
    actionId: Type.Optional(Id),
    notes: Type.Array(Type.String()),
    turns: Type.Array(SpokenTurn)
  },
  { $id: 'LiveChat', description: 'The notes, and what was said during the handoff, have their contact details.' }
)
export type LiveChat = Static<typeof LiveChat>

export const StaffReply = Type.Object(
  {
    text: Type.String({ minLength: 1, maxLength: 4000, pattern: '\\S' }),
    id: Type.Optional(
      Type.String({
        minLength: 1,
        maxLength: 256,
        description: 'A reply with an id is sent once, however often posted.'
      })
    )
  },
  { $id: 'StaffReply', examples: [{ text: 'Hello, I am looking at your order now.' }] }
)
export type StaffReply = Static<typeof StaffReply>
const SentReply = Type.Object(
  { id: Id, at: Time, replayed: Type.Optional(Type.Boolean({ description: 'This `id` had been sent already.' })) },
  { $id: 'SentReply' }
)
export type SentReply = Static<typeof SentReply>

export const ChatEvent = Type.Union(
  [
    Type.Object({ type: oneOf(['handoff']), handoffId: Id, status: Status, at: Time }),
    Type.Object({ type: oneOf(['staff_message']), id: Id, text: Type.String(), at: Time })
  ],
  { $id: 'ChatEvent' }
)
export type ChatEvent = Static<typeof ChatEvent>

const tag = 'Handoffs'
const bySupport = { method: 'POST', who: ['toolgate:support'], tag } as const

export const requestHandoff = endpoint({
  method: 'POST',
  path: '/handoffs',
  who: 'agent-or-user',
  tag,
  summary: 'Ask for a person',
  description:
    'A user names the chat session. Asking again while it is open adds the note, and returns the same handoff.',
  body: Type.Object({ sessionId: Type.Optional(Id), reason: Type.Optional(HandoffNote) }, { examples: [{}] }),
  responses: { 201: Handoff },
  refusals: ['not_found', 'budget_exceeded']
})

export const listHandoffs = endpoint({
  ...bySupport,
  method: 'GET',
  path: '/staff/handoffs',
  summary: 'List handoffs, oldest first; by default the open and taken ones',
  query: HandoffFilter,
  responses: { 200: page('HandoffPage', Handoff) }
})

export const getHandoff = endpoint({
  ...bySupport,
  method: 'GET',
  path: '/staff/handoffs/:id',
  summary: 'See how a handoff and its chat stand, without reading the chat',
  responses: { 200: HandoffState },
  refusals: ['not_found']
})

export const takeHandoff = endpoint({
  ...bySupport,
  path: '/staff/handoffs/:id/take',
  summary: 'Take a handoff; the chat’s tool calls are refused until it is closed',
  body: TakeRequest,
  responses: { 200: TakenHandoff },
  refusals: ['not_found', 'not_pending']
})

export const readHandoff = endpoint({
  ...bySupport,
  path: '/staff/handoffs/:id/read',
  summary: 'Read the customer, the notes and the live chat of a handoff that you have taken',
  description: 'Each read is in the access log.',
  responses: { 200: LiveChat },
  refusals: ['not_found', 'not_pending']
})

export const replyToHandoff = endpoint({
  ...bySupport,
  path: '/staff/handoffs/:id/reply',
  summary: 'Write to the customer of a handoff that you have taken',
  description: 'A text that holds a card number or a secret is refused.',
  body: StaffReply,
  responses: { 201: SentReply },
  refusals: ['not_found', 'not_pending', 'budget_exceeded', 'idempotency_mismatch']
})

export const closeHandoff = endpoint({
  ...bySupport,
  path: '/staff/handoffs/:id/close',
  summary: 'Close a handoff, and hand its chat back to the model',
  body: CloseRequest,
  responses: { 200: ClosedHandoff },
  refusals: ['not_found', 'not_pending']
})

export const resumeSession = endpoint({
  ...bySupport,
  path: '/staff/sessions/:id/resume',
  summary: 'Resume a halted chat session',
  responses: {
    200: Type.Object({ sessionId: Id, status: oneOf(['open']), changed: Changed }, { $id: 'ResumedSession' })
  },
  refusals: ['not_found']
})
