import { type Static, Type } from '@sinclair/typebox'
import { ACCESSES } from './accesses.js'
import { ActionStatus } from './action-status.js'
import { Preview } from './actions.js'
import { Decision } from './audit.js'
import {
  Count,
  Id,
  idPaging,
  oneOf,
  Pseudonym,
  page,
  period,
  Reason,
  ShortId,
  serialPaging,
  Time,
  UserId
} from './common.js'
import { endpoint } from './endpoint.js'

const Label = Type.String({ minLength: 1, maxLength: 256 })

export const Turn = Type.Object(
  {
    role: oneOf(['user', 'assistant', 'system', 'tool']),
    text: Type.String({ description: 'At most 256 KiB. A system prompt is kept only as its hash.' }),
    id: Type.Optional(Type.String({ ...Label, description: 'A turn with an id is stored once, however often sent.' })),
    ts: Type.Optional(Type.String({ ...Time, description: 'When it was said; by default, when it is logged.' })),
    turn: Type.Optional(Type.Integer({ ...Count, description: 'Its place in the chat. It outranks `ts`.' })),
    model: Type.Optional(Label),
    promptHash: Type.Optional(Label),
    params: Type.Optional(Type.Record(Type.String(), Type.Unknown(), { description: 'Generation parameters.' })),
    sources: Type.Optional(
      Type.Array(Type.Object({ docId: Label, version: Type.Optional(Label), updatedAt: Type.Optional(Label) }), {
        maxItems: 100
      })
    )
  },
  { $id: 'Turn', examples: [{ role: 'user', text: 'Where is my order?', id: 'm1' }] }
)
export type Turn = Static<typeof Turn>

export const CLAIMS = ['contradicted', 'unbacked'] as const
export const Claim = oneOf(CLAIMS, {
  $id: 'Claim',
  description:
    '`contradicted`: the words say that something is done, and the record says that it is not. `unbacked`: they say that the assistant did something, and the chat has no write behind that; a hint, and often wrong.'
})
export type Claim = Static<typeof Claim>

/** Only a reply to a handoff has the role `staff`. */
const LoggedTurn = Type.Object({
  ...Turn.properties,
  role: oneOf(['user', 'assistant', 'system', 'tool', 'staff']),
  claim: Type.Optional(Claim),
  notice: Type.Optional(Type.String({ description: 'The gate’s notice, given to be shown after `text`.' })),
  withheld: Type.Optional(Type.String({ description: 'The model’s words that the customer was not shown.' }))
})
export type LoggedTurn = Static<typeof LoggedTurn>

const Mark = Type.Object({
  status: Type.Union([ActionStatus, oneOf(['refused', 'shadowed'])]),
  tool: Type.Optional(Type.String()),
  actionId: Type.Optional(Type.String({ ...Id, description: 'A refused or shadowed call has none.' })),
  code: Type.Optional(Type.String({ description: 'Why the call was refused.' }))
})
export type Mark = Static<typeof Mark>

export const TimelineItem = Type.Union(
  [
    Type.Object({
      type: oneOf(['turn']),
      at: Time,
      ...LoggedTurn.properties,
      spokenWhile: Type.Optional(
        Type.Array(Mark, {
          description:
            'On an assistant turn, up to 5: the actions that were open, and the calls and actions that had come to nothing since its last answer.'
        })
      )
    }),
    Type.Object({
      type: oneOf(['decision']),
      at: Time,
      event: Type.String(),
      decision: Decision,
      tool: Type.Optional(Type.String()),
      actionId: Type.Optional(Id),
      code: Type.Optional(Type.String()),
      reason: Type.Optional(Type.String()),
      outcome: Type.Optional(Type.String())
    }),
    Type.Object({
      type: oneOf(['action']),
      at: Time,
      actionId: Id,
      tool: Type.String(),
      preview: Preview,
      status: ActionStatus,
      undoes: Type.Optional(Id)
    })
  ],
  { $id: 'TimelineItem' }
)
export type TimelineItem = Static<typeof TimelineItem>

