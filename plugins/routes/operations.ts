import { readQueue } from '../../src/actions/read.js'
import { settleAction } from '../../src/actions/settle.js'
import { undoAsOperator } from '../../src/actions/undo.js'
import { readAudit } from '../../src/audit/read-audit.js'
import { personIn } from '../../src/base/principal.js'
import { listAudit } from '../../src/contract/audit.js'
import { ROLES } from '../../src/contract/common.js'
import * as contract from '../../src/contract/operations.js'
import { isAdmin, tenantFor } from '../../src/identity/access.js'
import { readAlerts } from '../../src/staff/alerts.js'
import { listModes, setModeAsStaff } from '../../src/staff/modes.js'
import { listRevocations, setRevoked } from '../../src/staff/revocation.js'
import { rollBack } from '../../src/staff/rollback.js'
import { noSuchPerson } from '../../src/staff/similar-ids.js'
import { describeTool } from '../../src/tools/catalogue.js'
import type { Mount } from '../mount.js'
import { route } from '../route.js'

export function operationRoutes(mount: Mount): void {
  const { gate } = mount
  route(mount, contract.whoAmI, ({ staff: { actor, tenant, roles } }) => ({
    pseudonym: actor,
    ...(tenant && { tenantId: tenant }),
    roles: ROLES.filter((role) => roles.includes(role))
  }))
  route(mount, contract.listCatalogue, ({ staff }) => ({
    items: [...gate.tools.values()].map((tool) => describeTool(tool, gate.modes.of(staff.tenant, tool.name)))
  }))
  route(mount, listAudit, ({ staff, query }) => readAudit(gate, staff.tenant, query))

  route(mount, contract.listModes, ({ staff }) => listModes(gate, staff))
  route(mount, contract.setMode, ({ staff, body }) => setModeAsStaff(gate, staff, body))

  route(mount, contract.listRevocations, ({ staff, query }) => listRevocations(gate, staff, query))
  route(mount, contract.searchRevocations, ({ staff, body }) => listRevocations(gate, staff, body))
  route(mount, contract.setRevocation, async ({ staff, body: { userId, tenantId, revoked = true } }) => {
    const person = personIn(tenantFor(staff, tenantId), userId)
    return (await setRevoked(gate, person, revoked, staff.actor)) ?? Promise.reject(await noSuchPerson(gate, person))
  })

  route(mount, contract.listUnknown, ({ staff, query }) =>
    readQueue(gate, isAdmin(staff) ? undefined : staff.tenant, 'unknown', query)
  )
  route(mount, contract.listAlerts, ({ staff }) => readAlerts(gate, staff))
  route(mount, contract.settleAction, ({ staff, params, body }) => settleAction(gate, staff, params.id, body))
  route(mount, contract.undoAsOperator, ({ staff, params }) => undoAsOperator(gate, staff, params.id))
  route(mount, contract.rollBack, ({ staff, body }) => rollBack(gate, staff, body))
}
