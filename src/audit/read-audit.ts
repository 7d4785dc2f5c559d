import type { Page } from '../../db/paging.js'
import { type AuditQuery, listAudit, STAFF_EVENTS } from '../../db/queries/audit.js'
import type { AuditRow } from '../../db/rows.js'
import { present } from '../base/refusal.js'
import { iso } from '../base/time.js'
import type { AuditEntry, AuditFilter, Decision } from '../contract/audit.js'
import { userIdsOf } from '../identity/subject.js'
import { decodeRules } from '../state/applied-rules.js'
import { MISTAKE, type Mistake, REF } from '../state/audit-row.js'
import type { Storage } from '../state/storage.js'
import { vaultsOf } from '../state/vaults.js'
import { servedPeriod } from './cutoffs.js'
import { toCode, toCodeAndReason, toIdEnd, toResult } from './filters.js'
import type { AuditServices } from './services.js'

/** Rows as the contract shows them. What no longer opens (erased, or tampered with) is left out. */
export async function toAuditEntries(storage: Storage, rows: readonly AuditRow[]): Promise<AuditEntry[]> {
  const vaults = await vaultsOf(
    storage,
    rows.filter(({ target, mistake }) => target ?? mistake)
  )
  const open = <T>({ actor }: AuditRow, sealed: string | null, place: string): T | undefined => {
    try {
      return actor && sealed ? vaults.get(actor)?.open<T>(sealed, place) : undefined
    } catch {
      return undefined
    }
  }
  return rows.map((row) => ({
    seq: row.seq,
    at: iso(row.at),
    event: row.event,
    decision: row.decision as Decision,
    ...present({
      tenantId: row.tenant || undefined,
      actor: row.actor,
      approver: row.approver,
      operator: row.operator,
      sessionId: row.session,
      actionId: row.action,
      idempotencyId: row.key,
      tool: row.tool,
      toolVersion: row.version,
      policyVersion: row.policy,
      target: open<string>(row, row.target, REF),
      mode: row.mode,
      code: row.code,
      reason: row.reason,
      outcome: row.outcome,
      durationMs: row.duration,
      ruleBook: row.book,
      rules: row.rules ? decodeRules(row.rules) : undefined
    }),
    ...open<Mistake>(row, row.mistake, MISTAKE)
  }))
}

export function toAuditQuery(gate: AuditServices, tenant: string, filter: AuditFilter): AuditQuery {
  return {
    tenant,
    tool: filter.tool,
    decision: filter.decision,
    ...servedPeriod(gate, filter),
    event: toCode(filter.event),
    ...toCodeAndReason(filter.code),
    result: toResult(filter.result),
    actor: toIdEnd(filter.actor),
    staff: toIdEnd(filter.staff),
    sessionId: toIdEnd(filter.sessionId),
    actionId: toIdEnd(filter.actionId)
  }
}

const staffOf = ({ operator, approver, actor, event, decision }: AuditEntry): string | undefined =>
  operator ?? approver ?? (decision === 'allowed' && STAFF_EVENTS.includes(event) ? actor : undefined)

export async function readAudit(gate: AuditServices, tenant: string, filter: AuditFilter): Promise<Page<AuditEntry>> {
  const page = await listAudit(gate.db, toAuditQuery(gate, tenant, filter), filter)
  const entries = await toAuditEntries(gate, page.items)
  const userIds = await userIdsOf(gate, entries, staffOf)
  return { ...page, items: entries.map((entry) => ({ ...entry, ...present({ staffUserId: userIds(entry) }) })) }
}
