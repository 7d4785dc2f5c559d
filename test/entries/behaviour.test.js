// One suite through every way in: whatever the entry, a call meets the same rules and leaves the same records.
import { ToolError } from 'fastify-toolgate'
import t from 'tap'
import { agentClient, startApp } from '../support/app.js'
import { createStore } from '../support/store.js'
import { entriesOf } from './entries.js'

const store = createStore()
const tools = [
  ...store.tools,
  store.tool('order', { name: 'scarce', limits: { sessionCalls: 1 } }),
  store.tool('order', { name: 'forClerks', roles: ['clerk'] }),
  store.tool('setNote', { name: 'onTrial' }),
  store.tool('order', { name: 'retired' })
]
const modes = { tools: { onTrial: 'shadow', retired: 'off' } }
const site = await startApp(t, { tools, modes, breaker: { failures: 1000 } })
const { app, user } = site
const ENTRIES = await entriesOf(app)

const refused = (code, rest) => ({ status: 'refused', code, effect: 'none', ...rest })

const BEHAVIOURS = {
  async 'a read gives only the declared fields, and is audited'({ t, call, id, session }) {
    t.strictSame((await call('order', { id })).output, { id, status: 'paid', note: '' })
    t.match(await site.audit({ sessionId: session.id }), [
      { event: 'session_open' },
      { tool: 'order', decision: 'allowed' }
    ])
  },
  async 'another user’s object, another tenant’s and a missing one look the same'({ t, call, ann }) {
    const ids = [store.addOrder(user()).id, store.addOrder({ ...ann, tenantId: 'south' }).id, 'none']
    const answers = await Promise.all(ids.map((id) => call('cancel', { id })))
    t.match(answers[0], refused('not_found'))
    t.same(answers.slice(1), [answers[0], answers[0]])
  },
  async 'input is never guessed at or stripped'({ t, call, id, order }) {
    t.match(await call('cancel', { id, approved: true }), refused('invalid_input', { detail: /\/approved/ }))
    t.match(await call('refund', { id, cents: '1,000' }), refused('invalid_input', { detail: /\/cents/ }))
    t.match(await call('setNote', { id, note: 'x'.repeat(70_000) }), refused('too_large'))
    t.same(store.effectsOn(order), [])
  },
  async 'NUL and half an emoji are refused before anything runs'({ t, call, id, order }) {
    t.match(await call('setNote', { id, note: 'a\0b' }), refused('invalid_input', { detail: /^\/note holds a NUL/ }))
    t.match(await call('setNote', { id, note: '\ud83d' }), refused('invalid_input', { detail: /^\/note holds half/ }))
    t.same(store.effectsOn(order), [])
  },
  async 'an unknown tool, a missing role and a mode refuse, and are audited'({ t, call, id, session }) {
    t.match(await call('teleport', {}), refused('unknown_tool'))
    t.match(await call('forClerks', { id }), refused('forbidden'))
    t.match(await call('retired', { id }), refused('unavailable', { reason: 'off' }))
    t.same(
      (await site.audit({ sessionId: session.id })).flatMap(({ code }) => code ?? []),
      ['unknown_tool', 'forbidden', 'unavailable']
    )
  },
  async 'drafts can be withdrawn, and the rest confirmed with one press'({ t, call, ann, id, order }) {
    const wrong = await call('cancel', { id: store.addOrder(ann).id })
    await call('refund', { id, cents: 100 })
    await call('cancel', { id })
    t.match(await call('withdraw_draft', { actionId: wrong.actionId }), { output: { withdrawn: true } })
    const own = app.toolgate.user(ann.principal)
    const { items } = await own.list({ status: 'needs_confirmation' })
    t.match(await own.confirmAll(items), { status: 'succeeded', actions: { length: 2 } })
    t.same(store.effectsOn(order), ['refund', 'cancel'])
  },
  async 'an anonymous chat reaches public tools only'({ t, enter, id }) {
    const call = await enter(await app.toolgate.openAnonymousSession(), t)
    t.match(await call('hours', {}), { status: 'succeeded' })
    t.match(await call('order', { id }), refused('login_required'))
  },
  async 'a critical write waits for its user, and runs once'({ t, call, id, order, ann, session }) {
    const draft = await call('cancel', { id }, 'key')
    t.match(draft, { status: 'needs_confirmation', preview: { title: `Cancel ${id}` }, digest: undefined })
    t.match(await call('cancel', { id }), { actionId: draft.actionId })
    const { digest } = await ann.action(draft.actionId)
    t.match(await agentClient(app, session).post(`/actions/${draft.actionId}/confirm`, { digest }), { status: 403 })
    t.same(store.effectsOn(order), [])
    await ann.confirm(draft.actionId)
    t.match(await call('cancel', { id }, 'key'), { status: 'succeeded', replayed: true, output: { fee: 5 } })
    t.match(await call('cancel', { id }), refused('denied', { reason: 'not_paid' }))
    t.same(store.effectsOn(order), ['cancel'])
  },
  async 'a key replays, another request under it is refused, and a repeat without it is confirmed'({
    t,
    call,
    id,
    order
  }) {
    const { actionId } = await call('setNote', { id, note: 'a' }, 'key')
    t.match(await call('setNote', { id, note: 'a' }, 'key'), { status: 'succeeded', actionId, replayed: true })
    t.match(await call('setNote', { id, note: 'b' }, 'key'), refused('idempotency_mismatch'))
    t.match(await call('setNote', { id, note: 'a' }), { status: 'needs_confirmation', duplicateOf: actionId })
    t.same(store.effectsOn(order), ['setNote'])
  },
  async 'a failure is certain or unknown, and an unknown one holds its target'({ t, call, id, order }) {
    order.on.execute = () => Promise.reject(new ToolError('locked', 'It is locked.'))
    t.match(await call('setNote', { id, note: 'a' }), refused('tool_failed', { reason: 'locked' }))
    order.on.execute = () => Promise.reject(new Error('ann@example.com'))
    const doubtful = await call('setNote', { id, note: 'b' })
    t.match(doubtful, { code: 'outcome_unknown', effect: 'unknown' })
    t.notMatch(JSON.stringify(doubtful), /example\.com/)
    t.match(await call('setNote', { id, note: 'c' }), refused('target_busy'))
  },
  async 'a shadowed write runs nothing, and untrusted output makes a write wait'({ t, call, id, order }) {
    t.match(await call('onTrial', { id, note: 'a' }), { status: 'shadowed' })
    await call('reviews', {})
    t.match(await call('setNote', { id, note: 'a' }), { status: 'needs_confirmation' })
    t.same(store.effectsOn(order), [])
  },
  async 'budgets hold, and a runaway chain halts the chat'({ t, call, id }) {
    await call('scarce', { id })
    t.match(await call('scarce', { id }), refused('budget_exceeded'))
    for (let made = 0; made < 8; made++) t.match(await call('hours', {}), { status: 'succeeded' })
    t.match(await call('order', { id }), refused('session_halted'))
  },
  async 'a revoked user and a closed chat are refused'({ t, call, id, ann, session }) {
    await app.toolgate.revoke(ann.principal)
    t.match(await call('order', { id }), refused('forbidden', { reason: 'revoked' }))
    await app.toolgate.restore(ann.principal)
    await ann.delete(`/sessions/${session.id}`)
    t.match(await call('order', { id }), refused('unauthenticated'))
  }
}

for (const [entry, enter] of Object.entries(ENTRIES)) {
  for (const [behaviour, check] of Object.entries(BEHAVIOURS)) {
    t.test(`${entry}: ${behaviour}`, async (t) => {
      const ann = user()
      const order = store.addOrder(ann)
      const session = await app.toolgate.openSession(ann.principal)
      await check({ t, enter, ann, order, id: order.id, session, call: await enter(session, t) })
    })
  }
}
