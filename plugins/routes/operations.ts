import { readQueue } from '../../src/actions/read.js'
import { settleAction } from '../../src/actions/settle.js'
import { undoAsOperator } from '../../src/actions/undo.js'
import { personIn } from '../../src/base/principal.js'
import { ROLES } from '../../src/contract/common.js'
import * as contract from '../../src/contract/operations.js'
import { isAdmin, tenantFor } from '../../src/identity/access.js'
import { readAlerts } from '../../src/staff/alerts.js'
import { listModes, setModeAsStaff } from '../../src/staff/modes.js'
import { listRevocations, setRevoked } from '../../src/staff/revocation.js'
import { findAction, rollBack } from '../../src/staff/rollback.js'
import { noSuchPerson } from '../../src/staff/similar-ids.js'
import { describeTool } from '../../src/tools/catalogue.js'
import type { Mount } from '../mount.js'
import { serve } from '../route.js'

export function operationRoutes(mount: Mount): void {
  const { gate } = mount
  serve(mount, contract, {
    whoAmI: ({ staff: { actor, tenant, roles } }) => ({
      pseudonym: actor,
      ...(tenant && { tenantId: tenant }),
      roles: ROLES.filter((role) => roles.includes(role))
    }),
    listCatalogue: ({ staff }) => ({
      items: [...gate.tools.values()].map((tool) => describeTool(tool, gate.modes.of(staff.tenant, tool.name)))
    }),
    listModes: ({ staff }) => listModes(gate, staff),
    setMode: ({ staff, body }) => setModeAsStaff(gate, staff, body),
    listRevocations: ({ staff, query }) => listRevocations(gate, staff, query),
    searchRevocations: ({ staff, body }) => listRevocations(gate, staff, body),
    setRevocation: async ({ staff, body: { userId, tenantId, revoked = true } }) => {
      const person = personIn(tenantFor(staff, tenantId), userId)
      return (await setRevoked(gate, person, revoked, staff)) ?? Promise.reject(await noSuchPerson(gate, person))
    },
    listUnknown: ({ staff, query }) => readQueue(gate, isAdmin(staff) ? undefined : staff.tenant, 'unknown', query),
    listAccepted: ({ staff, query }) => readQueue(gate, isAdmin(staff) ? undefined : staff.tenant, 'accepted', query),
    listAlerts: ({ staff }) => readAlerts(gate, staff),
    settleAction: ({ staff, id, body }) => settleAction(gate, staff, id, body),
    findAction: ({ staff, body }) => findAction(gate, staff, body.actionId),
    undoAsOperator: ({ staff, id }) => undoAsOperator(gate, staff, id),
    rollBack: ({ staff, body }) => rollBack(gate, staff, body)
  })
}
