// A guest has no user id, so privacy staff name them by their chat.
import { randomUUID } from 'node:crypto'
import { text as readAll } from 'node:stream/consumers'
import { Type } from '@sinclair/typebox'
import postgres from 'postgres'
import t from 'tap'
import { exportSubject } from '#dist/src/staff/subject-export'
import { importInto } from '../dialog/import-support.js'
import { CARD, daysAgo, found, REASON, say, timeline } from '../dialog/support.js'
import { count, inThePast, retainOnlyOnRequest, runRetention } from '../retention/past.js'
import { agentClient, client, eventually, startApp } from '../support/app.js'
import { needsServer } from '../support/database.js'
import { createStore } from '../support/store.js'

retainOnlyOnRequest()
const store = createStore()
const callMe = store.tool('setNote', {
  name: 'callMe',
  input: Type.Object({ about: Type.String() }),
  target: 'self',
  guests: true,
  confirm: true,
  preview: ({ input }) => ({ title: `Call about ${input.about}` }),
  execute: () => ({ previous: '' })
})
const world = await startApp(t, {
  tools: [...store.tools, callMe],
  auth: { anonymousTenant: () => 'north' },
  limits: { sessionsPerMinute: 1000, addressWritesPerHour: 1000 }
})
const { app, nobody, staff } = world
const [support, privacy, auditor] = [staff('support'), staff('privacy'), staff('auditor')]
const STEPS = { export: '/staff/subjects/export', erase: '/staff/subjects/erase', hold: '/staff/holds' }
const about = (step, { id }, more, by = privacy) => by.post(STEPS[step], { sessionId: id, reason: REASON, ...more })
const holdsOf = async (sought) => (await privacy.post('/staff/holds/search', sought)).body.items
const accessesTo = async ({ id }) => (await auditor.get(`/staff/access?sessionId=${id}`)).body.items.reverse()
const logIn = (user, { id, token }) => user.post(`/sessions/${id}/token`, { token })

/** They have said something, confirmed one write, left another as a draft, and asked for a person. */
async function guest() {
  const { body } = await nobody.post('/sessions', { anonymous: true })
  const [chat, browser] = [agentClient(app, body), client(app, body.visitorToken)]
  await say(chat, `The tent leaks. My card is ${CARD}.`)
  const { actionId } = (await chat.call('callMe', { about: 'the tent' }, 'key-1')).body
  const { digest } = (await browser.get(`/actions/${actionId}`)).body
  await browser.post(`/actions/${actionId}/confirm`, { digest })
  const draft = (await chat.call('callMe', { about: 'the stove' })).body.actionId
  await chat.post('/handoffs', { reason: 'Wants a person' })
  return { ...chat, browser, actionId, draft: (await browser.get(`/actions/${draft}`)).body }
}

t.test('exports a guest, redacted, and nobody else', async (t) => {
  const [chat] = [await guest(), await guest()]
  const { body } = await about('export', chat)
  t.match(body, {
    sessionId: chat.id,
    userId: undefined,
    sessions: { length: 1, 0: { sessionId: chat.id } },
    actions: { length: 2, 0: { status: 'succeeded', input: { about: 'the tent' } } },
    handoffs: { length: 1, 0: { note: 'Wants a person' } },
    audit: [{ event: 'session_open', reason: 'anonymous' }]
  })
  t.same(
    body.sessions[0].items.flatMap(({ text }) => text ?? []),
    ['The tent leaks. My card is [REDACTED:CARD].']
  )
  t.match(await accessesTo(chat), [{ access: 'export', subject: body.pseudonym, staffUserId: privacy.userId }])
})

