import type { FastifyReply, FastifyRequest } from 'fastify'
import { tenantOf, toPrincipal } from '../../src/base/principal.js'
import { forbidden, Refusal, unavailable } from '../../src/base/refusal.js'
import type { Endpoint } from '../../src/contract/endpoint.js'
import { admitStaff, askHost } from '../../src/identity/access.js'
import { countRequest, takeAllowance } from '../../src/identity/limiter.js'
import { personKey } from '../../src/identity/people.js'
import { isService } from '../../src/identity/service-login.js'
import { looksLikeAgentToken, looksLikeVisitorToken } from '../../src/identity/tokens.js'
import { bearerToken, type Login } from '../auth/login.js'
import { exchangeOf } from '../exchange.js'
import type { Mount } from '../mount.js'
import { reportAllowance } from './rate-limit.js'
import { assertSameOrigin } from './same-origin.js'

export async function visitorTenant({ auth, gate }: Mount, request: FastifyRequest): Promise<string> {
  try {
    return tenantOf(
      toPrincipal({ userId: 'anonymous', tenantId: await askHost(() => auth.anonymousTenant?.(request)) })
    )
  } catch (error) {
    gate.report(error, 'auth.anonymousTenant')
    throw unavailable('tenant_failed', 'It could not be told whose site this visitor is on.')
  }
}

function readLogin({ gate, logins }: Mount, request: FastifyRequest): Promise<Login | undefined> {
  return logins.read(request).catch((error: unknown) => {
    if (error instanceof Refusal) throw error
    gate.report(error, 'auth.resolve')
    throw unavailable('login_failed', 'The login could not be checked.')
  })
}

/**
 * When to authenticate. A login plugin may set its user as late as `preHandler`, and a route's own hooks run after the
 * app's. Tokens need no other hook, so they are checked before the body is read.
 */
export const authenticationHook = ({ auth }: Mount, { who }: Pick<Endpoint, 'who'>): 'onRequest' | 'preHandler' =>
  auth.resolve && who !== 'agent' ? 'preHandler' : 'onRequest'

/** Establishes who is asking, refuses anybody that `who` does not include, and counts the request. */
export async function authenticate(
  mount: Mount,
  { who, guests, services, countsCalls }: Endpoint,
  request: FastifyRequest,
  reply: FastifyReply
): Promise<void> {
  const { gate } = mount
  const exchange = exchangeOf(request)
  const token = bearerToken(request)
  if (who === 'agent' || looksLikeAgentToken(token)) {
    exchange.agent = gate.tokens.verify(token)
    if (!countsCalls) reportAllowance(reply, await countRequest(gate, exchange.agent))
    if (who === 'agent' || who === 'agent-or-user') return
    // Refused even if a login cookie comes along: whatever holds this token speaks for the model.
    throw forbidden('agent_token', 'An agent token cannot do this. It needs a person’s own login.')
  }
  if (looksLikeVisitorToken(token)) {
    const guest = gate.tokens.verifyVisitor(token)
    exchange.owner = guest
    reportAllowance(reply, await countRequest(gate, guest))
    if (guests) return
    throw forbidden('visitor_token', 'A visitor token only decides on its own chat’s actions.')
  }
  const login = await readLogin(mount, request)
  if (!login) {
    if (who === 'visitor') return
    throw new Refusal('unauthenticated', 'This needs a login.')
  }
  exchange.principal = exchange.owner = login.principal
  exchange.loginExpires = login.expires
  // Before the count, so that another site cannot use up a user's allowance.
  assertSameOrigin(request, gate.settings.allowedOrigins)
  // It counts for the user whom it names.
  if (isService(login.principal) && services) return
  reportAllowance(reply, await takeAllowance(gate, 'requestsPerMinute', personKey(login.principal)))
  if (isService(login.principal)) {
    throw forbidden('service_login', 'A service only opens and renews chat sessions. This needs a person’s own login.')
  }
  if (typeof who !== 'string') exchange.staff = await admitStaff(gate, login.principal, who)
}

/** The error handler of a route that counts calls. Each refusal is audited, so it must count too. */
export function countRefused({ gate }: Mount): (error: Error, request: FastifyRequest) => Promise<never> {
  return async (error, request) => {
    const { agent } = exchangeOf(request)
    if (agent) await countRequest(gate, agent)
    throw error
  }
}
