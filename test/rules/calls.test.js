// What is decided about a call: budgets, repeats, halting and ownership.
import assert from 'node:assert/strict'
import fc from 'fast-check'
import t from 'tap'
import { ACTION_STATUSES, holdsTargets } from '#dist/db/action-states'
import { DAY, HOUR, MINUTE } from '#dist/src/base/time'
import * as budgets from '#dist/src/rules/budgets'
import { watchForRunaway } from '#dist/src/rules/halting'
import { rightToTarget } from '#dist/src/rules/ownership'
import { findKnown, findRecent, findWaiting } from '#dist/src/rules/repeats'
import { Edit } from '#dist/src/state/edit'
import { decide, eventsOf, limitsOf, NOON, refusalOf, SEEDED, snapshotOf, toolOf } from './rows.js'

const tool = toolOf({ cost: () => 0, limits: { sessionCost: 0.3 } })
const calling = (limits, writes) => (edit) => {
  budgets.assertCallAllowed(edit, limits, tool)
  if (writes) budgets.assertWriteAllowed(edit, limits)
  budgets.chargeCall(edit, tool, writes)
}

t.test('a call is refused exactly when it would pass a limit, and the refusal names that limit', async (t) => {
  const max = (most) => fc.integer({ min: 1, max: most })
  const limits = fc.record({
    requestsPerMinute: max(6),
    sessionCalls: max(30),
    userCallsPerDay: max(12),
    sessionWrites: max(12),
    userWritesPerDay: max(5)
  })
  const call = fc.record({ pause: fc.constantFrom(0, 1, MINUTE - 1, MINUTE, 7 * HOUR), writes: fc.nat(1) })
  const seen = new Set()
  const property = fc.property(limits, fc.array(call, { maxLength: 40, size: 'max' }), (limits, calls) => {
    let [snapshot, now, windowStart] = [snapshotOf(), NOON, 0]
    const made = []
    for (const { pause, writes } of calls) {
      now += pause
      const today = made.filter(({ at }) => Math.floor(at / DAY) === Math.floor(now / DAY))
      const used = {
        requestsPerMinute: made.filter(({ at }) => at >= windowStart && now < windowStart + MINUTE),
        sessionCalls: made,
        userCallsPerDay: today,
        ...(writes && {
          sessionWrites: made.filter((one) => one.writes),
          userWritesPerDay: today.filter((one) => one.writes)
        })
      }
      const refusal = refusalOf(() => (snapshot = decide(snapshot, calling(limitsOf(limits), writes), now).after))
      assert.equal(
        refusal,
        Object.keys(used).find((name) => used[name].length >= limits[name])
      )
      seen.add(refusal)
      if (refusal) continue
      if (now >= windowStart + MINUTE) windowStart = now
      made.push({ at: now, writes })
    }
  })
  t.doesNotThrow(() => fc.assert(property, SEEDED))
  t.equal(seen.size, 6, 'each limit was met')
})

t.test('instances whose clocks differ a little share a day, but what a fast clock counted is forgotten', async (t) => {
  const [midnight, call] = [NOON + 12 * HOUR, calling(limitsOf({ userCallsPerDay: 1, requestsPerMinute: 2 }), 0)]
  const refusalAfter = (then, now) => refusalOf(() => decide(decide(snapshotOf(), call, then).after, call, now))
  t.equal(refusalAfter(midnight + 100, midnight - 100), 'userCallsPerDay')
  t.equal(refusalAfter(midnight - 100, midnight + 100), undefined)
  t.equal(refusalAfter(NOON + 2 * DAY, NOON), undefined)
})

t.test('decimal costs fit their budget, and a refund never makes credit', async (t) => {
  const spend = (costs) => () =>
    decide(snapshotOf(), (edit) => {
      for (const cost of costs) {
        budgets.assertCostAllowed(edit, tool, cost)
        budgets.chargeCost(edit, tool.name, cost)
      }
    })
  t.equal(refusalOf(spend([0.1, 0.2])), undefined)
  t.equal(refusalOf(spend([0.1, 0.2, 0.001])), 'tool.sessionCost')
  t.equal(refusalOf(spend([0.2, -0.2, 0.3])), undefined)
  t.equal(refusalOf(spend([-5, 0.4])), 'tool.sessionCost')
})

