import { type Static, Type } from '@sinclair/typebox'
import { Count, inTenant, OPERATORS, period, Time } from './common.js'
import { Claim, MAX_BYTES_AT_ONCE, Turn } from './dialog.js'
import { endpoint } from './endpoint.js'

const { role: _role, ts: _ts, ...details } = Turn.properties

export const ReplyRequest = Type.Object(
  { ...details, text: Type.String({ description: 'What the model wrote, at most 256 KiB. It may be empty.' }) },
  { $id: 'ReplyRequest', examples: [{ text: 'Done, your order is cancelled.', model: 'gpt-4o', id: 'm2' }] }
)
export type ReplyRequest = Static<typeof ReplyRequest>

export const CheckedReply = Type.Object(
  {
    text: Type.String({
      description: 'Show this. It is the model’s text, or the notice if the claim is `contradicted`.'
    }),
    notice: Type.Optional(
      Type.String({ description: 'What has not been done, from the record. Show it too, unless it is the text.' })
    ),
    claim: Type.Optional(Claim)
  },
  { $id: 'CheckedReply' }
)
export type CheckedReply = Static<typeof CheckedReply>

const counts = { replies: Count, contradicted: Count, unbacked: Count }

export const ReplyStatistics = Type.Object(
  {
    from: Time,
    to: Time,
    totals: Type.Object(counts),
    items: Type.Array(
      Type.Object({ model: Type.Optional(Type.String()), promptHash: Type.Optional(Type.String()), ...counts }),
      { description: 'Up to 100 pairs of a model and a prompt, those with the most false claims first.' }
    )
  },
  { $id: 'ReplyStatistics' }
)
export type ReplyStatistics = Static<typeof ReplyStatistics>

export const checkReply = endpoint({
  method: 'POST',
  path: '/replies',
  who: 'agent',
  tag: 'Models',
  summary: 'Check the model’s answer against the record before the customer reads it, and log it',
  body: ReplyRequest,
  // As for a turn that is logged.
  checksBody: true,
  bodyLimit: MAX_BYTES_AT_ONCE,
  responses: { 200: CheckedReply },
  refusals: ['budget_exceeded']
})

export const getReplyStatistics = endpoint({
  method: 'GET',
  path: '/staff/statistics/replies',
  who: ['toolgate:analyst', 'toolgate:quality', ...OPERATORS],
  tag: 'Statistics',
  summary: 'Replies and their false claims, by model and prompt; by default over the last 24 hours',
  query: Type.Object({ ...period, ...inTenant }),
  responses: { 200: ReplyStatistics },
  refusals: ['not_found']
})
