// Today's code finishes the reservations, later outcomes, guests' writes and transactions that format 2 left open.
import assert from 'node:assert/strict'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { fenceSql } from 'fastify-toolgate'
import postgres from 'postgres'
import { agree, call, eventually, get, post, staff, undo } from '../app.js'
import { DEBITS } from '../bookings.js'
import { assertHas } from './answers.js'

/** The upgrade step for a team that made the gate's table by hand. */
export async function installFenceAsOwner(teamUrls) {
  const sql = postgres(Object.assign(new URL(teamUrls.debitWithFewRights), { username: 'postgres' }).href, { max: 1 })
  await sql.unsafe(fenceSql()).finally(() => sql.end())
}

/**
 * Opens each stalled write's transaction again, with the release's own statements, before today's code starts.
 * Resolves to a function for each tool, which tries to commit it.
 */
export async function stallTransactions(release, teamUrls, open) {
  const { OutcomeTable } = await import(pathToFileURL(join(release, 'dist/db/outcomes.js')))
  const outcomes = new OutcomeTable('toolgate')
  const resume = {}
  for (const tool of DEBITS) {
    const { action, orderId } = open[`${tool} stalled`]
    const sql = postgres(teamUrls[tool], { max: 1 })
    let goOn
    const stall = new Promise((resolve) => (goOn = resolve))
    await new Promise((stalled, failed) => {
      const ended = sql.begin(async (tx) => {
        const query = (text, values) => tx.unsafe(text, values)
        assert.ok(await outcomes.enter(query, action.actionId, 600_000))
        await tx`insert into ledger ("order", step) values (${orderId}, 'debit')`
        stalled()
        await stall
        assert.ok(await outcomes.leave(query, action.actionId, 'an outcome'))
      })
      ended.catch(failed)
      resume[tool] = () => {
        goOn()
        return ended.finally(() => sql.end({ timeout: 1 }))
      }
    })
  }
  return resume
}

async function finishReservations(check, { ok, open, business, stepsOn, statusOf }) {
  const holderOf = ({ orderId }) => business.orders[orderId].holder
  const isReleased = (work) => eventually(() => assert.equal(holderOf(work), undefined))

  await check('keeps an open draft’s reservation, and confirms it with its old digest', async () => {
    const { user, action } = open.reservedToConfirm
    assert.equal(holderOf(open.reservedToConfirm), action.actionId)
    assertHas(await ok(agree(user, 'confirm', action)), { status: 'succeeded', output: { seats: 2 } })
    assert.deepEqual(stepsOn(open.reservedToConfirm), ['book'])
  })
  await check('approves a reserved action', async () => {
    assertHas(await ok(agree(staff('approver'), 'approve', open.reservedToApprove.action)), { status: 'succeeded' })
  })
  await check('hands a reservation to the draft that corrects it', async () => {
    const { chat, orderId } = open.reservedToCorrect
    const { actionId } = await ok(call(chat, 'book', { id: orderId, seats: 3 }))
    assert.deepEqual(
      [await statusOf(open.reservedToCorrect), holderOf(open.reservedToCorrect)],
      ['superseded', actionId]
    )
  })
  await check('releases a draft that is declined now', async () => {
    const { user, action } = open.reservedToDecline
    await ok(post(user, `/actions/${action.actionId}/decline`))
    await isReleased(open.reservedToDecline)
  })
  await check('runs a release that was pending', () => isReleased(open.releasePending))
  await check('releases an overdue draft', () => isReleased(open.reservedAndOverdue))
  await check('releases a reservation whose draft was never made', () => isReleased(open.reservedWithoutDraft))
  await check('releases an erased user’s reservation', () => isReleased(open.reservedAndErased))
  await check('releases nothing that was booked', () => {
    for (const work of [open.booked, open.reservedToConfirm]) assert.equal(holderOf(work), work.action.actionId)
  })
}

