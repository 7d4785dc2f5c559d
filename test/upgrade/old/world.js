// The released app, with its clock and its background work under control, and the record of what it answers.
import assert from 'node:assert/strict'
import { accepted, call, get, HOUR, post, startApp } from '../app.js'
import { createBusiness } from '../business.js'
import { released, takeControl } from './internals.js'

export const { format, storage, teamUrls, file } = JSON.parse(process.argv[2])
export const { avoidMidnight } = await released('test/support/app.js')
const { gateOf, passes, events } = await takeControl(format)

// Format 1 lacks the exports that the bookings import.
export const business =
  format === 1 ? createBusiness() : (await import('../bookings.js')).withBookings(createBusiness(), teamUrls)
business.answerReconcile()

/** `open` holds, by name, what is left for today's code to finish. */
export const record = { reads: [], refusals: [], replays: [], open: {} }
export const customers = []
let running
let keys = 0

export const broken = () => Promise.reject(new Error('No answer'))
export const inProcess = () => running.app.toolgate
export const gate = () => gateOf(inProcess())
export const send = (request) => running.send(request)
export const ok = (request) => accepted(send, request)
export const stop = () => running.app.close()

export async function start(options) {
  running = await startApp({ ...options, tools: business.tools, onEvent: broken })
}

/** One pass of each. */
export async function runJobs(...names) {
  for (const name of names) await passes[name](gate())
}

export const query = (text) =>
  gate().db.orm.transaction(async (tx) => {
    await tx.execute('set local search_path = toolgate')
    return [...(await tx.execute(text))]
  })

export const waitingEvents = async () => (await query(events)).map(({ payload }) => payload)

/** What `work` stores is `ms` old. */
export async function ago(ms, work) {
  const { clock } = gate().store
  const now = clock.now.bind(clock)
  clock.now = () => now() - ms
  await query(`select add_partition(log, '${new Date(clock.now() + HOUR).toISOString()}'::date - back)
    from generate_series(0, 1) back, unnest(array['audit', 'turns']) log`)
  await work().finally(() => delete clock.now)
}

export const openChat = (user, options = {}) => ok(post(user, '/sessions', options))

/** A new user with an order and a chat. The helpers send keyed calls, and resolve to the answer's body. */
export async function customer(tenantId = 'north') {
  const user = { userId: `customer-${customers.length + 1}`, ...(tenantId && { tenantId }) }
  const id = `order-${customers.length + 1}`
  const order = (business.orders[id] = { id, tenantId: user.tenantId, ownerId: user.userId, note: 'none', fee: 5 })
  const person = { user, order, chat: await openChat(user), calls: [] }
  customers.push(person)
  const propose = async (tool, input) => {
    const request = call(person.chat, tool, input, `key-${++keys}`)
    person.calls.push(request)
    return (await send(request)).body
  }
  return Object.assign(person, {
    propose,
    note: (note = 'gift wrap', tool = 'setNote') => propose(tool, { id, note }),
    refund: (cents = 100) => propose('refund', { id, cents }),
    read: ({ actionId }) => ok(get(user, `/actions/${actionId}`)),
    async confirm(draft) {
      const { actionId, digest } = await person.read(draft)
      return (await send(post(user, `/actions/${actionId}/confirm`, { digest }))).body
    },
    fault: (fault) => business.faults.set(id, fault)
  })
}

export const leaveOpen = (name, { user, chat, order }, more) =>
  (record.open[name] = { user, chat, orderId: order.id, ...more })

/** Today's code must answer this request as the release does now. */
export async function read(group, request) {
  const body = await ok(request)
  assert.ok(!body.next, `${request.path} has more than a page`)
  record.reads.push({ group, request, body })
  return body
}

/** The release refuses this with `expected`, a code or a reason. So must today's code, up to the time `until`. */
export async function refuses(name, request, expected, until) {
  const answer = await send(request)
  assert.ok([answer.body.code, answer.body.reason].includes(expected), `${name}: ${JSON.stringify(answer)}`)
  record.refusals.push({ name, request, answer, until })
}

/** Sends this person's calls again with their keys, as today's code will be sent them. */
export async function replay({ calls }) {
  for (const request of calls) {
    const answer = await send(request)
    assert.ok(answer.body.actionId, `${request.key} names no action: ${JSON.stringify(answer)}`)
    record.replays.push({ request, answer })
  }
}
