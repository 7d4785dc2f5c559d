import t from 'tap'
import { CARD, chatThenLogIn, DIAGNOSIS, EMAIL, found, REASON, say, timeline } from '../dialog/support.js'
import { count, inThePast, retainOnlyOnRequest, runRetention } from '../retention/past.js'
import { startApp } from '../support/app.js'
import { createStore } from '../support/store.js'

retainOnlyOnRequest()
const store = createStore()
const pause = { next: undefined }
const world = await startApp(t, {
  tools: store.tools,
  dialog: { redact: (text) => (text === 'Slow' ? pause.next().then(() => text) : text) }
})
const { user, staff } = world
const [support, privacy, auditor] = [staff('support'), staff('privacy'), staff('auditor')]
const about = (verb, { userId }, by = privacy) => by.post(`/staff/subjects/${verb}`, { userId, reason: REASON })
const hold = ({ userId }, held) => privacy.post('/staff/holds', { userId, held, reason: REASON })
const identify = (pseudonym, by = privacy) => by.post('/staff/subjects/identify', { pseudonym, reason: REASON })

async function customer() {
  const who = user()
  const { chat } = await chatThenLogIn(world, who, 'Before the login')
  await say(chat, 'After the login')
  const order = store.addOrder(who)
  await chat.call('setNote', { id: order.id, note: 'Ring twice' }, 'key-1')
  await chat.call('cancel', { id: order.id })
  await chat.post('/handoffs', { reason: 'Wants a person' })
  return { ...who, session: chat, order }
}

t.test('a planted card number, email and diagnosis appear in no timeline, export, table or log line', async (t) => {
  const who = user({ userId: 'maija-70311' })
  const text = `Refund €59.00 to ${CARD}, write to ${EMAIL}. I was diagnosed with ${DIAGNOSIS}.`
  const { chat } = await chatThenLogIn(world, who, text)
  const sources = [{ docId: `mail/${EMAIL}`, version: CARD }, { docId: CARD }]
  const turn = { role: 'assistant', text: `Is it ${CARD}?`, id: EMAIL, model: EMAIL, promptHash: CARD, sources }
  t.equal(
    (
      await say(
        chat,
        { ...turn, params: { note: text, [EMAIL]: 4242424242424242 } },
        { role: 'user', text: 'Zebra', id: 'turn-9c1x' }
      )
    ).status,
    201
  )
  await say(chat, { role: 'user', text, [CARD]: EMAIL })
  await chat.call('setNote', { id: store.addOrder(who, { note: text }).id, note: text })
  const failing = store.addOrder(who, { id: EMAIL, on: { execute: () => Promise.reject(new Error(text)) } })
  await chat.call('setNote', { id: failing.id, note: text })
  await chat.post('/handoffs', { reason: text })

  const exported = (await about('export', who)).body
  const shown = {
    support: (await timeline(support, chat.id, text)).body,
    quality: (await timeline(staff('quality'), chat.id)).body,
    access: (await auditor.get('/staff/access')).body,
    exported
  }
  const planted = /4242 ?4242|planted@|epilepsy/i
  for (const [name, body] of Object.entries(shown)) {
    t.notMatch(JSON.stringify(body), planted, name)
    t.match(JSON.stringify(body), /€59\.00/, `${name} keeps the amount`)
  }
  t.equal(exported.actions.length, 2)
  for (const written of [await world.dump(), world.logs.join()]) {
    t.notMatch(written, planted)
    t.notMatch(written, /Refund €|Zebra|maija-70311|turn-9c1x|refund dispute/)
  }
})

t.test('exports and identifies one person, with what they said before the login', async (t) => {
  const [alice] = [await customer(), await customer()]
  const { body } = await about('export', alice)
  t.match(body, {
    userId: alice.userId,
    actions: [
      { status: 'succeeded', input: { note: 'Ring twice' } },
      { status: 'needs_confirmation', digest: undefined }
    ],
    handoffs: [{ note: 'Wants a person' }],
    audit: [{ event: 'session_open', reason: 'anonymous' }]
  })
  t.same(
    body.sessions.map(({ items }) => items.flatMap(({ text }) => text ?? [])),
    [['Before the login', 'After the login']]
  )
  t.same((await identify(body.pseudonym)).body, { pseudonym: body.pseudonym, userId: alice.userId })

  const foreign = staff('privacy', { tenantId: 'south' })
  t.equal((await identify(body.pseudonym, foreign)).status, 404)
  for (const verb of ['export', 'erase']) {
    t.equal((await about(verb, alice, foreign)).status, 404)
    t.equal((await about(verb, alice, support)).status, 403)
  }
  t.has((await auditor.get('/staff/access?limit=2')).body.items, [
    { access: 'identify', subject: body.pseudonym },
    { access: 'export', subject: body.pseudonym }
  ])
})

