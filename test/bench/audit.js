// Times the audit's background work, verification and statistics on a log and on one ten times as large.
// Usage: node test/bench/audit.js [--rows 100000] [--days 90]
import { randomUUID } from 'node:crypto'
import { parseArgs } from 'node:util'
import { appendAudit } from '../../dist/db/queries/audit.js'
import { exportAudit } from '../../dist/src/audit/export-audit.js'
import { sealAudit } from '../../dist/src/audit/seals.js'
import { readCalls } from '../../dist/src/audit/statistics/calls.js'
import { readShadowReport, readStatistics } from '../../dist/src/audit/statistics/reports.js'
import { rollUpAudit } from '../../dist/src/audit/statistics/tallies.js'
import { verifyAudit } from '../../dist/src/audit/verify-audit.js'
import { DAY, iso } from '../../dist/src/base/time.js'
import { signAudit } from '../../dist/src/state/audit-row.js'
import { closeStorage } from '../../dist/src/state/storage.js'
import { openBare } from '../audit/log.js'
import { SECRET } from '../support/database.js'
import { startPostgres } from '../support/postgres.js'

const options = { rows: { type: 'string', default: '100000' }, days: { type: 'string', default: '90' } }
const { values } = parseArgs({ options })
const [small, days] = [Number(values.rows), Number(values.days)]
if (!(Number.isInteger(small) && small > 0 && days > 0)) throw new Error('--rows and --days must be positive numbers.')

const BATCH = 1000
const actors = Array.from({ length: 1000 }, () => randomUUID())
const NOTES = [
  ...Array(5).fill({ event: 'call', decision: 'allowed', outcome: 'succeeded' }),
  { event: 'call', decision: 'refused', code: 'denied', reason: 'not_paid', rules: 'not_paid' },
  { event: 'call', decision: 'shadowed', mode: 'shadow', outcome: 'running' },
  { event: 'call', decision: 'pending', reason: 'critical' },
  { event: 'confirm', decision: 'allowed' },
  { event: 'result', decision: 'recorded', outcome: 'succeeded' },
  { event: 'session_open', decision: 'allowed' }
]

async function timed(work) {
  const started = performance.now()
  await work()
  return performance.now() - started
}

/** One tenant and 20 tools, with durations from 1 ms to 3 s. Resolves to the time that the database took. */
async function fill({ db, keys }, rows) {
  const start = Date.now() - days * DAY
  await db.orm.execute(
    `select toolgate.add_partition('audit', current_date - d) from generate_series(0, ${Math.ceil(days) + 1}) d`
  )
  let ms = 0
  for (let done = 0; done < rows; done += BATCH) {
    const batch = Array.from({ length: Math.min(BATCH, rows - done) }, (_, index) => {
      const n = done + index
      return signAudit(keys, Math.floor(start + (n / rows) * days * DAY), {
        ...NOTES[n % NOTES.length],
        tenant: 'north',
        actor: actors[n % actors.length],
        session: randomUUID(),
        tool: `tool${n % 20}`,
        duration: Math.round(Math.exp(((n * 0.618034) % 1) * 8))
      })
    })
    ms += await timed(() => appendAudit(db, batch))
  }
  return ms
}

async function peakHeap(work) {
  let peak = 0
  const timer = setInterval(() => (peak = Math.max(peak, process.memoryUsage().heapUsed)), 20)
  await work().finally(() => clearInterval(timer))
  return peak / 2 ** 20
}

async function median(work) {
  const times = []
  for (let run = 0; run < 5; run++) times.push(await timed(work))
  return times.sort((a, b) => a - b)[2]
}

async function measure(rows) {
  const server = await startPostgres()
  const storage = await openBare({ database: server.url, secret: SECRET })
  const gate = { ...storage, tools: new Map(), settings: { retention: { auditDays: 400 } } }
  const drain = (pass) => async () => {
    while (await pass(storage));
  }
  const perRow = (ms) => (ms * 1000) / rows
  const over = (length) => () => readStatistics(gate, 'north', { from: iso(Date.now() - length * DAY) })
  const figures = {
    'append, µs a row': perRow(await fill(storage, rows)),
    'seal, µs a row': perRow(await timed(drain(sealAudit))),
    'roll up, µs a row': perRow(await timed(drain(rollUpAudit)))
  }
  figures['verify, peak heap in MiB'] = await peakHeap(async () => {
    figures['verify, ms'] = await timed(async () => {
      const result = await verifyAudit(storage)
      if (!result.ok || result.rows !== rows || result.unsealedRows > 0) throw new Error(JSON.stringify(result))
    })
  })
  figures['export, ms'] = await timed(async () => {
    let lines = 0
    for await (const chunk of exportAudit(storage, { tenant: 'north', from: 0 }, 'jsonl'))
      lines += chunk.split('\n').length - 1
    if (lines !== rows) throw new Error(`exported ${lines} of ${rows} rows`)
  })
  figures['statistics, 24 hours, ms'] = await median(over(1))
  figures['statistics, 90 days, ms'] = await median(over(90))
  figures['shadow report, ms'] = await median(() => readShadowReport(gate, 'north', {}))
  const calls = (filter) => () => readCalls(gate, 'north', filter)
  figures['calls, newest page, ms'] = await median(calls({}))
  figures['calls, one tool and rule, ms'] = await median(calls({ tool: 'tool7', rule: 'not_paid' }))
  figures['calls, none in 90 days, ms'] = await median(calls({ code: 'unknown_tool' }))
  await closeStorage(storage)
  await server.stop()
  return figures
}

const [first, second] = [await measure(small), await measure(small * 10)]
const round = (value) => Number(value.toFixed(1))
const row = (name) => ({
  [`${small} rows`]: round(first[name]),
  [`${small * 10} rows`]: round(second[name]),
  ratio: round(second[name] / first[name])
})
console.table(Object.fromEntries(Object.keys(first).map((name) => [name, row(name)])))
