// Today's code finishes what the release left open.
import assert from 'node:assert/strict'
import { accepted, agree, call, eventually, get, post, REASON, staff, undo } from '../app.js'
import { assertHas } from './answers.js'
import { finishBookings } from './bookings.js'
import { continueMemories, continueTakeovers } from './takeovers.js'

async function finishActions(check, { ok, open, business, stepsOn }) {
  // Before any other write, which could hide a count of successes that has started over.
  await check('counts a new write as later than an old one', async () => {
    const { chat, user, orderId, action } = open.success
    assertHas(await ok(call(chat, 'setNote', { id: orderId, note: 'newer' })), { status: 'succeeded' })
    await assert.rejects(ok(undo(user, action)), /"later_write"/)
  })
  await check('confirms a draft with its old digest', async () => {
    const { user, action } = open.draft
    assertHas(await ok(agree(user, 'confirm', action)), { status: 'succeeded', output: { cents: 95 } })
    assert.deepEqual(stepsOn(open.draft), ['refund'])
  })
  await check('approves a confirmed action', async () => {
    assertHas(await ok(agree(staff('approver'), 'approve', open.approval.action)), { status: 'succeeded' })
    assert.deepEqual(stepsOn(open.approval), ['refund'])
  })
  await check('asks before repeating a success', async () => {
    const { chat, user, orderId, action } = open.success
    const { actionId } = await ok(call(chat, 'setNote', { id: orderId, note: 'gift wrap' }))
    assertHas(await ok(get(user, `/actions/${actionId}`)), {
      status: 'needs_confirmation',
      duplicateOf: action.actionId
    })
  })
  await check('undoes a write with its stored output', async () => {
    assertHas(await ok(undo(open.tenantless.user, open.tenantless.action)), { status: 'undone' })
    assert.equal(business.orders[open.tenantless.orderId].note, 'none')
  })
  await check('undoes two writes on one target, the later one first', async () => {
    for (const { user, earlier, later } of [open.twoWrites, open.twoOnSelf]) {
      for (const action of [later, earlier]) assertHas(await ok(undo(user, action)), { status: 'undone' })
    }
    assert.equal(business.orders[open.twoWrites.orderId].note, 'none')
  })
  await check('lets an operator settle an unknown outcome, which frees its target', async () => {
    const { chat, orderId, action } = open.unknown
    await ok(post(staff('operator'), `/staff/actions/${action.actionId}/settle`, { outcome: 'failed' }))
    assertHas(await ok(call(chat, 'setNote', { id: orderId, note: 'newer' })), { status: 'succeeded' })
  })

  business.answerReconcile()
  const endings = [
    ['reconciles an unknown write', open.lostAnswer, 'succeeded', ['note']],
    ['reconciles an unknown undo', open.lostUndo, 'undone', ['note', 'undo']],
    ['reconciles a killed write that ran', open.overdueThatRan, 'succeeded', ['note']],
    ['reconciles a killed write that did not run', open.overdueThatDidNotRun, 'failed', []],
    ['reconciles a killed undo', open.overdueUndo, 'undone', ['note', 'undo']],
    ['expires an overdue draft', open.overdueDraft, 'expired', []]
  ]
  const results = endings.map(([name, work, status, steps]) =>
    check(name, async () => {
      await eventually(async () => assertHas(await ok(get(work.user, `/actions/${work.action.actionId}`)), { status }))
      assert.deepEqual(stepsOn(work), steps)
    })
  )
  await Promise.all(results)
}

