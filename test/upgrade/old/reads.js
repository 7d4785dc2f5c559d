// Everything that the release serves, for today's answers to be compared with.
import assert from 'node:assert/strict'
import { DAY, get, post, REASON, readTimeline, staff } from '../app.js'
import { customers, format, gate, query, read } from './world.js'

const search = (who, filter) => read('searches', post(who, '/staff/sessions/search', { reason: REASON, ...filter }))
/** Format 1 took the reason in the URL. `today` is the request that has replaced that one. */
function timeline(who, sessionId) {
  const today = readTimeline(who, sessionId)
  return read('timelines', format === 1 ? { ...get(who, `${today.path}?reason=${REASON}`), today } : today)
}

async function readPeople() {
  for (const { user, isShutOut } of customers.filter(({ isErased }) => !isErased)) {
    const as = (role) => ({ ...staff(role), tenantId: user.tenantId })
    const about = { userId: user.userId, reason: REASON }
    if (!isShutOut) await read('users’ actions', get(user, '/actions'))
    const { pseudonym } = await read('people’s exports', post(as('privacy'), '/staff/subjects/export', about))
    await read('identities', post(as('privacy'), '/staff/subjects/identify', { pseudonym, reason: REASON }))
    await search(as('support'), about)
  }
}

async function readChats() {
  for (const { id, tenant } of await query('select id, tenant from sessions')) {
    await timeline({ ...staff('support'), tenantId: tenant || undefined }, id)
  }
  for (const filter of [{ importedId: 'nameless' }, { userId: 'customer-imported' }]) {
    assert.equal((await search(staff('support'), filter)).items.length, 1)
  }
  for (const filter of [{ model: 'model-a' }, { promptHash: '9f2c41d7' }, { docId: 'refund-policy' }]) {
    await timeline(staff('quality'), (await search(staff('quality'), filter)).items[0].sessionId)
  }
}

async function readQueues() {
  const queue = (role, path) => read('staff’s lists', get(staff(role), `/staff/${path}`))
  for (const status of ['open', 'taken', 'closed']) await queue('support', `handoffs?status=${status}`)
  await queue('approver', 'approvals')
  await queue('operator', 'unknown')
  await queue('operator', 'revocations')
  await queue('admin', 'modes')
  await queue('privacy', 'holds')
  const from = new Date(Date.now() - 3 * DAY).toISOString()
  await read('a rollback’s dry run', post(staff('operator'), '/staff/rollback', { tool: 'setNote', from }))
}

/** Reading adds to the logs, so they are read up to a fixed time. */
async function readLogs() {
  const now = gate().store.clock.now()
  const period = `from=${new Date(now - 5 * DAY).toISOString()}&to=${new Date(now).toISOString()}`
  // Statistics end at the present, so that time has to be in the past.
  await query('select pg_sleep(0.05)')
  for (const tenantId of ['north', 'south', 'trial', undefined]) {
    const [auditor, analyst] = ['auditor', 'analyst'].map((role) => ({ ...staff(role), tenantId }))
    await read('audit rows', get(auditor, `/staff/audit?limit=1000&${period}`))
    await read('access records', get(auditor, `/staff/access?limit=1000&${period}`))
    await read('statistics', get(analyst, `/staff/statistics?${period}`))
    await read('statistics', get(analyst, `/staff/shadow?${period}`))
  }
}

export async function readEverything() {
  await readPeople()
  await readChats()
  await readQueues()
  await readLogs()
}
