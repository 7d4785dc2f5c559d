// Replays the 30 recorded conversations of tau-bench's retail domain (Sierra, MIT) through `run`, with default limits.
// Usage: node test/data/tau-conversations.js DATA_FOLDER
import t from 'tap'
import { codesOf, recordsIn } from '../providers/support/formats.js'
import { checkHistory } from '../providers/support/rules.js'
import { startApp } from '../support/app.js'
import { readTau, tauTools } from './tau-tools.js'

const [dataFolder] = process.argv.slice(2)
if (!dataFolder) throw new Error('Usage: node test/data/tau-conversations.js DATA_FOLDER')
const LIMITED = ['session_halted', 'budget_exceeded', 'rate_limited']

const { tools, executions, reset, tenantId } = tauTools(dataFolder)
t.setTimeout(600_000)
const { app, user, staff } = await startApp(t, { tools })
const totals = {}

for (const { task_id: task, trial, user_id: userId, messages: recorded } of readTau(dataFolder, 'trajectories')) {
  await t.test(`task ${task}, trial ${trial}`, async (t) => {
    const customer = user({ userId, tenantId })
    const session = await app.toolgate.openSession(customer.principal)
    const history = []
    executions.length = 0
    reset()
    const confirmed = []
    const told = []
    for (const message of recorded.filter(({ role }) => role !== 'tool')) {
      history.push(message)
      if (message.role !== 'assistant') continue
      const { messages, outcomes } = await session.run('openai', message)
      t.same(
        messages.map((result) => result.tool_call_id),
        (message.tool_calls ?? []).map(({ id }) => id)
      )
      for (const code of codesOf(outcomes)) totals[code] = (totals[code] ?? 0) + 1
      for (const { status, actionId } of outcomes) {
        if (status === 'needs_confirmation') confirmed.push((await customer.confirm(actionId)).body.actionId)
      }
      const { messages: news } = await session.updates('openai')
      told.push(...recordsIn(news).map(({ actionId }) => actionId))
      history.push(...messages, ...news)
      checkHistory.openai(history)
    }
    t.same(told, confirmed, 'the model hears of each confirmed write once')
    t.same(
      executions.filter(({ writes }) => writes).map(({ idempotencyKey }) => idempotencyKey),
      confirmed,
      'each ran once'
    )
  })
}

await t.test('no limit was met, and no conversation was halted', async (t) => {
  t.comment(JSON.stringify(totals))
  t.same(
    LIMITED.filter((code) => totals[code]),
    []
  )
  t.same((await staff('support', { tenantId }).get('/staff/handoffs')).body.items, [])
})
