import type { FastifyRequest } from 'fastify'
import { runHook } from './stages.js'

/** Loads the caller's rows and answers a retry; otherwise checks modes, budgets, ownership and the tool's own rules. */
export function policy(request: FastifyRequest): Promise<unknown> {
  return runHook(request, 'policy')
}
