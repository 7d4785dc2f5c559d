import type { FastifyRequest } from 'fastify'
import { asRefusal } from '../../src/audit/refusals.js'
import type { Call } from '../../src/calls/call.js'
import { runStages, type Stage } from '../../src/calls/stages.js'
import { exchangeOf } from '../exchange.js'

/** Runs one hook's part of the stage list on the request's call. */
export async function runHook(request: FastifyRequest, hook: Stage['hook']): Promise<Call> {
  const call = exchangeOf(request).call as Call
  call.request.input = request.body
  try {
    await runStages(call, hook)
  } catch (error) {
    throw asRefusal(call.gate, error)
  }
  return call
}

/** Before the body is read: whether this chat has the tool at all. */
export function admit(request: FastifyRequest): Promise<unknown> {
  return runHook(request, 'admit')
}

/** In place of Fastify's validation, which would coerce values and drop unknown fields. */
export function validate(request: FastifyRequest): Promise<unknown> {
  return runHook(request, 'validate')
}
