// Has each release store every kind of record, and today's build carry on from there, on both databases.
// old/ runs inside a checkout of the release. today/ uses only the package's exports, routes and command.
// Run, after `npm run build`: node test/upgrade/run.js [--release 0.2.0] [--part embedded|server|programs]
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { startPostgres } from '../support/postgres.js'
import { SECRET, startApp } from './app.js'
import { createTeamDatabases, withBookings } from './bookings.js'
import { createBusiness } from './business.js'
import { checkInventory } from './inventory.js'
import { buildRelease, RELEASES, writeWithRelease } from './release.js'
import { compareAnswers } from './today/answers.js'
import { installFenceAsOwner, stallTransactions } from './today/bookings.js'
import { useTheCommand } from './today/command.js'
import { finishOpenWork } from './today/open-work.js'
import { runPrograms } from './today/programs.js'

const { values: only } = parseArgs({ options: { release: { type: 'string' }, part: { type: 'string' } } })
const totals = { passed: 0, failed: 0 }

function fail(name, error) {
  totals.failed++
  console.log(`FAIL ${name}\n${error.stack.replace(/^/gm, '     ')}`)
}

/** `work` gets `check(name, assertions)`. A failed check lets the next one run; any other error ends the part. */
async function part(title, work) {
  const check = async (name, assertions) => {
    try {
      await assertions()
      totals.passed++
      console.log(`ok   ${title}: ${name}`)
    } catch (error) {
      fail(`${title}: ${name}`, error)
    }
  }
  await work(check).catch((error) => fail(title, error))
}

async function upgrade(check, { format, checkout }, folder, storage, teamUrls) {
  mkdirSync(folder)
  const record = await writeWithRelease(checkout, folder, { format, storage, teamUrls })
  await checkInventory(check, format, record.inventory)
  const resumeStalled = teamUrls && (await stallTransactions(checkout, teamUrls, record.open))
  if (teamUrls) await installFenceAsOwner(teamUrls)
  const business = teamUrls ? withBookings(createBusiness(record.business), teamUrls) : createBusiness(record.business)
  const events = []
  const options = { ...storage, secret: SECRET, tools: business.tools, onEvent: (event) => void events.push(event) }
  const { app, send } = await startApp(options)
  try {
    await compareAnswers(check, { send, business, record })
    await finishOpenWork(check, { format, app, send, business, record, events, resumeStalled })
  } finally {
    business.answerReconcile()
    await app.close()
    await business.close?.()
  }
  await useTheCommand(check, { storage, record })
}

const scratch = mkdtempSync(join(tmpdir(), 'toolgate-upgrade-'))
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }))

async function checkRelease(released) {
  const { version, format } = released
  const at = (name) => join(scratch, `${version}-${name}`)
  const [checkout, server] = await Promise.all([buildRelease(released, at('release')), startPostgres()])
  const release = { format, checkout }
  const onStorage = (name, storage) => async (check) =>
    upgrade(check, release, at(name), storage, format > 1 && (await createTeamDatabases(server.url, `team_${name}`)))
  const parts = {
    embedded: onStorage('embedded', { dataDir: at('data') }),
    server: onStorage('server', { database: server.url }),
    programs: (check) => runPrograms(check, release, at('programs'), server.url)
  }
  const runPart = (name) => (only.part ?? name) === name && part(`${version}, ${name}`, parts[name])
  await Promise.all([runPart('embedded'), Promise.resolve(runPart('server')).then(() => runPart('programs'))])
  await server.stop()
}

for (const release of RELEASES.filter(({ version }) => version === (only.release ?? version))) {
  await part(release.version, () => checkRelease(release))
}
console.log(`${totals.passed} passed, ${totals.failed} failed`)
// A failed check may have left a connection open.
process.exit(totals.failed > 0 || totals.passed === 0 ? 1 : 0)
