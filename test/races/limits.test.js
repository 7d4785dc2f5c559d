import t from 'tap'
import { accountOf } from '../faults/support/payments.js'
import { avoidMidnight } from '../support/app.js'
import { needsServer } from '../support/database.js'
import { atOnce, startPair, tally } from './support/pair.js'

const limits = { sessionCalls: 20, sessionWrites: 8, openDrafts: 6, userWritesPerDay: 12, haltAfter: 1000 }
const reasons = (answers) => [...new Set(answers.flatMap(({ body }) => body.reason ?? []))]

await t.test('limits hold across two processes', needsServer, async (t) => {
  const pair = await startPair(t, { limits })
  t.beforeEach(avoidMidnight)

  /** Writes to `count` different accounts at once, so that only a limit can refuse one. */
  async function flood(count, tool, ...customers) {
    const agents = customers.flatMap(({ agent }) => agent)
    const [{ user, input }] = customers
    const accounts = Array.from({ length: count }, (_, number) => accountOf([user[0]], number))
    const answers = await atOnce(count, agents, (agent, index) =>
      agent.call(tool, { ...input, account: accounts[index] })
    )
    return { answers, effects: () => accounts.flatMap(pair.entriesOf).length }
  }

  for (const [tool, limit, allowed] of [
    ['balance', 'sessionCalls', 20],
    ['statement', 'tool.sessionCalls', 4]
  ]) {
    t.test(`reads: ${limit}`, async (t) => {
      const { agent } = await pair.customer()
      const answers = await atOnce(40, agent, (client, page) => client.call(tool, { page }))
      t.same(tally(answers), { succeeded: allowed, budget_exceeded: 40 - allowed })
      t.same(reasons(answers), [limit])
    })
  }

  for (const [tool, limit, allowed] of [
    ['credit', 'sessionWrites', 8],
    ['tip', 'tool.sessionCost', 5]
  ]) {
    t.test(`writes: ${limit}`, async (t) => {
      const { answers, effects } = await flood(30, tool, await pair.customer())
      t.same(tally(answers), { succeeded: allowed, budget_exceeded: 30 - allowed })
      t.same(reasons(answers), [limit])
      t.equal(effects(), allowed)
    })
  }

  t.test('userWritesPerDay, over three chats', async (t) => {
    const first = await pair.customer()
    const others = await atOnce(2, [first.user[0].principal], (who) => pair.customer(who))
    const { answers, effects } = await flood(24, 'credit', first, ...others)
    t.same(tally(answers), { succeeded: 12, budget_exceeded: 12 })
    t.equal(effects(), 12)
  })

  t.test('openDrafts', async (t) => {
    const { answers } = await flood(20, 'pay', await pair.customer())
    t.same(tally(answers), { needs_confirmation: 6, budget_exceeded: 14 })
  })

  t.test('drafts that each fit a daily budget cannot pass it together', async (t) => {
    const customer = await pair.customer()
    const { answers: drafts, effects } = await flood(6, 'donate', customer)
    const answers = await atOnce(6, customer.user, (user, index) => user.confirm(drafts[index].body.actionId))
    t.same(tally(answers), { succeeded: 3, budget_exceeded: 3 })
    t.same(reasons(answers), ['tool.userCostPerDay'])
    t.equal(effects(), 3)
  })
})