export const SessionSummary = Type.Object(
  {
    sessionId: Id,
    startedAt: Time,
    locale: Type.String(),
    turns: Count,
    actions: Count,
    claims: Type.Array(Claim, { description: 'The marks that its replies have.' }),
    halted: Type.Boolean(),
    closed: Type.Boolean(),
    pseudonym: Type.Optional(Type.String({ ...Pseudonym, description: 'For support only.' }))
  },
  { $id: 'SessionSummary' }
)
export type SessionSummary = Static<typeof SessionSummary>

export const SessionSearch = Type.Object(
  {
    reason: Reason,
    userId: Type.Optional(UserId),
    model: Type.Optional(Label),
    promptHash: Type.Optional(Label),
    docId: Type.Optional(Label),
    claim: Type.Optional(Claim),
    importedId: Type.Optional(
      Type.String({ ...Label, description: 'For support: a `session_id` of an imported file.' })
    ),
    ...period,
    ...idPaging
  },
  { $id: 'SessionSearch', examples: [{ userId: 'alice', reason: 'Ticket 5821: refund dispute' }] }
)
export type SessionSearch = Static<typeof SessionSearch>

export const AccessEntry = Type.Object(
  {
    seq: Type.Integer(),
    at: Time,
    staff: Type.Optional(Pseudonym),
    staffUserId: Type.Optional(UserId),
    access: Type.String({ description: '`search`, `timeline`, `identify`, `export`, `erase`, `hold`, …' }),
    reason: Type.String(),
    refused: Type.Optional(
      Type.String({ description: 'It did not take place, and why: `not_found`, `legal_hold`, …' })
    ),
    unchanged: Type.Optional(Type.Boolean({ description: 'A hold or a release that was so already.' })),
    sessionId: Type.Optional(Id),
    subject: Type.Optional(Pseudonym)
  },
  { $id: 'AccessEntry' }
)
export type AccessEntry = Static<typeof AccessEntry>

export const AccessFilter = Type.Object({
  ...period,
  staff: Type.Optional(ShortId),
  access: Type.Optional(oneOf(ACCESSES)),
  subject: Type.Optional(ShortId),
  sessionId: Type.Optional(ShortId),
  refused: Type.Optional(oneOf(['yes', 'no'])),
  ...serialPaging
})
export type AccessFilter = Static<typeof AccessFilter>

export const LoggedTurns = Type.Object({ stored: Count, duplicates: Count }, { $id: 'LoggedTurns' })
export type LoggedTurns = Static<typeof LoggedTurns>
export const MAX_TURNS_AT_ONCE = 100
export const MAX_BYTES_AT_ONCE = 2 * 1024 * 1024

const tag = 'Dialog log'
const byReader = { method: 'POST', who: ['toolgate:support', 'toolgate:quality'], tag } as const

export const logTurns = endpoint({
  method: 'POST',
  path: '/dialog/turns',
  who: 'agent',
  tag,
  summary: 'Append turns to the dialog log; they are redacted before they are stored',
  description: 'All are stored or none is. Document bodies and audio are refused: send references in `sources`.',
  body: Type.Object({ turns: Type.Array(Turn, { minItems: 1, maxItems: MAX_TURNS_AT_ONCE }) }),
  // So that audio or a document is refused as such, and not as an unknown field.
  checksBody: true,
  bodyLimit: MAX_BYTES_AT_ONCE,
  responses: { 201: LoggedTurns },
  refusals: ['budget_exceeded']
})

export const searchSessions = endpoint({
  ...byReader,
  path: '/staff/sessions/search',
  summary: 'Find chats, newest first: support by user id, quality by mark, model, prompt hash or document',
  body: SessionSearch,
  responses: { 200: page('SessionPage', SessionSummary) }
})

export const getTimeline = endpoint({
  ...byReader,
  path: '/staff/sessions/:id/timeline',
  summary: 'Read a chat: turns, decisions and outcomes, in order',
  body: Type.Object({ reason: Reason }, { examples: [{ reason: 'Ticket 5821: refund dispute' }] }),
  responses: { 200: Type.Object({ items: Type.Array(TimelineItem) }, { $id: 'Timeline' }) },
  refusals: ['not_found']
})

export const listAccess = endpoint({
  method: 'GET',
  path: '/staff/access',
  who: ['toolgate:auditor'],
  tag: 'Audit',
  summary: 'Read who looked at personal data and why, newest first',
  query: AccessFilter,
  responses: { 200: page('AccessPage', AccessEntry) }
})
