import { addPartitionsAhead } from '../db/queries/partitions.js'
import { reconcileUnknown, sweepOverdue } from './actions/sweep.js'
import type { Gate } from './gate.js'
import { deliverEvents } from './records/deliver-events.js'
import { HOUR, SECOND } from './time.js'

export interface Job {
  name: string
  everyMs: number
  /** One bounded pass, safe to run on several instances at once. True asks for another pass straight away. */
  run(gate: Gate): Promise<boolean | void>
}

const JOBS: readonly Job[] = [
  { name: 'sweep', everyMs: SECOND, run: sweepOverdue },
  { name: 'reconcile', everyMs: SECOND, run: reconcileUnknown },
  { name: 'events', everyMs: SECOND / 2, run: deliverEvents },
  { name: 'partitions', everyMs: HOUR, run: ({ db }) => addPartitionsAhead(db) }
]

const RETRY_MS = 10 * SECOND

async function repeat(gate: Gate, { name, everyMs, run }: Job): Promise<void> {
  // The first pass comes soon, for an app that has been off for a long time or never runs for long.
  await gate.tasks.pause(Math.min(everyMs, SECOND))
  while (!gate.tasks.closing) {
    let pause = Math.min(everyMs, RETRY_MS)
    try {
      if (!gate.store.down) pause = (await run(gate)) ? 0 : everyMs
    } catch (error) {
      gate.report(error, name)
    }
    await gate.tasks.pause(pause)
  }
}

export function startBackground(gate: Gate): void {
  for (const job of JOBS) void gate.tasks.track(repeat(gate, job))
}