t.test('after an erasure, both tokens are dead and nothing of the guest can be read', async (t) => {
  const [chat, other] = [await guest(), await guest()]
  const { pseudonym } = (await about('export', chat)).body
  t.same((await about('erase', chat)).body, { sessions: 1, turns: 1, actions: 2 })

  const { browser, actionId, draft } = chat
  const requests = {
    'a public tool': () => chat.call('hours'),
    'a retry': () => chat.call('callMe', { about: 'the tent' }, 'key-1'),
    'a turn': () => say(chat, 'Hello?'),
    'the agent’s poll': () => chat.get('/updates?format=openai'),
    'the agent’s read': () => chat.get(`/actions/${actionId}`),
    'a renewal': () => logIn(nobody, chat),
    'the browser’s list': () => browser.get('/actions'),
    'the browser’s read': () => browser.get(`/actions/${actionId}`),
    'a confirmation': () => browser.post(`/actions/${draft.actionId}/confirm`, { digest: draft.digest }),
    'an undo': () => browser.post(`/actions/${actionId}/undo`)
  }
  for (const [name, send] of Object.entries(requests))
    t.match(await send(), { status: 401, body: { reason: 'session_closed' } }, name)
  t.equal((await logIn(world.user(), chat)).status, 404)

  t.equal((await timeline(support, chat.id)).status, 404)
  for (const step of Object.keys(STEPS)) t.equal((await about(step, chat)).status, 404, step)
  for (const table of ['turns', 'dialogs', 'chat_memories', 'actions', 'handoffs', 'handoff_entries'])
    t.equal(await count(world, table, `session = '${chat.id}'`), 0, table)
  t.equal(await count(world, 'idempotency_keys', `actor = '${pseudonym}'`), 0)
  t.equal(await count(world, 'actors', `id = '${pseudonym}' and salt is not null`), 0, 'their key')

  const audit = await world.audit({ actor: pseudonym })
  t.match(
    audit.find(({ event }) => event === 'erase'),
    { decision: 'allowed', operator: String }
  )
  t.same(
    audit.flatMap(({ target }) => target ?? []),
    []
  )
  t.match((await auditor.post('/staff/audit/verify')).body, { ok: true })
  t.match((await accessesTo(chat))[1], { access: 'erase', subject: pseudonym, refused: undefined })
  t.equal((await about('export', other)).body.actions.length, 2)
})

t.test('only privacy staff of the chat’s tenant reach a guest', async (t) => {
  const chat = await guest()
  await about('hold', chat)
  const foreign = staff(['privacy', 'admin'], { tenantId: 'south' })
  for (const step of Object.keys(STEPS)) {
    const [theirs, missing] = [await about(step, chat, {}, foreign), await about(step, { id: randomUUID() })]
    t.same([theirs.status, theirs.body.detail], [404, missing.body.detail], step)
    t.equal((await about(step, chat, {}, support)).status, 403, step)
  }
  t.same((await foreign.post('/staff/holds/search', { sessionId: chat.id })).body.items, [])
  t.same((await foreign.get('/staff/holds')).body.items, [])
})

t.test('a request names either a user or a chat', async (t) => {
  const chat = await guest()
  t.match((await about('erase', chat, { userId: 'alice' })).body, {
    code: 'invalid_input',
    detail: /cannot be sent with/
  })
  t.match((await about('erase', {})).body, { code: 'invalid_input', detail: /userId is required, or else/ })
  t.match((await privacy.post('/staff/holds/search', {})).body, { code: 'invalid_input' })
  t.equal(await count(world, 'turns', `session = '${chat.id}'`), 1)
})

t.test('a hold keeps a guest from erasure and from retention, until it is released', async (t) => {
  const chat = await inThePast(world, 120, guest)
  await world.alter(`update toolgate.handoffs set status = 'closed' where session = '${chat.id}'`)
  const { body: hold } = await about('hold', chat)
  t.match(hold, { sessionId: chat.id, userId: undefined, held: true, changed: true })
  t.match(
    (await privacy.get('/staff/holds')).body.items.filter(({ sessionId }) => sessionId === chat.id),
    [{ held: true }]
  )
  t.match(await holdsOf({ sessionId: chat.id }), { length: 1, 0: { pseudonym: hold.pseudonym } })
  t.match(await world.audit({ actor: hold.pseudonym, event: 'hold' }), { length: 1, 0: { operator: String } })
  t.match((await about('erase', chat)).body, { code: 'denied', reason: 'legal_hold' })

  await runRetention(world)
  const { body } = await about('export', chat)
  t.match([JSON.stringify(body.sessions), body.actions.length], [/The tent leaks/, 2])
  await about('hold', chat, { held: false })
  await runRetention(world)
  t.equal((await about('export', chat)).status, 404)
})

