import * as contract from '../../src/contract/replies.js'
import { knownTenantFor } from '../../src/identity/tenants.js'
import { checkReply } from '../../src/replies/reply.js'
import { readReplyStatistics } from '../../src/replies/statistics.js'
import type { Mount } from '../mount.js'
import { serve } from '../route.js'

export function replyRoutes(mount: Mount): void {
  const { gate } = mount
  serve(mount, contract, {
    checkReply: ({ agent, request }) => checkReply(gate, agent, request.body ?? {}),
    getReplyStatistics: async ({ staff, query }) =>
      readReplyStatistics(gate, await knownTenantFor(gate, staff, query.tenantId), query)
  })
}
