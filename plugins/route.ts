import type { TObject } from '@sinclair/typebox'
import type { FastifyReply, FastifyRequest, RouteShorthandOptions } from 'fastify'
import type { Owner } from '../src/actions/load.js'
import type { Reader } from '../src/actions/read.js'
import type { Gate } from '../src/app/gate.js'
import { toCode } from '../src/audit/filters.js'
import { asRefusal } from '../src/audit/refusals.js'
import { asUuid } from '../src/base/ids.js'
import type { Principal } from '../src/base/principal.js'
import type { Schema } from '../src/base/schema.js'
import { checkerFor } from '../src/base/validation.js'
import { type Answer, type Endpoint, type Operation, operationsOf, type Part } from '../src/contract/endpoint.js'
import type { Staff } from '../src/identity/access.js'
import type { Agent } from '../src/identity/tokens.js'
import { MAX_INPUT_BYTES } from '../src/tools/input.js'
import { exchangeOf } from './exchange.js'
import { authenticate, authenticationHook, countRefused } from './hooks/authenticate.js'
import type { Mount } from './mount.js'
import { sendJson } from './reply.js'

/** Keeps a route out of the host's OpenAPI document, and out of its per-IP limit, which would see an agent service as one client. */
export const APART_FROM_HOST = { schema: { hide: true }, config: { rateLimit: false } } as RouteShorthandOptions

interface Credentials {
  agent: { agent: Agent }
  user: { principal: Principal; owner: Owner }
  'agent-or-user': Reader & { principal?: Principal }
  visitor: { principal: Principal | undefined; loginExpires: number | undefined }
}

type Context<E extends Endpoint> = (E['who'] extends keyof Credentials ? Credentials[E['who']] : { staff: Staff }) & {
  id: E['path'] extends `${string}:id${string}` ? string : undefined
  query: Part<E, 'query'>
  body: Part<E, 'body'>
  request: FastifyRequest
  reply: FastifyReply
}

/** Refusals are audited under the same event names as the changes that they would have been. */
const EVENTS: Record<string, string> = {
  openSession: 'session_open',
  renewToken: 'session_renew',
  closeSession: 'session_close',
  confirmAction: 'confirm',
  confirmActions: 'confirm',
  declineAction: 'decline',
  undoAction: 'undo',
  undoAsOperator: 'undo',
  approveAction: 'approve',
  rejectAction: 'reject',
  settleAction: 'settle',
  setMode: 'mode',
  setRevocation: 'revoke',
  rollBack: 'rollback'
}

type Handler<Result> = (request: FastifyRequest, reply: FastifyReply) => Result

/** Not async: a handler that resolves to its reply makes Fastify watch the response's stream, which is slow. */
export function answering(gate: Gate, answer: Handler<Promise<void>>): Handler<void> {
  return (request, reply) => {
    answer(request, reply).catch((error: unknown) => void reply.send(asRefusal(gate, error)))
  }
}

/** A query is all text, which people also type: an integer is converted, and a choice may be in words (`List holds`). */
function fromText({ type, enum: choices }: Schema, text: string): unknown {
  if (type === 'integer') return /^-?\d+$/.test(text) ? Number(text) : text
  return Array.isArray(choices) && choices.includes(toCode(text)) ? toCode(text) : text
}

function queryReader(schema: TObject): (query: object) => unknown {
  const check = checkerFor(schema)
  return (query) => {
    const fields = Object.entries(query).map(([name, value]: [string, unknown]) => {
      const field = schema.properties[name]
      return [name, field && typeof value === 'string' ? fromText(field, value) : value]
    })
    return check(Object.fromEntries(fields))
  }
}

type Handle<E extends Endpoint> = (context: Context<E>) => Promise<Answer<E> | FastifyReply> | Answer<E>
type Handlers<Module> = {
  [Id in keyof Module as Module[Id] extends Endpoint ? Id : never]: Handle<Extract<Module[Id], Endpoint>>
}

function route(mount: Mount, endpoint: Operation, handle: (context: object) => unknown): void {
  const { scope, gate } = mount
  const readQuery = endpoint.query && queryReader(endpoint.query)
  const readBody = endpoint.body && !endpoint.checksBody ? checkerFor(endpoint.body) : undefined
  const usualStatus = Number(Object.keys(endpoint.responses)[0])
  const event = EVENTS[endpoint.id] ?? endpoint.id.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)
  const refuse = (error: unknown): never => {
    throw asRefusal(gate, error)
  }
  const answer = async (request: FastifyRequest, reply: FastifyReply): Promise<void> => {
    // The host's prefix may have parameters too.
    const id = endpoint.path.includes(':id') ? asUuid((request.params as { id: string }).id) : undefined
    const query = readQuery?.(request.query as object)
    const body = readBody?.(request.body === undefined ? {} : request.body)
    const result = await handle({ id, query, body, request, reply, ...exchangeOf(request) })
    if (result === undefined || result === reply) return
    sendJson(reply, reply.statusCode === 200 ? usualStatus : reply.statusCode, result)
  }
  const hooks: Record<'onRequest' | 'preHandler', Handler<Promise<unknown>>[]> = {
    onRequest: [async (request) => exchangeOf(request, event)],
    preHandler: []
  }
  hooks[authenticationHook(mount, endpoint)].push((request, reply) =>
    authenticate(mount, endpoint, request, reply).catch(refuse)
  )
  scope.route({
    ...APART_FROM_HOST,
    method: endpoint.method,
    url: endpoint.path,
    bodyLimit: endpoint.bodyLimit ?? MAX_INPUT_BYTES,
    exposeHeadRoute: false,
    ...(endpoint.countsCalls && { errorHandler: countRefused(mount) }),
    ...hooks,
    handler: answering(gate, answer)
  })
}

/**
 * Serves each endpoint of a module of the contract: authenticated, rate-limited and strictly validated. A handler's value
 * is sent with the endpoint's first status, unless it has set another or returns the reply itself.
 */
export function serve<Module extends object>(mount: Mount, module: Module, handlers: Handlers<Module>): void {
  for (const endpoint of operationsOf(module)) route(mount, endpoint, Reflect.get(handlers, endpoint.id) as never)
}
