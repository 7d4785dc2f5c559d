import type { FastifyReply } from 'fastify'
import { isFinal } from '../../db/action-states.js'
import { approveAction, confirmAction, declineAction } from '../../src/actions/agree.js'
import { confirmActions } from '../../src/actions/plans.js'
import { getAction, listActions, readQueue } from '../../src/actions/read.js'
import { undoOwnAction } from '../../src/actions/undo.js'
import * as contract from '../../src/contract/actions.js'
import { readApproval, reject } from '../../src/staff/approvals.js'
import type { Mount } from '../mount.js'
import { serve } from '../route.js'

/** 202 while it has not taken effect yet. */
function answer(reply: FastifyReply, action: contract.Action): contract.Action {
  if (!isFinal(action.status)) reply.code(202)
  return action
}

export function actionRoutes(mount: Mount): void {
  const { gate } = mount
  serve(mount, contract, {
    listActions: (asked) => listActions(gate, asked, asked.query),
    getAction: (asked) => getAction(gate, asked, asked.id),
    confirmAction: async ({ owner, id, body, reply }) =>
      answer(reply, await confirmAction(gate, owner, id, body.digest)),
    confirmActions: async ({ owner, body, reply }) => {
      const outcome = await confirmActions(gate, owner, body)
      if (outcome.status === 'waiting') reply.code(202)
      return outcome
    },
    declineAction: ({ owner, id }) => declineAction(gate, owner, id),
    undoAction: ({ owner, id }) => undoOwnAction(gate, owner, id),
    approveAction: async ({ staff, id, body, reply }) =>
      answer(reply, await approveAction(gate, staff, id, body.digest)),
    rejectAction: ({ staff, id, body }) => reject(gate, staff, id, body.reason),
    readApproval: ({ staff, id, body }) => readApproval(gate, staff, id, body.locale),
    listApprovals: ({ staff, query }) => readQueue(gate, staff.tenant, 'needs_approval', query)
  })
}
