import swagger from '@fastify/swagger'
import swaggerUi from '@fastify/swagger-ui'
import type { Mount } from '../mount.js'
import { buildDocument } from '../openapi/document.js'
import { sendJson } from '../reply.js'
import { APART_FROM_HOST } from '../route.js'

/** The contract and Swagger UI. Both are public, so they leave out the tools that `roles` hides. */
export async function docsRoutes({ scope, gate }: Mount): Promise<void> {
  const { name, publicUrl } = gate.settings
  const server = publicUrl ?? scope.prefix
  let built: object | undefined
  // On first use, so that a large catalogue does not slow start-up.
  const document = (): object =>
    (built ??= buildDocument({ tools: [...gate.tools.values()].filter((tool) => !tool.roles), server }))

  scope.get('/openapi.json', { ...APART_FROM_HOST }, (_request, reply) => sendJson(reply, 200, document()))

  // Swagger UI reads `swagger()`. In a scope of its own, that name can be ours while the host keeps its own.
  await scope.register(async (ui) => {
    await ui.register(swagger, {
      mode: 'static',
      specification: { document: {} as never },
      decorator: `${name}Swagger`
    } as never)
    ui.decorate('swagger', document as never)
    await ui.register(swaggerUi, {
      routePrefix: '/docs',
      indexPrefix: (publicUrl ? new URL(publicUrl).pathname : scope.prefix).replace(/\/$/, ''),
      uiConfig: { docExpansion: 'list', validatorUrl: null, layout: 'BaseLayout' },
      theme: { title: 'Tool gate API' }
    })
  })
}
