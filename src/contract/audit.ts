import { type Static, Type } from '@sinclair/typebox'
import {
  Count,
  HEAD,
  Id,
  oneOf,
  PLAIN_TEXT,
  Pseudonym,
  page,
  period,
  ROLES,
  ShortId,
  serialPaging,
  TenantId,
  Time,
  ToolName,
  UserId
} from './common.js'
import { endpoint } from './endpoint.js'
import { AppliedRule, RuleBookFilter, StoredRuleBook } from './rules.js'

const text = (description: string) => Type.Optional(Type.String({ description }))
const Code = Type.Optional(Type.String({ maxLength: 64, pattern: PLAIN_TEXT }))
const shown = (description: string) => Type.Optional(Type.String({ maxLength: 200, pattern: PLAIN_TEXT, description }))
export const Decision = oneOf(['allowed', 'refused', 'pending', 'replayed', 'shadowed', 'recorded'], {
  $id: 'Decision',
  description: '`recorded` marks a change that follows from an earlier decision, such as a result or an expiry.'
})
export type Decision = Static<typeof Decision>

export const AuditEntry = Type.Object(
  {
    seq: Type.Integer(),
    at: Time,
    event: Type.String({ description: 'What was asked or happened: `call`, `confirm`, `result`, `mode`, …' }),
    decision: Decision,
    tenantId: Type.Optional(TenantId),
    actor: Type.Optional(Pseudonym),
    approver: Type.Optional(Pseudonym),
    operator: Type.Optional(Pseudonym),
    staffUserId: Type.Optional(
      Type.String({ ...UserId, description: 'The member of staff who acted. Not in exports.' })
    ),
    sessionId: Type.Optional(Id),
    actionId: Type.Optional(Type.String({ ...Id, description: 'Also the id of its confirmation.' })),
    idempotencyId: text('A keyed hash of the idempotency key.'),
    tool: Type.Optional(Type.String()),
    toolVersion: Type.Optional(Type.String()),
    policyVersion: Type.Optional(Type.String()),
    target: text('The target’s reference. Gone once its person is erased.'),
    mode: text('Present unless `live`.'),
    code: text('The refusal’s code.'),
    reason: text('A finer code: the tool’s own, or the name of a limit or rule.'),
    outcome: text('The status that it led to; in shadow mode, the one that it would have.'),
    durationMs: Type.Optional(Type.Integer()),
    ruleBook: text('Names the texts of the tool’s rules that were in force.'),
    rules: Type.Optional(Type.Array(AppliedRule, { description: 'The written rules that did not let it pass.' })),
    madeUpTool: text('The name that a model called, if no tool has it. Redacted, and gone once its person is erased.'),
    invalidFields: Type.Optional(Type.Array(Type.String(), { description: 'Up to three paths, kept likewise.' }))
  },
  { $id: 'AuditEntry' }
)
export type AuditEntry = Static<typeof AuditEntry>

const filters = {
  ...period,
  tool: Type.Optional(ToolName),
  event: Code,
  decision: Type.Optional(Decision),
  code: shown('A refusal’s code, alone or with its reason: `denied · not_delivered`.'),
  result: shown('A code or an outcome, a reason, or both: `succeeded`, `would be running`, `denied · not_delivered`.'),
  actor: Type.Optional(ShortId),
  staff: Type.Optional(ShortId),
  sessionId: Type.Optional(ShortId),
  actionId: Type.Optional(ShortId)
}
export const AuditFilter = Type.Object({ ...filters, ...serialPaging })
export type AuditFilter = Static<typeof AuditFilter>

export const Verification = Type.Object(
  {
    ok: Type.Boolean(),
    rows: Count,
    unsealedRows: Type.Integer({ description: 'The newest rows: an edit to one is found, its removal is not.' }),
    head: text('A digest of the sealed log. Keep it elsewhere to detect a cut-off end.'),
    faults: Type.Array(
      Type.Object({
        kind: oneOf(['edited', 'deleted', 'inserted', 'reordered', 'seal']),
        seq: Type.Optional(Type.Integer()),
        detail: Type.String()
      })
    ),
    moreFaults: Type.Optional(Type.Boolean({ description: 'There are more faults than are listed.' }))
  },
  { $id: 'Verification' }
)
export type Verification = Static<typeof Verification>

const byAuditor = { method: 'GET', who: ['toolgate:auditor'], tag: 'Audit' } as const

export const listAudit = endpoint({
  ...byAuditor,
  path: '/staff/audit',
  summary: 'Read the audit log, newest first',
  query: AuditFilter,
  responses: { 200: page('AuditPage', AuditEntry) }
})

export const listRuleBooks = endpoint({
  ...byAuditor,
  who: ROLES,
  path: '/staff/rule-books',
  summary: 'The texts of a tool’s rules under each policy version that it has had, newest first',
  query: RuleBookFilter,
  responses: { 200: Type.Object({ items: Type.Array(StoredRuleBook) }, { $id: 'RuleBooks' }) }
})

export const findStaff = endpoint({
  ...byAuditor,
  method: 'POST',
  path: '/staff/members/search',
  summary: 'Find a staff member of the audit or the access log, for their `staff` filter',
  body: Type.Object({
    staff: Type.String({ ...UserId, description: 'Their user id, or their pseudonym or its end.' })
  }),
  responses: { 200: Type.Object({ staff: ShortId }, { $id: 'FoundStaff' }) },
  refusals: ['not_found']
})

export const verifyAudit = endpoint({
  ...byAuditor,
  method: 'POST',
  path: '/staff/audit/verify',
  summary: 'Check that the audit log has not been altered',
  description: 'Covers the rows of the auditor’s own tenant, and the seals.',
  query: Type.Object({
    head: Type.Optional(
      Type.String({ pattern: HEAD, description: 'An earlier `head`, which the log must still reach.' })
    )
  }),
  responses: { 200: Verification },
  refusals: ['in_progress']
})

export const exportAudit = endpoint({
  ...byAuditor,
  path: '/staff/audit/export',
  summary: 'Download the audit log, oldest first',
  query: Type.Object({ ...filters, format: Type.Optional(oneOf(['jsonl', 'csv'])) }),
  produces: ['application/x-ndjson', 'text/csv'],
  responses: { 200: Type.String() }
})