t.test('erases one person; the audit stays, verifies, and no longer leads to them', async (t) => {
  const [alice, bob] = [await customer(), await customer()]
  const { pseudonym } = (await about('export', alice)).body
  const rows = await count(world, 'audit', `session = '${alice.session.id}'`)
  t.same((await about('erase', alice)).body, { sessions: 1, turns: 2, actions: 2 })

  for (const table of ['turns', 'dialogs', 'actions', 'handoffs'])
    t.equal(await count(world, table, `session = '${alice.session.id}'`), 0)
  for (const table of ['sessions', 'subjects', 'idempotency_keys'])
    t.equal(await count(world, table, `actor = '${pseudonym}'`), 0)
  t.equal(await count(world, 'actors', 'salt is null'), 2, 'their key, and the one from before the login')
  t.equal(await count(world, 'audit', `session = '${alice.session.id}'`), rows)
  const audit = await world.audit({ actor: pseudonym })
  t.match(audit.at(-1), { event: 'erase', operator: String })
  t.same(
    audit.filter(({ target }) => target),
    []
  )
  t.match((await auditor.post('/staff/audit/verify')).body, { ok: true })

  t.equal((await identify(pseudonym)).status, 404)
  t.equal((await about('erase', alice)).status, 404)
  t.equal((await timeline(support, alice.session.id)).status, 404)
  t.equal((await say(alice.session, 'Hello?')).status, 401)
  t.equal((await about('export', bob)).body.actions.length, 2)
  const again = await alice.chat()
  t.same(await found(support, { userId: alice.userId }), [again.id])
  t.not((await about('export', alice)).body.pseudonym, pseudonym)
})

t.test('refuses to erase under a hold, with an unknown outcome, or oneself', async (t) => {
  const alice = await customer()
  await hold(alice)
  t.match(await about('erase', alice), { status: 403, body: { code: 'denied', reason: 'legal_hold' } })
  await hold(alice, false)
  const lost = store.addOrder(alice, { on: { execute: () => Promise.reject(new Error('timeout')) } })
  await alice.session.call('setNote', { id: lost.id, note: 'x' })
  t.match((await about('erase', alice)).body, { reason: 'unfinished_write' })
  t.match((await about('erase', privacy)).body, { reason: 'self' })
  t.equal(await count(world, 'turns', `session = '${alice.session.id}'`), 2)
})

t.test('erasure does not lift a revocation', async (t) => {
  const alice = await customer()
  const operator = staff('operator')
  const { pseudonym } = (await operator.post('/staff/revocations', { userId: alice.userId })).body
  t.match((await about('erase', alice)).body, { turns: 2, stillRevoked: true })
  t.equal((await alice.post('/sessions', {})).status, 403)
  t.equal((await identify(pseudonym)).status, 404)
  await operator.post('/staff/revocations', { userId: alice.userId, revoked: false })
  t.equal((await alice.post('/sessions', {})).status, 201)
})

t.test('erasure reaches the copies that a released hold left', async (t) => {
  const alice = await customer()
  await hold(alice)
  await inThePast(world, 120, async () => say(await alice.chat(), 'Long ago'))
  await runRetention(world)
  t.equal(await count(world, 'held_turns'), 1)
  await hold(alice, false)
  t.match((await about('erase', alice)).body, { turns: 3 })
  t.equal(await count(world, 'held_turns'), 0)
})

t.test('no turn outlives an erasure that it races', async (t) => {
  const alice = await customer()
  pause.next = () => about('erase', alice)
  t.equal((await say(alice.session, 'Slow')).status, 401)
  const bob = await customer()
  const talk = async () => {
    for (let i = 0; i < 40 && (await say(bob.session, 'More')).status === 201; i++);
  }
  const [erased] = await Promise.all([about('erase', bob), talk(), talk(), talk(), talk()])
  t.equal(erased.status, 200)
  t.equal(await count(world, 'turns', `session in ('${alice.session.id}', '${bob.session.id}')`), 0)
})
