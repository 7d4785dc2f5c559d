import type { Reservation } from '../rules/steps.js'
import type { Rows } from '../state/snapshot.js'
import { invoke, TimedOut } from '../tools/invoke.js'
import type { Callback, Tool } from '../tools/tool.js'
import { contextOf, loadOwnTarget, scopeOf, toToolRefusal } from './consult.js'
import type { ActionServices } from './services.js'
import type { Write } from './write.js'

/** Throws a refusal if the tool says no, or fails. After a time-out it may still reserve: `onLate` hears when it ends. */
export async function callReserve(
  gate: ActionServices,
  write: Write,
  rows: Rows,
  { actionId, expiresAt, previousActionId }: Reservation,
  onLate: () => unknown
): Promise<void> {
  const tool = write.tool as Tool
  const subject = write.subject ?? (await loadOwnTarget(gate, scopeOf(tool, rows.action(actionId), write.body)))
  const context = { ...contextOf(subject), actionId, previousActionId, expiresAt: new Date(expiresAt) }
  try {
    await invoke(tool.reserve as Callback, context, tool.timeoutMs)
  } catch (error) {
    if (error instanceof TimedOut) void Promise.allSettled([error.late]).then(() => onLate())
    throw toToolRefusal(gate, tool, 'reserve', error)
  }
}
