import { spawn } from 'node:child_process'
import { once } from 'node:events'
import t from 'tap'
import { closeStorage } from '#dist/src/state/storage'
import { openBare, UNGUARD } from '../audit/log.js'
import { startApp } from '../support/app.js'
import { freshDatabase, SECRET } from '../support/database.js'
import { createStore } from '../support/store.js'
import { BIN, toolgateOn } from './command.js'

const NEWER = 'a-newer-secret-of-at-least-32-characters'
const { options, drop } = await freshDatabase()
t.teardown(drop)

t.test('migrate needs no secret, and verify makes no keys', async (t) => {
  const migrate = () => toolgateOn({ ...options, secret: undefined }, 'migrate', '--name', 'other')
  t.match(await migrate(), { code: 0, stdout: /^Applied 0001_.*"other" is up to date/s })
  t.match(await migrate(), { code: 0, stdout: /^The .*up to date/ })
  t.match(await toolgateOn(options, 'audit', 'verify', '--name', 'other'), { code: 2, stderr: 'no app has stored' })
})

t.test('an app runs, and closes', async (t) => {
  const { user } = await startApp(t, { storage: options, tools: createStore().tools })
  for (const tenantId of ['north', 'south'])
    t.equal((await (await user({ tenantId }).chat()).call('hours')).status, 200)
})

t.test('export writes every tenant’s rows, or those asked for', async (t) => {
  const all = (await toolgateOn(options, 'audit', 'export', '--event', 'call')).stdout.trimEnd().split('\n')
  t.strictSame(
    all.map((line) => JSON.parse(line).tenantId),
    ['north', 'south']
  )
  const csv = await toolgateOn(options, 'audit', 'export', '--format=csv', '--tenant=south', '--from=2020-01-01')
  t.match(csv, { code: 0, stdout: /^seq,.*\r\n3,.*\r\n4,.*\r\n$/ })
})

t.test('a reader that leaves early is no failure', async (t) => {
  const env = { TOOLGATE_SECRET: SECRET, DATABASE_URL: options.database }
  const place = options.dataDir ? ['--data-dir', options.dataDir] : []
  const child = spawn(process.execPath, [BIN, 'audit', 'export', ...place], { env })
  child.stdout.destroy()
  t.strictSame(await once(child, 'exit'), [0, null])
})

t.test('verify passes, retires no secret, and names a deleted row', async (t) => {
  t.match(await toolgateOn({ ...options, secret: NEWER }, 'audit', 'verify'), { code: 2, stderr: 'does not open' })
  await closeStorage(await openBare({ ...options, secret: [NEWER, SECRET] }))
  const intact = await toolgateOn({ ...options, secret: NEWER }, 'audit', 'verify')
  t.match(intact, { code: 0, stdout: /^The audit log is intact: 4 rows checked.\nHead: / }, 'closing sealed it')

  const mistyped = await toolgateOn(options, 'audit', 'verify', '--head', `9${intact.stdout.split('Head: ')[1]}`)
  t.match(mistyped, { code: 2, stderr: /head is mistyped/ })

  const storage = await openBare(options)
  await storage.db.orm.execute(UNGUARD)
  await storage.db.orm.execute('delete from toolgate.audit where seq = 2')
  await closeStorage(storage)
  const altered = await toolgateOn(options, 'audit', 'verify', '--head', intact.stdout.split('Head: ')[1])
  t.match(altered, { code: 1, stdout: /^deleted row 2: .*\nThe audit log has been altered, with 1 fault/ })
})
