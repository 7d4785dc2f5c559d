import { requestHandoff } from '../../src/calls/handoff.js'
import * as contract from '../../src/contract/handoffs.js'
import { closeHandoff, getHandoff, listHandoffs, resumeHalted, takeHandoff } from '../../src/staff/handoffs.js'
import { readHandoff, replyToHandoff } from '../../src/staff/takeover.js'
import type { Mount } from '../mount.js'
import { serve } from '../route.js'

export function handoffRoutes(mount: Mount): void {
  const { gate } = mount
  serve(mount, contract, {
    requestHandoff: (asked) => requestHandoff(gate, asked, asked.body),
    listHandoffs: ({ staff, query }) => listHandoffs(gate, staff, query),
    getHandoff: ({ staff, id }) => getHandoff(gate, staff, id),
    takeHandoff: ({ staff, id, body }) => takeHandoff(gate, staff, id, body),
    readHandoff: ({ staff, id }) => readHandoff(gate, staff, id),
    replyToHandoff: ({ staff, id, body }) => replyToHandoff(gate, staff, id, body),
    closeHandoff: ({ staff, id, body }) => closeHandoff(gate, staff, id, body),
    resumeSession: async ({ staff, id }) => ({
      sessionId: id,
      status: 'open' as const,
      changed: await resumeHalted(gate, staff, id)
    })
  })
}
