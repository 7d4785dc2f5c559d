import { once } from 'node:events'
import { Worker } from 'node:worker_threads'
import postgres from 'postgres'
import { percentile } from './load.js'

const SAMPLES = 300

/**
 * Starts a proxy on loopback that holds each message to the server of `url` for `ms`. `through` turns the URL of any
 * database on that server into one that leads through the proxy.
 */
export async function startProxy(url, ms) {
  const { hostname, port } = new URL(url)
  const workerData = { host: hostname, port: Number(port || 5432), ms }
  const worker = new Worker(new URL('delay-proxy.js', import.meta.url), { workerData })
  const [proxyPort] = await once(worker, 'message')
  return {
    through: (database) => Object.assign(new URL(database), { host: `127.0.0.1:${proxyPort}` }).href,
    stop: () => worker.terminate()
  }
}

/** The median milliseconds that an empty statement takes. */
export async function roundTripMs(url) {
  const sql = postgres(url, { max: 1 })
  const times = []
  while (times.length < SAMPLES) {
    const before = performance.now()
    await sql`select`.simple()
    times.push(performance.now() - before)
  }
  await sql.end()
  return percentile(times, 0.5)
}

/** A proxy that adds `ms` to a round trip in all. Its own hops take a little, which a trial measures and takes off. */
export async function startDelay(url, ms) {
  const trial = await startProxy(url, ms)
  const added = (await roundTripMs(trial.through(url))) - (await roundTripMs(url))
  await trial.stop()
  return startProxy(url, Math.max(0, ms - (added - ms)))
}