t.test('a key finds its action in any status, and without one only a write that may be taking effect', async (t) => {
  const found = { byKey: [], unfinished: [], waiting: [], duplicate: [] }
  for (const status of ACTION_STATUSES) {
    const rows = snapshotOf({ actions: [{ status, fingerprint: 'same', facts: { key: 'key' } }] })
    if (findKnown(rows, { fingerprint: 'same', key: 'key' })) found.byKey.push(status)
    if (findKnown(rows, { fingerprint: 'same', key: 'new' })) found.unfinished.push(status)
    if (findWaiting(rows, 'same')) found.waiting.push(status)
    if (findRecent(rows, 'succeeded', 'same', NOON - 1)) found.duplicate.push(status)
    assert.equal(
      refusalOf(() => findKnown(rows, { fingerprint: 'other', key: 'key' })),
      'idempotency_mismatch'
    )
    assert.equal(findKnown(rows, { fingerprint: 'other' }) ?? findRecent(rows, 'succeeded', 'same', NOON), undefined)
    assert.equal(findWaiting(new Edit(rows, NOON + HOUR, 2), 'same'), undefined, 'one that has expired does not wait')
  }
  t.same(found.byKey, ACTION_STATUSES)
  t.same([found.waiting, found.duplicate], [['needs_confirmation', 'needs_approval'], ['succeeded']])
  t.same(found.unfinished, ACTION_STATUSES.filter(holdsTargets))
})

t.test('another user’s key answers nothing, but what waits in another of the user’s chats does', async (t) => {
  const among = (fields) => snapshotOf({ actions: [{ fingerprint: 'same', session: 'other', ...fields }] })
  t.notOk(
    findKnown(among({ status: 'succeeded', actor: 'other', facts: { key: 'key' } }), { fingerprint: 'x', key: 'key' })
  )
  t.ok(findWaiting(among({ status: 'needs_confirmation' }), 'same'))
  t.ok(findWaiting(among({ status: 'needs_approval' }), 'same'))
})

function watch(attempts, haltAfter, anonymous) {
  const { after, changes } = decide(snapshotOf({ anonymous }), (edit) => {
    for (const attempt of attempts) watchForRunaway(edit, haltAfter, attempt)
  })
  return { halted: after.session.state.halted === true, events: eventsOf(changes) }
}

t.test('a chat halts on a run of refusals or of identical calls, however many calls a message repeats', async (t) => {
  const message = fc.record({
    fingerprint: fc.constantFrom('a', 'b', undefined),
    refused: fc.boolean(),
    calls: fc.nat(9)
  })
  const property = fc.property(
    fc.array(message, { maxLength: 10 }),
    fc.integer({ min: 2, max: 4 }),
    (messages, haltAfter) => {
      const runs = messages
        .map((_, index) => messages.slice(index, index + haltAfter))
        .filter((run) => run.length === haltAfter)
      const halted = runs.some(
        (run) =>
          run.every(({ refused }) => refused) ||
          run.every(({ fingerprint }) => fingerprint && fingerprint === run[0].fingerprint)
      )
      // With no `calls`, it is a call on its own.
      const attempts = messages.flatMap(({ calls, ...attempt }, index) =>
        calls ? Array(calls).fill({ ...attempt, message: `message ${index}` }) : attempt
      )
      assert.deepEqual(watch(attempts, haltAfter), { halted, events: halted ? ['session_halted', 'handoff'] : [] })
      assert.deepEqual(watch(attempts, haltAfter, true), { halted, events: [] }, 'a visitor’s halt calls nobody')
    }
  )
  t.doesNotThrow(() => fc.assert(property, SEEDED))
})

t.test('a target is the caller’s only if its owner and tenant, and those of all that is related, are', async (t) => {
  const kim = { userId: '7', tenantId: 'north' }
  const own = { ownerId: '7', tenantId: 'north' }
  for (const change of [{}, { ownerId: 7 }, { ownerId: ['8', '7'] }, { related: [own] }, { related: own }])
    t.ok(rightToTarget(kim, { ...own, ...change }), JSON.stringify(change))
  const foreign = [
    ...['8', '07', '', null, undefined, [], {}].map((ownerId) => ({ ownerId })),
    ...['south', '', null, undefined, {}].map((tenantId) => ({ tenantId }))
  ]
  for (const change of foreign) {
    const other = { ...own, ...change }
    t.notOk(rightToTarget(kim, other) || rightToTarget(kim, { ...own, related: [own, other] }), JSON.stringify(change))
  }
  t.notOk(rightToTarget(kim, { ...own, related: [null] }))
  t.same(
    [undefined, 'north', {}].map((tenantId) => Boolean(rightToTarget({ userId: '7' }, { ...own, tenantId }))),
    [true, false, false]
  )
})
