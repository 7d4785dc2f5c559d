import { type Static, Type } from '@sinclair/typebox'
import { PLAN_STATUSES } from '../../db/rows.js'
import { ActionStatus } from './action-status.js'
import { Customer, Id, idPaging, oneOf, Pseudonym, page, RISKS, SpokenTurn, TenantId, Time, UserId } from './common.js'
import { endpoint } from './endpoint.js'
import { ProblemCode } from './problem.js'

export const Preview = Type.Object(
  {
    title: Type.String(),
    details: Type.Array(Type.Object({ label: Type.String(), value: Type.String() })),
    button: Type.Optional(Type.String({ description: 'The words on the confirm button.' }))
  },
  { $id: 'Preview', examples: [{ title: 'Cancel order 1042', details: [{ label: 'Refund', value: '€59.00' }] }] }
)
export type Preview = Static<typeof Preview>

const PlanStatus = oneOf(PLAN_STATUSES, {
  $id: 'PlanStatus',
  description: 'It is `waiting` until one of the others is certain: for an approval, a step or an outcome.'
})

export const Plan = Type.Object(
  {
    planId: Id,
    status: PlanStatus,
    allOrNothing: Type.Boolean({
      description: 'Its steps run in one transaction. Otherwise a failure stops the rest.'
    }),
    actionIds: Type.Array(Id, { description: 'Its steps, in the order in which they run.' })
  },
  { $id: 'Plan', description: 'Drafts that were confirmed with one press. A step that is a draft again has left it.' }
)
export type Plan = Static<typeof Plan>

export const Action = Type.Object(
  {
    actionId: Id,
    sessionId: Id,
    tool: Type.String(),
    risk: oneOf(RISKS),
    status: ActionStatus,
    preview: Preview,
    input: Type.Unknown({ description: 'The exact request.' }),
    locale: Type.String(),
    digest: Type.Optional(Type.String({ description: 'What confirming sends. Never shown to an agent.' })),
    requires: Type.Object({ stepUp: Type.Boolean(), approval: Type.Boolean() }),
    output: Type.Optional(Type.Unknown()),
    outputWithheld: Type.Optional(Type.Boolean({ description: 'It ran, but no valid output is known.' })),
    error: Type.Optional(
      Type.Object({ code: ProblemCode, reason: Type.Optional(Type.String()), detail: Type.String() })
    ),
    receipt: Type.Optional(Preview),
    rejection: Type.Optional(Type.String({ description: 'Why the approver rejected it, in their words.' })),
    duplicateOf: Type.Optional(Id),
    declinedBefore: Type.Optional(
      Type.String({ ...Id, description: 'An identical draft that the user has just declined.' })
    ),
    expectedBy: Type.Optional(
      Type.String({ ...Time, description: 'Present while it is `accepted`: past this, it is unknown.' })
    ),
    plan: Type.Optional(Plan),
    buildsOn: Type.Optional(
      Type.Array(Id, {
        description: 'The drafts whose changes its preview takes for granted. It runs only after them.'
      })
    ),
    transaction: Type.Optional(
      Type.String({ description: 'On a draft. Drafts that all have the same value are confirmed as all or nothing.' })
    ),
    undoes: Type.Optional(Id),
    undoneBy: Type.Optional(Id),
    undoUntil: Type.Optional(Type.String({ format: 'date-time', description: 'Present while undo is on offer.' })),
    replayed: Type.Optional(
      Type.Boolean({ description: 'This had been done already, and the request changed nothing.' })
    ),
    createdAt: Time,
    updatedAt: Time,
    expiresAt: Type.Optional(Type.String({ format: 'date-time', description: 'Present while it waits for a person.' })),
    requester: Type.Optional(Pseudonym),
    approver: Type.Optional(Pseudonym),
    guest: Type.Optional(Type.Boolean({ description: 'For staff: its chat has no user.' })),
    targets: Type.Optional(Type.Array(Type.String(), { description: 'For staff: its refs, if it has several.' })),
    reserved: Type.Optional(Type.Boolean({ description: 'For staff: it holds a reservation.' })),
    tenantId: Type.Optional(TenantId)
  },
  { $id: 'Action', description: 'A write. Staff also see its `requester`, `approver` and `tenantId`.' }
)
export type Action = Static<typeof Action>
export const ActionPage = page('ActionPage', Action)
export type ActionPage = Static<typeof ActionPage>

export const ActionFilter = Type.Object({
  sessionId: Type.Optional(Id),
  status: Type.Optional(ActionStatus),
  ...idPaging
})
export type ActionFilter = Static<typeof ActionFilter>

const Approval = Type.Object(
  {
    action: Action,
    userId: Type.Optional(UserId),
    customer: Type.Optional(Customer),
    preview: Type.Optional(Preview),
    rules: Type.Array(Type.Object({ id: Type.String(), text: Type.String() }), {
      description: 'The written rules for which it needs a second person.'
    }),
    earlier: Type.Array(
      Type.Object({
        actionId: Id,
        tool: Type.String(),
        title: Type.String(),
        status: ActionStatus,
        at: Time,
        undoes: Type.Optional(Id)
      }),
      { description: 'Up to 20 other actions on the same target, newest first, with their titles redacted.' }
    ),
    turns: Type.Array(SpokenTurn, { description: 'The last 20 of its chat, redacted.' })
  },
  { $id: 'Approval', description: '`preview` is in the `locale` that was asked for, if that is not the action’s own.' }
)
export type Approval = Static<typeof Approval>

