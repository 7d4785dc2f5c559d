import postgres from 'postgres'
import t from 'tap'
import { needsServer } from '../support/database.js'
import { atOnce, outcomeOf, startPair, tally } from './support/pair.js'

await t.test('what is done on one process holds on the other', needsServer, async (t) => {
  const pair = await startPair(t)
  const [operator] = pair.staff('operator')
  const revoke = ({ userId }, revoked = true) => operator.post('/staff/revocations', { userId, revoked })
  const setMode = (mode) => operator.put('/staff/modes', { mode })

  /** Confirms on the second process, and does `meanwhile` on the first between the claim and the execution. */
  async function interrupt(t, meanwhile, refusal) {
    const { user, account, draft } = await pair.customer()
    const { actionId, digest } = await draft('pay')
    const recheck = pair.holdLookup(account)
    const answer = user[1].confirm(actionId, digest)
    await recheck.reached
    await meanwhile(user[0])
    recheck.release()
    t.match((await answer).body, { ...refusal, actionStatus: 'denied', effect: 'none' })
    t.same(pair.entriesOf(account), [])
  }

  t.test('a revocation', async (t) => {
    const { user, agent, account, input, draft } = await pair.customer()
    const { actionId, digest } = await draft('pay')
    t.equal(outcomeOf(await agent[1].call('balance')), 'succeeded')
    await revoke(user[0])
    const answers = await Promise.all([
      agent[1].call('balance'),
      agent[1].call('credit', input),
      user[1].confirm(actionId, digest),
      user[1].post('/sessions', {})
    ])
    t.same(tally(answers), { forbidden: 4 })
    t.same(pair.entriesOf(account), [])
    await revoke(user[0], false)
    t.equal(outcomeOf(await agent[1].call('balance')), 'succeeded', 'and so does its end')
    t.equal(outcomeOf(await user[1].confirm(actionId, digest)), 'expired', 'which brings no draft back')
  })

  t.test('a revocation after the claim', (t) => interrupt(t, revoke, { code: 'forbidden', reason: 'revoked' }))

  t.test('a revoked approver', async (t) => {
    const { user, account, draft } = await pair.customer()
    const { actionId, digest } = await draft('wire')
    await user[0].confirm(actionId, digest)
    const [, approver] = pair.staff('approver')
    t.equal((await approver.get('/staff/me')).status, 200)
    await revoke(approver)
    t.match((await approver.approve(actionId, digest)).body, { code: 'forbidden', reason: 'revoked' })
    t.same(pair.entriesOf(account), [])
  })

  t.test('a mode', async (t) => {
    const { agent, account, input } = await pair.customer()
    for (const [mode, write, read] of [
      ['shadow', 'shadowed', 'succeeded'],
      ['off', 'unavailable', 'unavailable'],
      ['read_only', 'unavailable', 'succeeded'],
      ['live', 'succeeded', 'succeeded']
    ]) {
      await setMode(mode)
      const answers = await Promise.all([agent[1].call('credit', input), agent[1].call('balance')])
      t.same(answers.map(outcomeOf), [write, read], mode)
    }
    t.equal(pair.entriesOf(account).length, 1)
  })

  t.test('a mode after the claim', async (t) => {
    t.teardown(() => setMode('live'))
    await interrupt(t, () => setMode('read_only'), { code: 'unavailable', reason: 'read_only' })
  })

  t.test('a closed chat', async (t) => {
    const { user, agent, draft } = await pair.customer()
    const { actionId, digest } = await draft('pay')
    t.equal(outcomeOf(await agent[1].call('balance')), 'succeeded')
    await user[0].delete(`/sessions/${agent[0].id}`)
    t.equal(outcomeOf(await agent[1].call('balance')), 'unauthenticated')
    t.equal(outcomeOf(await user[1].confirm(actionId, digest)), 'expired')
  })

  t.test('a locked row stalls only its own user', async (t) => {
    const [stuck, ...others] = await atOnce(9, [0], () => pair.customer())
    const sql = postgres(pair.url, { max: 1 })
    t.teardown(() => sql.end())
    const write = ({ agent, input }, index) => agent[index % 2].call('credit', input, 'key')
    await sql.begin(async (tx) => {
      await tx`select from toolgate.actors
        where id = (select actor from toolgate.sessions where id = ${stuck.agent[0].id}) for update`
      const [refused, served] = await Promise.all([atOnce(4, [stuck], write), atOnce(8, others, write)])
      t.same(tally(served), { succeeded: 8 }, 'the others are served while the lock is held')
      t.same(tally(refused), { unavailable: 4 }, 'its user is refused, not left waiting')
    })
    t.same(pair.entriesOf(stuck.account), [])
    t.equal(outcomeOf(await write(stuck, 0)), 'succeeded')
  })
})
