import type { FastifyReply } from 'fastify'
import type { Refusal } from '../src/base/refusal.js'
import { STEP_UP_SECONDS } from '../src/rules/evidence.js'
import { bearerToken } from './auth/login.js'

/** Sent as text, so that neither a host's preSerialization hook nor a coercing serializer can alter an answer. */
export function sendJson(reply: FastifyReply, status: number, body: unknown, type = 'application/json'): FastifyReply {
  return reply
    .code(status)
    .header('content-type', `${type}; charset=utf-8`)
    .header('cache-control', 'no-store')
    .send(JSON.stringify(body))
}

const LACKS_RIGHTS: unknown[] = ['role', 'agent_token', 'visitor_token', 'service_login']

/** As RFC 6750 and RFC 9470 describe it. A request without a token is told of no error. */
function challenge({ code, statusCode, extras }: Refusal, hasToken: boolean): string | undefined {
  if (code === 'step_up_required')
    return `Bearer error="insufficient_user_authentication", max_age="${STEP_UP_SECONDS}"`
  if (hasToken && (code === 'unauthenticated' || code === 'token_expired')) return 'Bearer error="invalid_token"'
  if (hasToken && code === 'forbidden' && LACKS_RIGHTS.includes(extras.reason))
    return 'Bearer error="insufficient_scope"'
  return statusCode === 401 ? 'Bearer realm="toolgate"' : undefined
}

export function sendProblem(reply: FastifyReply, refusal: Refusal): FastifyReply {
  const problem = refusal.toProblem()
  const demand = challenge(refusal, bearerToken(reply.request) !== undefined)
  if (demand) reply.header('www-authenticate', demand)
  if (problem.retryAfterSeconds) reply.header('retry-after', problem.retryAfterSeconds)
  return sendJson(reply, problem.status, problem, 'application/problem+json')
}

/** Aborts if the client goes away before it is answered. */
export function whileConnected({ raw }: FastifyReply): AbortSignal {
  const connection = new AbortController()
  if (raw.destroyed) connection.abort()
  raw.once('close', () => raw.writableEnded || connection.abort())
  return connection.signal
}
