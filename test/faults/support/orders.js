// Customers and their agents, who retry through every failure and note down all that they are told.
import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { agentClient, person } from '../../support/app.js'
import { accountOf } from './payments.js'

const CUSTOMERS = 200
const ACCOUNTS_PER_PAIR = 8
const MAX_SENDS = 60
const MAX_TRIES = 4

/** Pairs of customers share their accounts, so that writes of different users meet on one target. */
export async function openCustomers(app) {
  const users = Array.from({ length: CUSTOMERS }, (_, index) => person(app, { userId: `customer${index}` }))
  return Promise.all(
    users.map(async (user, index) => {
      const pair = users.slice(index - (index % 2)).slice(0, 2)
      const accounts = Array.from({ length: ACCOUNTS_PER_PAIR }, (_, number) => accountOf(pair, number))
      return { user, accounts, agent: agentClient(app, (await user.post('/sessions', {})).body) }
    })
  )
}

const statusOf = ({ actionStatus, status }) => actionStatus ?? status
const worthRetrying = (body) =>
  !body || body.code === 'in_progress' || (body.code === 'unavailable' && !body.actionStatus)

/** Sends a request until its answer is not worth another try, and gives every answer to `note`. */
function sender(note, impatient, random) {
  return async (step, request, isWorthRetrying = worthRetrying) => {
    const once = async () => {
      const { body } = await request().catch(() => ({}))
      note({ step, ...(body ?? { lost: true }) })
      return body
    }
    for (let sends = 1; ; sends++) {
      const [body] = await Promise.all(impatient ? [once(), once()] : [once()])
      if (!isWorthRetrying(body) || sends === MAX_SENDS) return body ?? {}
      await sleep(Math.min(25 * 2 ** sends, 500) * (0.5 + random.next()))
    }
  }
}

const newOrder = (name, tool, account, random) => ({
  input: { account, order: name, cents: 1 + Math.floor(random.next() * 9999) },
  tool,
  answers: [],
  confirmed: new Set()
})

/**
 * Gets one order paid, or gives up on it. Resolves to its record: what was asked, every answer (`lost` if none came),
 * and the actions that the customer confirmed.
 */
export async function placeOrder({ user, agent, accounts }, tools, name, random) {
  const order = newOrder(name, random.pick(tools), random.pick(accounts), random)
  const { input } = order
  // A careless agent takes a new key for every retry; an impatient one sends everything twice at once.
  const [careless, impatient, declines] = [random.chance(0.15), random.chance(0.1), random.chance(0.05)]

  const send = sender((answer) => order.answers.push(answer), impatient, random)

  async function attempt() {
    const key = randomUUID()
    const answer = await send('call', () => agent.call(order.tool, input, careless ? randomUUID() : key))
    if (answer.status !== 'needs_confirmation') return answer
    const path = `/actions/${answer.actionId}`
    // Told that this was done a moment ago, the customer says no.
    if (declines || answer.duplicateOf) return send('decline', () => user.post(`${path}/decline`))
    const { digest } = await send('read', () => user.get(path))
    order.confirmed.add(answer.actionId)
    return send('confirm', () => user.post(`${path}/confirm`, { digest }))
  }

  for (let tries = 1; tries <= MAX_TRIES; tries++) {
    const answer = await attempt()
    if (answer.status === 'succeeded' && random.chance(0.05)) {
      order.undone = true
      await send('undo', () => user.post(`/actions/${answer.actionId}/undo`))
    }
    if (['succeeded', 'declined'].includes(statusOf(answer))) break
    // Even after an unknown outcome, as a model might.
    await sleep(100 * tries)
  }
  return order
}

/**
 * Drafts two to four orders, and confirms them with one press. Half of the plans use one tool throughout, which makes
 * them one transaction if that tool has any. Resolves to the orders, each with the press as `plan`.
 */
export async function placePlan({ user, agent, accounts }, tools, name, random) {
  const confirmable = tools.filter((tool) => tool.startsWith('pay'))
  const only = random.chance(0.5) && random.pick(confirmable)
  const impatient = random.chance(0.2)
  const orders = Array.from({ length: random.pick([2, 3, 4]) }, (_, index) =>
    newOrder(`${name}-${index}`, only || random.pick(confirmable), random.pick(accounts), random)
  )
  const drafted = []
  for (const order of orders) {
    const send = sender((answer) => order.answers.push(answer), false, random)
    const { actionId, status } = await send('call', () => agent.call(order.tool, order.input))
    if (status === 'needs_confirmation') drafted.push({ order, actionId, send })
  }
  const shown = await Promise.all(
    drafted.map(({ actionId, send }) => send('read', () => user.get(`/actions/${actionId}`)))
  )
  const steps = drafted.filter((_, index) => shown[index].status === 'needs_confirmation')
  if (steps.length === 0) return orders

  const plan = { actionIds: steps.map(({ actionId }) => actionId).sort(), told: [] }
  for (const { order, actionId } of steps) Object.assign(order, { plan, confirmed: new Set([actionId]) })
  const note = ({ actions, ...answer }) => {
    plan.told.push(answer)
    for (const { order, actionId } of steps)
      order.answers.push(actions?.find((action) => action.actionId === actionId) ?? answer)
  }
  const actions = shown.flatMap(({ actionId, digest }) =>
    plan.actionIds.includes(actionId) ? { actionId, digest } : []
  )
  const isUndecided = (body) => worthRetrying(body) || body.code === 'outcome_unknown' || body.status === 'waiting'
  await sender(note, impatient, random)('confirm', () => user.post('/actions/confirm', { actions }), isUndecided)
  return orders
}
