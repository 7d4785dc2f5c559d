import fastifyRateLimit, { normalizeIP } from '@fastify/rate-limit'
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify'
import type { Limits } from '../../src/base/settings.js'
import { HOUR, MINUTE } from '../../src/base/time.js'
import type { Allowance, Bucket, Limiter } from '../../src/identity/limiter.js'
import { runHook } from './stages.js'

/** Keys per limiter. A smaller store would forget a blocked key on a busy site. */
const CACHE = 100_000
/** Audit rows a minute for one sender's unauthenticated or rate-limited requests. */
const AUDITED_REFUSALS = 60

/** `toolbox` is a private instance, so that a host's own allow-list and store do not apply. */
export async function createLimiter(toolbox: FastifyInstance, limits: Limits): Promise<Limiter> {
  await toolbox.register(fastifyRateLimit, { global: false })
  // The gate counts calls, which need not be HTTP requests, so the library gets a stand-in that carries the key.
  const keyGenerator = (request: FastifyRequest): string => request.id
  const counters = new Map<Bucket, ReturnType<FastifyInstance['createRateLimit']>>()
  for (const [name, max] of Object.entries({ ...limits, refusals: AUDITED_REFUSALS })) {
    const options = {
      max: Math.min(max, Number.MAX_SAFE_INTEGER),
      timeWindow: name.endsWith('Hour') ? HOUR : MINUTE,
      keyGenerator,
      cache: CACHE
    }
    counters.set(name as Bucket, toolbox.createRateLimit(options as never))
  }
  return {
    async take(name, key, amount = 1) {
      for (let left = amount - 1; ; left--) {
        const count = await counters.get(name)?.({ id: key, routeOptions: {} } as FastifyRequest)
        const { isExceeded, max, remaining, ttlInSeconds } = count as typeof count & { isAllowed: false }
        if (isExceeded || left <= 0) return { exceeded: isExceeded, max, remaining, resetSeconds: ttlInSeconds }
      }
    }
  }
}

export function rateLimit(request: FastifyRequest): Promise<unknown> {
  return runHook(request, 'rateLimit')
}

/** An IPv6 visitor is counted by their /64, all of which is theirs. */
export const addressOf = (request: FastifyRequest): string => normalizeIP(request.ip ?? '')

export function reportAllowance(reply: FastifyReply, allowance: Allowance | undefined): void {
  if (!allowance) return
  reply.header('x-ratelimit-limit', allowance.max)
  reply.header('x-ratelimit-remaining', allowance.remaining)
  reply.header('x-ratelimit-reset', allowance.resetSeconds)
}
