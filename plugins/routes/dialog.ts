import * as contract from '../../src/contract/dialog.js'
import { readAccessLog } from '../../src/dialog/access-log.js'
import { searchSessions } from '../../src/dialog/search.js'
import { readTimeline } from '../../src/dialog/timeline.js'
import { logTurns } from '../../src/replies/log.js'
import type { Mount } from '../mount.js'
import { serve } from '../route.js'

export function dialogRoutes(mount: Mount): void {
  const { gate } = mount
  serve(mount, contract, {
    logTurns: ({ agent, request }) => logTurns(gate, agent, request.body ?? {}),
    searchSessions: ({ staff, body }) => searchSessions(gate, staff, body),
    getTimeline: async ({ staff, id, body }) => ({
      items: await readTimeline(gate, staff, id, body.reason)
    }),
    listAccess: ({ staff, query }) => readAccessLog(gate, staff.tenant, query)
  })
}
