// One instance of an app with the plugin, as a process of its own.
import Fastify from 'fastify'
import toolgate from 'fastify-toolgate'
import { JWT_SECRET } from '../../support/app.js'
import { exchange } from './http.js'
import { serve } from './processes.js'
import { paymentTools } from './tools.js'

await serve(async ({ payments, timeoutMs, ...options }) => {
  const app = Fastify({ pluginTimeout: 120_000 })
  await app.register(toolgate, {
    prefix: '/ai',
    tools: paymentTools(payments, timeoutMs),
    auth: { jwt: { secret: JWT_SECRET }, refresh: (principal) => principal },
    onEvent: (payload) => exchange(`${payments}/events`, { method: 'POST', payload }),
    ...options
  })
  return app.listen({ host: '127.0.0.1', port: 0 })
})
