import assert from 'node:assert/strict'
import { FLOWS } from './flows.js'
import { closedLoop, percentile } from './load.js'
import { cpuBetween } from './process-cpu.js'
import { inTurn } from './users.js'

// Untimed, so that no round pays for reopening a pool that went idle during the others' rounds.
const LEAD_IN_SECONDS = 0.15

/** One timed round of one of FLOWS against `server`, with what it cost. Rejects unless each write ran exactly once. */
export async function measure({ cluster, databaseUrl, server, users, flow, connections, seconds }) {
  const totals = async () => ({ ...(await server.usage()), ...(await cluster.written()) })
  const { run, effects } = FLOWS[flow]
  const loop = { origin: server.origin, connections, flow: inTurn(users, run) }
  await closedLoop({ ...loop, seconds: LEAD_IN_SECONDS })
  const before = await totals()
  const cpuBefore = await cluster.cpu(databaseUrl)
  const load = await closedLoop({ ...loop, seconds })
  const postgresMicroseconds = cpuBetween(cpuBefore, await cluster.cpu(databaseUrl))
  const after = await totals()
  const spent = (name) => after[name] - before[name]
  assert.equal(spent('effects'), load.completed * effects, 'Effects must match the acknowledged writes')
  return {
    ...load,
    commits: spent('commits'),
    walBytes: spent('walBytes'),
    cpuMicroseconds: spent('cpuMicroseconds'),
    postgresMicroseconds
  }
}

/** Several rounds as one: the median round's throughput, and latency and cost per flow over all of them. */
export function combine(rounds) {
  const rates = rounds.map((round) => round.perSecond).sort((a, b) => a - b)
  const middle = (rates.length - 1) / 2
  const latencies = rounds.flatMap((round) => round.latencies)
  const perFlow = (name) => rounds.reduce((sum, round) => sum + round[name], 0) / latencies.length
  return {
    perSecond: (rates[Math.floor(middle)] + rates[Math.ceil(middle)]) / 2,
    slowest: rates[0],
    fastest: rates.at(-1),
    median: percentile(latencies, 0.5),
    p99: percentile(latencies, 0.99),
    commits: perFlow('commits'),
    walBytes: perFlow('walBytes'),
    cpuMicroseconds: perFlow('cpuMicroseconds'),
    postgresMicroseconds: perFlow('postgresMicroseconds')
  }
}
