// An action's life: the table of states, claims and endings.
import assert from 'node:assert/strict'
import fc from 'fast-check'
import t from 'tap'
import { ACTION_STATES, ACTION_STATUSES, holdsTargets, isFinal, statusAt } from '#dist/db/action-states'
import { Refusal } from '#dist/src/base/refusal'
import { DAY } from '#dist/src/base/time'
import { claim, executionBudget } from '#dist/src/rules/claim'
import { end } from '#dist/src/rules/endings'
import { moveHandoff, openHandoff } from '#dist/src/rules/handoffs'
import { isHeld } from '#dist/src/rules/holds'
import { move } from '#dist/src/rules/status'
import { undoObstacle } from '#dist/src/rules/undo'
import { actionOf, decide, eventsOf, hereOf, NOON, refusalOf, SEEDED, snapshotOf, toolOf } from './rows.js'

const NOTE = { event: 'call', decision: 'allowed' }
const tool = toolOf({ cost: () => 0, limits: { sessionCost: 10, userCostPerDay: 10 } })
const ENDINGS = {
  succeeded: { status: 'succeeded', result: { output: { previous: '' } } },
  failed: { status: 'failed', refusal: new Refusal('tool_failed', 'It is locked.') },
  denied: { status: 'denied', refusal: new Refusal('denied', 'Not any more.') },
  stale: { status: 'stale', refusal: new Refusal('stale', 'Things changed.') },
  accepted: { status: 'accepted', withinSeconds: 60 },
  unknown: { status: 'unknown', reason: 'timeout' }
}
const claiming = (fields) => (edit) =>
  edit.find(claim(edit, hereOf(), { action: actionOf(edit, fields), tool, cost: fields.cost ?? 0 }, NOTE).actionIds[0])
const ending = (id, how) => (edit) => end(edit, edit.find(id), ENDINGS[how], { event: 'result' })
const statusesOf = ({ actions }) => Object.fromEntries(actions.map(({ id, status }) => [id, status]))

t.test(
  'an action moves as the table allows, with its holds and its audit row, and any other move throws',
  async (t) => {
    for (const from of [undefined, ...ACTION_STATUSES]) {
      const fields = { id: 'a', target: 'x', locks: ['y'] }
      const snapshot = snapshotOf({ actions: from ? [{ ...fields, status: from }] : [] })
      const reached = ACTION_STATUSES.filter((to) => {
        let changes
        try {
          changes = decide(snapshot, (edit) => move(edit, edit.find('a') ?? actionOf(edit, fields), to, NOTE)).changes
        } catch (error) {
          assert.match(error.message, /cannot go from/)
          return false
        }
        const [held, holds] = [Boolean(from) && holdsTargets(from), holdsTargets(to)]
        assert.deepEqual(
          [changes.held, changes.released].map((rows) => rows.map(({ target }) => target)),
          [holds && !held ? ['x', 'y'] : [], held && !holds ? ['x', 'y'] : []]
        )
        assert.deepEqual(
          changes.audit.map(({ action, outcome }) => [action, outcome]),
          [['a', to]]
        )
        return true
      })
      const allowed = from ? ACTION_STATES[from].next : ['needs_confirmation', 'running']
      t.same(reached.sort(), [...allowed].sort(), `from ${from ?? 'nothing'}`)
    }
  }
)

t.test('the table lets nothing run twice, and no outcome be forgotten', async (t) => {
  const reachable = (from, seen = new Set()) => {
    for (const to of ACTION_STATES[from].next) if (!seen.has(to)) reachable(to, seen.add(to))
    return [...seen]
  }
  t.same(reachable('needs_confirmation').length, ACTION_STATUSES.length, 'every status can be reached')
  t.notOk(reachable('running').includes('running'))
  t.same(reachable('succeeded'), ['undone'])
  for (const status of ACTION_STATUSES) {
    const { next, overdue } = ACTION_STATES[status]
    t.ok(isFinal(status) ? next.every(isFinal) : next.some(isFinal), `${status} can end, and then stays ended`)
    if (!overdue) continue
    t.ok(next.includes(overdue), `what an overdue ${status} reads as can be written down`)
    t.same([statusAt({ status, due: NOON }, NOON - 1), statusAt({ status, due: NOON }, NOON)], [status, overdue])
  }
})

