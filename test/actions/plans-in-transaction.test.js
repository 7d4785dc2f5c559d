// Steps on one database client are all or nothing.

import { drizzleTransaction, ToolError } from 'fastify-toolgate'
import t from 'tap'
import { bookingTool, openClinic, run } from '../bookings/clinic.js'
import { startApp } from '../support/app.js'

const { transaction, close } = await openClinic()
const on = {}
let begin = (work) => transaction.begin(work)
const book = { ...bookingTool('book', transaction, on, (work) => begin(work)), confirm: true }
const tools = [book, { ...book, name: 'bookToo' }, { ...bookingTool('elsewhere', transaction, on), confirm: true }]
const { app, user, query } = await startApp(t, { tools })
t.teardown(close)

let count = 0
async function plan(names = ['book', 'bookToo', 'book']) {
  const who = user()
  const chat = await who.chat()
  const slots = names.map(() => `slot ${count++}`)
  const drafts = []
  for (const [index, name] of names.entries())
    drafts.push(await who.action((await chat.call(name, { slot: slots[index] })).body.actionId))
  const press = async () => {
    const { status, actions } = await app.toolgate.user(who.principal).confirmAll(drafts)
    const booked = await run(transaction, 'select slot from bookings')
    const kind = actions.find((action) => action.plan).plan.allOrNothing ? 'one transaction' : 'one by one'
    return [
      kind,
      status,
      ...actions.map((action) => action.status),
      booked.filter(({ slot }) => slots.includes(slot)).length
    ]
  }
  return { slots, drafts, press }
}
const refuse = () => Promise.reject(new ToolError('full', 'The clinic is full.'))

t.test('the drafts say beforehand whether they share a transaction', async (t) => {
  const { drafts, slots, press } = await plan(['book', 'bookToo', 'elsewhere'])
  t.same(
    drafts.map((draft) => draft.transaction),
    ['0', '0', '2']
  )
  on[slots[2]] = refuse
  t.same(await press(), ['one by one', 'partly_done', 'succeeded', 'succeeded', 'failed', 2])

  const db = { transaction() {} }
  t.equal(drizzleTransaction(db), drizzleTransaction(db), 'each tool may ask for its own adapter')
  t.not(drizzleTransaction(db), drizzleTransaction(db, { isolation: 'serializable' }))
})

t.test('all of them commit, or none', async (t) => {
  t.same(await (await plan()).press(), ['one transaction', 'succeeded', 'succeeded', 'succeeded', 'succeeded', 3])
  const { slots, press } = await plan()
  on[slots[1]] = refuse
  t.same(await press(), ['one transaction', 'nothing_done', 'skipped', 'failed', 'skipped', 0])
  t.same(await query('select from toolgate.holds'), [])
})

t.test('a collision runs the whole plan again', async (t) => {
  const { slots, press } = await plan()
  on[slots[2]] = () => {
    delete on[slots[2]]
    throw Object.assign(new Error('deadlock detected'), { code: '40P01' })
  }
  t.same(await press(), ['one transaction', 'succeeded', 'succeeded', 'succeeded', 'succeeded', 3])
})

t.test('the team’s database tells how a COMMIT ended whose answer was lost', async (t) => {
  const losing = (commits) => async (work) => {
    begin = (next) => transaction.begin(next)
    const lost = new Error('connection lost')
    await transaction.begin((tx) => work(tx).then(() => commits || Promise.reject(lost)))
    throw lost
  }
  for (const [commits, expected] of [
    [true, ['succeeded', 'succeeded', 'succeeded', 'succeeded', 3]],
    [false, ['nothing_done', 'failed', 'failed', 'failed', 0]]
  ]) {
    const { press } = await plan()
    begin = losing(commits)
    t.same(await press(), ['one transaction', ...expected])
  }
})
