import { Type } from '@sinclair/typebox'
import type { FastifyInstance, FastifySchema } from 'fastify'
import { MAX_KEY_LENGTH } from '../../src/calls/admit.js'
import { Id } from '../../src/contract/common.js'
import type { Audience, Operation } from '../../src/contract/endpoint.js'
import { withoutOptionalExamples } from './examples.js'
import { answerSchema, requestSchema } from './schemas.js'

const STATUS_TEXT: Record<string, string> = {
  200: 'Done.',
  201: 'Created.',
  202: 'Nothing has run yet: a person decides next.'
}
const description = 'Send the same key with a retry to get the known answer.'
const KEY_HEADER = Type.Object({
  'Idempotency-Key': Type.Optional(Type.String({ minLength: 1, maxLength: MAX_KEY_LENGTH, description }))
})
const JsonRpcError = Type.Object({
  jsonrpc: Type.Literal('2.0'),
  id: Type.Optional(Type.Unknown()),
  error: Type.Object({ code: Type.Integer(), message: Type.String(), data: Type.Optional(Type.Unknown()) })
})

function security(who: Audience): Record<string, string[]>[] {
  const [agent, login] = [{ agentToken: [] }, { login: [] }]
  if (typeof who !== 'string') return [login]
  return { agent: [agent], user: [login], 'agent-or-user': [agent, login], visitor: [login, {}] }[who]
}

/** MCP has answers of its own, beside the gate's refusals. */
function protocolAnswers(app: FastifyInstance): object {
  const error = { 'application/json': { schema: answerSchema(app, JsonRpcError, 'JsonRpcError') } }
  const problem = { 'application/problem+json': { schema: { $ref: 'Problem' } } }
  return {
    202: { description: 'A notification was accepted.', type: 'null' },
    400: { description: '`invalid_input`, or a JSON-RPC error.', content: { ...problem, ...error } },
    '4xx': { description: 'A JSON-RPC error.', content: error }
  }
}

export function routeSchema(app: FastifyInstance, endpoint: Operation): FastifySchema {
  const { id, who, path, query, body, produces } = endpoint
  const name = id.replace(/^./, (letter) => letter.toUpperCase())
  const roles = typeof who === 'string' ? undefined : `Needs the role ${who.map((role) => `\`${role}\``).join(' or ')}.`
  const answers = Object.entries(endpoint.responses).map(([status, given]) => {
    const schema = answerSchema(app, given, produces ? undefined : `${name}Answer`)
    const content = Object.fromEntries((produces ?? ['application/json']).map((type) => [type, { schema }]))
    return [status, { description: STATUS_TEXT[status], content }]
  })
  return {
    operationId: id,
    tags: [endpoint.tag],
    summary: endpoint.summary,
    description: [endpoint.description, roles].filter(Boolean).join(' '),
    security: security(who),
    ...(path.includes(':id') && { params: requestSchema(app, Type.Object({ id: Id })) }),
    ...(query && { querystring: requestSchema(app, withoutOptionalExamples(query)) }),
    ...(body && { body: requestSchema(app, body, `${name}Request`) }),
    ...(endpoint.takesIdempotencyKey && { headers: KEY_HEADER }),
    ...endpoint.extensions,
    response: { ...Object.fromEntries(answers), ...(id === 'mcp' && protocolAnswers(app)) }
  }
}
