import { recordRefusal, type Sender } from '../audit/refusals.js'
import type { AuditServices } from '../audit/services.js'

/** What the error handler does for a route: whatever `work` throws becomes a refusal, with its audit row. */
export async function audited<T>(gate: AuditServices, from: Sender, event: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work()
  } catch (error) {
    throw await recordRefusal(gate, from, event, error)
  }
}
