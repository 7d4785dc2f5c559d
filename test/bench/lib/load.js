// Load generators. A `flow` is `async (connection) => {}`: it makes its requests and throws on a wrong answer.
import { setTimeout as sleep } from 'node:timers/promises'
import { Connection, UnexpectedAnswer } from './connection.js'

/** The value at `fraction` (0.5 is the median) of an unsorted list; NaN if it is empty. */
export function percentile(values, fraction) {
  const sorted = Float64Array.from(values).sort()
  return sorted[Math.max(0, Math.ceil(sorted.length * fraction) - 1)] ?? Number.NaN
}

/** Throughput and latency in milliseconds of the flows that completed since `startedAt`. */
function summarize(latencies, startedAt) {
  const seconds = (performance.now() - startedAt) / 1000
  return {
    completed: latencies.length,
    seconds,
    perSecond: latencies.length / seconds,
    median: percentile(latencies, 0.5),
    p99: percentile(latencies, 0.99),
    latencies
  }
}

/**
 * Each of `connections` starts its next flow when its last one ends, for `seconds` or until `count` have started.
 * Flows under way at the end finish and count, as does the time they take. The first wrong answer rejects.
 */
export async function closedLoop({ origin, connections, flow, seconds = 600, count = Number.POSITIVE_INFINITY }) {
  const pool = await Promise.all(Array.from({ length: connections }, () => Connection.open(origin)))
  const latencies = []
  const startedAt = performance.now()
  const endsAt = startedAt + seconds * 1000
  let left = count
  try {
    await Promise.all(
      pool.map(async (connection) => {
        for (let now = performance.now(); now < endsAt && left-- > 0; ) {
          const before = now
          await flow(connection)
          now = performance.now()
          latencies.push(now - before)
        }
      })
    )
    return summarize(latencies, startedAt)
  } finally {
    for (const connection of pool) connection.close()
  }
}

/**
 * Starts `rate` flows a second for `seconds`, however slowly the server answers. Latency counts from when a flow was
 * due, so a late loader hides nothing. Every `offered` flow ends as one of:
 * `completed`; `shed` (503 with Retry-After); `failed` (anything else, counted by message in `errors`);
 * `unsent` (all of `maxConnections` were busy).
 */
export async function openLoop({ origin, rate, seconds, flow, maxConnections = 1000 }) {
  const offered = Math.round(rate * seconds)
  // Opened first, like a proxy's pool: a busy Node.js accepts so slowly that the backlog would hide the overload.
  const idle = []
  while (idle.length < Math.min(maxConnections, offered)) {
    const connection = await Connection.open(origin)
    // Only an answer shows that the server has accepted it.
    await connection.request('GET', '/')
    idle.push(connection)
  }
  const running = new Set()
  const latencies = []
  const shedLatencies = []
  const errors = new Map()
  let unsent = 0

  async function start(dueAt) {
    let connection = idle.pop()
    if (!connection?.isOpen) connection = new Connection(origin)
    try {
      await flow(connection)
      latencies.push(performance.now() - dueAt)
    } catch (error) {
      const isShed = error instanceof UnexpectedAnswer && error.status === 503 && error.retryAfter
      if (isShed) shedLatencies.push(performance.now() - dueAt)
      else errors.set(error.message, (errors.get(error.message) ?? 0) + 1)
    }
    idle.push(connection)
  }

  const startedAt = performance.now()
  for (let sent = 0; sent < offered; sent++) {
    const dueAt = startedAt + (sent * 1000) / rate
    while (performance.now() < dueAt) await sleep(1)
    if (running.size >= maxConnections) unsent++
    else {
      const attempt = start(dueAt).then(() => running.delete(attempt))
      running.add(attempt)
    }
    // A loader that has fallen behind must still read answers.
    if (sent % 64 === 63) await new Promise(setImmediate)
  }
  await Promise.all(running)
  for (const connection of idle) connection.close()
  return {
    ...summarize(latencies, startedAt),
    offered,
    shed: shedLatencies.length,
    shedP99: percentile(shedLatencies, 0.99),
    failed: [...errors.values()].reduce((sum, times) => sum + times, 0),
    errors,
    unsent
  }
}
