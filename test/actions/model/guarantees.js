// What must hold after any run, in whatever order its steps took effect.
import assert from 'node:assert/strict'
import { sweepOverdue } from '#dist/src/actions/sweep'
import { overwrites } from '../../faults/support/judge.js'
import { eventually } from '../../support/app.js'
import { FOREIGN, GUEST, HOLDING, targetsOf } from './steps.js'

const NEXT = {
  new: ['needs_confirmation', 'running'],
  needs_confirmation: [
    'needs_approval',
    'queued',
    'running',
    'declined',
    'withdrawn',
    'expired',
    'superseded',
    'stale'
  ],
  needs_approval: ['needs_confirmation', 'queued', 'running', 'declined', 'rejected', 'expired', 'stale'],
  queued: ['needs_confirmation', 'running', 'declined', 'denied', 'stale', 'skipped'],
  running: ['accepted', 'succeeded', 'failed', 'unknown', 'denied', 'stale', 'skipped'],
  accepted: ['succeeded', 'failed', 'unknown'],
  unknown: ['succeeded', 'failed'],
  succeeded: ['undone']
}
const RAN = ['succeeded', 'undone']

function assertWriteWasAllowed({ writes, answers, agreed, barred }, write) {
  const { id, tool, kind, user } = write
  assert.equal(writes.filter((other) => other.id === id).length, 1, 'an action runs at most once')
  assert.ok(tool === 'ask' || !FOREIGN[write.account], 'nothing runs on somebody else’s account')
  assert.ok(tool === 'ask' || user !== GUEST, 'a guest runs only what is open to guests')
  assert.deepEqual(write.holders, [], 'one write at a time holds a target, an unknown one until it is settled')
  assert.ok(!barred[write.round].includes(user), 'nothing runs for a revoked user, or outside live mode')
  if (kind === 'reversal') return
  const draft = answers.find(({ actionId, status }) => actionId === id && status === 'needs_confirmation')
  assert.equal(write.quote.fee, write.fee, 'the quote is still true')
  if (draft) assert.equal(draft.preview.title, `The fee is ${write.quote.fee}`, 'what was shown is what runs')
  if (draft || !['credit', 'move'].includes(tool))
    assert.ok(agreed.has(`confirm ${id}`), 'a draft runs only when confirmed')
  if (tool === 'wire') assert.ok(agreed.has(`approve ${id}`), 'and approved, if it needs that')
  assert.equal(write.isReserved, ['book', 'wire'].includes(tool), 'a reservation lasts until its write runs')

  const earlier = writes.slice(0, writes.indexOf(write)).filter(({ tookEffect }) => tookEffect)
  const stands = ({ order }) => earlier.filter((other) => other.order === order).length === 1
  const isTwin = (other) => ['user', 'tool', 'account', 'cents'].every((field) => other[field] === write[field])
  if (earlier.filter(isTwin).some(stands)) assert.ok(draft?.duplicateOf, 'a repeat is confirmed as a repeat')
}

function assertRecordIsTrue({ writes, answers }, trail, { id, status }) {
  const tookEffect = writes.some((write) => write.id === id && write.tookEffect)
  if (!HOLDING.includes(status))
    assert.equal(RAN.includes(status), tookEffect, `a ${status} action agrees with the target`)

  const path = trail.filter(({ action }) => action === id).map(({ outcome }) => outcome)
  for (const [index, next] of path.entries()) {
    assert.ok(NEXT[path[index - 1] ?? 'new']?.includes(next), `the audit shows a legal path: ${path.join(', ')}`)
  }
  assert.equal(path.at(-1), status, 'the audit ends in the status')

  for (const answer of answers.filter(({ actionId }) => actionId === id)) {
    const told = answer.actionStatus ?? answer.status
    if (RAN.includes(told)) assert.ok(tookEffect, 'a success that was told is true')
    else if (typeof told === 'string' && !NEXT[told]) assert.equal(status, told, 'an ending that was told is final')
  }
}

async function assertReservationsEnd({ actions, reserved, released }) {
  const statusOf = (id) => actions.find((action) => action.id === id)?.status
  // One whose draft was never made has no status.
  const isLost = (id) => !NEXT[statusOf(id)] && statusOf(id) !== 'undone'
  await eventually(() => [...reserved].filter(isLost).every((id) => released.has(id)))
  assert.ok([...released].every(isLost), 'only what has ended without success is released')
}

function assertTransactionsAreCertain({ writes }, trail, committed) {
  for (const { id, fate, isRolledBack } of writes.filter(({ tool }) => tool === 'book')) {
    assert.equal(committed.includes(id), !isRolledBack, 'what was not rolled back has committed')
    assert.ok(isRolledBack || !['declines', 'breaks before'].includes(fate), 'a failure is rolled back')
    const path = trail.filter(({ action }) => action === id).map(({ outcome }) => outcome)
    assert.ok(path.includes('accepted') || !path.includes('unknown'), 'a transaction is not left in doubt')
  }
}

function assertPlanIsTrue({ writes }, { steps, status, allOrNothing }) {
  const begun = writes.filter(({ id }) => steps.includes(id))
  const done = begun.filter(({ tookEffect }) => tookEffect).length
  const truth = done === 0 ? 'nothing_done' : done < steps.length ? 'partly_done' : 'succeeded'
  assert.deepEqual(
    begun.map(({ id }) => id),
    steps.slice(0, begun.length),
    'steps run in order'
  )
  assert.ok(!allOrNothing || truth !== 'partly_done', 'a plan in one transaction is whole or absent')
  assert.ok(allOrNothing || done >= begun.length - 1, 'a failure stops the rest')
  if (status !== 'waiting') assert.equal(status, truth, 'a plan’s status agrees with the target')
}

/** `committed` are the actions that have a row in the team's table. */
export async function assertGuarantees(world, committed) {
  // What is overdue is true before it is written down.
  await sweepOverdue(world.sites[0].gate)
  const trail = await world.trail()
  for (const write of world.writes) assertWriteWasAllowed(world, write)
  for (const action of world.actions) assertRecordIsTrue(world, trail, action)
  for (const { plan } of world.actions.filter((action) => action.plan)) {
    // A step that became a draft again may have run since, under another press.
    const isStep = (id) => world.actions.some((action) => action.id === id && action.plan?.id === plan.id)
    assertPlanIsTrue({ writes: world.writes.filter(({ id }) => isStep(id)) }, plan)
  }
  assertTransactionsAreCertain(world, trail, committed)
  await assertReservationsEnd(world)
  for (const account of [0, 1]) {
    const effects = world.writes.filter((write) => write.tookEffect && targetsOf(write).includes(account))
    assert.deepEqual(overwrites(effects), [], 'an undo never overwrites later work')
  }
  const faults = world.answers.filter(({ reason }) => reason === 'storage' || reason === 'contention')
  assert.deepEqual(faults, [], 'no request fails inside the gate')
}
