import type { IncomingMessage, ServerResponse } from 'node:http'
import type { FastifyInstance, FastifyRequest } from 'fastify'
import { inject, type Response } from 'light-my-request'
import { isRecord } from '../../src/base/checks.js'
import type { Logger } from '../../src/base/log.js'
import type { Principal } from '../../src/base/principal.js'
import { ToolError } from '../../src/tools/define.js'
import type { Later } from '../../src/tools/later.js'
import type { Route } from './find.js'
import type { Layout } from './layout.js'
import { toRequest, unfit } from './request.js'

/** What `execute` is given. A read has no `idempotencyKey`, and an anonymous chat no principal. */
export interface RouteCall {
  input: Record<string, unknown>
  principal: Principal | undefined
  locale: string
  idempotencyKey?: string
}

interface Caller {
  principal: Principal | undefined
  route: Route
  /** Its request was stopped at another route than the tool's. */
  misrouted?: true
}

/** Each of Fastify's scopes inherits from the one above it. */
function rootOf(scope: FastifyInstance): FastifyInstance {
  const above = Object.getPrototypeOf(scope) as FastifyInstance
  return 'addHook' in above ? rootOf(above) : scope
}

/** Not a loopback address, which some apps trust. */
const REMOTE_ADDRESS = '0.0.0.0'

/** The route answered, and not so that its effect is known. */
class InconclusiveAnswer extends Error {
  override readonly name = 'InconclusiveAnswer'
}

function bodyOf({ body, headers }: Response): unknown {
  if (body === '') return undefined
  return /^application\/([\w.-]+\+)?json\b/i.test(String(headers['content-type'])) ? JSON.parse(body) : body
}

/** A 4xx's own words, which the user would also get from the route. An HTML page is left out. */
function toToolError(response: Response): ToolError {
  const body = bodyOf(response)
  const message = isRecord(body) && [body.message, body.detail, body.error].find((text) => typeof text === 'string')
  return new ToolError(`http_${response.statusCode}`, message || `The request was refused: ${response.statusMessage}.`)
}

/** Runs the app's routes in process, with all their hooks. */
export class RouteRunner {
  /** By the request object itself, which nothing from the network can be. No header says who is calling. */
  readonly #callers = new WeakMap<IncomingMessage, Caller>()
  #closing = false

  constructor(
    private readonly app: FastifyInstance,
    private readonly log: Logger,
    /** Whose host and scheme a route sees. */
    private readonly origin: URL
  ) {
    app.addHook('preClose', async () => {
      this.#closing = true
    })
  }

  principalOf({ raw, routeOptions }: Pick<FastifyRequest, 'raw' | 'routeOptions'>): Principal | undefined {
    const caller = this.#callers.get(raw)
    // The app's `rewriteUrl` may have led it to another route than the one that the tool lists.
    return caller?.route.is(routeOptions) ? caller.principal : undefined
  }

  /** `findRoute` does not say which route it found, and knows nothing of `rewriteUrl`. Any scope may hold the other route. */
  guardOtherRoutes(): void {
    rootOf(this.app).addHook('onRequest', (request, reply, done) => {
      const caller = this.#callers.get(request.raw)
      if (!caller || caller.route.is(request.routeOptions)) return done()
      caller.misrouted = true
      void reply.code(404).send()
    })
  }

  async run(layout: Layout, call: RouteCall, ifAccepted: Later | undefined): Promise<unknown> {
    const caller: Caller = { principal: call.principal, route: layout.route }
    const response = await this.#send(layout, call, caller)
    if (caller.misrouted) throw unfit(Object.keys(layout.parts.params.properties).join(' or ') || 'the path')
    const { statusCode } = response
    const route = `${layout.route.method} ${layout.route.pattern}`
    if (statusCode === 202 && ifAccepted) return ifAccepted
    if (statusCode >= 200 && statusCode < 300 && statusCode !== 202)
      return layout.answers ? bodyOf(response) : undefined
    if (statusCode === 401) {
      this.log.warn({ route }, 'a route tool got 401: the app’s login hook must accept `principalOf(request)`')
    }
    if (statusCode >= 400 && statusCode < 500) throw toToolError(response)
    // A 202 has not finished, and a redirect may follow a write as well as lead to a login page.
    this.log.warn({ route, statusCode }, 'a route tool got an answer that is neither a success nor a refusal')
    throw new InconclusiveAnswer(`${route} answered ${statusCode}`, { cause: response.body })
  }

  #send(layout: Layout, { input, locale, idempotencyKey }: RouteCall, caller: Caller): Promise<Response> {
    // Fastify would answer 503 without running the route, which could not be told from a route's own.
    if (this.#closing) throw new ToolError('shutting_down', 'The server is shutting down. Try again.')
    const { url, sent } = toRequest(layout, input)
    const dispatch = (request: IncomingMessage, response: ServerResponse): void => {
      // Set here, because `inject` would resolve a parameter of `..` as a step up the path.
      request.url = url
      Object.assign(request.socket, { encrypted: this.origin.protocol === 'https:' })
      this.#callers.set(request, caller)
      this.app.routing(request, response)
    }
    return inject(dispatch, {
      method: layout.route.method,
      url: '/',
      remoteAddress: REMOTE_ADDRESS,
      headers: {
        host: this.origin.host,
        accept: 'application/json',
        'accept-language': locale,
        'user-agent': 'fastify-toolgate',
        ...(idempotencyKey && { 'idempotency-key': idempotencyKey })
      },
      ...((layout.parts.body.given || Object.keys(sent.body).length > 0) && { payload: sent.body })
    })
  }
}
