import { listAudit } from '../../db/queries/audit.js'
import type { ActionServices } from '../actions/services.js'
import { present } from '../base/refusal.js'
import { DAY, iso, SECOND } from '../base/time.js'
import type { Alerts } from '../contract/operations.js'
import { isAdmin, type Staff } from '../identity/access.js'

const LOST_CLAIM_DAYS = 7
const MAX_LOST_CLAIMS = 50

/** How far the database's clock is ahead of this instance's, if the two are too far apart to delete anything by. */
export function clockSkewMs(gate: ActionServices): number | undefined {
  const skew = gate.now() - Date.now()
  return Math.abs(skew) > DAY ? skew : undefined
}

/** The alerts that no queue shows. */
export async function readAlerts(gate: ActionServices, staff: Staff): Promise<Alerts> {
  const from = gate.now() - LOST_CLAIM_DAYS * DAY
  const query = { tenant: isAdmin(staff) ? undefined : staff.tenant, event: 'claim_lost', from }
  const { items } = await listAudit(gate.db, query, { limit: MAX_LOST_CLAIMS })
  const skew = clockSkewMs(gate)
  return {
    lostClaims: items.map(({ at, action, tool }) => ({ at: iso(at), ...present({ actionId: action, tool }) })),
    ...present({ clockSkewSeconds: skew && Math.round(skew / SECOND) })
  }
}
