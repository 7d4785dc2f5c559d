import t from 'tap'
import { needsServer } from '../support/database.js'
import { testAtMostOnce } from './support/once.js'
import { outcomeOf, startPair } from './support/pair.js'
import { pgbouncer, startPooler } from './support/pgbouncer.js'

const skip = needsServer.skip || (!pgbouncer && 'needs PgBouncer')

await t.test('two processes behind PgBouncer in transaction mode, given its plain URL', { skip }, async (t) => {
  const pair = await startPair(t, { through: async (url) => ({ url: await startPooler(t, url) }) })
  testAtMostOnce(t, pair)

  t.test('reads, modes and revocation', async (t) => {
    const { user, agent } = await pair.customer()
    const [operator] = pair.staff('operator')
    t.equal(outcomeOf(await agent[1].call('balance')), 'succeeded')
    await operator.put('/staff/modes', { mode: 'off', tool: 'balance' })
    t.match((await agent[1].call('balance')).body, { code: 'unavailable', reason: 'off' })
    await operator.post('/staff/revocations', { userId: user[0].userId })
    t.match((await agent[1].call('statement')).body, { code: 'forbidden', reason: 'revoked' })
  })
})
