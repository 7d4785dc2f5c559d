// Actions in every status.

import assert from 'node:assert/strict'
import { ToolError } from 'fastify-toolgate'
import { call, DAY, eventually, get, HOUR, post, staff, undo } from '../app.js'
import {
  ago,
  avoidMidnight,
  broken,
  customer,
  format,
  inProcess,
  leaveOpen,
  ok,
  openChat,
  refuses,
  replay,
  runJobs,
  send
} from './world.js'

export const declining = () => Promise.reject(new ToolError('declined', 'The warehouse declined.'))
const losingTheAnswer = (step) => {
  step()
  return broken()
}
const settle = ({ actionId }, outcome) => ok(post(staff('operator'), `/staff/actions/${actionId}/settle`, { outcome }))

/** Each gets a customer of its own, whose keys are then replayed. */
const STORIES = {
  async draft(person) {
    leaveOpen('draft', person, { action: await person.read(await person.refund()) })
  },
  async awaitingApproval(person) {
    leaveOpen('approval', person, { action: await person.confirm(await person.refund(500)) })
  },
  async approved(person) {
    await avoidMidnight()
    const { actionId, digest } = await person.confirm(await person.refund(600))
    await ok(post(staff('approver'), `/actions/${actionId}/approve`, { digest }))
    const again = async (chat, cents) =>
      call(chat ?? (await openChat(person.user)), 'refund', { id: person.order.id, cents })
    const midnight = Math.ceil(Date.now() / DAY) * DAY
    await refuses('a call past the chat’s budget', await again(person.chat, 200), 'budget_exceeded')
    await refuses('a call past the day’s budget', await again(undefined, 450), 'budget_exceeded', midnight)
  },
  async rejected(person) {
    const { actionId } = await person.confirm(await person.refund(500))
    await ok(post(staff('approver'), `/actions/${actionId}/reject`))
  },
  async supersededAndDeclined(person) {
    await person.refund(100)
    const { actionId, digest } = await person.read(await person.refund(200))
    await ok(post(person.user, `/actions/${actionId}/decline`))
    await refuses('a declined draft', post(person.user, `/actions/${actionId}/confirm`, { digest }), 'not_pending')
  },
  async stale(person) {
    const draft = await person.refund()
    person.order.fee = 50
    await person.confirm(draft)
  },
  async denied(person) {
    const draft = await person.refund()
    person.order.locked = true
    await person.confirm(draft)
  },
  async failed(person) {
    person.fault(declining)
    await person.note()
  },
  async succeeded(person) {
    leaveOpen('success', person, { action: await person.note() })
    const other = { ...person.calls[0], body: { id: person.order.id, note: 'another' } }
    await refuses('a key with another request', other, 'idempotency_mismatch')
  },
  async undone(person) {
    await ok(undo(person.user, await person.note()))
  },
  async overwritten(person) {
    const [earlier, later] = [await person.note('first'), await person.note('second')]
    await refuses('an undo under a later write', undo(person.user, earlier), 'later_write')
    leaveOpen('twoWrites', person, { earlier, later })
  },
  async twiceOnSelf(person) {
    const earlier = await person.propose('callback', { time: 'morning' })
    leaveOpen('twoOnSelf', person, { earlier, later: await person.propose('callback', { time: 'evening' }) })
  },
  async withheld(person) {
    person.fault((step) => ({ ...step(), previous: [] }))
    await refuses('an undo without the output', undo(person.user, await person.note()), 'no_output')
  },
  async lateSuccess(person) {
    const action = await contradict(person, 'failed', (step) => step())
    await eventually(async () => assert.equal((await person.read(action)).status, 'succeeded'))
    await refuses('an undo of a late success', undo(person.user, action), 'order_unknown')
  },
  lateFailure: (person) => contradict(person, 'succeeded', declining),
  async reconciled(person) {
    person.fault(losingTheAnswer)
    await person.note('gift wrap', 'reconciledNote')
    await runJobs('reconcile')
  },
  async unknownAndAskedOnce(person) {
    person.fault(losingTheAnswer)
    leaveOpen('lostAnswer', person, { action: await person.note('gift wrap', 'reconciledNote') })
    person.fault(broken)
    await runJobs('reconcile')
  },
  async unknownForAnOperator(person) {
    person.fault(broken)
    leaveOpen('unknown', person, { action: await person.note() })
    const next = call(person.chat, 'setNote', { id: person.order.id, note: 'another' })
    await refuses('a write on a target that an unknown one holds', next, 'target_busy')
  },
  async unknownUndo(person) {
    const action = await person.note('gift wrap', 'reconciledNote')
    person.fault(losingTheAnswer)
    await send(undo(person.user, action))
    leaveOpen('lostUndo', person, { action })
  },
  async told(person) {
    const heard = await person.confirm(await person.refund(100))
    const { next } = await (await inProcess().session(person.chat.sessionId, person.user)).updates('openai')
    leaveOpen('news', person, { next, heard, unheard: await person.confirm(await person.refund(200)) })
  }
}

