// Proposing, confirming, approving and undoing, as decisions on rows: with no database and no gate.
import t from 'tap'
import { Refusal } from '#dist/src/base/refusal'
import { MINUTE } from '#dist/src/base/time'
import { approve, confirm, turnDown } from '#dist/src/rules/agree'
import { propose } from '#dist/src/rules/propose'
import { takeReport } from '#dist/src/rules/reports'
import { endAttempt } from '#dist/src/rules/reservations'
import { undo } from '#dist/src/rules/undo'
import { decide, eventsOf, hereOf, NOON, refusalOf, snapshotOf, toolOf } from './rows.js'

const plain = toolOf()
const reserving = toolOf({ reserve() {}, release() {} })
const BODY = { input: { note: 'a' }, ref: 'order:1', locale: 'en', cost: 0, preview: { title: 'A', details: [] } }

const proposing =
  ({ needs, id = 'a', ...more } = {}, here = hereOf()) =>
  (edit) => {
    const write = { id, tool: plain, body: BODY, sent: BODY.input, session: 'chat', fingerprint: 'call', target: 'x' }
    return propose(edit, here, { ...write, locks: null, findings: [], needs: { ...needs }, ...more })
  }

const agreeing =
  (rule, { here = hereOf(), tool = plain, digest, ...evidence } = {}) =>
  (edit) => {
    const body = edit.bodyOf(edit.action('a'))
    const by = rule === approve ? 'approver' : 'actor'
    const agreement = { actionId: 'a', body, digest: digest ?? body.digest }
    return rule(
      edit,
      { ...here, tools: new Map(tool ? [['setNote', tool]] : []) },
      { ...agreement, evidence: { method: 'login', by, at: NOON, ...evidence } }
    )
  }

/** Goes on through a step that reserves, as if the tool had. */
function decideAll(snapshot, decision) {
  const first = decide(snapshot, decision)
  return first.result.next === 'reserve' ? decide(first.after, first.result.onceReserved) : first
}

const drafted = (needs, tool = plain) =>
  decideAll(snapshotOf(), proposing({ needs: { confirm: true, ...needs }, tool })).after
const outcome = ({ result, after }) => [result.next, after.find('a')?.status]

t.test('a write runs at once, becomes a draft or is only predicted', async (t) => {
  t.same(outcome(decide(snapshotOf(), proposing())), ['run', 'running'])
  t.same(outcome(decide(snapshotOf(), proposing({ needs: { confirm: true } }))), ['answer', 'needs_confirmation'])
  t.same(outcome(decide(snapshotOf(), proposing({}, hereOf({ mode: 'shadow' })))), ['answer', undefined])
  t.equal(
    refusalOf(() => decide(snapshotOf(), proposing({}, hereOf({ mode: 'read_only' })))),
    'read_only'
  )
})

t.test('the same call gets the draft that waits, unless it would now be shown otherwise', async (t) => {
  const again = (body) => decide(drafted(), proposing({ id: 'b', needs: { confirm: true }, body }))
  t.same(again(BODY).result, { next: 'answer', actionId: 'a', replayed: true })
  const changed = again({ ...BODY, quote: 5 })
  t.same([changed.result.actionId, changed.after.find('a').status], ['b', 'stale'])
})

t.test('a confirmation needs the digest, live mode and, for a step-up, a fresh login', async (t) => {
  const refusal = (options, needs) => refusalOf(() => decide(drafted(needs), agreeing(confirm, options)))
  t.same(outcome(decide(drafted(), agreeing(confirm))), ['run', 'running'])
  t.equal(refusal({ digest: 'other' }), 'digest_mismatch')
  t.equal(refusal({ here: hereOf({ mode: 'off' }) }), 'off')
  t.equal(refusal({ here: hereOf({ obstacle: new Refusal('unavailable', 'Closing.') }) }), 'unavailable')
  t.same(
    [NOON - MINUTE, NOON - 6 * MINUTE, undefined].map((at) => refusal({ at }, { stepUp: true })),
    [undefined, 'step_up_required', 'no_auth_time']
  )
})

t.test('it works once', async (t) => {
  const { after } = decide(drafted(), agreeing(confirm))
  t.same(decide(after, agreeing(confirm)).result, { next: 'answer', actionId: 'a', replayed: true })
  t.equal(
    refusalOf(() => decide(after, (edit) => turnDown(edit, 'a'))),
    'not_pending'
  )
})

t.test('an approval comes after the confirmation, and from somebody else', async (t) => {
  const draft = drafted({ approval: true })
  t.equal(
    refusalOf(() => decide(draft, agreeing(approve))),
    'not_pending'
  )
  const confirmed = decide(draft, agreeing(confirm))
  t.same([...outcome(confirmed), eventsOf(confirmed.changes)], ['answer', 'needs_approval', ['approval_wanted']])
  t.equal(
    refusalOf(() => decide(confirmed.after, agreeing(approve, { by: 'actor' }))),
    'own_request'
  )
  t.same(outcome(decide(confirmed.after, agreeing(approve))), ['run', 'running'])
  t.same(outcome(decide(confirmed.after, (edit) => turnDown(edit, 'a', 'approver'))), ['answer', 'rejected'])
})

t.test('the step that reserves comes only after every check, and with its release', async (t) => {
  const write = { tool: reserving, needs: { confirm: true } }
  const { result, changes, after } = decide(snapshotOf(), proposing(write))
  t.same([result.next, [...changes.jobs.keys()], after.actions], ['reserve', ['release setNote a'], []])
  t.equal(decide(after, proposing({ ...write, id: 'twin' })).result.reservation.actionId, 'a')
  t.same(outcome(decide(after, result.onceReserved)), ['answer', 'needs_confirmation'])
  const released = decide(after, (edit) => endAttempt(edit, 'a')).after
  t.equal(
    refusalOf(() => decide(released, result.onceReserved)),
    'timeout'
  )

  const draft = drafted({ approval: true }, reserving)
  t.equal(
    refusalOf(() => decide(draft, agreeing(confirm, { tool: reserving, here: hereOf({ mode: 'off' }) }))),
    'off'
  )
  t.same(outcome(decide(draft, agreeing(confirm, { tool: reserving }))), ['reserve', 'needs_confirmation'])
})

t.test('only its own claim ends a run, and only a success can be undone', async (t) => {
  const running = decide(snapshotOf(), proposing()).after
  const success = { status: 'succeeded', result: { output: {} } }
  const reporting = (claim) => (edit) => takeReport(edit, 'a', success, { by: 'run', claim, when: 'in_time' })
  t.equal(decide(running, reporting('another')).touched, false)
  const undoing = (more) => (edit) =>
    undo(edit, hereOf(), { actionId: 'u', originalId: 'a', tool: plain, body: BODY, fingerprint: 'undo', ...more })
  t.equal(
    refusalOf(() => decide(running, undoing())),
    'not_succeeded'
  )
  const done = decide(running, reporting('token')).after
  t.equal(
    refusalOf(() => decide(done, undoing({ hasLaterWrite: true }))),
    'later_write'
  )
  const begun = decide(done, undoing())
  t.same(begun.result, { next: 'run', actionIds: ['u'] })
  t.same(decide(begun.after, undoing({ actionId: 'v' })).result, { next: 'answer', actionId: 'u', replayed: true })
})
