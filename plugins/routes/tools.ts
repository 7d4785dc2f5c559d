import type { FastifyRequest, RouteShorthandOptions } from 'fastify'
import { Call } from '../../src/calls/call.js'
import { conclude } from '../../src/calls/stages.js'
import { MAX_INPUT_BYTES } from '../../src/tools/input.js'
import { bearerToken } from '../auth/login.js'
import { exchangeOf } from '../exchange.js'
import { sendCallResult } from '../hooks/answer-errors.js'
import { bindConfirmation } from '../hooks/bind-confirmation.js'
import { policy } from '../hooks/policy.js'
import { rateLimit } from '../hooks/rate-limit.js'
import { shedLoad } from '../hooks/shed-load.js'
import { admit, runHook, validate } from '../hooks/stages.js'
import type { Mount } from '../mount.js'
import { APART_FROM_HOST, answering } from '../route.js'

/** The header's specification writes a key as a quoted string, and most clients send it bare. */
export function idempotencyKeyOf(request: FastifyRequest): string | undefined {
  const given = request.headers['idempotency-key'] as string | undefined
  return /^"((?:[^"\\]|\\["\\])*)"$/.exec(given ?? '')?.[1]?.replace(/\\(.)/g, '$1') ?? given
}

/** One route per tool, with the stages of a call as its hooks. */
export function toolRoutes({ scope, gate }: Mount): void {
  const options = (known?: string): RouteShorthandOptions => {
    async function authenticate(request: FastifyRequest): Promise<void> {
      const name = known ?? (request.params as { '*': string })['*']
      const exchange = exchangeOf(request, 'call')
      exchange.call = new Call(gate, gate.tokens.verify(bearerToken(request)), { name, key: idempotencyKeyOf(request) })
    }
    return {
      ...APART_FROM_HOST,
      bodyLimit: MAX_INPUT_BYTES,
      onRequest: [shedLoad(gate), authenticate, rateLimit, admit],
      preValidation: validate,
      preHandler: [policy, bindConfirmation]
    }
  }
  const handler = answering(gate, async (request, reply) => {
    const call = await runHook(request, 'handler')
    sendCallResult(reply, call, conclude(call))
  })

  for (const name of gate.tools.keys()) scope.post(`/tools/${name}`, options(name), handler)
  // A name that the model made up is refused, audited and counted like any other call.
  scope.post('/tools/*', options(), handler)
}