/** A write times out, an operator settles it, and then the target system answers otherwise. */
async function contradict(person, outcome, answer) {
  let arrive
  const arrival = new Promise((resolve) => (arrive = resolve))
  person.fault((step) => arrival.then(() => answer(step)))
  const action = await person.note('gift wrap', 'hastyNote')
  await settle(action, outcome)
  arrive()
  return action
}

async function rollBack() {
  const { actionId } = await (await customer('south')).note()
  const from = new Date(Date.now() - HOUR).toISOString()
  const reviewed = format > 1 && { actionIds: [actionId] }
  await ok(post(staff('operator', 'south'), '/staff/rollback', { tool: 'setNote', from, dryRun: false, ...reviewed }))
}

async function openBreaker() {
  for (let failures = 0; failures < 5; failures++) {
    const person = await customer('south')
    person.fault(broken)
    await person.note()
  }
}

export async function writeActions() {
  await ago(2 * DAY, async () => {
    await (await customer()).refund()
    await (await customer()).note()
  })
  await runJobs('sweep')
  for (const story of Object.values(STORIES)) {
    const person = await customer()
    await story(person)
    await replay(person)
  }
  const tenantless = await customer('')
  leaveOpen('tenantless', tenantless, { action: await tenantless.note() })
  await replay(tenantless)
  await rollBack()
  await openBreaker()
}

/** Resolves once `begin` has reached the tool, which then never answers. */
export const hang = (person, hasEffect, begin) =>
  new Promise((reached, failed) => {
    person.fault(async (step) => {
      if (hasEffect) await step()
      reached()
      return new Promise(() => {})
    })
    begin().then((answer) => failed(new Error(`It did not hang: ${JSON.stringify(answer)}`)), failed)
  })
const hangingNote = (person, hasEffect) => hang(person, hasEffect, () => person.note('gift wrap', 'reconciledNote'))

/** Its claim outlasts the whole check. */
export async function leaveRunning() {
  const person = await customer()
  await hangingNote(person, true)
  await replay(person)
  const next = call(person.chat, 'setNote', { id: person.order.id, note: 'another' })
  await refuses('a write on a target that a running one holds', next, 'target_busy')
}

/** Today's code acts on these as soon as it starts, so they have a tenant of their own, which is not compared. */
export function leaveOverdue() {
  return ago(HOUR, async () => {
    const leave = async (name, story) => {
      const person = await customer('west')
      await story(person)
      const { items } = await ok(get(person.user, '/actions'))
      leaveOpen(name, person, { action: items.find(({ undoes }) => !undoes) })
    }
    await leave('overdueDraft', (person) => person.refund())
    await leave('overdueThatRan', (person) => hangingNote(person, true))
    await leave('overdueThatDidNotRun', (person) => hangingNote(person, false))
    await leave('overdueUndo', async (person) => {
      const action = await person.note('gift wrap', 'reconciledNote')
      await hang(person, true, () => send(undo(person.user, action)))
    })
  })
}