async function continueChats(check, { app, ok, open }) {
  const note = ({ chat, orderId }) => ok(call(chat, 'setNote', { id: orderId, note: 'newer' }))
  const runs = async (work) => assertHas(await note(work), { status: 'succeeded' })

  await check('takes the token of a bound chat', () => runs(open.bound))
  await check('renews a token', async () => {
    const { user, chat } = open.twoWrites
    await runs({ ...open.twoWrites, chat: await ok(post(user, `/sessions/${chat.sessionId}/token`, {})) })
  })
  await check('binds an anonymous chat', async () => {
    const { user, chat } = open.anonymous
    const bound = await ok(post(user, `/sessions/${chat.sessionId}/token`, { token: chat.token }))
    await runs({ ...open.anonymous, chat: bound })
  })
  await check('resumes a halted chat', async () => {
    await ok(post(staff('support'), `/staff/sessions/${open.halted.chat.sessionId}/resume`))
    await runs(open.halted)
  })
  await check('restores a revoked user', async () => {
    await ok(post(staff('operator'), '/staff/revocations', { userId: open.revoked.user.userId, revoked: false }))
    await runs(open.revoked)
  })
  await check('asks in a tainted chat', async () =>
    assertHas(await note(open.tainted), { status: 'needs_confirmation' })
  )
  await check('runs nothing in shadow mode', async () => assertHas(await note(open.shadowed), { status: 'shadowed' }))
  await check('knows a turn that is logged again', async () => {
    const turns = [open.talkative.turn, { role: 'user', text: 'Thank you' }]
    assertHas(await ok(post(open.talkative.chat, '/dialog/turns', { turns })), { stored: 1, duplicates: 1 })
  })
  await check('tells the model only what it has not heard', async () => {
    const { user, chat, next, heard, unheard } = open.news
    const byCursor = await ok(get(chat, `/updates?format=openai&after=${next}`))
    const remembered = await (await app.toolgate.session(chat.sessionId, user)).updates('openai')
    for (const text of [byCursor, remembered].map(({ messages }) => JSON.stringify(messages))) {
      assert.deepEqual([text.includes(heard.actionId), text.includes(unheard.actionId)], [false, true])
    }
  })
}

async function finishStaffWork(check, { ok, open, record, events }) {
  await check('takes and closes the handoffs', async () => {
    const support = staff('support')
    const list = async () => (await ok(get(support, '/staff/handoffs'))).items
    const handoffs = await list()
    assert.deepEqual(new Set(handoffs.map(({ status }) => status)), new Set(['open', 'taken']))
    for (const { handoffId, status } of handoffs) {
      if (status === 'open')
        assertHas(await ok(post(support, `/staff/handoffs/${handoffId}/take`)), { status: 'taken' })
      assertHas(await ok(post(support, `/staff/handoffs/${handoffId}/close`)), { status: 'closed' })
    }
    assert.deepEqual(await list(), [])
  })
  await check('releases a hold, and erases a person', async () => {
    const privacy = (path, { user }, more) =>
      ok(post(staff('privacy'), path, { userId: user.userId, reason: REASON, ...more }))
    assertHas(await privacy('/staff/holds', open.held, { held: false }), { held: false })
    assertHas(await privacy('/staff/subjects/erase', open.talkative), { sessions: 1, turns: 5, actions: 1 })
  })
  await check(`delivers the waiting events (${record.events.length})`, () =>
    eventually(() => {
      for (const event of record.events)
        assertHas(
          events.find(({ id }) => id === event.id),
          event,
          `event ${event.id}`
        )
    })
  )
  await check('verifies the audit against the old head', async () => {
    assertHas(await ok(post(staff('auditor'), `/staff/audit/verify?head=${record.head}`)), { ok: true, faults: [] })
  })
}

export async function finishOpenWork(check, { format, send, business, record, ...rest }) {
  const ok = (request) => accepted(send, request)
  const stepsOn = ({ orderId }) => business.effects.filter(({ order }) => order === orderId).map(({ step }) => step)
  const statusOf = async ({ user, action }) => (await ok(get(user, `/actions/${action.actionId}`))).status
  const context = { ...rest, ok, stepsOn, statusOf, open: record.open, business, record }
  await finishActions(check, context)
  await continueChats(check, context)
  if (format > 1) {
    await finishBookings(check, context)
    await continueTakeovers(check, context)
    await continueMemories(check, context)
  }
  await finishStaffWork(check, context)
  await check('has run no action twice', () => {
    const ids = business.effects.map(({ actionId }) => actionId)
    assert.deepEqual(ids, [...new Set(ids)])
  })
}
