// What the parts of the fault run share: two instances behind a balancer, customers at work, and the gate's records.
import assert from 'node:assert/strict'
import { setTimeout as sleep } from 'node:timers/promises'
import postgres from 'postgres'
import { eventually } from '../../support/app.js'
import { SECRET } from '../../support/database.js'
import { plansIn } from './judge.js'
import { openCustomers, placeOrder, placePlan } from './orders.js'
import { startProcess } from './processes.js'
import { seeded } from './random.js'

const LIMITS = ['requestsPerMinute', 'sessionCalls', 'sessionWrites', 'openDrafts', 'userCallsPerDay']
export const UNLIMITED = Object.fromEntries([...LIMITS, 'userWritesPerDay', 'haltAfter'].map((name) => [name, 1e9]))

/**
 * Commits are asynchronous by default here, so a crash takes back whatever the gate did not itself make durable.
 * Only processes die, never the machine, so fsync would add nothing but time.
 */
export const CARELESS_SERVER = { synchronous_commit: 'off', fsync: 'off' }
/** Longer than the gate waits for a commit, so that the primary has some which the standby will never get. */
export const ALONE_MS = 7000

const PLAN_SHARE = 0.2

export async function startSite(file, options, onMessage) {
  const settings = { secret: SECRET, limits: UNLIMITED, breaker: { cooldownSeconds: 1 }, repeatWindowSeconds: 3600 }
  async function start() {
    const instance = await startProcess(file, { ...settings, ...options }, onMessage)
    void instance.exited.then((cause) => assert.ok(!cause, `An instance ended by itself, with ${cause}.`))
    return instance
  }
  const instances = await Promise.all([start(), start()])
  let turn = 0
  return {
    instances,
    inject(request) {
      const up = instances.filter((instance) => instance.isUp())
      return (up[turn++ % up.length] ?? instances[0]).inject(request)
    },
    killAndRestart: async (index, meanwhile) => {
      await Promise.all([instances[index].kill(), meanwhile?.()])
      instances[index] = await start()
    }
  }
}

export function tally(names) {
  const counts = new Map()
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1)
  const parts = [...counts].sort(([, a], [, b]) => b - a).map(([name, count]) => `${name} ${count}`)
  return `${names.length} (${parts.join(', ')})`
}

/** Once nothing is open. Whatever still is after a minute is the judge's to report. */
async function readRecords(url) {
  const sql = postgres(url, { max: 1 })
  const isQuiet = async () => {
    await sleep(250)
    const open = await sql`select from toolgate.actions where status in ('queued', 'running', 'unknown') limit 1`
    return open.length === 0 && (await sql`select from toolgate.jobs where kind = 'event' limit 1`).length === 0
  }
  await eventually(isQuiet, 60_000).catch(() => {})
  const actions = await sql`select id, tool, status, undoes, facts from toolgate.actions`
  const audit = await sql`select at, action, event, decision, outcome from toolgate.audit where action is not null`
  const handoffs = await sql`select cause, action from toolgate.handoffs`
  await sql.end()
  return { actions, audit, handoffs }
}

/** Places orders with `tools` until the plan's writes are done, strikes with `faults` in turn, and ends the instances. */
export async function workUnderFaults(site, url, plan, tools, faults) {
  const startedAt = Date.now()
  const seconds = () => Math.round((Date.now() - startedAt) / 1000)
  const customers = await openCustomers(site)
  const [orders, struck] = [[], []]
  let [placed, paid] = [0, 0]

  async function work() {
    while (paid < plan.writes || struck.length < plan.faults) {
      const name = `order${placed++}`
      const random = seeded(`${plan.seed} ${name}`)
      const place = random.chance(PLAN_SHARE) ? placePlan : placeOrder
      for (const order of [await place(random.pick(customers), tools, name, random)].flat()) {
        orders.push(order)
        if (order.answers.some(({ status }) => status === 'succeeded')) paid++
      }
    }
  }

  /** Paced by progress, not by time, so that every fault strikes a system that is at work. */
  async function injectFaults() {
    const gap = plan.writes / (plan.faults + 1)
    while (struck.length < plan.faults) {
      const due = Math.max(gap * (struck.length + 1), paid + gap / 4)
      while (paid < due) await sleep(10)
      const [name, inject] = faults[struck.length % faults.length]
      await inject()
      struck.push(name)
      console.log(`${seconds()} s, ${paid} paid, fault ${struck.length}: ${name}`)
    }
  }

  await Promise.all([injectFaults(), ...Array.from({ length: plan.atOnce }, work)])
  const records = await readRecords(url)
  await Promise.all(site.instances.map((instance) => instance.kill()))
  const answers = orders.flatMap((order) => order.answers)
  const wasUnknown = new Set(records.audit.filter(({ outcome }) => outcome === 'unknown').map(({ action }) => action))
  const figures = {
    time: `${seconds()} s for ${orders.length} orders`,
    faults: tally(struck),
    requests: tally(answers.map(({ lost, code, status }) => (lost ? 'no answer' : (code ?? status)))),
    actions: tally(records.actions.map(({ status }) => status)),
    plans: tally(
      [...plansIn(records.actions).values()].map(
        ({ allOrNothing, status }) => `${allOrNothing ? 'transaction' : 'steps'} ${status}`
      )
    ),
    'once unknown': tally(records.actions.filter(({ id }) => wasUnknown.has(id)).map(({ status }) => status))
  }
  return { orders, ...records, figures }
}

export const effectsIn = (entries) => tally(entries.map(({ kind, tool }) => (kind === 'payment' ? tool : kind)))