const digest = Type.String({ minLength: 1, maxLength: 128 })
const Digest = Type.Object({ digest }, { $id: 'Digest' })

export const Press = Type.Object(
  {
    actions: Type.Array(Type.Object({ actionId: Id, digest }, { $id: 'ShownDraft' }), {
      minItems: 1,
      maxItems: 100,
      description: 'In any order. At most as many as the limit `unsettledWrites`.'
    })
  },
  { $id: 'Press' }
)
export type Press = Static<typeof Press>

export const PlanOutcome = Type.Object(
  {
    status: PlanStatus,
    actions: Type.Array(Action, { description: 'In the order in which they run.' }),
    replayed: Type.Optional(Type.Boolean({ description: 'This press had been made already, and changed nothing.' }))
  },
  { $id: 'PlanOutcome' }
)
export type PlanOutcome = Static<typeof PlanOutcome>

export const RUN_REFUSALS = [
  'not_found',
  'denied',
  'in_progress',
  'target_busy',
  'stale',
  'not_pending',
  'tool_failed',
  'budget_exceeded',
  'outcome_unknown',
  'tool_error'
] as const
const onAction = { method: 'POST', tag: 'Actions', responses: { 200: Action } } as const
const byOwner = { ...onAction, who: 'user', guests: true } as const
const byReader = { ...byOwner, method: 'GET', who: 'agent-or-user' } as const
const byApprover = { ...onAction, who: ['toolgate:approver'] } as const

export const listActions = endpoint({
  ...byReader,
  path: '/actions',
  summary: 'List the user’s actions, or the agent’s own, newest first',
  query: ActionFilter,
  responses: { 200: ActionPage }
})

export const getAction = endpoint({
  ...byReader,
  path: '/actions/:id',
  summary: 'Read an action',
  refusals: ['not_found']
})

export const confirmAction = endpoint({
  ...byOwner,
  path: '/actions/:id/confirm',
  summary: 'Confirm a draft, and run it',
  description:
    'Answers 202 while it needs approval, or its outcome is still to come. Confirming again returns the known answer.',
  body: Digest,
  responses: { 200: Action, 202: Action },
  refusals: [...RUN_REFUSALS, 'step_up_required', 'digest_mismatch', 'expired']
})

export const confirmActions = endpoint({
  ...byOwner,
  path: '/actions/confirm',
  summary: 'Confirm several drafts with one press, and run them as a plan',
  description:
    'They run in the order in which they were proposed. Answers 202 while the plan is `waiting`. A refusal confirms none of them, unless it is `outcome_unknown`. Sending the same press again returns the known answer.',
  body: Press,
  responses: { 200: PlanOutcome, 202: PlanOutcome },
  refusals: [
    'not_found',
    'not_pending',
    'target_busy',
    'budget_exceeded',
    'outcome_unknown',
    'tool_failed',
    'tool_error',
    'step_up_required',
    'digest_mismatch',
    'expired'
  ]
})

export const declineAction = endpoint({
  ...byOwner,
  path: '/actions/:id/decline',
  summary: 'Decline a draft, or an action that awaits approval or its turn',
  refusals: ['not_found', 'not_pending', 'expired']
})

export const undoAction = endpoint({
  ...byOwner,
  path: '/actions/:id/undo',
  summary: 'Undo an action',
  description: 'Answers with the original action, now `undone`; `undoneBy` names the undo.',
  refusals: [...RUN_REFUSALS, 'cannot_undo']
})

export const approveAction = endpoint({
  ...byApprover,
  path: '/actions/:id/approve',
  summary: 'Approve somebody else’s confirmed action, and run it',
  body: Digest,
  responses: { 200: Action, 202: Action },
  refusals: [...RUN_REFUSALS, 'digest_mismatch', 'expired']
})

export const rejectAction = endpoint({
  ...byApprover,
  path: '/actions/:id/reject',
  summary: 'Reject an action that awaits approval',
  body: Type.Object(
    { reason: Type.Optional(Type.String({ maxLength: 500, description: 'The customer and the model read it.' })) },
    { examples: [{ reason: 'The parcel was signed for.' }] }
  ),
  refusals: ['not_found', 'not_pending', 'expired']
})

export const listApprovals = endpoint({
  ...byApprover,
  method: 'GET',
  path: '/staff/approvals',
  summary: 'List the actions that await approval, oldest first',
  query: Type.Object(idPaging),
  responses: { 200: ActionPage }
})

export const readApproval = endpoint({
  ...byApprover,
  path: '/staff/approvals/:id/read',
  summary: 'Learn whose an action that awaits approval is, and what came before it',
  description: 'Each read is in the access log.',
  body: Type.Object({ locale: Type.Optional(Type.String({ maxLength: 35 })) }, { examples: [{ locale: 'en' }] }),
  responses: { 200: Approval },
  refusals: ['not_found', 'not_pending']
})
