import { type Static, Type } from '@sinclair/typebox'
import { AuditEntry } from './audit.js'
import { Count, inTenant, OPERATORS, oneOf, PLAIN_TEXT, page, period, serialPaging, Time } from './common.js'
import { endpoint } from './endpoint.js'
import { RULE_RESULTS } from './rules.js'

const Milliseconds = Type.Optional(Type.Number({ description: 'Time to answer, refusals aside; right to about 5%.' }))
const counts = { calls: Count, refused: Count, p50Ms: Milliseconds, p95Ms: Milliseconds }
const cause = { code: Type.String(), reason: Type.Optional(Type.String()), count: Count }
const refusals = Type.Array(Type.Object(cause))
const confirmations = { proposed: Count, confirmed: Count, declined: Count, expired: Count }
const Totals = Type.Object({ ...counts, ...confirmations })
const ofTool = { ...counts, previous: Type.Optional(Type.Object(counts)) }
const ruleCounts = { enforced: Count, wouldChange: Count, noChange: Count, failed: Count }

export const Statistics = Type.Object(
  {
    from: Time,
    to: Type.String({ ...Time, description: 'Never later than now, so it also tells how old the figures are.' }),
    bucket: oneOf(['hour', 'day']),
    totals: Totals,
    previous: Type.Optional(Totals),
    series: Type.Array(Type.Object({ at: Time, ...counts, ...confirmations }), {
      description: 'Every bucket, in order.'
    }),
    tools: Type.Array(Type.Object({ tool: Type.String(), ...ofTool })),
    withoutTool: Type.Object(ofTool, {
      description: 'The calls that are in no tool’s row, such as to a made-up name.'
    }),
    refusals: Type.Array(Type.Object({ ...cause, previous: Type.Optional(Count) })),
    rules: Type.Array(Type.Object({ tool: Type.String(), id: Type.String(), ...ruleCounts }), {
      description: 'How often each written rule applied, by its result.'
    })
  },
  {
    $id: 'Statistics',
    description: 'Each `previous` is for the equally long period that ends at `from`, unless that is past retention.'
  }
)
export type Statistics = Static<typeof Statistics>

export const ShadowReport = Type.Object(
  {
    items: Type.Array(
      Type.Object({
        tool: Type.String(),
        reserves: Type.Boolean({
          description:
            'Shadow mode never calls the tool’s `reserve`, so live mode may refuse some of those that would ask.'
        }),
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

export const FIGURES = [
  'calls',
  'accepted',
  'refused',
  'proposed',
  'confirmed',
  'declined',
  'expired',
  'would_run',
  'would_ask',
  'would_need_confirmation',
  'would_need_approval',
  'would_refuse'
] as const
export type Figure = (typeof FIGURES)[number]

/** In a filter, the rows that have no tool, or no reason. */
export const NONE = '-'
const named = (description: string) => Type.Optional(Type.String({ maxLength: 100, pattern: PLAIN_TEXT, description }))

export const CallFilter = Type.Object({
  ...period,
  ...inTenant,
  figure: Type.Optional(oneOf(FIGURES, { description: 'What the rows count toward; `calls` by default.' })),
  tool: named('A tool’s name, or `-` for the calls that have none.'),
  code: named('A refusal’s code, alone or with its reason, as in `denied · too_late`.'),
  reason: named('The reason of a refused or shadowed call, or `-` for those that have none.'),
  rule: named('A rule’s id. Without `figure`, the last checks at which it applied are listed too.'),
  ruleResult: Type.Optional(oneOf(RULE_RESULTS)),
  minMs: Type.Optional(
    Type.Integer({ minimum: 0, maximum: 1e9, description: 'What took at least this long, and was not refused.' })
  ),
  ...serialPaging
})
export type CallFilter = Static<typeof CallFilter>

export const CallEntry = Type.Pick(
  AuditEntry,
  [
    'seq',
    'at',
    'event',
    'decision',
    'tool',
    'policyVersion',
    'mode',
    'code',
    'reason',
    'outcome',
    'durationMs',
    'ruleBook',
    'rules',
    'madeUpTool',
    'invalidFields'
  ],
  { $id: 'CallEntry', description: 'An audit row, without anything that leads to a person, a chat or a target.' }
)
export type CallEntry = Static<typeof CallEntry>

const aggregate = {
  method: 'GET',
  who: ['toolgate:analyst', ...OPERATORS],
  tag: 'Statistics',
  refusals: ['not_found']
} as const

export const getStatistics = endpoint({
  ...aggregate,
  path: '/staff/statistics',
  summary: 'Calls, refusals, confirmations and latency; by default over the last 24 hours',
  query: Type.Object({ ...period, ...inTenant }),
  responses: { 200: Statistics }
})

export const listCalls = endpoint({
  ...aggregate,
  path: '/staff/calls',
  summary: 'The calls behind a figure, newest first; the list names no person',
  query: CallFilter,
  responses: { 200: page('CallPage', CallEntry) }
})

export const getShadowReport = endpoint({
  ...aggregate,
  path: '/staff/shadow',
  summary: 'What writes in shadow mode would have led to; by default over the last 7 days',
  query: Type.Object({ ...period, ...inTenant }),
  responses: { 200: ShadowReport }
})
