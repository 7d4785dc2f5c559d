import swagger from '@fastify/swagger'
import Fastify from 'fastify'
import type { Endpoint } from '../../src/contract/endpoint.js'
import { ENDPOINTS } from '../../src/contract/index.js'
import type { Tool } from '../../src/tools/tool.js'
import { VERSION } from '../../src/version.js'
import { Components } from './components.js'
import { describeEndpoint, describeToolRoute } from './operations.js'

export interface DocumentOptions {
  tools: readonly Tool[]
  /** The prefix, or the full URL of it. */
  server: string
  /** Only what an agent token can reach. */
  agentOnly?: boolean
}

const TAGS: Record<string, string> = {
  'Chat sessions': 'A user opens a chat session and hands its agent token to the chat backend.',
  Tools: 'One route per tool. The body is the tool’s input.',
  Models: 'Tools, calls and outcomes in a model provider’s own shapes.',
  Actions: 'Writes, and the people who decide on them.',
  Handoffs: 'Chats that need a person.',
  'Dialog log': 'What was said, redacted.',
  Audit: 'What was decided, and who has looked.',
  Statistics: 'Aggregates, with no person in them.',
  Operations: 'Modes, revocation, unknown outcomes and rollback.',
  Privacy: 'One person’s records.'
}

const SECURITY_SCHEMES = {
  login: {
    type: 'http',
    scheme: 'bearer',
    description: 'The host’s own login token. A host with a cookie login needs none.'
  },
  agentToken: { type: 'http', scheme: 'bearer', description: 'The `token` from POST /sessions.' }
} as const

const forAgent = ({ who }: Endpoint): boolean => who === 'agent' || who === 'agent-or-user'

/** The OpenAPI 3.1 document. It is made on an instance of its own, so a host's routes and schemas never get into it. */
export async function buildDocument({ tools, server, agentOnly = false }: DocumentOptions): Promise<object> {
  const components = new Components()
  const endpoints = agentOnly ? ENDPOINTS.filter(forAgent) : ENDPOINTS
  const idOf = ({ name }: Tool): string => (ENDPOINTS.some(({ id }) => id === name) ? `${name}.tool` : name)
  const operations = [
    ...endpoints.map((endpoint) => describeEndpoint(components, endpoint)),
    ...tools.map((tool) => describeToolRoute(components, tool, idOf(tool)))
  ]
  const tags = Object.entries(TAGS)
    .filter(([name]) => name === 'Tools' || endpoints.some(({ tag }) => tag === name))
    .map(([name, description]) => ({ name, description }))
  const description =
    'The model proposes, the application decides. Every refusal is an RFC 9457 problem with a stable `code`.'

  const app = Fastify({ exposeHeadRoutes: false })
  app.setValidatorCompiler(() => () => true).setSerializerCompiler(() => () => '')
  await app.register(swagger, {
    openapi: {
      openapi: '3.1.0',
      info: { title: 'Tool gate API', version: VERSION, description, license: { name: 'MIT', identifier: 'MIT' } },
      servers: [{ url: server }],
      components: { securitySchemes: SECURITY_SCHEMES },
      tags
    },
    stripBasePath: false,
    refResolver: { buildLocalReference: (schema) => schema.$id as string }
  })
  // Only the names go through @fastify/swagger: it rewrites keywords for OpenAPI 3.0, which would change their meaning.
  for (const $id of Object.keys(components.schemas)) app.addSchema({ $id, type: 'object' })
  for (const operation of operations) app.route({ ...operation, handler: () => '' })
  await app.ready()
  const document = { ...app.swagger(), components: { securitySchemes: SECURITY_SCHEMES, schemas: components.schemas } }
  await app.close()
  return document
}
