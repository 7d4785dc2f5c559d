import { type Static, Type } from '@sinclair/typebox'
import { Action, ActionPage, RUN_REFUSALS } from './actions.js'
import {
  Changed,
  Id,
  idPaging,
  inTenant,
  MODES,
  OPERATORS,
  oneOf,
  Pseudonym,
  page,
  period,
  RISKS,
  ROLES,
  ShortId,
  TenantDoubts,
  TenantId,
  Time,
  ToolName,
  UserId
} from './common.js'
import { endpoint } from './endpoint.js'
import { WrittenRule } from './rules.js'

export const ModeSetting = Type.Object(
  {
    mode: oneOf(MODES),
    tool: Type.Optional(ToolName),
    ...inTenant,
    allTenants: Type.Optional(Type.Boolean({ description: 'Needs `toolgate:admin`.' }))
  },
  { $id: 'ModeSetting', examples: [{ mode: 'read_only' }] }
)
export type ModeSetting = Static<typeof ModeSetting>

export const Modes = Type.Object(
  {
    items: Type.Array(
      Type.Object({
        ...ModeSetting.properties,
        source: oneOf(['options', 'runtime'], {
          description: 'A mode from the options cannot be loosened at run time.'
        })
      })
    )
  },
  { $id: 'Modes' }
)
export type Modes = Static<typeof Modes>

const ModeChange = Type.Object(
  {
    ...Modes.properties,
    changed: Changed,
    stricter: Type.Array(Modes.properties.items.items, {
      description: 'The stricter modes that still apply to some or all of what was set.'
    }),
    ...TenantDoubts.properties
  },
  { $id: 'ModeChange' }
)
export type ModeChange = Static<typeof ModeChange>

const Revocation = Type.Object(
  {
    pseudonym: Pseudonym,
    userId: UserId,
    revoked: Type.Boolean(),
    revokedAt: Type.Optional(Time),
    known: Type.Boolean({ description: 'False if nobody of this id has been seen. They are shut out anyway.' }),
    tenantId: Type.Optional(TenantId)
  },
  { $id: 'Revocation' }
)
export type Revocation = Static<typeof Revocation>

const RevocationChange = Type.Object(
  {
    ...Revocation.properties,
    changed: Changed,
    similar: Type.Array(UserId, { description: 'Known ids that differ from it only in case or spaces.' }),
    ...TenantDoubts.properties
  },
  { $id: 'RevocationChange' }
)
export type RevocationChange = Static<typeof RevocationChange>

export const Settlement = Type.Object(
  {
    outcome: oneOf(['succeeded', 'failed'], { description: 'What the target system’s own records say.' }),
    output: Type.Optional(Type.Unknown({ description: 'The tool’s output, if known.' }))
  },
  { $id: 'Settlement', examples: [{ outcome: 'failed' }] }
)
export type Settlement = Static<typeof Settlement>

export const RollbackRequest = Type.Object(
  {
    tool: ToolName,
    ...period,
    dryRun: Type.Optional(Type.Boolean({ description: 'True by default: list only.' })),
    actionIds: Type.Optional(
      Type.Array(Id, {
        minItems: 1,
        maxItems: 1000,
        description: 'Exactly these actions, in place of a period and its pages. `dryRun: false` needs them.'
      })
    ),
    leaveOut: Type.Optional(
      Type.Array(Id, {
        maxItems: 1000,
        description: 'Actions that are to stay, and so stand in the way of earlier ones.'
      })
    ),
    ...inTenant,
    ...idPaging
  },
  { $id: 'RollbackRequest', examples: [{ tool: 'changeAddress', from: '2025-01-01T00:00:00Z' }] }
)
export type RollbackRequest = Static<typeof RollbackRequest>

export const RollbackItem = Type.Object(
  {
    actionId: Id,
    requester: Pseudonym,
    target: Type.String({ description: 'The reference of what it changed, redacted.' }),
    title: Type.String({ description: 'Its preview’s title, redacted.' }),
    details: Type.Optional(
      Type.String({ description: 'For a tool on `self`: its preview’s details, redacted, one a line.' })
    ),
    createdAt: Time,
    succeededAt: Type.Optional(
      Type.String({ ...Time, description: 'What a period selects by. Absent if it was undone earlier.' })
    ),
    result: oneOf(['can_undo', 'cannot_undo', 'undone', 'already_undone', 'failed', 'unknown', 'left_out']),
    reason: Type.Optional(Type.String()),
    detail: Type.Optional(Type.String())
  },
  { $id: 'RollbackItem' }
)
export type RollbackItem = Static<typeof RollbackItem>

const FoundAction = Type.Object(
  { ...RollbackItem.properties, tool: Type.String(), tenantId: Type.Optional(TenantId) },
  { $id: 'FoundAction' }
)
export type FoundAction = Static<typeof FoundAction>

