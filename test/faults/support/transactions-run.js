// Orders are written in the team's own transactions, to tables in the gate's database and on another server. Those
// tables judge, with the time at which the server committed each row.
import { setTimeout as sleep } from 'node:timers/promises'
import postgres from 'postgres'
import { groupBy, judge } from './judge.js'
import { startReplicated } from './replicated.js'
import { ALONE_MS, CARELESS_SERVER, effectsIn, startSite, tally, workUnderFaults } from './site.js'

const TIMEOUT_MS = 1000
/** Longer than a claim, which is twice the time-out and three seconds. */
const STOPPED_MS = 2 * TIMEOUT_MS + 4500
const SETTLED_WITHIN_MS = 5000
const TOOLS = ['creditHere', 'payHere', 'creditApart', 'payApart', 'creditOn3Here', 'payOn3Apart']

/** No constraint keeps an effect from landing twice. */
const TABLES = `
  create table entries (receipt serial, key uuid, kind text, tool text, "order" text, account text, cents integer,
    began timestamptz default now());
  create table balances (account text primary key, cents integer not null)`

async function using(url, work) {
  const sql = postgres(url, { max: 1 })
  return work(sql).finally(() => sql.end())
}

const readBooks = async (sql) => ({
  entries: await sql`select receipt, key, kind, tool, "order", account, cents,
    date_part('epoch', began) * 1000 as began, date_part('epoch', pg_xact_commit_timestamp(xmin)) * 1000 as committed
    from entries`,
  unbalanced: await sql`select account from balances full join
    (select account, sum(case kind when 'payment' then cents else -cents end) from entries group by account) sums
    using (account) where cents is distinct from sum`
})

/** For each claimed action: how long it stayed open after its deadline, and after the outages that hindered it. */
function delaysOf({ actions, audit }, outages) {
  const trails = groupBy(audit, ({ action }) => action)
  const isSettling = ({ decision, outcome }) =>
    decision !== 'replayed' && ['succeeded', 'failed', 'denied', 'stale', 'skipped'].includes(outcome)
  return actions
    .filter(({ facts }) => facts.deadline)
    .map(({ id, tool, facts: { deadline } }) => {
      const settled = Math.min(...trails.get(id).flatMap((row) => (isSettling(row) ? row.at.getTime() : [])))
      const hindering = outages.filter(({ of, from }) => from < settled && (of === 'all' || tool.endsWith(of)))
      const trail = trails.get(id).map(({ at, event, outcome }) => `${event} ${outcome} ${at - deadline}`)
      return { id, tool, ms: settled - Math.max(deadline, ...hindering.map(({ to }) => to)), trail }
    })
}

export async function runTransactions(plan) {
  const settings = { ...CARELESS_SERVER, track_commit_timestamp: 'on' }
  const [here, apart] = await Promise.all([startReplicated(settings), startReplicated(settings)])
  const urls = [here.url, apart.url]
  await Promise.all(urls.map((url) => using(url, (sql) => sql.unsafe(`set synchronous_commit = on; ${TABLES}`))))
  const [events, outages, stops] = [[], [], []]
  const options = { database: here.url, apart: apart.url, timeoutMs: TIMEOUT_MS, seed: plan.seed }
  const site = await startSite('transactions-instance.js', options, (event) => events.push(event))
  const { instances, killAndRestart } = site

  const outage = (of, fault) => async () => {
    const from = Date.now()
    await fault()
    outages.push({ of, from, to: Date.now() })
  }
  const stop = (index) =>
    instances[index].stopDuring(async () => {
      const from = Date.now()
      await sleep(STOPPED_MS)
      stops.push({ from, to: Date.now() })
    })
  const absence = () => sleep(ALONE_MS)
  const run = await workUnderFaults(site, here.url, plan, TOOLS, [
    ['instance killed', () => killAndRestart(0)],
    ['gate’s database crashed', outage('all', here.crash)],
    ['instance stopped and continued', () => stop(1)],
    ['other database crashed', outage('Apart', apart.crash)],
    ['both instances stopped and continued', outage('all', () => Promise.all([stop(0), stop(1)]))],
    ['other standby promoted after an absence', outage('Apart', () => apart.failOver(absence))],
    ['instance killed', () => killAndRestart(1)],
    ['gate’s standby promoted after an absence', outage('all', () => here.failOver(absence))],
    [
      'instance killed and both databases crashed',
      () =>
        killAndRestart(
          0,
          outage('all', () => Promise.all([here.crash(), apart.crash()]))
        )
    ],
    ['both instances killed', outage('all', () => Promise.all([killAndRestart(0), killAndRestart(1)]))]
  ])
  const books = await Promise.all(urls.map((url) => using(url, readBooks)))
  await Promise.all([here.stop(), apart.stop()])

  const entries = books.flatMap((book) => book.entries).sort((a, b) => a.committed - b.committed)
  const committed = new Map(entries.map((entry) => [entry.key, entry.committed]))
  const inDoubt = new Set(run.audit.filter(({ outcome }) => outcome === 'unknown').map(({ action }) => action))
  const overslept = run.actions.flatMap(({ id, facts: { deadline } }) => {
    const stopped = stops.find(({ from, to }) => from < deadline && deadline < to)
    return stopped ? { id, continued: stopped.to, committed: committed.get(id) } : []
  })
  const delays = delaysOf(run, outages)
  // A failed undo or a plan that stops midway calls a person whatever the tool, and an open breaker tells of an outage.
  const isAboutDoubt = (cause) => !['undo_failed', 'partly_done', 'breaker_open'].includes(cause)
  return {
    figures: {
      ...run.figures,
      'effects in the tables': effectsIn(entries),
      'in doubt while their process was stopped': overslept.filter(({ id }) => inDoubt.has(id)).length,
      'slowest settlement': `${Math.max(...delays.map(({ ms }) => ms))} ms after its deadline or outage`,
      handoffs: tally(run.handoffs.map(({ cause }) => cause)),
      alerts: tally(events.flatMap(({ code }) => code ?? []))
    },
    verdict: {
      ...judge({ ...run, entries }, (earlier, later) => earlier.committed > later.began),
      'no effect in part': books.flatMap((book) => book.unbalanced),
      'no outcome left to a person': [...run.handoffs, ...events.filter(({ code }) => code)].filter(({ cause, code }) =>
        isAboutDoubt(cause ?? code)
      ),
      'none settled more than 5 s late': delays.filter(({ ms }) => ms > SETTLED_WITHIN_MS),
      'no commit by a process that was stopped past its deadline': overslept.filter(
        (action) => action.committed >= action.continued
      )
    }
  }
}
