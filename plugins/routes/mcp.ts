import type { FastifyReply, FastifyRequest } from 'fastify'
import { serveMcp } from '../../src/adapters/mcp/serve.js'
import type { Settings } from '../../src/app/settings.js'
import { forbidden } from '../../src/base/refusal.js'
import type { Agent } from '../../src/identity/tokens.js'
import type { Mount } from '../mount.js'
import { whileConnected } from '../reply.js'
import { idempotencyKeyOf } from './tools.js'

const LOOPBACK = /^https?:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/
const PROTOCOL_HEADERS = ['content-type', 'mcp-protocol-version', 'mcp-method', 'mcp-name']
const EVENT_STREAM = 'text/event-stream'

/** MCP requires this against DNS rebinding, where Origin and Host agree, so the Host header vouches for nothing. */
function assertKnownOrigin({ headers: { origin }, host }: FastifyRequest, settings: Settings): void {
  const { allowedOrigins = [], publicUrl } = settings
  if (origin === undefined || allowedOrigins.includes(origin)) return
  if (publicUrl ? origin === new URL(publicUrl).origin : LOOPBACK.test(origin) && origin.endsWith(`//${host}`)) return
  throw forbidden('cross_origin', 'This request comes from another origin. List that origin in `allowedOrigins`.')
}

function toWebRequest(request: FastifyRequest, signal: AbortSignal): Request {
  const given = PROTOCOL_HEADERS.filter((name) => name in request.headers)
  const headers = given.map((name): [string, string] => [name, String(request.headers[name])])
  // The server answers 406 unless both are named. `bodyFor` gives the client the one that it asked for.
  headers.push(['accept', `application/json, ${EVENT_STREAM}`])
  // The server reads nothing from the address, and a client's Host header need not make a valid one.
  return new Request('http://localhost/mcp', { method: 'POST', headers, signal })
}

/** The server sends nothing ahead of a result, so a stream of one message is plain JSON, unless the client names streams. */
async function bodyFor(
  { headers }: FastifyRequest,
  response: Response
): Promise<{ type: string | null; text: string }> {
  const [type, text] = [response.headers.get('content-type'), await response.text()]
  if (!type?.startsWith(EVENT_STREAM) || headers.accept?.toLowerCase().includes(EVENT_STREAM)) return { type, text }
  const [message, ...more] = text.split('\n').filter((line) => line.startsWith('data: '))
  return message && more.length === 0
    ? { type: 'application/json', text: message.slice('data: '.length) }
    : { type, text }
}

export async function answerMcp(
  { gate, scope }: Mount,
  agent: Agent,
  body: unknown,
  reply: FastifyReply
): Promise<FastifyReply> {
  const { request } = reply
  assertKnownOrigin(request, gate.settings)
  const address = gate.settings.publicUrl ?? `${request.protocol}://${request.host}${scope.prefix}`
  const caller = { gate, agent, publicUrl: address.replace(/\/$/, ''), key: idempotencyKeyOf(request) }
  const response = await serveMcp(caller, toWebRequest(request, whileConnected(reply)), body)
  const { type, text } = await bodyFor(request, response)
  if (type) reply.header('content-type', type)
  return reply
    .code(response.status)
    .header('cache-control', 'no-store')
    .send(text || undefined)
}
