import { readFileSync } from 'node:fs'

/**
 * The microseconds of CPU that each of these PostgreSQL processes has used, by process id, as Linux's scheduler counts
 * them. A process that has ended, or that is not on this machine, is left out.
 */
export function cpuOf(pids) {
  const used = new Map()
  for (const pid of pids) {
    try {
      if (readFileSync(`/proc/${pid}/comm`, 'utf8') !== 'postgres\n') continue
      used.set(pid, Number.parseInt(readFileSync(`/proc/${pid}/schedstat`, 'utf8'), 10) / 1000)
    } catch (error) {
      if (error.code !== 'ENOENT' && error.code !== 'ESRCH') throw error
    }
  }
  return used
}

/** The microseconds used between two answers of `cpuOf`. NaN if no process could be read. */
export const cpuBetween = (before, after) =>
  after.size ? [...after].reduce((sum, [pid, used]) => sum + used - (before.get(pid) ?? 0), 0) : Number.NaN
