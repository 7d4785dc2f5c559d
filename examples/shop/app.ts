import Fastify, { type FastifyInstance, type FastifyServerOptions } from 'fastify'
import toolgate, { type ToolgateOptions } from 'fastify-toolgate'
import { type Account, createAccounts } from './accounts.js'
import type { ModelEndpoint } from './chat/model.js'
import { chatRoutes } from './chat/routes.js'
import { demoLogin, type Login } from './login.js'
import { Payments } from './payments.js'
import { createStore, type Store } from './store.js'
import { storefront } from './storefront.js'
import { shopTools } from './tools/index.js'

export interface Shop extends Login {
  accounts: Map<string, Account>
  store: Store
  payments: Payments
}

declare module 'fastify' {
  interface FastifyInstance {
    shop: Shop
  }
}

/** Anything but `logger` and `model` goes to the plugin. */
export interface ShopOptions extends Partial<ToolgateOptions> {
  logger?: FastifyServerOptions['logger']
  /** Without one, the visitor plays the model. */
  model?: ModelEndpoint | undefined
}

export async function buildShop({ logger = false, model, ...overrides }: ShopOptions = {}): Promise<FastifyInstance> {
  // The embedded database takes some seconds to create.
  const app = Fastify({ logger, pluginTimeout: 60_000 })
  const accounts = createAccounts()
  const store = createStore()
  const payments = new Payments()
  const login = await demoLogin(app, accounts)
  app.decorate('shop', { accounts, store, payments, ...login })

  const tools = overrides.tools ?? shopTools(store, payments)
  await app.register(toolgate, {
    prefix: '/ai',
    tools,
    auth: {
      resolve: (request) => login.userOf(request) ?? null,
      // A chat outlasts the request that opened it, so the gate asks again before every write.
      refresh: (principal) => {
        const account = accounts.get(principal.userId)
        return account ? { ...principal, ...account } : null
      }
    },
    loginUrl: '/login',
    // A real shop would page somebody.
    onEvent: (event) => app.log.warn({ event }, 'The gate wants attention'),
    ...overrides
  })

  storefront(app, tools, model?.name)
  chatRoutes(app, model)
  return app
}
