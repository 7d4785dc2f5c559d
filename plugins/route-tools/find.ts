// Which of the app's routes a tool lists, and whether a request has reached that one.
import Fastify, { type FastifyInstance, type FastifyRequest, type RouteOptions } from 'fastify'
import { ensure } from '../../src/base/checks.js'
import { shapeOf, withoutExpressions } from './address.js'
import type { Method } from './define.js'

/** A route as `onRoute` showed it. */
export interface DeclaredRoute {
  url: string
  options: RouteOptions
  /** Where it was declared, and so which shared schemas it can refer to, and who validates its requests. */
  scope: FastifyInstance
}

export interface Route {
  method: Method
  pattern: string
  /** Absent if it was declared where the plugin could not see it. Its schemas are then unknown. */
  declared: DeclaredRoute | undefined
  is(reached: FastifyRequest['routeOptions']): boolean
  /** What the app's router reads from an address. Nothing if it leads to no route, or to a narrower sibling. */
  read(url: string): { params: Record<string, unknown>; searchParams: Record<string, unknown> } | undefined
}

/** A regular expression as a host constraint, in the ways that Fastify's versions print it. */
const HOST_PATTERN = /"host":(\{\}|"\/)/

const withoutSlash = (url: string): string => url.replace(/\/$/, '')
/** Routes of one family differ only in their parameters' names and expressions, a final slash or constraints. */
const familyOf = (url: string): string => withoutSlash(shapeOf(withoutExpressions(url)))

const isConstrained = ({ options }: DeclaredRoute): boolean => Object.keys(options.constraints ?? {}).length > 0

/** Watches the app declare the listed routes, and those that could be taken for them. */
export class RouteFinder {
  readonly #seen: DeclaredRoute[] = []
  /** In a route's `config`, the only part of its declaration that a request can be told apart by. */
  readonly #mark = Symbol('fastify-toolgate route')

  constructor(
    private readonly app: FastifyInstance,
    listed: readonly string[],
    /** The Host header of a tool's request. */
    private readonly host: string
  ) {
    const families = new Set(listed.map(familyOf))
    const see = (scope: FastifyInstance, options: RouteOptions): void => {
      if (!families.has(familyOf(options.url))) return
      const route = { scope, options, url: options.url }
      this.#seen.push(route)
      options.config = { ...options.config, [this.#mark]: route }
    }
    app.addHook('onRoute', function (options) {
      see(this, options)
    })
  }

  /** Call it once the app is ready. */
  find(method: Method, url: string): Route {
    const family = this.#seen.filter(
      (seen) => [seen.options.method].flat().includes(method) && familyOf(seen.url) === familyOf(url)
    )
    // Fastify also serves a prefix's `/` with a slash, and leaves that second path in the route's options.
    const twins = family.filter((seen) => this.#isSame(seen.url, url) || this.#isSame(seen.options.url, url))
    const declared = twins.find((twin) => !isConstrained(twin))
    ensure(
      declared || this.app.hasRoute({ method, url }),
      `the app has no route ${method} ${url}. Give its full path, with every prefix, and a final slash only if it has one.`
    )
    const pattern = declared?.url ?? url
    this.#ensureNoTwinForHost(method, pattern, twins, declared !== undefined)
    const narrower = pattern === withoutExpressions(pattern) ? routerOfNarrower(family) : undefined
    return {
      method,
      pattern,
      declared,
      is: ({ config, url: reached = '' }) =>
        declared
          ? Reflect.get(config ?? {}, this.#mark) === declared
          : withoutSlash(shapeOf(reached)) === withoutSlash(shapeOf(pattern)),
      read: (address) =>
        narrower?.findRoute({ method: 'GET', url: address })
          ? undefined
          : (this.app.findRoute({ method, url: address, constraints: { host: this.host } }) ?? undefined)
    }
  }

  #isSame(one: string, other: string): boolean {
    const { ignoreTrailingSlash, routerOptions } = this.app.initialConfig
    const spell = ignoreTrailingSlash || routerOptions?.ignoreTrailingSlash ? withoutSlash : String
    return spell(shapeOf(one)) === spell(shapeOf(other))
  }

  /** The router prefers a route whose constraint fits, so such a twin would get every request of the tool. */
  #ensureNoTwinForHost(method: Method, url: string, twins: DeclaredRoute[], isSeen: boolean): void {
    const { app, host } = this
    const fitsHost = ({ options: { constraints } }: DeclaredRoute): boolean =>
      constraints?.host instanceof RegExp && !constraints.version && host.search(constraints.host) >= 0
    ensure(
      !twins.some(fitsHost) && !app.hasRoute({ method, url, constraints: { host } }),
      `a twin of its route with a host constraint would get its requests, which are for ${host}. Use defineTool.`
    )
    // Between two routes that it has not seen, the plugin cannot tell. Only the router's listing shows that there may be two.
    ensure(
      isSeen || !HOST_PATTERN.test(app.printRoutes({ method })),
      'the app has routes for a pattern of hosts, and one may be a twin of its route. ' +
        'Await the plugin’s registration before you declare the route, in the same scope or one above.'
    )
  }
}

/** The router tries `/pages/:slug(^\d+$)` before `/pages/:slug`, and reads the same parameters for both. */
function routerOfNarrower(family: DeclaredRoute[]): FastifyInstance | undefined {
  const urls = family.filter((seen) => !isConstrained(seen) && seen.url !== withoutExpressions(seen.url))
  if (urls.length === 0) return undefined
  // Never listens. The app's own router has already judged the expressions.
  const router = Fastify({ routerOptions: { allowUnsafeRegex: true } })
  for (const { url } of urls) router.get(url, () => {})
  return router
}
