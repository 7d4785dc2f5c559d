import * as contract from '../../src/contract/replies.js'
import { tenantFor } from '../../src/identity/access.js'
import { checkReply } from '../../src/replies/reply.js'
import { readReplyStatistics } from '../../src/replies/statistics.js'
import type { Mount } from '../mount.js'
import { serve } from '../route.js'

export function replyRoutes(mount: Mount): void {
  const { gate } = mount
  serve(mount, contract, {
    checkReply: ({ agent, request }) => checkReply(gate, agent, request.body ?? {}),
    getReplyStatistics: ({ staff, query }) => readReplyStatistics(gate, tenantFor(staff, query.tenantId), query)
  })
}
