// Compares fastify-toolgate with other ways to gate a tool call. `npm run bench -- --help` lists the flags.
// Results go to standard output as Markdown, progress to standard error.
import { mkdir, writeFile } from 'node:fs/promises'
import { loadavg } from 'node:os'
import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { BASELINE, isOurs } from './contenders/index.js'
import { chart } from './lib/chart.js'
import { openCluster } from './lib/cluster.js'
import { roundTripMs, startDelay } from './lib/delay.js'
import { hardware, number, plural } from './lib/format.js'
import { checkGuards } from './lib/guards.js'
import { combine, measure } from './lib/measure.js'
import { readOptions } from './lib/options.js'
import { report } from './lib/report.js'
import { distinct, settingName, where } from './lib/results.js'
import { startOnAccounts, startServer } from './lib/server.js'
import { signIn } from './lib/users.js'

// Agent tokens last 15 minutes.
const SIGN_IN_AGAIN_MS = 10 * 60_000

const options = readOptions()
const loadBefore = loadavg()[0]
const cluster = await openCluster()
const settings = options.connections.flatMap((connections) =>
  (connections === 1 && options.delay ? [0, options.delay] : [0]).map((delayMs) => ({ connections, delayMs }))
)
const delays = distinct(settings, 'delayMs')
const proxy = delays.length > 1 ? await startDelay(cluster.url, options.delay) : undefined
/** Each contender has a server and a database for each delay, so that the proxy takes nothing from the other figures. */
const entrants = []

function moduleOf(contender) {
  if (contender !== BASELINE) return new URL(`contenders/${contender}.js`, import.meta.url)
  return pathToFileURL(join(options.baseline, `test/bench/contenders/${options.contenders.find(isOurs)}.js`))
}

async function enter(contender, delayMs) {
  const profile = ['--cpu-prof', `--cpu-prof-dir=${options.profile}`, `--cpu-prof-name=${contender}.cpuprofile`]
  const start = options.work === 'real' ? startOnAccounts : startServer
  const databaseUrl = await cluster.createDatabase()
  const server = await start(moduleOf(contender), {
    instances: options.instances,
    users: options.users,
    databaseUrl: delayMs ? proxy.through(databaseUrl) : databaseUrl,
    execArgv: options.profile && !delayMs ? profile : []
  })
  const entrant = { contender, delayMs, databaseUrl, server, signedInAt: 0 }
  entrants.push(entrant)
  await checkGuards(server, await usersOf(entrant), { repeatsWrites: contender === 'real-ceiling' })
}

async function usersOf(entrant) {
  if (Date.now() + options.seconds * 1000 - entrant.signedInAt > SIGN_IN_AGAIN_MS) {
    entrant.signedInAt = Date.now()
    entrant.users = await signIn(entrant.server.origin, options.users)
  }
  return entrant.users
}

async function time(stage, { contender, flow, connections, delayMs }, seconds) {
  process.stderr.write(`${stage}: ${contender}, ${flow}, ${settingName({ connections, delayMs })}: `)
  const [entrant] = where(entrants, { contender, delayMs })
  const result = await measure({ cluster, ...entrant, users: await usersOf(entrant), flow, connections, seconds })
  console.error(`${number(result.perSecond)}/s`)
  return result
}

async function describeRoundTrips() {
  const direct = `${number(await roundTripMs(cluster.url), 2)} ms`
  if (!proxy) return direct
  return `${direct}, and ${number(await roundTripMs(proxy.through(cluster.url)), 2)} ms through the proxy that adds ${options.delay} ms`
}

try {
  for (const contender of options.contenders) {
    console.error(`Starting ${contender}`)
    for (const delayMs of delays) await enter(contender, delayMs)
  }

  const cells = settings.flatMap((setting) =>
    options.flows.flatMap((flow) =>
      options.contenders.map((contender) => ({ contender, flow, ...setting, rounds: [] }))
    )
  )
  // Every server warms up under the heaviest load, whatever it is timed with.
  const connections = Math.max(...options.connections)
  for (const flow of options.flows) {
    for (const entrant of entrants) await time('Warm-up', { ...entrant, flow, connections }, options.warmup)
  }
  for (let round = 1; round <= options.rounds; round++) {
    // Back and forth, so that a drift in the machine's speed favours nobody.
    for (const cell of round % 2 ? cells : cells.toReversed()) {
      cell.rounds.push(await time(`Round ${round} of ${options.rounds}`, cell, options.seconds))
    }
  }

  const results = cells.map((cell) => ({ ...cell, ...combine(cell.rounds) }))
  console.log(`
${report(results)}

- Method: ${plural(options.users, 'user')}; ${plural(options.instances, 'instance')}; the median of ${plural(options.rounds, 'round')} of ${options.seconds} s; every answer checked and every effect counted.
- Hardware: ${hardware()}. Load average before the run: ${number(loadBefore, 2)}.
- PostgreSQL: ${await cluster.describe()}.
- An empty statement takes ${await describeRoundTrips()}.
- PostgreSQL's CPU is that of the contender's connections and of the shared processes, without autovacuum. It is known only for a server on this Linux machine.
- Commits are transactions that wrote; requests that share one count a fraction each.`)

  if (options.chart) {
    await mkdir(dirname(options.chart), { recursive: true })
    await writeFile(options.chart, chart(results))
  }
} finally {
  for (const { server } of entrants) await server.stop()
  await proxy?.stop()
  await cluster.close()
}
