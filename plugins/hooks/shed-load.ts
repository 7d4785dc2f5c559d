import type { FastifyReply, FastifyRequest, HookHandlerDoneFunction } from 'fastify'
import type { Gate } from '../../src/app/gate.js'
import { OVERLOADED } from '../../src/identity/limiter.js'

const BODY = JSON.stringify(OVERLOADED.toProblem())
const HEADERS = {
  'content-type': 'application/problem+json; charset=utf-8',
  'cache-control': 'no-store',
  'retry-after': String(OVERLOADED.extras.retryAfterSeconds)
}

/**
 * Goes first, and has its answer ready: in a flood, whatever a refusal costs is taken from the requests let in.
 * It answers at the end of the event loop's turn. Refused at once, clients would be back within the same turn, which
 * then lasts for seconds, and no timer or queued statement runs meanwhile.
 */
export const shedLoad =
  ({ store }: Gate) =>
  (_request: FastifyRequest, reply: FastifyReply, done: HookHandlerDoneFunction): void => {
    if (store.overloaded) setImmediate(() => reply.code(OVERLOADED.statusCode).headers(HEADERS).send(BODY))
    else done()
  }
