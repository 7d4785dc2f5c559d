import { approveAction, confirmAction } from '../../src/actions/agree.js'
import { getAction, listActions, readQueue } from '../../src/actions/read.js'
import { declineAction, rejectAction } from '../../src/actions/turn-down.js'
import { undoOwnAction } from '../../src/actions/undo.js'
import * as contract from '../../src/contract/actions.js'
import type { Mount } from '../mount.js'
import { route } from '../route.js'

export function actionRoutes(mount: Mount): void {
  const { gate } = mount
  route(mount, contract.listActions, (asked) => listActions(gate, asked, asked.query))
  route(mount, contract.getAction, (asked) => getAction(gate, asked, asked.params.id))
  route(mount, contract.confirmAction, async ({ principal, params, body, reply }) => {
    const action = await confirmAction(gate, principal, params.id, body.digest)
    if (action.status === 'needs_approval') reply.code(202)
    return action
  })
  route(mount, contract.declineAction, ({ principal, params }) => declineAction(gate, principal, params.id))
  route(mount, contract.undoAction, ({ principal, params }) => undoOwnAction(gate, principal, params.id))
  route(mount, contract.approveAction, ({ staff, params, body }) => approveAction(gate, staff, params.id, body.digest))
  route(mount, contract.rejectAction, ({ staff, params }) => rejectAction(gate, staff, params.id))
  route(mount, contract.listApprovals, ({ staff, query }) => readQueue(gate, staff.tenant, 'needs_approval', query))
}
