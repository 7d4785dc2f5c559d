import t from 'tap'
import { compileTool } from '#dist/src/tools/tool'
import { startApp } from '../support/app.js'
import { createStore } from '../support/store.js'

const store = createStore()
const over = (id, limit, more) => ({
  id,
  text: { en: `A refund over ${limit} needs a second person.`, fi: `Yli ${limit}: toinen henkilö hyväksyy.` },
  approval: ({ input }) => input.cents > limit,
  ...more
})
const refund = (rules, more) => store.tool('refund', { approval: undefined, stepUp: undefined, rules, ...more })

async function propose(gate, cents) {
  const user = gate.user()
  const chat = await user.chat()
  const { actionId } = (await chat.call('refund', { id: store.addOrder(user).id, cents })).body
  return { user, actionId, needsApproval: (await user.action(actionId)).requires.approval }
}

/** As an auditor would: from the call's row to the texts of the rules that applied to it. */
async function textsOf(gate, { actionId }) {
  const [{ tool, policyVersion, ruleBook, rules = [] }] = await gate.audit({ actionId })
  const query = new URLSearchParams({ tool, policyVersion, ruleBook })
  const { items } = (await gate.staff('auditor').get(`/staff/rule-books?${query}`)).body
  return rules.map(({ id, result }) => `${result}: ${items[0].rules.find((rule) => rule.id === id).text}`)
}

for (const policyVersion of [undefined, 'kept']) {
  t.test(
    `a threshold is tried, enforced and read back, with the policy version ${policyVersion ?? 'hashed'}`,
    async (t) => {
      const first = await startApp(t, { tools: [refund([over('large', 5000)], { policyVersion })] })
      const deploy = async (old, rules) => {
        await old.app.close()
        return startApp(t, { storage: first.storage, tools: [refund(rules, { policyVersion })] })
      }
      const [small, before] = [await propose(first, 2000), await propose(first, 6000)]
      await before.user.confirm(before.actionId)

      const trying = await deploy(first, [over('large', 5000), over('lower', 1000, { trial: true })])
      const tried = await propose(trying, 2000)
      for (const cents of [500, 3000, 6000]) await propose(trying, cents)
      t.equal((await tried.user.confirm(tried.actionId)).body.status, 'succeeded', 'the live tool goes on as before')
      t.same((await trying.staff('operator').get('/staff/statistics')).body.rules, [
        { tool: 'refund', id: 'large', enforced: 2, wouldChange: 0, noChange: 0, failed: 0 },
        { tool: 'refund', id: 'lower', enforced: 0, wouldChange: 2, noChange: 1, failed: 0 }
      ])

      const gate = await deploy(trying, [over('large', 1000)])
      const after = await propose(gate, 2000)
      t.same([small.needsApproval, tried.needsApproval, after.needsApproval], [false, false, true])
      t.same(await textsOf(gate, before), ['enforced: A refund over 5000 needs a second person.'])
      t.same(await textsOf(gate, tried), ['would_change: A refund over 1000 needs a second person.'])
      t.same(await textsOf(gate, after), ['enforced: A refund over 1000 needs a second person.'])

      const approver = gate.staff('approver')
      const why = async (body = {}) =>
        (await approver.post(`/staff/approvals/${before.actionId}/read`, body)).body.rules
      t.same(await why(), [{ id: 'large', text: 'A refund over 5000 needs a second person.' }])
      t.match(await why({ locale: 'fi' }), [{ text: 'Yli 5000: toinen henkilö hyväksyy.' }])
      t.equal(
        (await gate.user(small.user.principal).confirm(small.actionId)).body.reason,
        'needs_more',
        'an open draft meets the new rule'
      )
      const [drafted, , decided] = await gate.audit({ actionId: small.actionId })
      t.same(
        [drafted.ruleBook, decided.ruleBook],
        [
          (await gate.audit({ actionId: before.actionId }))[0].ruleBook,
          (await gate.audit({ actionId: after.actionId }))[0].ruleBook
        ]
      )
      t.equal(drafted.policyVersion === decided.policyVersion, policyVersion !== undefined)

      const intact = async () =>
        (await approver.get('/staff/rule-books?tool=refund')).body.items.map((book) => book.intact)
      t.same(await intact(), [true, true, true])
      await gate.query(`update toolgate.rule_books set rules = replace(rules, '5000', '9000')`)
      t.same(await intact(), [true, false, false], 'an altered text is found')
    }
  )
}

