import { SECOND } from '../base/time.js'
import { EVENT, type GateEvent } from '../state/event.js'
import type { JobHandler } from '../state/jobs.js'
import { invoke } from '../tools/invoke.js'

const HANDLER_MS = 10 * SECOND

/** Without `onEvent`, events wait for an instance that has it. */
export function eventHandlers(onEvent: ((event: GateEvent) => unknown) | undefined): JobHandler[] {
  const run: JobHandler['run'] = async ({ payload }) => {
    await invoke(() => onEvent?.(payload as GateEvent), {}, HANDLER_MS)
  }
  return onEvent ? [{ kind: EVENT, source: 'onEvent', leaseMs: HANDLER_MS + 5 * SECOND, run }] : []
}
