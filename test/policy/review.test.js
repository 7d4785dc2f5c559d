import { join } from 'node:path'
import { toolMatrix } from 'fastify-toolgate/testing'
import t from 'tap'
import { runCommand } from '../check/command.js'
import { createStore } from '../support/store.js'

t.test('`toolgate check` prints the rule book', async (t) => {
  const schema = `{ type: 'object', properties: {} }`
  const module = `export const tools = [{
    name: 'cancel', version: '1', description: 'Cancel.', risk: 'critical', policyVersion: '7', target: 'self',
    input: ${schema}, output: ${schema}, preview() {}, execute() {}, authorize: () => true,
    rules: [
      { id: 'flown', text: { en: 'Not after the flight.', fi: 'Ei lennon jälkeen.' }, deny: () => false },
      { id: 'fraud', text: 'Not when flagged.', deny: () => false, internal: true },
      { id: 'large', text: 'Over $1,000.', approval: () => false, trial: true }
    ]
  }]`
  const config = join(t.testdir({ 'tools.mjs': module }), 'tools.mjs')
  const { stdout } = await runCommand('check', '--config', config)
  t.equal(
    stdout.split('\n\n')[1],
    `Rules of cancel (policy 7)
  In code, without a text: authorize
  flown  denies              en: Not after the flight.
                             fi: Ei lennon jälkeen.
  fraud  denies, internal    Not when flagged.
  large  approval, on trial  Over $1,000.`
  )
  const { tools } = JSON.parse((await runCommand('check', '--config', config, '--json')).stdout)
  t.match(tools[0], { approval: 'never', rules: [{ id: 'flown' }, { internal: true }, { trial: true }] })
})

t.test('the test kit reports a rule that no example triggers', async (t) => {
  const store = createStore()
  const as = { userId: 'ann', tenantId: 'north' }
  const input = { id: store.addOrder(as).id, cents: 100 }
  const rules = [
    { id: 'huge', text: 'Not over 9,000.', deny: ({ input }) => input.cents > 9000 },
    { id: 'hidden', text: 'Not over 9,500.', deny: ({ input }) => input.cents > 9500 },
    { id: 'large', text: 'Over 500.', approval: ({ input, tenantId }) => input.cents > 500 && tenantId === 'north' },
    { id: 'odd', text: 'Whole euros.', deny: ({ input }) => input.cents % 100 > 0, trial: true }
  ]
  const triggers = { huge: { cents: 9100 }, odd: { cents: 101 } }
  const examples = {
    none: { as, input },
    shadowed: { as, input, triggers: { ...triggers, hidden: { cents: 9600 } } },
    all: [
      { as, input, triggers: { ...triggers, hidden: 'Kept for the day when `huge` goes.' } },
      { as, input: { ...input, cents: 600 } }
    ]
  }
  const tools = Object.keys(examples).map((name) => store.tool('refund', { name, rules }))
  const { cases, close } = toolMatrix({ tools, examples })
  t.teardown(close)
  const [none, shadowed, all, ...more] = cases.filter(({ check }) => check === 'every rule is triggered')
  await t.rejects(none.run(), /No example triggers "huge", "hidden", "large", "odd"\./)
  await t.rejects(shadowed.run(), /`triggers.hidden` did not trigger that rule\. The answer was denied \(huge\)/)
  await t.resolves(all.run())
  t.same(more, [])
  const misspelt = { none: { as, input, triggers: { hug: {} } } }
  t.throws(() => toolMatrix({ tools: [tools[0]], examples: misspelt }), /`triggers.hug` names no rule of this tool/)
})
