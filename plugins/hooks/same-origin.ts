import type { FastifyRequest } from 'fastify'
import { forbidden } from '../../src/base/refusal.js'
import { bearerToken } from '../auth/login.js'

/**
 * A browser attaches cookies to requests that other sites start, so a write without a bearer token has to show where
 * it comes from. Every browser sends Origin with a write; a request with neither header is not from one.
 */
export function assertSameOrigin(request: FastifyRequest, allowedOrigins: readonly string[] = []): void {
  if (request.method === 'GET' || request.method === 'HEAD' || bearerToken(request)) return
  const { origin, 'sec-fetch-site': site } = request.headers
  if (origin && allowedOrigins.includes(origin)) return
  const isOwn = site
    ? site === 'same-origin'
    : !origin || (URL.canParse(origin) && new URL(origin).host === request.host)
  if (isOwn) return
  throw forbidden('cross_origin', 'This write comes from another origin. List that origin in `allowedOrigins`.')
}
