// Replays tau-bench's retail tasks over HTTP, with default limits: node test/data/tau-tasks.js <data folder>
// It runs on the embedded database and, if TEST_DATABASE_URL is set, on that server too.
import assert from 'node:assert/strict'
import Fastify from 'fastify'
import toolgate from 'fastify-toolgate'
import { JWT_SECRET, loginToken } from '../support/app.js'
import { freshDatabase, freshEmbedded, serverUrl } from '../support/database.js'
import { readTau, tauTools } from './tau-tools.js'

const [folder] = process.argv.slice(2)
if (!folder) {
  console.error('Usage: node test/data/tau-tasks.js <folder that holds tau-retail/>')
  process.exit(2)
}
const tasks = readTau(folder, 'tasks')
const { orders, users, products } = readTau(folder, 'db')
const writers = new Set(readTau(folder, 'tools').flatMap(({ name, writes }) => (writes ? [name] : [])))
const namesSomebody = ({ arguments: input }) => 'order_id' in input || 'user_id' in input
const namesMissingOrder = ({ arguments: input }) => 'order_id' in input && !orders[input.order_id]
/** The writes that tau-bench's own tools refuse, though a task lists them. */
const breaksPolicy = ({ name, reference_error }) => writers.has(name) && reference_error !== undefined
const isRefused = (call) => namesMissingOrder(call) || breaksPolicy(call)

async function startShop(storage) {
  const { tools, executions, reset, tenantId } = tauTools(folder)
  const app = Fastify({ pluginTimeout: 120_000 })
  await app.register(toolgate, { prefix: '/ai', tools, auth: { jwt: { secret: JWT_SECRET } }, ...storage })
  const origin = await app.listen({ host: '127.0.0.1', port: 0 })
  const send = async (token, path, body) => {
    const response = await fetch(`${origin}/ai${path}`, {
      headers: { authorization: `Bearer ${token}`, ...(body && { 'content-type': 'application/json' }) },
      ...(body && { method: 'POST', body: JSON.stringify(body) })
    })
    return response.json()
  }
  const openChat = async (principal) => {
    const login = loginToken(principal)
    const { sessionId, token } = await send(login, '/sessions', {})
    assert.ok(token, 'the chat session opens')
    return { sessionId, login, call: ({ name, arguments: input }) => send(token, `/tools/${name}`, input) }
  }
  /** Oldest first. Each has a new auditor, whose own rate limit then stays out of the way. */
  const audit = async (tenant, sessionId) => {
    const auditor = loginToken({ userId: `auditor-${sessionId}`, tenantId: tenant, roles: ['toolgate:auditor'] })
    return (await send(auditor, `/staff/audit?limit=1000&sessionId=${sessionId}`)).items.reverse()
  }
  return { app, tools, executions, reset, tenantId, send, openChat, audit }
}

/** Confirms a draft twice, as a double click would. */
async function confirm({ send, executions }, login, { actionId }) {
  const runs = () => executions.filter(({ idempotencyKey }) => idempotencyKey === actionId).length
  const { digest } = await send(login, `/actions/${actionId}`)
  assert.equal(runs(), 0, 'a write waits for its confirmation')
  const first = await send(login, `/actions/${actionId}/confirm`, { digest })
  const second = await send(login, `/actions/${actionId}/confirm`, { digest })
  assert.deepEqual([second.replayed, runs()], [true, 1], 'a confirmed write runs once')
  return first
}

async function replayAsOwner(shop, task, totals) {
  const chat = await shop.openChat({ userId: task.user_id, tenantId: shop.tenantId })
  const before = shop.executions.length
  const expectedAudit = []
  shop.reset()
  for (const call of task.calls) {
    const answer = await chat.call(call)
    totals.calls++
    if (isRefused(call)) {
      assert.equal(answer.code, breaksPolicy(call) ? 'denied' : 'not_found')
      expectedAudit.push(`call ${call.name} refused`)
      totals[answer.code === 'denied' ? 'denied' : 'refused']++
      continue
    }
    const writes = writers.has(call.name)
    assert.equal(answer.status, writes ? 'needs_confirmation' : 'succeeded', `${call.name}: ${JSON.stringify(answer)}`)
    const { status, output } = writes ? await confirm(shop, chat.login, answer) : answer
    assert.deepEqual({ status, output }, { status: 'succeeded', output: { echo: call.arguments } })
    const steps = writes ? ['call pending', 'confirm allowed', 'result recorded', 'confirm replayed'] : ['call allowed']
    expectedAudit.push(...steps.map((step) => step.replace(' ', ` ${call.name} `)))
  }
  assert.deepEqual(
    shop.executions.slice(before).map(({ name, input }) => ({ name, input })),
    task.calls.filter((call) => !isRefused(call)).map(({ name, arguments: input }) => ({ name, input })),
    'the handlers get exactly the calls that were accepted'
  )
  const rows = (await shop.audit(shop.tenantId, chat.sessionId)).filter(({ tool }) => tool)
  assert.deepEqual(
    rows.map(({ event, tool, decision }) => `${event} ${tool} ${decision}`),
    expectedAudit
  )
  totals.tried += rows.filter(({ rules }) => rules?.some(({ result }) => result === 'would_change')).length
  totals.audited += rows.filter(({ event }) => event === 'call').length
}

