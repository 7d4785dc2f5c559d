import type { Schema } from '../../src/base/schema.js'

const actionId = '01943a6c-52d0-7c1e-9b5a-3f6e8d2c4a10'
const sessionId = '01943a6b-f1a4-7a03-8c77-5b1d0e9f2c64'
const pseudonym = '6f1c0a52-8e3d-4b79-a4c1-92d7e5b3f068'
const digest = '9c4e1b7a2f6d48e0b35a7c19d2f08e64'
const at = '2026-03-02T09:30:00.000Z'
const preview = { title: 'Cancel order 1042', details: [{ label: 'Refund', value: '€59.00' }] }
const draft = { status: 'needs_confirmation', actionId, preview, expiresAt: '2026-03-02T09:35:00.000Z' }
const subject = { userId: 'alice', reason: 'Ticket 5821: the customer asked' }

/** One example per named schema that brings none of its own. Swagger UI starts "Try it out" from these. */
export const EXAMPLES: Record<string, unknown> = {
  SessionToken: { sessionId, token: 'eyJhbGciOi…', expiresAt: '2026-03-02T09:45:00.000Z' },
  Pending: draft,
  Action: {
    ...draft,
    sessionId,
    tool: 'cancelOrder',
    risk: 'critical',
    input: { orderId: '1042' },
    locale: 'en',
    digest,
    requires: { stepUp: false, approval: false },
    createdAt: at,
    updatedAt: at
  },
  Digest: { digest },
  Press: { actions: [{ actionId, digest }] },
  // Not on the tool's own schema, where a model could copy it.
  withdraw_draftInput: { actionId },
  FindActionRequest: { actionId },
  FindStaffRequest: { staff: 'maria' },
  SearchRevocationsRequest: { userId: 'alice' },
  SearchHoldsRequest: { userId: 'alice' },
  Handoff: { handoffId: actionId, status: 'open', cause: 'requested', sessionId, createdAt: at, updatedAt: at },
  AuditEntry: {
    seq: 1207,
    at,
    event: 'confirm',
    decision: 'allowed',
    actor: pseudonym,
    sessionId,
    actionId,
    tool: 'cancelOrder',
    toolVersion: '1',
    policyVersion: '4be1f0c29a7d',
    target: 'order:1042',
    outcome: 'running'
  },
  McpRequest: { jsonrpc: '2.0', id: 1, method: 'tools/list' },
  LogTurnsRequest: { turns: [{ role: 'user', text: 'Where is my order?', id: 'm1' }] },
  SetRevocationRequest: { userId: 'alice', revoked: true },
  IdentifySubjectRequest: { pseudonym, reason: 'Case 311: suspected fraud' },
  SubjectRequest: subject,
  SetHoldRequest: { ...subject, held: true }
}

/** These say more about which fields an object needs than its `required` does. */
const FURTHER_RULES = /^(allOf|anyOf|oneOf|not|if|\$ref|minProperties|dependent\w+)$/

/** Its own example or, for an object, its required fields with theirs. Nothing if one of those has none. */
function exampleOf(schema: Schema): unknown {
  const given = schema.examples ?? schema.enum ?? [schema.const]
  if (Array.isArray(given) && given[0] !== undefined) return given[0]
  if (schema.type !== 'object' || Object.keys(schema).some((keyword) => FURTHER_RULES.test(keyword))) return undefined
  const fields = (schema.required ?? []).map((name) => [name, exampleOf(schema.properties?.[name] ?? {})])
  return fields.some(([, value]) => value === undefined) ? undefined : Object.fromEntries(fields)
}

/** Without an example of the whole body, Swagger UI makes up a value such as "string" for every optional field. */
export function withExample(name: string, body: Schema): Schema {
  const example = body.examples ? undefined : (EXAMPLES[name] ?? exampleOf(body))
  return example === undefined ? body : { ...body, examples: [example] }
}

/** Swagger UI sends an optional parameter that has an example, so an example id would filter a list down to nothing. */
export function withoutOptionalExamples(query: Schema): Schema {
  const fields = Object.entries(query.properties ?? {}).map(([name, { examples, ...field }]) => [
    name,
    examples && query.required?.includes(name) ? { ...field, examples } : field
  ])
  return { ...query, properties: Object.fromEntries(fields) }
}