t.test('a claim takes all of its targets or none, and outlasts its execution', async (t) => {
  const { after, result } = decide(snapshotOf(), claiming({ id: 'a', target: 'x', locks: ['y'] }))
  t.ok(result.due > NOON + tool.timeoutMs + executionBudget(tool))
  const refusal = (fields) => refusalOf(() => decide(after, claiming(fields)))
  t.same([{ target: 'x' }, { target: 'y' }, { target: 'z', locks: ['x'] }, { target: 'z' }].map(refusal), [
    'target_busy',
    'target_busy',
    'target_busy',
    undefined
  ])
})

t.test('an unknown outcome keeps its targets, and calls for reconciling, an alert and a person', async (t) => {
  const running = decide(snapshotOf(), claiming({ id: 'a' })).after
  const { after, changes } = decide(running, ending('a', 'unknown'))
  t.ok(isHeld(after, 'a'))
  t.match(
    [...changes.jobs.values()].filter(({ payload }) => !payload),
    [{ kind: 'reconcile setNote', id: 'a' }]
  )
  t.same(eventsOf(changes), ['outcome_unknown', 'handoff'])
  t.notOk(decide(after, ending('a', 'unknown')).touched, 'once')
})

t.test('a success makes its waiting twins stale, and an undo’s success undoes its original', async (t) => {
  const actions = [
    { id: 'run', status: 'running', fingerprint: 'same' },
    { id: 'draft', status: 'needs_confirmation', fingerprint: 'same' },
    { id: 'queued', status: 'needs_approval', fingerprint: 'same' },
    { id: 'other', status: 'needs_confirmation' },
    { id: 'original', status: 'succeeded' },
    { id: 'undo', status: 'running', undoes: 'original' }
  ]
  const after = (id, how) => statusesOf(decide(snapshotOf({ actions }), ending(id, how)).after)
  t.match(after('run', 'succeeded'), { draft: 'stale', queued: 'stale', other: 'needs_confirmation' })
  t.match(after('run', 'failed'), { draft: 'needs_confirmation', queued: 'needs_approval' })
  t.same(
    ['succeeded', 'failed', 'unknown'].map((how) => after('undo', how).original),
    ['undone', 'succeeded', 'succeeded']
  )
})

t.test('whatever endings arrive, in whatever order, a success is never hidden and is paid for once', async (t) => {
  // Nothing runs after a refusal at the last check, so no ending follows one, and none that was accepted meets one.
  const endings = fc
    .tuple(
      fc.array(fc.constantFrom('succeeded', 'failed', 'unknown', 'accepted'), { maxLength: 5 }),
      fc.constantFrom(...Object.keys(ENDINGS))
    )
    .map((parts) => parts.flat())
    .filter((hows) => !hows.includes('accepted') || !['denied', 'stale'].includes(hows.at(-1)))
  const property = fc.property(endings, fc.integer({ min: 1, max: 10 }), (hows, cost) => {
    const history = [decide(snapshotOf(), claiming({ id: 'a', cost }))]
    for (const how of hows) history.push(decide(history.at(-1).after, ending('a', how)))
    const { after } = history.at(-1)
    const certain = hows.filter((how) => isFinal(how))
    const status = certain.includes('succeeded')
      ? 'succeeded'
      : (certain[0] ?? (hows.includes('accepted') ? 'accepted' : 'unknown'))
    assert.equal(after.find('a').status, status)

    const charged = status === 'succeeded' || !isFinal(status) ? cost : 0
    assert.equal(after.session.state.counters['cost:setNote'], charged)
    assert.equal(after.actor.usage.counters['cost:setNote'], charged)
    assert.equal(history.flatMap(({ changes }) => changes.released).length, isFinal(status) ? 1 : 0)
    const events = history.flatMap(({ changes }) => eventsOf(changes))
    const isLate = status === 'succeeded' && certain[0] !== 'succeeded'
    assert.equal(events.includes('late_success'), isLate)
    assert.equal(
      events.includes('late_failure'),
      status === 'succeeded' && certain.slice(certain.indexOf(status)).some((how) => how !== status)
    )
    if (status === 'succeeded') assert.equal(undoObstacle(after.find('a'), tool), isLate ? 'order_unknown' : undefined)
  })
  t.doesNotThrow(() => fc.assert(property, SEEDED))
})

