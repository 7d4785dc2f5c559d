import { once } from 'node:events'
import { get } from 'node:http'
import { text } from 'node:stream/consumers'
import fc from 'fast-check'
import t from 'tap'
import { ROUTINES } from '#dist/src/app/background'
import { csvCell } from '#dist/src/audit/export-audit'
import { eventually, startApp } from '../support/app.js'
import { createStore } from '../support/store.js'
import { appendRows, UNGUARD } from './log.js'

// Its first pass may come before the first seal, and the next would be an hour later.
ROUTINES.head.everyMs = 1000
const store = createStore()
const FORMULA = '=HYPERLINK("x"),;@a'
const hostile = store.tool('order', {
  name: 'hostile',
  target: ({ principal }) => ({
    ref: FORMULA,
    tenantId: principal.tenantId,
    ownerId: principal.userId,
    data: store.addOrder(principal)
  })
})
const { app, gate, user, staff, query, audit, logs } = await startApp(t, { tools: [...store.tools, hostile] })
const auditor = staff('auditor')
const lines = (text) => text.trimEnd().split('\n')

const customer = user()
const chat = await customer.chat()
const { actionId } = (await chat.call('cancel', { id: store.addOrder(customer).id })).body
await customer.confirm(actionId)
await chat.call('hostile', { id: 'x' })
await (await user({ tenantId: 'south' }).chat()).call('hours')

t.test('the app seals its rows by itself, and logs a head', async (t) => {
  await eventually(async () => {
    const [row] = await query(
      'select max(through) = (select max(seq) from toolgate.audit) as done from toolgate.audit_seals'
    )
    return row.done
  })
  t.ok(await eventually(() => logs.find((line) => /"head":"\d+-[0-9a-f]{32}"/.test(line))))
})

t.test('only an auditor may verify or export', async (t) => {
  t.equal((await staff('analyst').post('/staff/audit/verify')).status, 403)
  t.equal((await staff('operator').get('/staff/audit/export')).status, 403)
})

t.test('JSON Lines holds what the list shows, and the export itself', async (t) => {
  const { status, headers, body } = await auditor.get('/staff/audit/export')
  t.match(
    { status, headers },
    { status: 200, headers: { 'content-type': /x-ndjson/, 'content-disposition': /attachment/ } }
  )
  const rows = lines(body).map((line) => JSON.parse(line))
  t.strictSame(
    rows,
    (await audit()).map(({ staffUserId, ...row }) => row)
  )
  t.match(rows.at(-1), { event: 'export_audit', decision: 'allowed', actor: String })
  const filtered = lines((await auditor.get(`/staff/audit/export?actionId=${actionId}`)).body)
  t.strictSame(
    filtered.map((line) => JSON.parse(line).event),
    ['call', 'confirm', 'result']
  )
  t.equal((await auditor.get('/staff/audit/export?format=xml')).status, 400)
})

t.test('a CSV cell stays text', async (t) => {
  const [header, row, ...rest] = lines((await auditor.get('/staff/audit/export?format=csv&tool=hostile')).body)
  t.match(header, /^seq,at,event,decision,/)
  t.ok(row.includes(`,"'=HYPERLINK(""x""),;'@a",`), row)
  t.strictSame(rest, [])
  const values = fc.string({ unit: fc.constantFrom(...'=+-@,;" \t\r\na'.split('')) })
  const property = fc.property(values, (value) => {
    const cell = csvCell(value)
    const read = cell.startsWith('"') ? cell.slice(1, -1).replaceAll('""', '"') : cell
    const isWhole = /^([^",\r\n]*|"([^"]|"")*")$/.test(cell)
    return isWhole && read.replaceAll("'", '') === value && !/(^|[;\t\r\n])[\s"]*[=+\-@]/.test(read)
  })
  fc.assert(property, { seed: 1, numRuns: 2000 })
})

t.test('an export of several pages has each row once', async (t) => {
  await appendRows(gate, Array(4100).fill({ tenant: 'big' }))
  const { body } = await staff('auditor', { tenantId: 'big' }).get('/staff/audit/export?event=call')
  const seqs = lines(body).map((line) => JSON.parse(line).seq)
  t.strictSame([seqs.length, new Set(seqs).size], [4100, 4100])
})

t.test('an export that fails midway is broken off, and one that is abandoned ends', async (t) => {
  const url = await app.listen({ host: '127.0.0.1', port: 0 })
  const headers = { authorization: `Bearer ${staff('auditor', { tenantId: 'big' }).token}` }
  const download = async () =>
    (await once(get(`${url}/ai/staff/audit/export?format=csv`, { headers, agent: false }), 'response'))[0]
  ;(await download()).destroy()
  const failing = t.capture(gate.db.orm, 'transaction', () => Promise.reject(new Error('a customer’s words')))
  await t.rejects(download().then(text), { code: 'ECONNRESET' })
  failing.restore()
  t.notMatch(logs.join(), /customer’s words/)
})

t.test('a tenant’s log is verified once at a time', async (t) => {
  const big = staff('auditor', { tenantId: 'big' })
  await big.get('/staff/me')
  const { orm } = gate.db
  const transaction = orm.transaction.bind(orm)
  const requests = [big.post('/staff/audit/verify'), big.post('/staff/audit/verify')]
  // Whichever comes first is kept running until the other has been answered.
  t.capture(orm, 'transaction', (...args) => Promise.race(requests).then(() => transaction(...args)))
  const answers = await Promise.all(requests)
  t.strictSame(answers.map(({ status }) => status).sort(), [200, 409])
})

t.test('verification covers the auditor’s own tenant', async (t) => {
  const rows = (await audit()).length
  const { body } = await auditor.post('/staff/audit/verify')
  t.match(body, { ok: true, rows, unsealedRows: 0 })
  t.match((await auditor.post(`/staff/audit/verify?head=${body.head}`)).body, { ok: true })
  const against = async (head) => (await auditor.post(`/staff/audit/verify?head=${encodeURIComponent(head)}`)).body
  t.match(await against(` ${body.head.toUpperCase()}\n`), { ok: true })
  t.match(await against(`9999-${'0'.repeat(32)}`), { ok: false })
  const verified = async () => (await audit({ event: 'verify_audit', decision: 'allowed' })).length
  const before = await verified()
  for (const slip of [`9${body.head}`, body.head.slice(0, -1) + (body.head.endsWith('0') ? '1' : '0')]) {
    t.match(await against(slip), { code: 'invalid_input', detail: /head is mistyped/ })
  }
  t.match(await against(body.head.slice(0, -1)), { code: 'invalid_input', detail: /must be the whole digest/ })
  t.equal(await verified(), before, 'a slip records no verdict')

  await t.rejects(query(`delete from toolgate.audit where tenant = 'south'`))
  await query(UNGUARD)
  const [{ seq }] = await query(
    `delete from toolgate.audit where tenant = 'south' and event = 'call' returning seq::int`
  )
  t.match((await auditor.post('/staff/audit/verify')).body, { ok: true })
  const south = await staff('auditor', { tenantId: 'south' }).post('/staff/audit/verify')
  t.match(south.body, { ok: false, rows: 1, faults: [{ kind: 'deleted', seq }] })
})
