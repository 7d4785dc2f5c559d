import { Type } from '@sinclair/typebox'
import { mapSubschemas, type Schema } from '../../src/base/schema.js'
import { RUN_REFUSALS } from '../../src/contract/actions.js'
import type { Operation } from '../../src/contract/endpoint.js'
import { ENDPOINTS } from '../../src/contract/index.js'
import { Pending, Shadowed, Succeeded, Underway } from '../../src/contract/outcome.js'
import type { ProblemCode } from '../../src/contract/problem.js'
import type { Tool } from '../../src/tools/tool.js'
import { WITHDRAW_DRAFT } from '../../src/tools/withdraw-draft.js'
import { withExample } from './examples.js'
import { POINTER } from './schemas.js'

const Unfinished = Type.Union([Pending, Underway], { $id: 'Unfinished' })
/** Generators make a method of each operationId, after dropping its case and punctuation. */
const methodName = (id: string): string => id.toLowerCase().replace(/[_-]/g, '')

function refusalsOf({ name, builtIn, risk, writes }: Tool): ProblemCode[] {
  const codes: ProblemCode[] = [
    'unknown_tool',
    'denied',
    'tool_failed',
    'tool_error',
    'budget_exceeded',
    'session_halted',
    'with_staff'
  ]
  if (risk !== 'public') codes.push('login_required', 'not_found')
  if (writes) codes.push(...RUN_REFUSALS, 'expired', 'idempotency_mismatch')
  if (builtIn && name === WITHDRAW_DRAFT) codes.push('not_found', 'not_pending')
  return codes
}

/**
 * Each tool as an endpoint that only refers to its schemas. @fastify/swagger must not see those: it drops
 * `patternProperties` and whatever stands beside a `$ref`, and takes a field named `$ref` for a reference.
 */
export function describeTools(tools: readonly Tool[]): { endpoints: Operation[]; schemas: Record<string, Schema> } {
  const schemas: Record<string, Schema> = {}
  const add = (name: string, { $defs = {}, ...schema }: Schema) => {
    const repoint = (node: Schema): Schema => ({
      ...mapSubschemas(node, repoint),
      ...(node.$ref && { $ref: node.$ref.replace('#/$defs/', `${POINTER}${name}.`) })
    })
    for (const [part, definition] of Object.entries($defs)) schemas[`${name}.${part}`] = repoint(definition)
    schemas[name] = repoint(schema)
    return Type.Unsafe({ $ref: `#/definitions/${name}` })
  }
  const taken = new Set(ENDPOINTS.map(({ id }) => methodName(id)))
  const endpoints = tools.map((tool): Operation => {
    const { name, risk, writes } = tool
    let id = name
    while (taken.has(methodName(id))) id += 'Tool'
    taken.add(methodName(id))
    add(`${name}Output`, tool.output)
    const output = { $ref: `${POINTER}${name}Output` }
    const succeeded = writes
      ? { type: 'object', required: ['status', 'actionId'], properties: { ...Succeeded.properties, output } }
      : { type: 'object', required: ['status', 'output'], properties: { status: Succeeded.properties.status, output } }
    // Many generators read every 2xx answer as the first one's schema, so that one has the 202 too.
    const others = [Shadowed, Pending, Underway].map(({ $id }) => ({ $ref: POINTER + $id }))
    const result = add(`${name}Result`, writes ? { oneOf: [succeeded, ...others] } : succeeded)
    return {
      id,
      method: 'POST',
      path: `/tools/${name}`,
      who: 'agent',
      tag: 'Tools',
      summary: `${name} (${risk} ${writes ? 'write' : 'read'})`,
      description: tool.ownDescription,
      extensions: { 'x-risk': risk, 'x-tool-version': tool.version },
      body: add(`${name}Input`, withExample(`${name}Input`, tool.input)),
      takesIdempotencyKey: writes,
      responses: writes ? { 200: result, 202: Unfinished } : { 200: result },
      refusals: refusalsOf(tool)
    }
  })
  return { endpoints, schemas }
}
