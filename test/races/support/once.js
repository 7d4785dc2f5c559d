import { accountOf } from '../../faults/support/payments.js'
import { atOnce, outcomeOf, tally } from './pair.js'

const distinct = (values) => [...new Set(values)]

/** Every answer is the one success. On a busy machine some are told to ask again, and then hear the same. */
async function assertOneSuccess(t, pair, account, clients, request) {
  const answers = await atOnce(50, clients, async (client) => {
    const first = await request(client)
    return outcomeOf(first) === 'in_progress' ? request(client) : first
  })
  const entries = pair.entriesOf(account)
  t.equal(entries.length, 1, 'one effect')
  t.same(tally(answers), { succeeded: 50 })
  t.same(distinct(answers.map(({ body }) => `${body.actionId} ${body.output.receipt}`)), [
    `${entries[0].key} ${entries[0].receipt}`
  ])
  t.equal(answers.filter(({ body }) => !body.replayed).length, 1, 'all but one are marked as replays')
  return entries[0].key
}

/** The races for a single effect, which must end alike however the instances reach the database. */
export function testAtMostOnce(t, pair) {
  const trail = async (actionId) => {
    const { body } = await pair.staff('auditor')[0].get(`/staff/audit?actionId=${actionId}&limit=200`)
    const rows = body.items.reverse().filter(({ decision }) => decision !== 'replayed' && decision !== 'refused')
    return rows.map(({ event, outcome }) => `${event} ${outcome}`)
  }

  t.test('50 simultaneous confirms', async (t) => {
    const { user, account, draft } = await pair.customer()
    const { actionId, digest } = await draft('pay')
    await assertOneSuccess(t, pair, account, user, (client) => client.confirm(actionId, digest))
    t.same(await trail(actionId), ['call needs_confirmation', 'confirm running', 'result succeeded'])
  })

  t.test('50 retries of one key', async (t) => {
    const { agent, account, input } = await pair.customer()
    const actionId = await assertOneSuccess(t, pair, account, agent, (client) => client.call('credit', input, 'key'))
    t.same(await trail(actionId), ['call running', 'result succeeded'])
  })

  t.test('one key for two different requests', async (t) => {
    const { user, agent, input } = await pair.customer()
    const accounts = [accountOf([user[0]], 1), accountOf([user[0]], 2)]
    const answers = await atOnce(2, agent, (client, index) =>
      client.call('credit', { ...input, account: accounts[index] }, 'key')
    )
    t.same(tally(answers), { succeeded: 1, idempotency_mismatch: 1 })
    t.equal(accounts.flatMap(pair.entriesOf).length, 1)
  })

  t.test('50 identical calls without a key', async (t) => {
    const { agent, account, input } = await pair.customer()
    const answers = await atOnce(50, agent, (client) => client.call('credit', input))
    const entries = pair.entriesOf(account)
    t.equal(entries.length, 1, 'one effect')
    // Those that come after the success share one draft that asks whether a second is wanted, until the chat is halted.
    const isAccountedFor = ({ body }) =>
      body.actionId === entries[0].key || body.duplicateOf === entries[0].key || body.code === 'session_halted'
    t.same(answers.filter((answer) => !isAccountedFor(answer)).map(outcomeOf), [])
    const drafts = answers.filter(({ body }) => body.duplicateOf).map(({ body }) => body.actionId)
    t.ok(distinct(drafts).length <= 1, 'at most one draft')
  })

  t.test('50 identical proposals make one draft', async (t) => {
    const { user, agent, input } = await pair.customer()
    const answers = await atOnce(50, agent, (client) => client.call('pay', input))
    const { body: listed } = await user[1].get('/actions')
    t.match(listed.items, { length: 1, 0: { status: 'needs_confirmation' } })
    const told = answers.map(({ body }) => body.actionId ?? body.code)
    t.same(distinct(told).sort(), [listed.items[0].actionId, 'session_halted'])
  })

  t.test('a confirm against a decline', async (t) => {
    await atOnce(12, [0, 1], async (side) => {
      const { user, account, draft } = await pair.customer()
      const { actionId, digest } = await draft('pay')
      const [confirm, decline] = await Promise.all([
        user[side].confirm(actionId, digest),
        user[1 - side].post(`/actions/${actionId}/decline`, {})
      ])
      const { status } = await user[0].action(actionId)
      t.same(
        [outcomeOf(confirm), outcomeOf(decline), pair.entriesOf(account).length],
        status === 'declined' ? ['not_pending', 'declined', 0] : ['succeeded', 'not_pending', 1]
      )
    })
  })

  t.test('the same request made and confirmed in two chats', async (t) => {
    await atOnce(6, [0], async () => {
      const first = await pair.customer()
      const second = await pair.customer(first.user[0].principal)
      const answers = await atOnce(2, [first.agent[0], second.agent[1]], (client) => client.call('pay', first.input))
      await atOnce(2, first.user, async (client, index) => {
        const { actionId, digest } = (await client.get(`/actions/${answers[index].body.actionId}`)).body
        await client.confirm(actionId, digest)
      })
      const { body } = await first.user[0].get('/actions')
      t.match(body.items, { length: 1, 0: { status: 'succeeded' } })
      t.equal(pair.entriesOf(first.account).length, 1)
    })
  })

  t.test('two approvers', async (t) => {
    const { user, account, draft } = await pair.customer()
    const { actionId, digest } = await draft('wire')
    t.equal(outcomeOf(await user[0].confirm(actionId, digest)), 'needs_approval')
    const approvers = [pair.staff('approver')[0], pair.staff('approver')[1]]
    await assertOneSuccess(t, pair, account, approvers, (client) => client.approve(actionId, digest))
    t.same(await trail(actionId), [
      'call needs_confirmation',
      'confirm needs_approval',
      'approve running',
      'result succeeded'
    ])
  })

  t.test('an approval against a rejection', async (t) => {
    const approvers = [pair.staff('approver')[0], pair.staff('approver')[1]]
    await atOnce(8, [0, 1], async (side) => {
      const { user, account, draft } = await pair.customer()
      const { actionId, digest } = await draft('wire')
      await user[0].confirm(actionId, digest)
      const answers = await Promise.all([
        approvers[side].approve(actionId, digest),
        approvers[1 - side].post(`/actions/${actionId}/reject`, {})
      ])
      const { status } = await user[0].action(actionId)
      t.same(
        [...answers.map(outcomeOf), pair.entriesOf(account).length],
        status === 'rejected' ? ['not_pending', 'rejected', 0] : ['succeeded', 'not_pending', 1]
      )
    })
  })

  t.test('20 simultaneous undos', async (t) => {
    const { user, agent, account, input } = await pair.customer()
    const { actionId } = (await agent[0].call('credit', input)).body
    const answers = await atOnce(20, user, (client) => client.post(`/actions/${actionId}/undo`, {}))
    t.same(
      answers.map(outcomeOf).filter((outcome) => outcome !== 'undone' && outcome !== 'in_progress'),
      []
    )
    t.same(
      pair.entriesOf(account).map(({ kind }) => kind),
      ['payment', 'reversal']
    )
  })

  t.test('co-owners write one target', async (t) => {
    const owners = await atOnce(10, [0], () => pair.customer())
    const account = accountOf(owners.map(({ user }) => user[0]))
    const write = ({ agent, input }, index) => agent[index % 2].call('credit', { ...input, account })
    const held = pair.holdWrite(account)
    const answers = []
    // The winner is kept running until everybody else has been answered.
    await atOnce(10, owners, async (owner, index) => {
      const answer = await write(owner, index)
      if (answers.push({ owner, ...answer }) === 9) held.release()
    })
    t.same(tally(answers), { succeeded: 1, target_busy: 9 })
    t.equal(pair.entriesOf(account).length, 1)
    t.equal(outcomeOf(await write(answers[0].owner, 1)), 'succeeded', 'the target is free afterwards')
    const { owner, body } = answers.at(-1)
    const undo = await owner.user[0].post(`/actions/${body.actionId}/undo`, {})
    t.match(undo.body, { code: 'cannot_undo', reason: 'later_write' }, 'and an undo respects the co-owner’s write')
  })
}
