import type { Pending } from '../../db/store.js'
import { fenceHandlers, purgeOutcomes } from '../actions/fence.js'
import { planHandler } from '../actions/plans.js'
import { reconcileHandlers } from '../actions/reconcile.js'
import { releaseHandlers } from '../actions/release.js'
import { sweepOverdue } from '../actions/sweep.js'
import { pollWatches } from '../adapters/providers/watch.js'
import { eventHandlers } from '../audit/events.js'
import { knownHead, sealAudit } from '../audit/seals.js'
import { rollUpAudit } from '../audit/statistics/tallies.js'
import { HOUR, SECOND } from '../base/time.js'
import { handoffHandlers } from '../staff/handoff-jobs.js'
import { enforceRetention } from '../staff/retention.js'
import { type JobHandler, runJobs } from '../state/jobs.js'
import type { Gate } from './gate.js'

export interface Routine {
  /** With `dueAt`, the shortest pause between passes. */
  everyMs: number
  /** Without it, a pass runs whether or not there is work. */
  dueAt?: (pending: Pending, gate: Gate) => number | undefined
  alsoAtClose?: boolean
  /** One bounded pass, safe to run on several instances at once. True asks for another pass straight away. */
  run: (gate: Gate) => Promise<boolean | void>
}

/** The app's log is outside the database, so a head that is kept there shows an end that was cut off later. */
async function logHead(gate: Gate): Promise<void> {
  await sealAudit(gate)
  const head = knownHead(gate)
  if (head) gate.log.info({ head }, 'the audit log is sealed')
}

const nowIf = (hasWork: boolean): number | undefined => (hasWork ? 0 : undefined)

const jobHandlers = (gate: Gate): JobHandler[] => [
  ...eventHandlers(gate.settings.onEvent),
  ...releaseHandlers(gate),
  ...reconcileHandlers(gate),
  ...fenceHandlers(gate),
  planHandler(gate),
  ...handoffHandlers(gate)
]

/** Each kind of job runs by itself, so that one tool's slow system holds up neither an alert nor another tool. */
const jobRoutine = (handler: JobHandler): Routine => ({
  everyMs: SECOND / 10,
  run: (gate) => runJobs(gate, handler),
  dueAt: ({ jobs }) => jobs[handler.kind]
})

export const ROUTINES: Record<string, Routine> = {
  sweep: { everyMs: SECOND / 4, run: sweepOverdue, dueAt: ({ overdue }) => overdue ?? undefined },
  updates: { everyMs: SECOND / 2, run: pollWatches },
  seal: {
    everyMs: 2 * SECOND,
    run: sealAudit,
    dueAt: ({ unsealed, lastSeal }, { seen }) => nowIf(unsealed || lastSeal !== (seen.seal?.mac ?? null))
  },
  head: { everyMs: HOUR, run: logHead, alsoAtClose: true },
  rollup: { everyMs: 5 * SECOND, run: rollUpAudit, dueAt: ({ uncounted }) => nowIf(uncounted) },
  retention: { everyMs: HOUR, run: enforceRetention },
  outcomes: { everyMs: HOUR, run: purgeOutcomes }
}

/** The pause after a pass that failed. */
const RETRY_MS = { least: SECOND, most: 10 * SECOND }

async function repeat(gate: Gate, name: string, { everyMs, alsoAtClose, dueAt, run }: Routine): Promise<void> {
  // The first pass comes soon, for an app that has been off for a long time or never runs for long.
  for (let pause = Math.min(everyMs, SECOND); ; ) {
    await gate.tasks.pause(pause)
    if (dueAt && pause > 0) await gate.pendingWork.until((pending) => dueAt(pending, gate))
    if (gate.tasks.closing) break
    pause = Math.min(Math.max(everyMs, RETRY_MS.least), RETRY_MS.most)
    try {
      if (!gate.store.down) pause = (await run(gate)) ? 0 : everyMs
    } catch (error) {
      gate.report(error, name)
    }
  }
  if (alsoAtClose && !gate.store.down) await run(gate).catch((error: unknown) => gate.report(error, name))
}

export function startBackground(gate: Gate): void {
  const handlers = jobHandlers(gate)
  const kinds = handlers.map(({ kind }) => kind)
  void gate.tasks.track(gate.pendingWork.poll(kinds, gate.report))
  for (const [name, routine] of Object.entries(ROUTINES)) void gate.tasks.track(repeat(gate, name, routine))
  for (const handler of handlers) void gate.tasks.track(repeat(gate, 'jobs', jobRoutine(handler)))
}
