// Times every view of the staff console in Chromium, on PostgreSQL, with a short audit log and with a long one.
// Usage: node test/bench/console.js [--rows 1000000] [--days 30] [--screenshot overview.png]
import { randomUUID } from 'node:crypto'
import { parseArgs } from 'node:util'
import { gzipSync } from 'node:zlib'
import { appendAudit } from '../../dist/db/queries/audit.js'
import { Toolgate } from '../../dist/src/adapters/in-process.js'
import { sealAudit } from '../../dist/src/audit/seals.js'
import { rollUpAudit } from '../../dist/src/audit/statistics/tallies.js'
import { DAY } from '../../dist/src/base/time.js'
import { signAudit } from '../../dist/src/state/audit-row.js'
import { findChats, loaded, openConsole, readFirstChat } from '../browser/console/page.js'
import { startShop } from '../browser/console/shop.js'
import { busyMorning } from '../browser/console/stories.js'
import { launchBrowser } from '../support/browser.js'
import { SECRET } from '../support/database.js'
import { startPostgres } from '../support/postgres.js'

const { values } = parseArgs({
  options: {
    rows: { type: 'string', default: '1000000' },
    days: { type: 'string', default: '30' },
    screenshot: { type: 'string' }
  }
})
const [rows, days] = [Number(values.rows), Number(values.days)]
if (![rows, days].every((n) => Number.isInteger(n) && n > 0)) throw new Error('--rows and --days take whole numbers.')

const RUNS = 5
const BATCH = 1000
const actors = Array.from({ length: 5000 }, () => randomUUID())
const call = (tool, decision, more) => ({ event: 'call', tool, decision, ...more })
/** A mix of traffic, each kind as many times as its weight. */
const TRAFFIC = [
  [52, call('getOrder', 'allowed', { outcome: 'succeeded' })],
  [10, call('setDeliveryNote', 'allowed', { outcome: 'running' })],
  [10, call('refundOrder', 'pending', { outcome: 'needs_confirmation' })],
  [7, { event: 'confirm', tool: 'refundOrder', decision: 'allowed' }],
  [2, { event: 'decline', tool: 'refundOrder', decision: 'allowed' }],
  [1, { event: 'lapse', tool: 'refundOrder', decision: 'recorded', outcome: 'expired' }],
  [7, { event: 'result', tool: 'refundOrder', decision: 'recorded', outcome: 'succeeded' }],
  [4, call('getOrder', 'refused', { code: 'not_found' })],
  [2, call('refundOrder', 'refused', { code: 'denied', reason: 'already_refunded' })],
  [1, call('setDeliveryNote', 'refused', { code: 'invalid_input' })],
  [4, call('setDeliveryNote', 'shadowed', { mode: 'shadow', outcome: 'running' })]
].flatMap(([weight, note]) => Array(weight).fill(note))

/** Evenly spread over [0, 1), and the same on every run. */
const spread = (n, step) => (n * step) % 1

/** All in the viewer's tenant, the worst case, with busy and quiet hours. It ends sealed and rolled up, as in steady use. */
async function fillAudit(gate) {
  const start = Date.now() - days * DAY
  await gate.db.orm.execute(
    `select toolgate.add_partition('audit', current_date - d) from generate_series(0, ${days + 1}) d`
  )
  const row = (n) => {
    const day = (n / rows) * days
    return signAudit(gate.keys, Math.floor(start + (day + 0.1 * Math.sin(day * 2 * Math.PI)) * DAY), {
      ...TRAFFIC[Math.floor(spread(n, Math.SQRT2) * TRAFFIC.length)],
      tenant: 'northwind',
      actor: actors[n % actors.length],
      session: randomUUID(),
      duration: Math.round(8 * Math.exp(spread(n, Math.PI) ** 2 * 4))
    })
  }
  for (let done = 0; done < rows; done += BATCH) {
    await appendAudit(
      gate.db,
      Array.from({ length: Math.min(BATCH, rows - done) }, (_, n) => row(done + n))
    )
  }
  const behind = `select (select seq from toolgate.audit_rollup_mark) < ${rows}
    or (select coalesce(max(through), 0) from toolgate.audit_seals) < ${rows} as behind`
  while ((await gate.db.orm.execute(behind))[0].behind) await Promise.all([sealAudit(gate), rollUpAudit(gate)])
  await server.client('vacuumdb', '--analyze', server.url)
}

async function median(measure) {
  const times = []
  for (let run = 0; run < RUNS; run++) times.push(await measure())
  return times.sort((a, b) => a - b)[Math.floor(RUNS / 2)]
}

async function timeViews(page, shop, sessionId) {
  const paths = [
    'overview',
    'overview?days=90',
    'shadow',
    'shadow?days=90',
    'approvals',
    'handoffs',
    'unknown',
    'modes',
    'rollback',
    'revocations',
    'access',
    'privacy',
    'tools',
    'audit',
    'audit?decision=refused',
    `audit?cursor=${Math.ceil(rows / 2)}`,
    `audit?actor=${actors[0]}`,
    `audit?sessionId=${sessionId}`,
    // Filters that match nothing are the slowest.
    'audit?tool=neverCalled',
    'audit?code=never_given',
    `audit?actionId=${randomUUID()}`
  ]
  const open = async (path, then) => {
    await page.goto('about:blank')
    await page.goto(`${shop.url}#/${path}`)
    await loaded(page)
    await then?.()
    const [ms, failure] = await page.evaluate(() => [
      performance.now(),
      document.querySelector('[role=alert]')?.innerText
    ])
    if (failure) throw new Error(`${path}: ${failure}`)
    return ms
  }
  const times = {}
  for (const path of paths) times[path.replace(/=[\w-]{36}$/, '')] = await median(() => open(path))
  const trace = () => findChats(page, 'maria', 'Benchmark').then(() => readFirstChat(page))
  times['chats, a search and a timeline'] = await median(() => open('chats', trace))
  return times
}

const server = await startPostgres()
const shop = await startShop(undefined, { database: server.url, secret: SECRET, limits: { requestsPerMinute: 10_000 } })
const browser = await launchBrowser()
try {
  const { chat } = await busyMorning(shop)
  const page = await openConsole(browser, shop, 'lead')
  const short = await timeViews(page, shop, chat.id)
  await fillAudit(Toolgate.servicesOf(shop.app.toolgate))
  const long = await timeViews(page, shop, chat.id)

  console.log(`Milliseconds from navigation to the drawn view, the median of ${RUNS} loads`)
  const line = (name) => ({
    'short log': Math.round(short[name]),
    [`${rows} rows`]: Math.round(long[name]),
    ratio: Number((long[name] / short[name]).toFixed(1))
  })
  console.table(Object.fromEntries(Object.keys(short).map((name) => [name, line(name)])))
  console.log(`The page is ${gzipSync(await (await fetch(shop.url)).text()).length} bytes gzipped.`)
  if (values.screenshot) {
    const overview = await openConsole(browser, shop, 'lead', 'overview')
    await overview.screenshot({ path: values.screenshot, fullPage: true })
  }
} finally {
  await Promise.all([browser.close(), shop.close()])
  await server.stop()
}
