import { runMessage } from '../../src/adapters/providers/run.js'
import { listTools } from '../../src/adapters/providers/tools.js'
import { readUpdates } from '../../src/adapters/providers/updates.js'
import { promptLines } from '../../src/adapters/providers/wording.js'
import * as contract from '../../src/contract/providers.js'
import type { Mount } from '../mount.js'
import { whileConnected } from '../reply.js'
import { APART_FROM_HOST, serve } from '../route.js'
import { answerMcp } from './mcp.js'
import { idempotencyKeyOf } from './tools.js'

export function providerRoutes(mount: Mount): void {
  const { gate } = mount
  serve(mount, contract, {
    listTools: async ({ agent, query }) => ({ tools: await listTools(gate, agent, query.format) }),
    getPromptLines: () => ({ lines: [...promptLines] }),
    runCalls: async ({ agent, body, request }) => {
      const result = await runMessage(gate, agent, body.format, body.message, idempotencyKeyOf(request))
      // No call has counted this request. It did no work either, so it is answered even past the limit.
      if (result.outcomes.length === 0) await gate.limiter.take('requestsPerMinute', agent.sessionId)
      return result
    },
    readUpdates: ({ agent, query: { format, after = '0', wait }, reply }) =>
      readUpdates(gate, agent, format, { after, wait, signal: wait ? whileConnected(reply) : undefined }),
    mcp: ({ agent, body, reply }) => answerMcp(mount, agent, body, reply)
  })
  // This is how an MCP client of the previous revision learns that there is no stream to open and no session to end.
  mount.scope.route({
    ...APART_FROM_HOST,
    method: ['GET', 'DELETE'],
    url: contract.mcp.path,
    handler: (_request, reply) => reply.code(405).header('allow', 'POST').send()
  })
}