export const RECOVERIES = ['retry', 'transaction', 'reservation', 'reconcile', 'undo', 'handoff'] as const
const Need = oneOf(['always', 'sometimes', 'never'])
export const CatalogueEntry = Type.Object(
  {
    name: Type.String(),
    version: Type.String(),
    policyVersion: Type.String(),
    description: Type.String(),
    risk: oneOf(RISKS),
    mode: oneOf(MODES),
    confirmation: Need,
    stepUp: Need,
    approval: Need,
    rules: Type.Array(WrittenRule),
    unwrittenRules: Type.Array(Type.String(), {
      description: 'The callbacks that decide without a text, such as `authorize`.'
    }),
    roles: Type.Array(Type.String()),
    guests: Type.Boolean({ description: 'A write that is open to chats without a login.' }),
    limits: Type.Record(Type.String(), Type.Number()),
    timeoutMs: Type.Integer(),
    recovery: Type.Array(oneOf(RECOVERIES)),
    input: Type.Unknown(),
    output: Type.Unknown()
  },
  { $id: 'CatalogueEntry' }
)
export type CatalogueEntry = Static<typeof CatalogueEntry>

const byOperator = { who: OPERATORS, tag: 'Operations' } as const
const forAnyStaff = { ...byOperator, method: 'GET', who: ROLES } as const

export const whoAmI = endpoint({
  ...forAnyStaff,
  path: '/staff/me',
  summary: 'The caller’s pseudonym, tenant and staff roles',
  responses: {
    200: Type.Object(
      { pseudonym: Pseudonym, tenantId: Type.Optional(TenantId), roles: Type.Array(oneOf(ROLES)) },
      { $id: 'StaffMember' }
    )
  }
})

export const listCatalogue = endpoint({
  ...forAnyStaff,
  path: '/staff/tools',
  summary: 'List every tool with its policy and its mode in your tenant',
  responses: { 200: Type.Object({ items: Type.Array(CatalogueEntry) }, { $id: 'Catalogue' }) }
})

export const listModes = endpoint({
  ...byOperator,
  method: 'GET',
  path: '/staff/modes',
  summary: 'List the modes that are not `live`',
  responses: { 200: Modes }
})

export const setMode = endpoint({
  ...byOperator,
  method: 'PUT',
  path: '/staff/modes',
  summary: 'Set a mode for a tool or all tools, in a tenant or all tenants',
  body: ModeSetting,
  responses: { 200: ModeChange },
  refusals: ['unknown_tool']
})

export const listRevocations = endpoint({
  ...byOperator,
  method: 'GET',
  path: '/staff/revocations',
  summary: 'List who is revoked',
  query: Type.Object({ ...inTenant, ...idPaging }),
  responses: { 200: page('RevocationPage', Revocation) },
  refusals: ['not_found']
})

export const searchRevocations = endpoint({
  ...byOperator,
  method: 'POST',
  path: '/staff/revocations/search',
  summary: 'Find one person among those who are revoked',
  body: Type.Object({ userId: UserId, ...inTenant }),
  responses: listRevocations.responses,
  refusals: ['not_found']
})

export const setRevocation = endpoint({
  ...byOperator,
  method: 'POST',
  path: '/staff/revocations',
  summary: 'Revoke a user or a staff member, or restore one with `revoked: false`',
  body: Type.Object({ userId: UserId, revoked: Type.Optional(Type.Boolean()), ...inTenant }),
  responses: { 200: RevocationChange },
  refusals: ['not_found']
})

export const listUnknown = endpoint({
  ...byOperator,
  method: 'GET',
  path: '/staff/unknown',
  summary: 'List the actions whose outcome is unknown, oldest first',
  query: Type.Object(idPaging),
  responses: { 200: ActionPage }
})

export const listAccepted = endpoint({
  ...listUnknown,
  path: '/staff/accepted',
  summary: 'List the actions that wait for another system to report their outcome, oldest first'
})

const Alerts = Type.Object(
  {
    lostClaims: Type.Array(Type.Object({ at: Time, actionId: Type.Optional(Id), tool: Type.Optional(Type.String()) }), {
      description: 'The `claim_lost` alerts of the last 7 days, newest first, up to 50.'
    }),
    clockSkewSeconds: Type.Optional(
      Type.Integer({ description: 'How far the database’s clock is ahead, if it differs by over a day.' })
    )
  },
  { $id: 'Alerts' }
)
export type Alerts = Static<typeof Alerts>

export const listAlerts = endpoint({
  ...byOperator,
  method: 'GET',
  path: '/staff/alerts',
  summary: 'List the alerts that no queue shows: lost claims, and a wrong clock',
  responses: { 200: Alerts }
})

export const settleAction = endpoint({
  ...byOperator,
  method: 'POST',
  path: '/staff/actions/:id/settle',
  summary: 'Settle an action that is unknown or accepted',
  body: Settlement,
  bodyLimit: 300 * 1024,
  responses: { 200: Action },
  refusals: ['not_found', 'not_pending']
})

export const findAction = endpoint({
  ...byOperator,
  method: 'POST',
  path: '/staff/actions/search',
  summary: 'Find an action by its id or the end of it, and learn whether it can be undone',
  body: Type.Object({ actionId: ShortId }),
  responses: { 200: FoundAction },
  refusals: ['not_found']
})

export const undoAsOperator = endpoint({
  ...byOperator,
  method: 'POST',
  path: '/staff/actions/:id/undo',
  summary: 'Undo a user’s action, in any mode',
  responses: { 200: Action },
  refusals: [...RUN_REFUSALS, 'cannot_undo']
})

export const rollBack = endpoint({
  ...byOperator,
  method: 'POST',
  path: '/staff/rollback',
  summary: 'List a tool’s actions of a period in a dry run, then undo the reviewed ones, newest first',
  body: RollbackRequest,
  responses: { 200: page('RollbackPage', RollbackItem) },
  refusals: ['unknown_tool', 'not_found']
})
