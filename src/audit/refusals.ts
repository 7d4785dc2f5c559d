import { DatabaseDown } from '../../db/store.js'
import { type Principal, tenantOf } from '../base/principal.js'
import { Refusal, unavailable } from '../base/refusal.js'
import type { Staff } from '../identity/access.js'
import { personKey } from '../identity/people.js'
import type { Agent } from '../identity/tokens.js'
import { type AuditNote, signAudit } from '../state/audit-row.js'
import type { AuditServices } from './services.js'

/** As much as is known about who sent a request. */
export interface Sender {
  agent?: Agent | undefined
  principal?: Principal | undefined
  /** If they were let in as staff. */
  staff?: Staff | undefined
  /** For somebody without a credential: their address, and the tenant whose site they are on. */
  address?: string | undefined
  tenant?: string | undefined
}

const STORAGE_DOWN =
  'The gate cannot reach its records at the moment. If this request was sent before, that attempt may have run.'

/** Whatever went wrong, as an answer that says nothing about its cause. */
export function asRefusal(gate: AuditServices, error: unknown): Refusal {
  if (error instanceof Refusal) return error
  if (!(error instanceof DatabaseDown)) gate.report(error, 'gate')
  return unavailable('storage', STORAGE_DOWN).audited()
}

/** An audit row that accompanies no change. */
export async function appendAudit(gate: AuditServices, note: AuditNote & { tenant: string }): Promise<void> {
  const row = signAudit(gate.keys, gate.now(), note)
  await gate.store.append(row)
  gate.telemetry.count(row)
}

/** Turns an error into a refusal and writes its audit row, unless it has one. Never throws. */
export async function recordRefusal(
  gate: AuditServices,
  sender: Sender,
  event: string,
  error: unknown
): Promise<Refusal> {
  const refusal = asRefusal(gate, error)
  if (refusal.audit === 'done') return refusal
  const { agent, principal, address } = sender
  try {
    // No limit bounds these three kinds, so a flood of them must not become a flood of rows.
    const unbounded =
      !(agent ?? principal) || refusal.code === 'rate_limited' || refusal.extras.reason === 'cross_origin'
    const counted = agent?.address ?? agent?.actor ?? (principal ? personKey(principal) : (address ?? ''))
    if (unbounded && (await gate.limiter.take('refusals', counted)).exceeded) return refusal.audited()
    // Being refused makes no record of a person: a page that is still open would undo their erasure.
    const actor = agent?.actor ?? (principal && (await gate.people.find(principal)))
    await appendAudit(gate, {
      event,
      decision: 'refused',
      code: refusal.code,
      reason: refusal.extras.reason,
      tenant: agent?.tenant ?? sender.tenant ?? tenantOf(principal),
      actor,
      operator: sender.staff?.actor,
      session: agent?.sessionId,
      ...refusal.audit
    })
  } catch (failure) {
    asRefusal(gate, failure)
  }
  return refusal.audited()
}

/** What the error handler does for a route: whatever `work` throws becomes a refusal, with its audit row. */
export async function audited<T>(gate: AuditServices, from: Sender, event: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work()
  } catch (error) {
    throw await recordRefusal(gate, from, event, error)
  }
}
