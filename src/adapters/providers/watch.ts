import { listRevisions } from '../../../db/queries/updates.js'
import type { AdapterServices } from '../services.js'

/** Another instance's commits are found by one query for everybody who waits. */
export async function pollWatches({ db, watches }: AdapterServices): Promise<void> {
  if (watches.size === 0) return
  const rows = await listRevisions(db, [...new Set([...watches].map(({ session }) => session))])
  const latest = new Map<string, number>()
  for (const { session, revision } of rows) latest.set(session, Math.max(latest.get(session) ?? 0, revision ?? 0))
  for (const watch of watches) if ((latest.get(watch.session) ?? 0) > watch.seen) watch.wake()
}

export interface Wait {
  ms: number
  signal: AbortSignal | undefined
}

export interface Reading {
  /** The revision up to which it has read. */
  seen: number
  isEnough: boolean
}

/**
 * Reads again at each change to a session's actions and handoffs, until a reading is enough, the time is up, the caller
 * has left or the app is closing. Resolves to the last reading.
 */
export async function readUntil<R extends Reading>(
  { actionChanges, watches, tasks }: AdapterServices,
  session: string,
  { ms, signal }: Wait,
  read: () => Promise<R>
): Promise<R> {
  let resume = (): void => {}
  let isOver = tasks.closing || signal?.aborted
  const watch = { session, seen: Number.POSITIVE_INFINITY, wake: (): void => resume() }
  const end = (): void => {
    isOver = true
    resume()
  }
  const timer = setTimeout(end, ms)
  watches.add(watch)
  actionChanges.on(session, watch.wake)
  for (const stop of [tasks.signal, signal]) stop?.addEventListener('abort', end)
  try {
    for (;;) {
      // Made before the reading, so that no change falls in between.
      const changed = new Promise<void>((resolve) => (resume = resolve))
      const reading = await read()
      if (reading.isEnough || isOver) return reading
      watch.seen = reading.seen
      await changed
      if (isOver) return reading
    }
  } finally {
    clearTimeout(timer)
    watches.delete(watch)
    actionChanges.off(session, watch.wake)
    for (const stop of [tasks.signal, signal]) stop?.removeEventListener('abort', end)
  }
}
