import Fastify, { type FastifyInstance, type FastifyRequest } from 'fastify'
import fastifyPlugin from 'fastify-plugin'
import { startBackground } from '../src/app/background.js'
import { assembleGate, type Blueprint, drawBlueprint, type Gate } from '../src/app/gate.js'
import { resolveSettings } from '../src/app/settings.js'
import { keepRuleBooks } from '../src/audit/rule-books.js'
import { ensure } from '../src/base/checks.js'
import type { Report } from '../src/base/log.js'
import type { Limiter } from '../src/identity/limiter.js'
import { closeStorage, openStorage, type Storage } from '../src/state/storage.js'
import { agentJwt } from './auth/agent-jwt.js'
import { type Logins, setUpLogins } from './auth/login.js'
import { Toolgate } from './decorator.js'
import { finishWorkOnClose } from './hooks/finish-work.js'
import { createLimiter } from './hooks/rate-limit.js'
import type { ToolgateOptions } from './options.js'
import { beforeRoutes, isRouteTool, RouteTools } from './route-tools/index.js'
import { mountRoutes } from './routes/index.js'

type Options = ToolgateOptions & { logLevel?: string; logSerializers?: object }

/** The route's pattern, not the URL: a query or a made-up tool name could hold anything. */
const logRequest = (request: FastifyRequest): object => ({ method: request.method, url: request.routeOptions?.url })

/** Checks everything that can be checked before the database is touched. */
async function prepare(
  app: FastifyInstance,
  options: ToolgateOptions,
  report: Report
): Promise<{ blueprint: Blueprint; limiter: Limiter; logins: Logins }> {
  try {
    const settings = resolveSettings({ ...options, tools: beforeRoutes(options.tools) })
    ensure(!(settings.name in app), `the app already has "${settings.name}". Give this mount another \`name\`.`)
    // Never listens. It holds @fastify/jwt and @fastify/rate-limit apart from the host's own.
    const toolbox = Fastify()
    const logins = await setUpLogins(toolbox, options.auth, report)
    return {
      blueprint: drawBlueprint(settings, app.getSchemas()),
      limiter: await createLimiter(toolbox, settings.limits),
      logins
    }
  } catch (error) {
    throw new TypeError(`fastify-toolgate: ${(error as Error).message}`)
  }
}

export async function toolgate(
  app: FastifyInstance,
  { prefix, logLevel, logSerializers, ...options }: Options
): Promise<void> {
  let gate: Gate
  const { blueprint, limiter, logins } = await prepare(app, options, (...failure) => gate.report(...failure))
  const { name } = blueprint.settings
  const log = app.log.child({ plugin: name }, logLevel ? { level: logLevel } : {})
  const routeTools = new RouteTools(app, options.tools, blueprint.tools, log, blueprint.settings.publicUrl)

  async function mount(storage: Storage): Promise<void> {
    const jwt = await agentJwt(storage.keys.tokenKey, name)
    gate = assembleGate({ ...blueprint, tools: routeTools.catalogue }, storage, { limiter, log, jwt })
    app.decorate(name, new Toolgate(gate, logins, routeTools))
    finishWorkOnClose(app, gate.tasks)
    app.addHook('onClose', async () => {
      await gate.tasks.drain()
      await closeStorage(storage)
    })

    await gate.modes.refresh()
    // A route tool's policy version covers its route's schema, which is known only once the app is ready.
    if (options.tools.some(isRouteTool)) app.addHook('onReady', () => keepRuleBooks(gate))
    else await keepRuleBooks(gate)
    // Not at `onReady`, which never comes in a program that uses the gate in process only.
    startBackground(gate)
    await app.register((scope) => mountRoutes({ scope, gate, auth: options.auth, logins }), {
      prefix,
      logLevel,
      logSerializers: { req: logRequest, ...logSerializers }
    } as object)
  }

  // Fastify waits for the promise of a plugin, as for an `import()`, without counting toward `pluginTimeout`. Making the
  // embedded database, a migration or a server that has to wake up may take longer, and each has limits of its own.
  const opened = openStorage(blueprint.settings, log).then((storage) => ({
    default: fastifyPlugin(() => mount(storage), { name: 'fastify-toolgate-mount' })
  }))
  // Fastify hears of a failure a moment later, and reports it.
  opened.catch(() => {})
  void app.register(opened)
}
