import { RUN_REFUSALS } from '../../src/contract/actions.js'
import type { Audience, Endpoint } from '../../src/contract/endpoint.js'
import { Pending, Shadowed, Succeeded } from '../../src/contract/outcome.js'
import { PROBLEMS, Problem, type ProblemCode } from '../../src/contract/problem.js'
import { MAX_KEY_LENGTH } from '../../src/pipeline/admission.js'
import { Refusal } from '../../src/refusal.js'
import { closeSchema } from '../../src/tools/schema.js'
import type { Tool } from '../../src/tools/tool.js'
import type { Components } from './components.js'

/** A route as @fastify/swagger reads it. */
export interface Operation {
  method: Endpoint['method']
  url: string
  schema: object
}

const ALWAYS: ProblemCode[] = [
  'invalid_input',
  'unauthenticated',
  'token_expired',
  'forbidden',
  'rate_limited',
  'unavailable'
]
const ANY_CALL: ProblemCode[] = [
  'too_large',
  'unknown_tool',
  'denied',
  'tool_failed',
  'tool_error',
  'budget_exceeded',
  'session_halted'
]
const STATUS_TEXT: Record<string, string> = {
  200: 'Done.',
  201: 'Created.',
  202: 'Nothing has run yet: a person decides next.'
}
const IDEMPOTENCY_KEY = {
  type: 'object',
  properties: {
    'Idempotency-Key': {
      type: 'string',
      minLength: 1,
      maxLength: MAX_KEY_LENGTH,
      description: 'Send the same key with a retry to get the known answer.'
    }
  }
}

const shared = (name: string): object => ({ $ref: `${name}#` })

function security(who: Audience): object[] {
  const [agent, login] = [{ agentToken: [] }, { login: [] }]
  if (typeof who !== 'string') return [login]
  return { agent: [agent], user: [login], 'agent-or-user': [agent, login], visitor: [login, {}] }[who]
}

function answer(status: string | number, name: string, types: readonly string[] = ['application/json']): object {
  return {
    description: STATUS_TEXT[status],
    content: Object.fromEntries(types.map((type) => [type, { schema: shared(name) }]))
  }
}

/** One response per status, which names its codes and shows the first. */
function refusals(components: Components, codes: readonly ProblemCode[]): Record<number, object> {
  const schema = shared(components.addAnswer(Problem, ''))
  const byStatus = new Map<number, ProblemCode[]>()
  for (const code of new Set([...ALWAYS, ...codes]))
    byStatus.set(PROBLEMS[code][0], [...(byStatus.get(PROBLEMS[code][0]) ?? []), code])
  const responses = [...byStatus].map(([status, list]) => {
    const description = list.map((code) => `\`${code}\`: ${PROBLEMS[code][1]}.`).join(' ')
    const first = list[0] as ProblemCode
    const example = new Refusal(first, `${PROBLEMS[first][1]}.`).toProblem()
    return [status, { description, content: { 'application/problem+json': { schema, example } } }]
  })
  return Object.fromEntries(responses)
}

export function describeEndpoint(components: Components, endpoint: Endpoint): Operation {
  const { id, who, params, query, body } = endpoint
  const name = id.replace(/^./, (letter) => letter.toUpperCase())
  const roles = typeof who === 'string' ? undefined : `Needs the role ${who.map((role) => `\`${role}\``).join(' or ')}.`
  const answers = Object.entries(endpoint.responses).map(([status, schema]) => [
    status,
    answer(status, components.addAnswer(schema, `${name}Answer`), endpoint.produces)
  ])
  const schema = {
    operationId: id,
    tags: [endpoint.tag],
    summary: endpoint.summary,
    description: [endpoint.description, roles].filter(Boolean).join(' ') || undefined,
    security: security(who),
    ...(params && { params: closeSchema(params) }),
    ...(query && { querystring: closeSchema(query) }),
    ...(body && { body: shared(components.addRequest(body, `${name}Request`)) }),
    ...(endpoint.takesIdempotencyKey && { headers: IDEMPOTENCY_KEY }),
    response: {
      ...Object.fromEntries(answers),
      ...refusals(components, [...(endpoint.refusals ?? []), ...(body ? (['too_large'] as const) : [])])
    }
  }
  return { method: endpoint.method, url: endpoint.path, schema }
}

export function describeToolRoute(components: Components, tool: Tool, operationId: string): Operation {
  const { name, risk, writes } = tool
  const output = components.ref(components.addClosed(tool.output, `${name}Output`))
  const { status } = Succeeded.properties
  const succeeded = writes
    ? { type: 'object', required: ['status', 'actionId'], properties: { ...Succeeded.properties, output } }
    : { type: 'object', required: ['status', 'output'], properties: { status, output } }
  const result = components.addAnswer(writes ? { oneOf: [succeeded, Shadowed] } : succeeded, `${name}Result`)
  const codes: ProblemCode[] = [...ANY_CALL]
  if (risk !== 'public') codes.push('login_required', 'not_found')
  if (writes) codes.push(...RUN_REFUSALS, 'expired', 'idempotency_mismatch')
  const schema = {
    operationId,
    tags: ['Tools'],
    summary: `${name} (${risk} ${writes ? 'write' : 'read'})`,
    description: tool.description,
    'x-risk': risk,
    'x-tool-version': tool.version,
    security: security('agent'),
    body: shared(components.addClosed(tool.input, `${name}Input`)),
    ...(writes && { headers: IDEMPOTENCY_KEY }),
    response: {
      200: answer(200, result),
      ...(writes && { 202: answer(202, components.addAnswer(Pending, '')) }),
      ...refusals(components, codes)
    }
  }
  return { method: 'POST', url: `/tools/${name}`, schema }
}
