// Does each of tau-bench's retail tasks that has several writes with one confirmation, on real tables, and compares the
// tables with what the same calls give one by one: node test/data/tau-plans.js <data folder>
import assert from 'node:assert/strict'
import { openClinic } from '../bookings/clinic.js'
import { startApp } from '../support/app.js'
import { openShop } from './tau-shop.js'
import { readTau, TAU_TENANT } from './tau-tools.js'

const [folder] = process.argv.slice(2)
if (!folder) {
  console.error('Usage: node test/data/tau-plans.js <folder that holds tau-retail/>')
  process.exit(2)
}
const writers = new Set(readTau(folder, 'tools').flatMap(({ name, writes }) => (writes ? [name] : [])))
const tasks = readTau(folder, 'tasks')
  .map((task) => ({ ...task, calls: task.calls.filter(({ name }) => writers.has(name)) }))
  .filter(({ calls }) => calls.length > 1)
assert.equal(tasks.length, 45)

const { transaction, close } = await openClinic()
const cleanUps = [close]
const shop = await openShop(folder, transaction)

async function oneByOne({ calls }) {
  await shop.reset()
  const before = await shop.state()
  const refusals = []
  for (const call of calls) refusals.push(await shop.callDirectly(call))
  const upstream = calls.map((call) => 'reference_error' in call)
  assert.deepEqual(refusals.map(Boolean), upstream, 'these rules refuse what tau-bench’s own tools refuse')
  const state = await shop.state()
  assert.notDeepEqual(state, before)
  return { refusals, state }
}

async function withOnePress(site, { user_id: userId, calls }, allOrNothing) {
  await shop.reset()
  const before = await shop.state()
  const user = site.user({ userId, tenantId: TAU_TENANT })
  const chat = await user.chat()
  const refusals = []
  for (const { name, arguments: input } of calls) refusals.push((await chat.call(name, input)).body.reason)
  assert.deepEqual(await shop.state(), before, 'nothing runs before the press')
  const { items } = (await user.get('/actions?status=needs_confirmation')).body
  const actions = items.map(({ actionId, digest }) => ({ actionId, digest }))
  const { body } = await user.post('/actions/confirm', { actions })
  assert.equal(body.status, 'succeeded', JSON.stringify(body))
  assert.equal(body.actions[0].plan.allOrNothing, allOrNothing)
  return { refusals, state: await shop.state(), steps: body.actions }
}

try {
  const expected = []
  for (const task of tasks) expected.push(await oneByOne(task))
  for (const [kind, client] of Object.entries({ 'in one transaction': transaction, 'step by step': undefined })) {
    const site = await startApp({ teardown: (cleanUp) => cleanUps.push(cleanUp) }, { tools: shop.tools(client) })
    const all = []
    for (const [index, task] of tasks.entries()) {
      const { steps, ...result } = await withOnePress(site, task, client !== undefined)
      assert.deepEqual(result, expected[index], `task ${task.id}, ${kind}`)
      all.push(...steps)
    }
    const calls = expected.flatMap(({ refusals }) => refusals)
    const refused = calls.filter(Boolean).length
    console.log(
      `${kind}: ${tasks.length} tasks, one press each, all in the state that their calls give one by one. ` +
        `Of ${calls.length} writes, ${all.length} ran (${all.filter(({ buildsOn }) => buildsOn).length} built on another), ` +
        `${refused} were refused as upstream and ${calls.length - refused - all.length} replaced by a later draft.`
    )
  }
} finally {
  for (const cleanUp of cleanUps.reverse()) await cleanUp()
}
