import type { FastifyInstance } from 'fastify'
import { ensure, explaining } from '../../src/base/checks.js'
import type { Logger } from '../../src/base/log.js'
import type { Catalogue } from '../../src/tools/catalogue.js'
import { type ToolDefinition, ToolError } from '../../src/tools/define.js'
import { type Later, later } from '../../src/tools/later.js'
import { asInput } from '../../src/tools/schemas.js'
import { compileTool, type Tool } from '../../src/tools/tool.js'
import { METHODS, type Method, type RouteTool } from './define.js'
import { RouteFinder } from './find.js'
import { layOut } from './layout.js'
import { routeJudge } from './rehearse.js'
import { type RouteCall, RouteRunner } from './run.js'

type Listed = ToolDefinition | RouteTool

export const isRouteTool = (tool: Listed): tool is RouteTool =>
  typeof tool === 'object' && tool !== null && 'route' in tool

function parseRoute({ route }: RouteTool): { method: Method; url: string } {
  const [, name, url = ''] = /^(\w+) (\/\S*)$/.exec(route) ?? []
  const method = METHODS.find((known) => known === name)
  ensure(method, `its route must be one of ${METHODS.join(', ')} and a full path, such as "GET /api/tasks/:id".`)
  return { method, url }
}

const laterOf = ({ acceptedWithinSeconds: withinSeconds }: RouteTool): Later | undefined =>
  withinSeconds === undefined ? undefined : later({ withinSeconds })

function notReady(): never {
  throw new ToolError('not_ready', 'The app’s routes have not been loaded. Await app.ready() first.')
}

function withoutRoute(tool: RouteTool): ToolDefinition {
  const { route, acceptedWithinSeconds, ...fields } = tool
  const { method } = parseRoute(tool)
  const isRead = ['public', 'personal'].includes(fields.risk)
  ensure(!(isRead && laterOf(tool)), 'a read has no later outcome. Remove `acceptedWithinSeconds`.')
  ensure(!('execute' in fields), 'its route is what it executes. Remove `execute`, or use defineTool.')
  ensure(
    !('transaction' in fields),
    'its route does not run in the gate’s transaction. Remove `transaction`, or use defineTool.'
  )
  ensure(
    method === 'GET' || method === 'POST' || !isRead,
    `${method} changes things, and a ${fields.risk} tool is a read, which is retried. Make it reversible or critical.`
  )
  const target = fields.target && { target: notReady }
  return { ...fields, ...target, input: { type: 'object' }, output: {}, execute: notReady } as ToolDefinition
}

/** The tools as far as they can be checked before the app's routes are declared. A route tool cannot run yet. */
export function beforeRoutes(tools: readonly Listed[]): ToolDefinition[] {
  ensure(Array.isArray(tools), '`tools` must be a list of tools made with defineTool or routeTool.')
  return tools.map((tool: Listed) =>
    isRouteTool(tool) ? explaining(`tool "${tool.name}"`, () => withoutRoute(tool)) : tool
  )
}

/** Watches the app declare its routes, and makes whole tools of those that are listed. */
export class RouteTools {
  readonly runner: RouteRunner
  /** The gate's tools. Each route tool's entry is replaced when the app is ready. */
  readonly catalogue: Map<string, Tool>
  readonly #finder: RouteFinder

  constructor(
    private readonly app: FastifyInstance,
    private readonly tools: readonly Listed[],
    catalogue: Catalogue,
    log: Logger,
    publicUrl = 'http://localhost'
  ) {
    this.catalogue = new Map(catalogue)
    const origin = new URL(publicUrl)
    this.runner = new RouteRunner(app, log, origin)
    const listed = tools.filter(isRouteTool).map((tool) => parseRoute(tool).url)
    this.#finder = new RouteFinder(app, listed, origin.host)
    if (listed.length > 0) this.runner.guardOtherRoutes()
    app.addHook('onReady', async () => {
      for (const tool of tools.filter(isRouteTool)) {
        this.catalogue.set(
          tool.name,
          explaining('fastify-toolgate', () => compileTool(this.#complete(tool), app.getSchemas()))
        )
      }
    })
  }

  /** Every tool's whole definition. Call it once the app is ready. */
  definitions(): ToolDefinition[] {
    return this.tools.map((tool) => (isRouteTool(tool) ? this.#complete(tool) : tool))
  }

  #complete(tool: RouteTool): ToolDefinition {
    return explaining(`tool "${tool.name}"`, () => this.#withRoute(tool))
  }

  #withRoute(tool: RouteTool): ToolDefinition {
    const { route, acceptedWithinSeconds, ...fields } = tool
    const { method, url } = parseRoute(tool)
    const { input, output, layout } = layOut(tool, this.#finder.find(method, url), this.app.getSchemas())
    const judge = routeJudge(layout, input, !tool.input || Array.isArray(tool.input))
    const execute = (call: RouteCall): Promise<unknown> => this.runner.run(layout, call, laterOf(tool))
    return { ...fields, input: asInput({ ...input, judge }), output, execute } as unknown as ToolDefinition
  }
}