t.test('a chat that has become a user’s is refused, with the way to that user', async (t) => {
  const [chat, user] = [await guest(), world.user()]
  await logIn(user, chat)
  const { pseudonym } = (await privacy.post(STEPS.export, { userId: user.userId, reason: REASON })).body
  for (const step of Object.keys(STEPS)) {
    const { body } = await about(step, chat, { reason: `Request of ${user.userId}` })
    t.match(body, { status: 403, code: 'denied', reason: 'not_a_guest', detail: `pseudonym is ${pseudonym}` }, step)
  }
  const accesses = await accessesTo(chat)
  t.match(
    accesses,
    Object.keys(STEPS).map((access) => ({ access, subject: pseudonym, refused: 'not_a_guest' }))
  )
  t.notMatch(JSON.stringify(accesses), user.userId)
  t.equal(await count(world, 'turns', `session = '${chat.id}'`), 1)
  t.same(await holdsOf({ userId: user.userId }), [])
})

t.test('logging in does not end a guest’s hold: it passes to the user', async (t) => {
  const [chat, user] = [await guest(), world.user()]
  const { heldAt, pseudonym } = (await about('hold', chat)).body
  t.equal((await logIn(user, chat)).status, 200)
  const theirs = { userId: user.userId, reason: REASON }
  t.match(await holdsOf({ sessionId: chat.id }), { length: 1, 0: { userId: user.userId, heldAt } })
  t.match((await privacy.post(STEPS.erase, theirs)).body, { reason: 'legal_hold' })
  await privacy.post(STEPS.hold, { ...theirs, held: false })
  t.equal(await count(world, 'held_actors', `id = '${pseudonym}'`), 0, 'one release ends it')
  t.match((await privacy.post(STEPS.erase, theirs)).body, { turns: 1 })
})

t.test('an imported chat is a guest’s until a record names its user, who then gets its hold', async (t) => {
  const record = (fields) => JSON.stringify({ turn: 1, role: 'user', text: 'Hello', ts: daysAgo(2), ...fields })
  const load = (...records) => importInto(world, records.map(record).join('\n'), { tenant: 'north' })
  const chatOf = async (importedId) => ({ id: (await found(support, { importedId }))[0] })
  await load({ session_id: 'to-erase' }, { session_id: 'to-hold' })
  t.match((await about('erase', await chatOf('to-erase'))).body, { sessions: 1, turns: 1 })
  const { heldAt } = (await about('hold', await chatOf('to-hold'))).body
  await load({ session_id: 'to-hold', turn: 2, user_id: 'ingrid' })
  t.match(await holdsOf({ userId: 'ingrid' }), [{ held: true, heldAt }])
})

t.test('an export during which the guest logs in never passes for whole', async (t) => {
  const chat = await guest()
  const request = { sessionId: chat.id, reason: REASON }
  const parts = await exportSubject(world.gate, { tenant: 'north', actor: randomUUID(), roles: [] }, request)
  await logIn(world.user(), chat)
  await t.rejects(readAll(parts), {
    code: 'not_found'
  })
})

for (const step of ['erase', 'hold']) {
  t.test(`a guest who logs in just before the ${step} commits is answered as a user`, needsServer, async (t) => {
    const [chat, user] = [await guest(), world.user()]
    const sql = postgres(world.storage.database, { max: 1 })
    t.teardown(() => sql.end())
    // The request stops here, when it has found the guest.
    await sql`begin`
    await sql`select toolgate.lock_holds()`
    const request = about(step, chat)
    await eventually(
      async () => (await sql`select from pg_locks where pg_backend_pid() = any(pg_blocking_pids(pid))`).length
    )
    t.equal((await logIn(user, chat)).status, 200)
    await sql`commit`
    t.match((await request).body, { reason: 'not_a_guest' })
    t.match(JSON.stringify((await timeline(support, chat.id)).body), 'The tent leaks')
  })
}
