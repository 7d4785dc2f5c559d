import type { Limits } from '../base/settings.js'
import type { AuditNote } from '../state/audit-row.js'
import type { Edit } from '../state/edit.js'
import type { Tool } from '../tools/tool.js'
import { assertCostAllowed, assertWriteAllowed, chargeCall, chargeCost } from './budgets.js'
import { assertFree } from './holds.js'
import { keyReused } from './repeats.js'

/** A write in shadow mode. */
export interface Trial {
  tool: Tool
  fingerprint: string
  key: string | undefined
  cost: number
  targets: readonly string[]
  /** Why it would need confirmation. */
  reason: string | undefined
  approval: boolean
}

const MAX_KEPT = 200

/**
 * What live mode would have made of a write. No action is stored, so the writes that would have run are noted on their
 * user, to tell a repeat and a used-up budget.
 */
export function predictWrite(
  edit: Edit,
  trial: Trial,
  limits: Limits,
  repeatWindowMs: number
): Pick<AuditNote, 'decision' | 'reason' | 'outcome'> {
  const { tool, fingerprint, key, cost } = trial
  const earlier = edit.actor.usage.shadowed?.filter(({ until }) => until > edit.now) ?? []
  const retried = key && earlier.find((write) => write.key === key)
  if (retried && retried.fingerprint !== fingerprint) throw keyReused()
  if (retried) return { decision: 'replayed' }
  assertWriteAllowed(edit, limits, 'shadow ')
  assertCostAllowed(edit, tool, cost, 'shadow ')
  assertFree(edit, trial.targets)
  chargeCall(edit, tool, 1, 'shadow ')
  const reason = earlier.some((write) => write.fingerprint === fingerprint) ? 'duplicate' : trial.reason
  if (reason) return { decision: 'shadowed', reason, outcome: trial.approval ? 'needs_approval' : 'needs_confirmation' }
  chargeCost(edit, `shadow ${tool.name}`, cost)
  const shadowed = [...earlier, { fingerprint, key, until: edit.now + repeatWindowMs }].slice(-MAX_KEPT)
  edit.updateActor({ usage: { ...edit.actor.usage, shadowed } })
  return { decision: 'shadowed', outcome: 'running' }
}
