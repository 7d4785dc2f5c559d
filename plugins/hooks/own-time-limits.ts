import type { FastifyInstance } from 'fastify'

const LONGEST_TIMER_MS = 2 ** 31 - 1

/**
 * A host's `handlerTimeout` stops nothing: it answers 503 while the write goes on, which reads as "nothing happened".
 * Every step on these routes has a time limit of its own, and an answer for passing it.
 */
export function keepOwnTimeLimits(scope: FastifyInstance): void {
  const { handlerTimeout } = scope.initialConfig as { handlerTimeout?: number }
  scope.addHook('onRoute', (route) => {
    // A route cannot switch it off, and a host without one should not pay for a timer.
    if (route.handlerTimeout ?? handlerTimeout) route.handlerTimeout = LONGEST_TIMER_MS
  })
}
