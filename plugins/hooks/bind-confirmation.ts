import type { FastifyRequest } from 'fastify'
import { runHook } from './stages.js'

/** Builds a write's preview and finds whose agreement it needs. A draft's digest binds the confirmation to them. */
export function bindConfirmation(request: FastifyRequest): Promise<unknown> {
  return runHook(request, 'bindConfirmation')
}
