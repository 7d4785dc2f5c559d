import { type Static, Type } from '@sinclair/typebox'
import { ById, Id, idPaging, oneOf, Pseudonym, page, Time } from './common.js'
import { endpoint } from './endpoint.js'

export const HANDOFF_CAUSES = ['requested', 'outcome_unknown', 'undo_failed', 'cannot_undo', 'session_halted'] as const
export type HandoffCause = (typeof HANDOFF_CAUSES)[number]
const Status = oneOf(['open', 'taken', 'closed'])

export const Handoff = Type.Object(
  {
    handoffId: Id,
    status: Status,
    cause: oneOf(HANDOFF_CAUSES),
    note: Type.Optional(Type.String({ description: 'What the agent or the user wrote, redacted.' })),
    sessionId: Id,
    actionId: Type.Optional(Id),
    requester: Type.Optional(Pseudonym),
    takenBy: Type.Optional(Pseudonym),
    createdAt: Time,
    updatedAt: Time
  },
  { $id: 'Handoff' }
)
export type Handoff = Static<typeof Handoff>

export const HandoffNote = Type.String({ maxLength: 2000, description: 'What the person should know, in brief.' })
export const HandoffFilter = Type.Object({ status: Type.Optional(Status), ...idPaging })
export type HandoffFilter = Static<typeof HandoffFilter>

const tag = 'Handoffs'
const bySupport = { method: 'POST', who: ['toolgate:support'], tag, params: ById } as const

export const requestHandoff = endpoint({
  id: 'requestHandoff',
  method: 'POST',
  path: '/handoffs',
  who: 'agent-or-user',
  tag,
  summary: 'Ask for a person',
  description: 'A user names the chat session. Asking again while it is open returns the same handoff.',
  body: Type.Object({ sessionId: Type.Optional(Id), reason: Type.Optional(HandoffNote) }, { examples: [{}] }),
  responses: { 201: Handoff },
  refusals: ['not_found']
})

export const listHandoffs = endpoint({
  id: 'listHandoffs',
  method: 'GET',
  path: '/staff/handoffs',
  who: ['toolgate:support'],
  tag,
  summary: 'List handoffs, oldest first; by default the open and taken ones',
  query: HandoffFilter,
  responses: { 200: page('HandoffPage', Handoff) }
})

export const takeHandoff = endpoint({
  ...bySupport,
  id: 'takeHandoff',
  path: '/staff/handoffs/:id/take',
  summary: 'Take an open handoff',
  responses: { 200: Handoff },
  refusals: ['not_found', 'not_pending']
})

export const closeHandoff = endpoint({
  ...bySupport,
  id: 'closeHandoff',
  path: '/staff/handoffs/:id/close',
  summary: 'Close a handoff',
  responses: { 200: Handoff },
  refusals: ['not_found']
})

export const resumeSession = endpoint({
  ...bySupport,
  id: 'resumeSession',
  path: '/staff/sessions/:id/resume',
  summary: 'Resume a halted chat session',
  responses: { 200: Type.Object({ sessionId: Id, status: oneOf(['open']) }, { $id: 'ResumedSession' }) },
  refusals: ['not_found']
})