t.test('the default policy version follows a rule’s id, text, code, kind and trial', async (t) => {
  const rule = { id: 'large', text: 'Large.', approval: ({ input }) => input.cents > 5 }
  const changes = [
    {},
    { id: 'big' },
    { text: 'Big.' },
    { approval: ({ input }) => input.cents > 6 },
    { approval: undefined, stepUp: rule.approval },
    { trial: true },
    { internal: true }
  ]
  const versionOf = (rules) => compileTool(refund(rules)).policyVersion
  t.equal(new Set(changes.map((change) => versionOf([{ ...rule, ...change }]))).size, changes.length)
  t.equal(versionOf([]), versionOf(undefined))
})

t.test('a rule that is not valid stops start-up, and the error names it', async (t) => {
  const rule = { id: 'late', text: 'Too late.', deny: () => false }
  const cases = [
    ['setNote', {}, /`rules` must list at most 64 rules/],
    ['setNote', [null], /`rules\[0\]`: it must be an object/],
    ['setNote', [rule, rule], /rule "late": another rule of this tool has the same `id`/],
    ['setNote', [{ ...rule, id: 'too late' }], /`id` must be up to 64 letters/],
    ['setNote', [{ ...rule, id: 'authorize_failed' }], /the gate uses that `id`/],
    ['setNote', [{ ...rule, text: ' ' }], /`text` must state the rule/],
    ['setNote', [{ ...rule, text: { fi_FI: 'Myöhässä.' } }], /"fi_FI", which is not a language tag/],
    ['setNote', [{ ...rule, deny: undefined }], /exactly one of: deny, stepUp, approval, confirm/],
    ['setNote', [{ ...rule, approval: true }], /exactly one of/],
    ['setNote', [{ ...rule, deny: 'yes' }], /`deny` must be a boolean or a function/],
    ['setNote', [{ ...rule, trail: true }], /`trail` is not a setting/],
    ['setNote', [{ ...rule, trial: 'no' }], /`trial` must be true or false/],
    ['order', [{ ...rule, deny: undefined, approval: true }], /only a write can have `approval`/],
    ['cancel', [{ ...rule, deny: undefined, confirm: true }], /a critical tool is always confirmed/]
  ]
  for (const [kind, rules, message] of cases) t.throws(() => compileTool(store.tool(kind, { rules })), message)
  const starting = startApp(t, { tools: [refund([over('large', 1)])], auth: { refresh: undefined } })
  await t.rejects(starting, /uses `approval`.*Add `auth.refresh`/)
})

t.test('ten rules cost a call no more round trips than one `authorize`', async (t) => {
  const rules = Array.from({ length: 10 }, (_, n) => ({ id: `r${n}`, text: 'Never.', deny: () => n > 7, trial: n > 7 }))
  const variants = (kind) => [
    store.tool(kind, { name: `${kind}One`, authorize: () => true }),
    store.tool(kind, { name: `${kind}Ten`, authorize: undefined, rules })
  ]
  const { gate, user } = await startApp(t, { tools: ['order', 'setNote', 'cancel'].flatMap(variants) })
  // Every statement of a call is one of these.
  const counted = ['load', 'commit', 'append'].map((method) => t.capture(gate.store, method, gate.store[method]))
  const trips = async (name, input) => {
    const customer = user()
    const chat = await customer.chat()
    for (const calls of counted) calls()
    const { body } = await chat.call(name, { id: store.addOrder(customer).id, ...input })
    const ended = body.status === 'needs_confirmation' ? (await customer.confirm(body.actionId)).body : body
    return [ended.status, ...counted.map((calls) => calls().length)]
  }
  for (const [kind, input] of Object.entries({ order: {}, setNote: { note: 'a' }, cancel: {} })) {
    const one = await trips(`${kind}One`, input)
    t.ok(one[0] === 'succeeded' && one[2] > 0)
    t.same(await trips(`${kind}Ten`, input), one, kind)
  }
})
