import { toIdEnd } from '../audit/filters.js'
import { readAudit } from '../audit/read-audit.js'
import { personIn } from '../base/principal.js'
import { Refusal } from '../base/refusal.js'
import { SHORT_ID } from '../contract/common.js'
import { readAccessLog } from '../dialog/access-log.js'
import type { StaffServices } from './services.js'

/**
 * The `staff` filter for a member of staff as the logs show them. A user id comes first: it may look like a pseudonym.
 * A customer's id is answered like nobody's, or an auditor could find their rows.
 */
export async function findInLogs(gate: StaffServices, tenant: string, shown: string): Promise<string> {
  const pseudonym = await gate.people.find(personIn(tenant, shown))
  const staff = pseudonym ?? (new RegExp(SHORT_ID).test(shown) ? toIdEnd(shown) : undefined)
  if (staff)
    for (const read of [readAccessLog, readAudit])
      if ((await read(gate, tenant, { staff, limit: 1 })).items.length > 0) return staff
  throw new Refusal('not_found', 'The logs have no member of staff with that id.')
}