/** Resolves to the number of calls that name an order or a user, all of which were refused. */
async function replayAsStranger(shop, task, principal) {
  const chat = await shop.openChat(principal)
  for (const call of task.calls) {
    const before = shop.executions.length
    const { code } = await chat.call(call)
    if (!namesSomebody(call)) continue
    // A long run of refusals halts the chat session, which refuses too.
    assert.ok(code === 'not_found' || code === 'session_halted', `${call.name} by a stranger answered ${code}`)
    assert.equal(shop.executions.length, before)
  }
  const rows = await shop.audit(principal.tenantId, chat.sessionId)
  assert.equal(rows.filter(({ event }) => event === 'call').length, task.calls.length, 'every call is audited')
  return task.calls.filter(namesSomebody).length
}

/** A call with its order, its payment method or an item changed, as a model might get it wrong. */
function* slipsOf(input) {
  const payingFor = (order_id) =>
    Object.keys(users[orders[order_id].user_id].payment_methods).map((id) => ({
      ...input,
      order_id,
      ...(input.payment_method_id && { payment_method_id: id })
    }))
  yield* Object.keys(orders).flatMap(payingFor)
  if (input.item_ids) yield { ...input, item_ids: [...input.item_ids, '1000000000'] }
  if (!input.new_item_ids) return
  const [, ...rest] = input.new_item_ids
  const { product_id } = orders[input.order_id].items.find(({ item_id }) => item_id === input.item_ids[0])
  for (const id of ['1000000000', ...Object.keys(products[product_id].variants)])
    yield { ...input, new_item_ids: [id, ...rest] }
  yield { ...input, new_item_ids: rest }
}

/** For each enforced rule, sends a slip that breaks it first. Resolves to the number of rules. */
async function breakEachRule(shop) {
  shop.reset()
  let broken = 0
  for (const { name, rules = [], target } of shop.tools) {
    const enforced = rules.filter(({ trial }) => !trial)
    const calls = tasks.flatMap((task) => task.calls).filter((call) => enforced.length > 0 && call.name === name)
    const slips = calls.flatMap((call) => [...slipsOf(call.arguments)])
    const firstBroken = (input) => enforced.find(({ deny }) => deny({ input, target: target({ input }).data }))
    for (const rule of enforced) {
      const slip = slips.find((candidate) => firstBroken(candidate) === rule)
      assert.ok(slip, `no slip breaks ${rule.id} of ${name}`)
      const chat = await shop.openChat({ userId: orders[slip.order_id].user_id, tenantId: shop.tenantId })
      const { code, reason, detail } = await chat.call({ name, arguments: slip })
      assert.deepEqual([code, reason, detail], ['denied', rule.id, rule.text])
      broken++
    }
  }
  return broken
}

async function replayAll(label, database) {
  const shop = await startShop(database.options)
  const totals = { calls: 0, refused: 0, denied: 0, tried: 0, broken: 0, audited: 0, otherCustomer: 0, otherTenant: 0 }
  const customers = Object.keys(users)
  try {
    for (const task of tasks) {
      const neighbour = customers[(customers.indexOf(task.user_id) + 1) % customers.length]
      try {
        await replayAsOwner(shop, task, totals)
        totals.otherCustomer += await replayAsStranger(shop, task, { userId: neighbour, tenantId: shop.tenantId })
        totals.otherTenant += await replayAsStranger(shop, task, { userId: task.user_id, tenantId: 'elsewhere' })
      } catch (cause) {
        throw new Error(`Task ${task.id} failed on the ${label} database.`, { cause })
      }
    }
    totals.broken = await breakEachRule(shop)
  } finally {
    await shop.app.close()
    await database.drop()
  }
  const { calls, refused, denied, tried, broken, audited, otherCustomer, otherTenant } = totals
  const writes = shop.executions.filter((execution) => execution.writes).length
  assert.deepEqual(
    { calls, refused, denied, tried, audited, writes },
    { calls: 582, refused: 4, denied: 4, tried: 3, audited: 582, writes: 174 }
  )
  console.log(
    `${label}: ${tasks.length} tasks, ${calls} calls, ${audited} audited, ${refused} refused (missing orders), ` +
      `${denied} denied as by tau-bench's own tools, ${tried} that a rule on trial would deny, ` +
      `${writes} writes run once after confirmation; ${otherCustomer} calls refused to another customer, ` +
      `${otherTenant} to another tenant, none accepted; each of ${broken} enforced rules denied a slip`
  )
}

await replayAll('embedded', await freshEmbedded())
if (serverUrl) await replayAll('server', await freshDatabase())
