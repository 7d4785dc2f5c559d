import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { runRetention } from '../retention/past.js'
import { startApp } from '../support/app.js'
import { freshDatabase } from '../support/database.js'
import { run } from './command.js'
import { daysAgo, REASON, say } from './support.js'

const { options: storage, drop } = await freshDatabase()
t.teardown(drop)
const line = (turn, days, text) =>
  JSON.stringify({ session_id: 's', turn, role: 'user', text, ts: daysAgo(days), lang: 'en' })
const folder = t.testdir({
  'dialogs.jsonl': [line(1, 45, 'Too old'), line(2, 9, 'I am MB-1234'), line(3, 2, 'Thanks')].join('\n'),
  'options.mjs': `export default { tools: [], dialog: { patterns: [{ type: 'MEMBER', pattern: 'MB-[0-9]{4}' }] } }`
})
const [file, config, out] = ['dialogs.jsonl', 'options.mjs', 'out.jsonl'].map((name) => join(folder, name))
const dialogs = (...args) => run(storage, 'dialogs', ...args)

await t.test('an app with tenants, 30 days of retention and a pattern of its own', async (t) => {
  const dialog = { patterns: [{ type: 'MEMBER', pattern: 'MB-[0-9]{4}' }] }
  const world = await startApp(t, { storage, dialog, retention: { dialogDays: 30 } })
  t.ok((await world.user().chat()).id)
  await runRetention(world)
})

await t.test('import refuses to guess the tenant, or to do without the app’s rules', async (t) => {
  t.match(await dialogs('import', file), { code: 2, stderr: /has tenants. Give --tenant/ })
  t.match(await dialogs('import', file, '--tenant', 'north'), { code: 2, stderr: /own rules.*--config/ })
  t.match(await dialogs('import', file, '--fields', 'body=text'), { code: 2, stderr: /"body" on the left/ })
  t.match(await dialogs('import', file, '--roles', 'agent'), { code: 2, stderr: /takes pairs/ })
  t.match(await dialogs('import', out), { code: 2, stderr: /there is no file/ })
  t.match(await dialogs('import', file, '--offset', 'Helsinki'), { code: 2, stderr: /--offset must be/ })
})

await t.test('import uses the app’s retention, and reports each line that it does not store', async (t) => {
  const load = () => dialogs('import', file, '--tenant', 'north', '--config', config)
  t.match(await load(), {
    code: 1,
    stdout: 'Imported 2 turns; 0 already stored, 1 skipped.',
    stderr: /field "lang" has no place.*\nline 1: skipped: ts \S+ is past the retention of 30 days/
  })
  t.match(await load(), { stdout: 'Imported 0 turns; 2 already stored', stderr: /lines 2 to 3: already stored/ })
})

await t.test('import does not end well if no message of a file was a turn', async (t) => {
  const notes = join(t.testdir({ 'notes.jsonl': '{"role":"assistant","text":"Hm","public":false}' }), 'notes.jsonl')
  t.match(await dialogs('import', notes, '--tenant', 'north', '--config', config), {
    code: 1,
    stderr: 'Left out: private note (1).'
  })
})

await t.test('export needs a reason, and never overwrites a file', async (t) => {
  const save = (...args) => dialogs('export', '--tenant', 'north', '--reason', REASON, ...args)
  const texts = (lines) =>
    lines
      .trim()
      .split('\n')
      .map((text) => JSON.parse(text).text)
  t.match(await dialogs('export'), { code: 2, stderr: /--reason is required/ })
  t.match(await save(out), { code: 0, stderr: 'Exported 2 turns.' })
  t.same(texts(readFileSync(out, 'utf8')), ['I am [REDACTED:MEMBER]', 'Thanks'])
  t.match(await save(out), { code: 2, stderr: /exists already/ })
  t.same(texts((await save('--from', daysAgo(5).slice(0, 10))).stdout), ['Thanks'])
})

await t.test('an export that fails midway leaves no file', async (t) => {
  await t.test('a turn is damaged', async (t) => {
    const { user, query } = await startApp(t, { storage })
    await say(await user({ tenantId: 'west' }).chat(), 'Hello')
    t.equal((await query(`update toolgate.turns set body = 'damaged' where tenant = 'west' returning seq`)).length, 1)
  })
  t.match(await dialogs('export', join(folder, 'west.jsonl'), '--tenant', 'west', '--reason', REASON), { code: 2 })
  t.notMatch(readdirSync(folder).join(), 'west')
})

await t.test('each export is in the access log', async (t) => {
  const { staff } = await startApp(t, { storage })
  const entry = { access: 'dialog_export', reason: REASON, staff: undefined }
  t.match((await staff('auditor').get('/staff/access')).body.items, [entry, entry])
})
