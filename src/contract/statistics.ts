import { type Static, Type } from '@sinclair/typebox'
import { Count, inTenant, OPERATORS, oneOf, period, Time } from './common.js'
import { endpoint } from './endpoint.js'

const Milliseconds = Type.Optional(Type.Number({ description: 'Time to answer, refusals aside; right to about 5%.' }))
const counts = { calls: Count, refused: Count, p50Ms: Milliseconds, p95Ms: Milliseconds }
const refusals = Type.Array(Type.Object({ code: Type.String(), reason: Type.Optional(Type.String()), count: Count }))
const confirmations = { proposed: Count, confirmed: Count, declined: Count, expired: Count }

export const Statistics = Type.Object(
  {
    from: Time,
    to: Time,
    bucket: oneOf(['hour', 'day']),
    totals: Type.Object({ ...counts, ...confirmations }),
    series: Type.Array(Type.Object({ at: Time, ...counts, ...confirmations }), {
      description: 'Every bucket, in order.'
    }),
    tools: Type.Array(Type.Object({ tool: Type.String(), ...counts })),
    refusals
  },
  { $id: 'Statistics' }
)
export type Statistics = Static<typeof Statistics>

export const ShadowReport = Type.Object(
  {
    items: Type.Array(
      Type.Object({
        tool: Type.String(),
        allowed: Count,
        needsConfirmation: Count,
        needsApproval: Count,
        refused: Count,
        confirmationReasons: Type.Array(Type.Object({ reason: Type.String(), count: Count })),
        refusals
      })
    )
  },
  { $id: 'ShadowReport' }
)
export type ShadowReport = Static<typeof ShadowReport>

const aggregate = { method: 'GET', who: ['toolgate:analyst', ...OPERATORS], tag: 'Statistics' } as const

export const getStatistics = endpoint({
  ...aggregate,
  path: '/staff/statistics',
  summary: 'Calls, refusals, confirmations and latency; by default over the last 24 hours',
  query: Type.Object({ ...period, ...inTenant }),
  responses: { 200: Statistics }
})

export const getShadowReport = endpoint({
  ...aggregate,
  path: '/staff/shadow',
  summary: 'What writes in shadow mode would have led to; by default over the last 7 days',
  query: Type.Object({ ...period, ...inTenant }),
  responses: { 200: ShadowReport }
})
