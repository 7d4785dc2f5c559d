import { deleteJob, leaseJobs, postponeJob } from '../../db/queries/jobs.js'
import type { JobRow } from '../../db/rows.js'
import type { Report } from '../base/log.js'
import { MINUTE, SECOND } from '../base/time.js'
import type { Storage } from './storage.js'

// Durable jobs: do this at least once, on any instance that can, with growing pauses.

export interface JobHandler {
  kind: string
  /** Its name in `onError`. */
  source: string
  /** Longer than `run` may take, so that two instances do not run one job at the same time. */
  leaseMs: number
  /** Resolves to nothing once it is done. Otherwise, or after a throw, it runs again: by `retryBy` at the latest. */
  run(job: JobRow): Promise<{ retryBy?: number | undefined } | void>
}

const BATCH = 20
const MAX_PAUSE_MS = 10 * MINUTE

/** The kind of a job that needs one of a tool's callbacks. */
export const toolJob = (callback: 'reconcile' | 'reconcileUndo' | 'release' | 'transaction', tool: string): string =>
  `${callback} ${tool}`

export function newJob(kind: string, id: string, now: number): JobRow {
  return { id, kind, actor: null, payload: null, scheduled: now, due: now, attempts: 0 }
}

/** Runs one batch of this kind's due jobs. Other kinds wait for an instance that has them. True if more may be due. */
export async function runJobs(gate: Storage & { report: Report }, handler: JobHandler): Promise<boolean> {
  const { db } = gate
  const now = gate.now()
  const jobs = await leaseJobs(db, handler.kind, now, now + handler.leaseMs, BATCH)
  const runOne = async (job: JobRow): Promise<void> => {
    const again = await handler.run(job).catch((error: unknown) => {
      gate.report(error, handler.source)
      return { retryBy: undefined }
    })
    if (!again) return deleteJob(db, job)
    const ended = gate.now()
    const due = ended + Math.min(SECOND * 2 ** (job.attempts - 1), MAX_PAUSE_MS)
    await postponeJob(db, job, ended, Math.min(due, again.retryBy ?? due))
  }
  await Promise.all(jobs.map(runOne))
  return jobs.length === BATCH
}
