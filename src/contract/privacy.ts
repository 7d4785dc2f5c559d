import { type Static, Type } from '@sinclair/typebox'
import { Action } from './actions.js'
import { AuditEntry } from './audit.js'
import { Changed, Count, Id, idPaging, Pseudonym, page, Reason, ShortId, Time, UserId } from './common.js'
import { TimelineItem } from './dialog.js'
import { endpoint } from './endpoint.js'
import { Handoff } from './handoffs.js'

/** Exactly one of the two is present. */
const SubjectName = Type.Object({
  userId: Type.Optional(UserId),
  sessionId: Type.Optional(
    Type.String({
      ...Id,
      description: 'In place of `userId`, for a guest who has not logged in: the id of their chat.'
    })
  )
})
const Subject = Type.Object({ ...SubjectName.properties, reason: Reason }, { $id: 'SubjectRequest' })
const Hold = Type.Object(
  { pseudonym: Pseudonym, ...SubjectName.properties, held: Type.Boolean(), heldAt: Type.Optional(Time) },
  { $id: 'Hold' }
)
const HoldChange = Type.Object({ ...Hold.properties, changed: Changed }, { $id: 'HoldChange' })
const SubjectExport = Type.Object(
  {
    ...SubjectName.properties,
    pseudonym: Pseudonym,
    sessions: Type.Array(Type.Object({ sessionId: Id, startedAt: Time, items: Type.Array(TimelineItem) })),
    actions: Type.Array(Action),
    handoffs: Type.Array(Handoff),
    audit: Type.Array(AuditEntry)
  },
  { $id: 'SubjectExport' }
)
const Erasure = Type.Object(
  {
    sessions: Count,
    turns: Count,
    actions: Count,
    stillRevoked: Type.Optional(
      Type.Boolean({ description: 'They were revoked, and stay so: their id is kept under a new pseudonym.' })
    )
  },
  { $id: 'Erasure' }
)
export type SubjectName = Static<typeof SubjectName>
export type SubjectRequest = Static<typeof Subject>
export type Erasure = Static<typeof Erasure>
export type Hold = Static<typeof Hold>
export type HoldChange = Static<typeof HoldChange>

const byPrivacy = { method: 'POST', who: ['toolgate:privacy'], tag: 'Privacy', refusals: ['not_found'] } as const
/** `denied` is for a chat that is no longer a guest's, among other things. */
const aboutSubject = { ...byPrivacy, refusals: ['not_found', 'denied'] } as const

export const identifySubject = endpoint({
  ...byPrivacy,
  path: '/staff/subjects/identify',
  summary: 'Learn who is behind a pseudonym',
  body: Type.Object({ pseudonym: ShortId, reason: Reason }),
  responses: { 200: Type.Object({ pseudonym: Pseudonym, userId: UserId }, { $id: 'Identity' }) }
})

export const exportSubject = endpoint({
  ...aboutSubject,
  path: '/staff/subjects/export',
  summary: 'Export what is stored about one person',
  description: 'It is streamed. If it fails midway, the connection is cut and the JSON is left unclosed.',
  body: Subject,
  responses: { 200: SubjectExport }
})

export const eraseSubject = endpoint({
  ...aboutSubject,
  path: '/staff/subjects/erase',
  summary: 'Erase one person; the audit keeps rows that no longer lead to them',
  description:
    'Refused as `denied` under a legal hold, while a write of theirs is running, accepted or unknown, or for oneself.',
  body: Subject,
  responses: { 200: Erasure }
})

export const setHold = endpoint({
  ...aboutSubject,
  path: '/staff/holds',
  summary: 'Put one person’s records under legal hold, or release them with `held: false`',
  body: Type.Object({ ...Subject.properties, held: Type.Optional(Type.Boolean()) }),
  responses: { 200: HoldChange }
})

export const listHolds = endpoint({
  ...byPrivacy,
  method: 'GET',
  path: '/staff/holds',
  summary: 'List the legal holds',
  query: Type.Object(idPaging),
  responses: { 200: page('HoldPage', Hold) }
})

export const searchHolds = endpoint({
  ...byPrivacy,
  path: '/staff/holds/search',
  summary: 'Find one person’s legal hold',
  body: SubjectName,
  responses: listHolds.responses
})
