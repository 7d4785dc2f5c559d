import { setTimeout as sleep } from 'node:timers/promises'
import { later } from 'fastify-toolgate'
import t from 'tap'
import { ROUTINES } from '#dist/src/app/background'
import { eventually, startApp } from '../support/app.js'
import { freshDatabase, serverUrl } from '../support/database.js'
import { EMBEDDED_CLIENTS, SERVER_CLIENTS } from './clients.js'
import { bookingTool, run, TABLE } from './clinic.js'

// Its transactions would use up the faults that are meant for a write.
delete ROUTINES.outcomes
const business = serverUrl && (await freshDatabase())
const clients = Object.entries(serverUrl ? SERVER_CLIENTS : EMBEDDED_CLIENTS).map(([name, { connect }], index) => {
  const { transaction, close } = connect(business?.options.database)
  /** `lose` says what goes wrong with the next transactions. */
  const client = { name, transaction, close, tool: `book${index}`, on: {}, lose: [], queueMs: 0 }
  const begin = async (work) => {
    const fault = client.lose.shift()
    if (client.queueMs) await sleep(client.queueMs)
    if (fault === 'connection') throw new Error('no connection')
    await transaction.begin(async (tx) => {
      await work(tx)
      if (fault === 'commit') throw new Error('the COMMIT never arrived')
    })
    if (fault === 'answer') throw new Error('the answer to the COMMIT was lost')
  }
  return Object.assign(client, { definition: bookingTool(client.tool, transaction, client.on, begin) })
})
await run(clients[0].transaction, TABLE)
const events = []
const { app, user, staff, query } = await startApp(t, {
  tools: clients.map(({ definition }) => definition),
  onEvent: (event) => events.push(event)
})
t.teardown(async () => {
  await app.close()
  for (const { close } of clients) await close()
  await business?.drop()
})

await t.test('with each client', { jobs: clients.length }, async (t) => {
  for (const client of clients) {
    t.test(client.name, async (t) => {
      const booked = async (slot) =>
        (await run(client.transaction, 'select action from bookings where slot = $1::text', [slot]))[0]?.action
      async function book(name, { on, lose = [], ...input } = {}) {
        const [who, slot] = [user(), `${client.tool} ${name}`]
        const chat = await who.chat()
        client.on[slot] = on
        client.lose = lose
        const { status, body } = await chat.call(client.tool, { slot, ...input })
        const becomes = (wanted) => eventually(async () => (await who.action(body.actionId)).status === wanted)
        return { who, chat, slot, status, body, becomes }
      }

      const first = await book('plain')
      t.match(first, { status: 200, body: { output: { slot: first.slot } } })
      t.equal(await booked(first.slot), first.body.actionId)
      t.match(await book('plain', { unchecked: true }), { status: 422, body: { reason: 'conflict', effect: 'none' } })
      const undo = () => first.who.post(`/actions/${first.body.actionId}/undo`)
      client.lose = ['commit']
      t.match(await undo(), { body: { reason: 'rolled_back', effect: 'none' } })
      t.ok(await booked(first.slot))
      t.match(await undo(), { body: { status: 'undone' } })
      t.notOk(await booked(first.slot))

      const thrown = await book('throws', { on: () => Promise.reject(new Error('bug')) })
      t.match(thrown, { status: 502, body: { code: 'tool_error', actionStatus: 'failed', effect: 'none' } })
      t.notOk(await booked(thrown.slot))

      let wake
      let late
      const stalled = await book('stalls', {
        on: (insert) => (late = new Promise((resolve) => (wake = resolve)).then(() => insert(`${client.tool} late`)))
      })
      t.match(stalled.body, { reason: 'timeout', actionStatus: 'failed', effect: 'none' })
      wake()
      await t.rejects(late, 'what it does after its time-out goes nowhere')
      t.same([await booked(stalled.slot), await booked(`${client.tool} late`)], [undefined, undefined])

      const branched = await book('one branch throws', {
        on: (insert) => {
          late = new Promise((resolve) => (wake = resolve)).then(() => insert(`${client.tool} stray`))
          return Promise.all([late, Promise.reject(new Error('bug'))])
        }
      })
      t.match(branched.body, { actionStatus: 'failed', effect: 'none' })
      wake()
      await t.rejects(late, /used after its transaction/, 'nor does what another branch does after the rollback')
      t.notOk(await booked(`${client.tool} stray`))

      t.match(await book('unreachable', { lose: ['connection'] }), { body: { actionStatus: 'failed', effect: 'none' } })
      const rolledBack = await book('commit lost', { lose: ['commit'] })
      t.match(rolledBack.body, { reason: 'rolled_back', actionStatus: 'failed' })
      t.notOk(await booked(rolledBack.slot))
      t.match(await book('answer lost', { lose: ['answer'] }), { status: 200, body: { output: { slot: String } } })

      for (const [fault, status] of Object.entries({ answer: 'succeeded', commit: 'failed' })) {
        const away = await book(`${fault} lost, then away`, { lose: [fault, 'connection', 'connection'] })
        t.match(away.body, { code: 'outcome_unknown', detail: /being found out/ })
        await away.becomes(status)
        t.equal(await booked(away.slot), status === 'succeeded' ? away.body.actionId : undefined)
        t.match((await away.chat.get('/updates?format=openai')).body.messages, [{ content: `"status":"${status}"` }])
      }

      const accepted = await book('later', { on: () => later({ withinSeconds: 60 }), lose: ['answer'] })
      t.match(accepted, { status: 202, body: { status: 'accepted' } })
    })
  }
})

t.test('a write is settled although every try has to queue for longer than the gate waits', async (t) => {
  const [client, who] = [clients[0], user()]
  const chat = await who.chat()
  client.lose = ['answer', 'connection']
  client.on.queued = () => void (client.queueMs = 2500)
  const { code, actionId } = (await chat.call(client.tool, { slot: 'queued' })).body
  t.equal(code, 'outcome_unknown')
  t.ok(await eventually(async () => (await who.action(actionId)).status === 'succeeded'))
})

t.test('none of that called a person', async (t) => {
  await eventually(async () => (await query(`select from toolgate.jobs where kind = 'event'`)).length === 0)
  t.same([events, (await staff('support').get('/staff/handoffs')).body.items], [[], []])
})
