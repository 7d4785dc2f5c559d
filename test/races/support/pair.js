import { randomUUID } from 'node:crypto'
import { accountOf, startPayments } from '../../faults/support/payments.js'
import { startProcess } from '../../faults/support/processes.js'
import { agentClient, person } from '../../support/app.js'
import { freshDatabase } from '../../support/database.js'

/** Makes `count` requests at once, taking turns between the given clients. */
export const atOnce = (count, clients, request) =>
  Promise.all(Array.from({ length: count }, (_, index) => request(clients[index % clients.length], index)))

export const outcomeOf = ({ body }) => body.code ?? body.status

/** How many answers had each status or refusal code. */
export function tally(answers) {
  const counts = {}
  for (const outcome of answers.map(outcomeOf)) counts[outcome] = (counts[outcome] ?? 0) + 1
  return counts
}

/** Lets a test stop the provider at a known point. */
function checkpoints() {
  const waiting = new Map()
  return {
    pass: (account) => waiting.get(account)?.(),
    /** The next request for this account waits for `release()`. `reached` resolves once it has come. */
    hold(account) {
      let release
      const released = new Promise((resolve) => (release = resolve))
      const reached = new Promise((resolve) =>
        waiting.set(account, () => {
          waiting.delete(account)
          resolve()
          return released
        })
      )
      return { reached, release }
    }
  }
}

/** Two processes that start together on one fresh database. `through` may put something between them and it. */
export async function startPair(t, { through = (url) => url, ...options } = {}) {
  const [lookups, writes] = [checkpoints(), checkpoints()]
  const payments = await startPayments({
    onLookup: lookups.pass,
    onEntry: async ({ account }, book) => {
      await writes.pass(account)
      return book()
    }
  })
  const fresh = await freshDatabase()
  const instances = []
  t.teardown(async () => {
    await Promise.all(instances.map((instance) => instance.kill()))
    payments.close()
    await fresh.drop()
  })
  const settings = { ...fresh.options, database: await through(fresh.options.database), payments: payments.url }
  await atOnce(2, [instances], async (list) =>
    list.push(await startProcess('instance.js', { ...settings, ...options }))
  )

  /** One person, as a client of each instance. */
  function onBoth(who) {
    const first = person(instances[0], who)
    return [first, person(instances[1], first.principal)]
  }
  return {
    url: fresh.options.database,
    holdLookup: (account) => lookups.hold(account),
    holdWrite: (account) => writes.hold(account),
    entriesOf: (account) => payments.entries.filter((entry) => entry.account === account),
    staff: (role) => onBoth({ roles: [`toolgate:${role}`] }),
    /** A user with a chat session and an order. `user` and `agent` each hold one client per instance. */
    async customer(who) {
      const user = onBoth(who)
      const { body: session } = await user[0].post('/sessions', {})
      const agent = instances.map((instance) => agentClient(instance, session))
      const account = accountOf([user[0]])
      const input = { account, order: randomUUID(), cents: 100 }
      const draft = async (tool, changes) =>
        user[1].action((await agent[0].call(tool, { ...input, ...changes })).body.actionId)
      return { user, agent, account, input, draft }
    }
  }
}
