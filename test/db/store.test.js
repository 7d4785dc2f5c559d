import t from 'tap'
import { Changes } from '#dist/db/changes'
import { claim } from '#dist/src/rules/claim'
import { end } from '#dist/src/rules/endings'
import { hereOf } from '../rules/rows.js'
import { startApp } from '../support/app.js'
import { createStore } from '../support/store.js'

const shop = createStore()
const { gate, user, query } = await startApp(t, { tools: [shop.tool('setNote', { confirm: true })] })
const { store } = gate
const change = (actor) => new Changes(actor, { ...actor, version: actor.version + 1 })
const newActor = async () => (await store.load({ actor: await gate.people.addVisitor('') })).actor

t.test('of two commits from one version, one wins, even in the same batch', async (t) => {
  const actor = await newActor()
  const results = await Promise.all([store.commit(change(actor)), store.commit(change(actor))])
  t.same(results.sort(), [false, true])
  t.equal(await store.commit(change(actor)), false)
})

t.test('a commit that the server refuses does not take its batch with it', async (t) => {
  const all = await Promise.all([1, 2, 3, 4, 5].map(async () => change(await newActor())))
  all[3].jobs.set('bad', { id: 'not a uuid', actor: all[3].actor.id })
  const results = await Promise.allSettled(all.map((changes) => store.commit(changes)))
  t.same(
    results.map(({ value }) => value),
    [true, true, true, undefined, true]
  )
})

t.test('an action that is claimed and ended in one commit holds nothing', async (t) => {
  const owner = user()
  const { actionId } = (await (await owner.chat()).call('setNote', { id: shop.addOrder(owner).id, note: 'a' })).body
  const [{ actor }] = await query(`select actor from toolgate.actions where id = '${actionId}'`)
  const snapshot = await gate.state.load({ actor, action: actionId })
  const note = { event: 'result', decision: 'recorded' }
  // The last two wait behind the first, and so commit as one.
  const decisions = [
    (edit) => edit.updateActor({}),
    (edit) => claim(edit, hereOf(), { action: edit.action(actionId), tool: gate.tools.get('setNote'), cost: 0 }, note),
    (edit) => end(edit, edit.action(actionId), { status: 'succeeded' }, note)
  ]
  await Promise.all(decisions.map((decide) => gate.state.commit(snapshot, decide)))
  t.same(await query('select status from toolgate.actions'), [{ status: 'succeeded' }])
  t.same(await query('select from toolgate.holds'), [])
})

t.test('a full queue sheds new requests, and lets them in again once it has drained', async (t) => {
  const chat = await user().chat()
  const { id: actor } = await newActor()
  const loads = Array.from({ length: 8192 }, () => store.load({ actor }))
  t.match(await chat.call('request_human'), {
    status: 503,
    headers: { 'retry-after': '1' },
    body: { reason: 'overloaded' }
  })
  await Promise.all(loads)
  t.match(await chat.call('request_human'), { status: 200 })
})