async function finishAccepted(check, { app, ok, open, stepsOn, statusOf }) {
  const success = { status: 'succeeded', output: { url: 'labels/1' } }
  const complete = ({ action }, completion) => app.toolgate.complete(action.actionId, completion)

  await check('completes an accepted action, with its receipt, and tells the model', async () => {
    const { user, chat, action } = open.acceptedToSucceed
    await complete(open.acceptedToSucceed, success)
    assertHas(await ok(get(user, `/actions/${action.actionId}`)), { ...success, receipt: { title: 'Print labels/1' } })
    assert.match(JSON.stringify((await ok(get(chat, '/updates?format=openai'))).messages), /labels\/1/)
    assert.deepEqual(stepsOn(open.acceptedToSucceed), ['label'])
  })
  await check('fails an accepted action, which frees its target', async () => {
    const { chat, orderId } = open.acceptedToFail
    assertHas(await complete(open.acceptedToFail, { status: 'failed', code: 'too_heavy' }), { status: 'failed' })
    assertHas(await ok(call(chat, 'setNote', { id: orderId, note: 'newer' })), { status: 'succeeded' })
  })
  await check('takes a completion again', async () => assertHas(await complete(open.completed, success), success))
  await check('calls an overdue accepted action unknown, and still completes it', async () => {
    await eventually(async () => assert.equal(await statusOf(open.acceptedAndOverdue), 'unknown'))
    assertHas(await complete(open.acceptedAndOverdue, success), success)
  })
}

async function finishGuests(check, { ok, open, stepsOn }) {
  const confirms = async (who, work, action = work.action) => {
    assertHas(await ok(agree(who, 'confirm', action)), { status: 'succeeded', output: { time: 'night' } })
    assert.deepEqual(stepsOn(work), ['callback'])
  }
  await check('lets a guest confirm with the old token and digest', () =>
    confirms(open.guestDraft.visitor, open.guestDraft)
  )
  await check('lets a guest undo', async () => {
    assertHas(await ok(undo(open.guestSuccess.visitor, open.guestSuccess.action)), { status: 'undone' })
    assert.deepEqual(stepsOn(open.guestSuccess), ['callback', 'undo'])
  })
  await check('gives a guest’s draft to the user who logs in now', async () => {
    const { user, chat, action } = open.guestToLogIn
    await ok(post(user, `/sessions/${chat.sessionId}/token`, { token: chat.token }))
    await confirms(user, open.guestToLogIn, await ok(get(user, `/actions/${action.actionId}`)))
  })
  await check('confirms the draft of a guest who had logged in', () =>
    confirms(open.formerGuest.user, open.formerGuest)
  )
}

async function finishTransactions(check, { ok, open, business, resumeStalled }, tool) {
  const at = (name) => open[`${tool} ${name}`]
  /** Its action ends as `expected`, and the team's database has exactly these `steps`. */
  async function ends(name, expected, steps) {
    const { user, action, orderId } = at(name)
    await eventually(async () => assertHas(await ok(get(user, `/actions/${action.actionId}`)), expected))
    assert.deepEqual(await business.ledger(tool, orderId), steps)
  }
  const succeeded = (name) => {
    const entry = `debit of ${at(name).orderId}`
    return { status: 'succeeded', output: { entry }, receipt: { title: entry } }
  }

  // First, and resumed even after a failure: while it is open, attempts to settle it could fill the team's pool.
  await check(`${tool}: fails one that a stalled process has open, which then cannot commit`, async () => {
    try {
      await ends('stalled', { status: 'failed' }, [])
    } finally {
      await assert.rejects(resumeStalled[tool](), { code: /^(CONNECTION_CLOSED|57P01)$/ })
    }
    await ends('stalled', { status: 'failed' }, [])
  })
  await check(`${tool}: finds the outcome of a transaction that committed`, () =>
    ends('committed', succeeded('committed'), ['debit'])
  )
  await check(`${tool}: finds that an undo committed`, () =>
    ends('undoCommitted', { status: 'undone' }, ['debit', 'undo'])
  )
  await check(`${tool}: fails one that died open`, () => ends('open', { status: 'failed' }, []))
  await check(`${tool}: fails one that was fenced`, () => ends('fenced', { status: 'failed' }, []))
  await check(`${tool}: confirms a draft with its old digest`, async () => {
    await ok(agree(at('draft').user, 'confirm', at('draft').action))
    await ends('draft', succeeded('draft'), ['debit'])
  })
  await check(`${tool}: undoes a success`, async () => {
    await ok(undo(at('success').user, at('success').action))
    await ends('success', { status: 'undone' }, ['debit', 'undo'])
  })
}

export async function finishBookings(check, context) {
  await finishReservations(check, context)
  await finishAccepted(check, context)
  await finishGuests(check, context)
  for (const tool of DEBITS) await finishTransactions(check, context, tool)
}