t.test('a cost that is returned after midnight does not add to the new day’s budget', async (t) => {
  const yesterday = decide(snapshotOf(), claiming({ id: 'a', cost: 4 })).after
  const today = decide(yesterday, claiming({ id: 'b', cost: 5 }), NOON + DAY).after
  const { after } = decide(today, ending('a', 'failed'), NOON + DAY)
  t.same([after.session.state.counters['cost:setNote'], after.actor.usage.counters['cost:setNote']], [5, 5])
})

t.test('deciding again on the same rows gives the same changes, and leaves the rows as they were', async (t) => {
  const id = fc.constantFrom('a', 'b', 'c')
  const step = fc.oneof(
    fc.record({ id, target: fc.constantFrom('x', 'y'), cost: fc.nat(6) }),
    fc.record({ id, how: fc.constantFrom(...Object.keys(ENDINGS)) })
  )
  // New ids, nonces and ciphertexts are random.
  const essence = ({ after, changes }) => [
    after.actor,
    { ...after.session.state, handoffs: after.session.state.handoffs?.length },
    after.actions.map(({ id, status, due, facts }) => [id, status, due, facts]),
    [changes.free, changes.held, changes.released, eventsOf(changes)],
    changes.audit.map(({ event, action, outcome }) => [event, action, outcome])
  ]
  const property = fc.property(fc.array(step, { maxLength: 12 }), (steps) => {
    let snapshot = snapshotOf()
    for (const { how, ...fields } of steps) {
      const status = snapshot.find(fields.id)?.status
      if (Boolean(how) !== Boolean(status) || (status === 'accepted' && ['denied', 'stale'].includes(how))) continue
      const [decision, before] = [how ? ending(fields.id, how) : claiming(fields), structuredClone(snapshot)]
      const refusal = refusalOf(() => decide(snapshot, decision))
      assert.equal(
        refusalOf(() => decide(snapshot, decision)),
        refusal
      )
      if (!refusal) assert.deepEqual(essence(decide(snapshot, decision)), essence(decide(snapshot, decision)))
      assert.deepEqual(structuredClone(snapshot), before)
      if (!refusal) snapshot = decide(snapshot, decision).after
    }
  })
  t.doesNotThrow(() => fc.assert(property, { ...SEEDED, numRuns: 100 }))
})

t.test('settling an action leaves a chat with staff, although their handoff was not loaded', async (t) => {
  const { result: action, after: running } = decide(snapshotOf(), claiming({}))
  const taken = decide(running, (edit) =>
    moveHandoff(edit, openHandoff(edit, { cause: 'requested', session: 'chat' }), 'taken', { operator: 'agent' })
  )
  // Rows that were loaded while it ran come without handoffs, and a decision that waits behind another keeps its rows.
  const unknown = decide(Object.assign(taken.after.widen({}), { handoffs: [] }), (edit) =>
    end(edit, action, ENDINGS.unknown, NOTE)
  )
  const { after, changes } = decide(unknown.after, (edit) => end(edit, unknown.result, ENDINGS.succeeded, NOTE))
  t.match(after.handoffs, [{ cause: 'outcome_unknown', status: 'closed' }])
  t.equal(after.session.state.withStaff, true)
  t.same(after.session.state.handoffs, [taken.result.id])
  t.same(changes.entries, [], 'the chat is not told that staff have left')
})
