// A plan, as decisions on rows: with no database and no gate.
import fc from 'fast-check'
import t from 'tap'
import { hasSucceeded, holdsTargets } from '#dist/db/action-states'
import { targetsOf } from '#dist/db/rows'
import { Refusal } from '#dist/src/base/refusal'
import { MINUTE } from '#dist/src/base/time'
import { confirm } from '#dist/src/rules/agree'
import { restoreClaim } from '#dist/src/rules/claim'
import { confirmAll } from '#dist/src/rules/confirm-all'
import { end } from '#dist/src/rules/endings'
import { goOn } from '#dist/src/rules/plan-run'
import { propose } from '#dist/src/rules/propose'
import { decide, hereOf, NOON, refusalOf, SEEDED, snapshotOf, toolOf } from './rows.js'

const plain = toolOf({ replaces: false })
const transactional = toolOf({ replaces: false, transaction: { begin() {}, query() {} } })
const BODY = { input: {}, ref: 'order:1', locale: 'en', cost: 1, preview: { title: 'A', details: [] } }
const ENDINGS = {
  succeeded: { status: 'succeeded', result: { output: {} } },
  failed: { status: 'failed', refusal: new Refusal('tool_failed', 'No.') },
  unknown: { status: 'unknown', reason: 'timeout' },
  accepted: { status: 'accepted', withinSeconds: 3600 }
}

/** One user's rows, and the holds and jobs that the database would have after each decision on them. */
class Books {
  rows = snapshotOf()
  holds = new Map()
  jobs = new Set()
  ids = []

  /** A draft for each list of targets. */
  constructor(targets = [['x'], ['y']], tool = plain) {
    this.here = hereOf({ tool })
    for (const [index, [target, ...locks]] of targets.entries()) {
      const id = 'abcdef'[index]
      const write = { id, tool, target, locks, body: BODY, sent: {}, session: 'chat', fingerprint: id, findings: [] }
      this.commit((edit, here) => propose(edit, here, { ...write, needs: { confirm: true } }))
      this.ids.push(id)
    }
  }

  commit(decision, here = this.here, now = NOON) {
    const { result, changes, after } = decide(this.rows, (edit) => decision(edit, here), now)
    for (const { target, action } of changes.released) if (this.holds.get(target) === action) this.holds.delete(target)
    for (const { target, action } of changes.held) {
      if (this.holds.has(target)) throw new Error(`${target} is held twice`)
      this.holds.set(target, action)
    }
    for (const { kind } of changes.doneJobs) this.jobs.delete(kind)
    for (const { kind } of changes.jobs.values()) this.jobs.add(kind)
    this.rows = after
    return result
  }

  agreementTo = (actionId) => {
    const body = this.rows.bodyOf(this.rows.action(actionId))
    return { actionId, body, digest: body.digest, evidence: { method: 'login', by: 'actor', at: NOON } }
  }

  press(here) {
    const press = { planId: 'plan', agreements: this.ids.map(this.agreementTo) }
    const step = this.commit((edit, there) => confirmAll(edit, there, press), here)
    this.plan = this.rows.action('a').facts.plan
    return step
  }

  start = () => this.commit(this.press().onceChecked())
  end = (id, ending) => this.commit((edit) => end(edit, edit.action(id), ENDINGS[ending], { event: 'result' }))
  goOn = (here, now) => this.commit(goOn(this.plan), here, now)
  statuses = () => this.ids.map((id) => this.rows.action(id).status)
  spent = () => this.rows.session.state.counters['cost:setNote']
}

t.test('a press takes every target and budget, with a job, and nothing begins before the opening check', async (t) => {
  const books = new Books()
  t.match(books.press(), { next: 'check', actionIds: ['a', 'b'] })
  t.same([books.statuses(), books.holds.size, books.spent(), [...books.jobs]], [['queued', 'queued'], 2, 2, ['plan']])
  t.match(books.goOn(), { next: 'check' }, 'after a crash too')
})

t.test('steps begin one at a time, or together if they share a transaction', async (t) => {
  t.same(new Books().start().actionIds, ['a'])
  t.same(new Books(undefined, transactional).start().actionIds, ['a', 'b'])
})

t.test('of two instances that have both checked, one begins, and what the other found says nothing', async (t) => {
  const books = new Books()
  const [first, second] = [books.press(), books.goOn()]
  books.commit(first.onceChecked())
  t.equal(books.commit(second.onceChecked()).next, 'answer')
  books.end('a', 'succeeded')
  t.same(books.commit(second.onceChecked({ actionId: 'b', ending: ENDINGS.failed })).actionIds, ['b'])
})

t.test('a check of an earlier press does not start a later one', async (t) => {
  const books = new Books([['x'], ['y'], ['z']])
  const [first, second] = [books.press(), books.goOn()]
  books.commit(first.onceChecked({ actionId: 'c', ending: ENDINGS.failed }))
  t.same(
    [books.statuses(), books.holds.size, books.spent()],
    [['needs_confirmation', 'needs_confirmation', 'failed'], 0, 0]
  )
  const press = { planId: 'later', agreements: ['a', 'b'].map(books.agreementTo) }
  books.commit((edit, here) => confirmAll(edit, here, press))
  t.equal(books.commit(second.onceChecked()).next, 'answer')
})

t.test('a step waits for an instance that can run it, but not past its time', async (t) => {
  const books = new Books()
  books.start()
  books.end('a', 'succeeded')
  const closing = hereOf({ tool: plain, obstacle: new Refusal('unavailable', 'Closing.') })
  const older = hereOf({ tool: toolOf({ version: '0' }), startedAt: NOON - MINUTE })
  t.same(
    [books.goOn(closing), books.goOn(older), books.goOn(books.here, NOON + 7 * MINUTE)].map(({ next }) => next),
    Array(3).fill('answer')
  )
  t.same(books.statuses(), ['succeeded', 'queued'])
  books.goOn(hereOf({ tool: toolOf({ version: '2' }) }))
  t.same(books.statuses(), ['succeeded', 'stale'])
})

t.test('what was shown as all or nothing never runs otherwise', async (t) => {
  const books = new Books(undefined, transactional)
  books.commit(books.press().onceChecked(), hereOf({ tool: plain }))
  t.same(books.statuses(), ['stale', 'needs_confirmation'])
})

t.test('each step counts as an unsettled write', async (t) => {
  const books = new Books([['x'], ['y'], ['z']])
  books.commit((edit, here) => confirm(edit, here, books.agreementTo(books.ids.pop())))
  const pressWith = (unsettledWrites) =>
    refusalOf(() => books.press(hereOf({ tool: plain, limits: { unsettledWrites } })))
  t.same([1, 2, 3].map(pressWith), ['unsettledWrites', 'unsettledWrites', undefined])
})

t.test('two drafts for one request, as an earlier release made them, run once', async (t) => {
  const books = new Books([['x'], ['x']])
  books.commit((edit) => edit.putAction({ ...edit.action('b'), fingerprint: 'a' }))
  t.equal(
    refusalOf(() => books.press()),
    'invalid_input'
  )
  const confirming = (id) => (edit, here) => confirm(edit, here, books.agreementTo(id))
  books.commit(confirming('a'))
  t.equal(
    refusalOf(() => books.commit(confirming('b'))),
    'target_busy'
  )
  books.end('a', 'succeeded')
  t.same(books.statuses(), ['succeeded', 'stale'])
})

t.test('a step whose claim a failover took back is recorded as it ran, and not begun again', async (t) => {
  const books = new Books()
  const { onceChecked } = books.press()
  const before = books.rows
  books.commit(onceChecked())
  const claimed = books.rows.action('a')
  books.rows = before
  books.commit((edit) => restoreClaim(edit, claimed, 'succeeded'))
  books.end('a', 'succeeded')
  t.same([books.goOn().actionIds, books.spent()], [['b'], 2])
})

t.test('if the steps of one transaction are settled out of order, none can be undone over another', async (t) => {
  const books = new Books([['x'], ['x']], transactional)
  books.start()
  books.end('b', 'succeeded')
  t.ok(books.end('a', 'succeeded').facts.orderUnknown)
})

t.test(
  'whatever the endings, each target has one holder, and the status, the cost and the handoff are true',
  async (t) => {
    const targets = fc.array(fc.shuffledSubarray(['x', 'y', 'z'], { minLength: 1 }), { minLength: 1, maxLength: 5 })
    const endings = fc.array(fc.constantFrom('succeeded', 'succeeded', 'succeeded', ...Object.keys(ENDINGS)), {
      maxLength: 8
    })
    const seen = new Set()
    const check = (given, told) => {
      const books = new Books(given)
      let [current] = books.start().actionIds
      for (const ending of told) {
        books.end(current, ending)
        current = books.goOn().actionIds?.[0] ?? current
        const steps = books.ids.map((id) => books.rows.action(id))
        const holding = steps.filter(({ status }) => holdsTargets(status))
        const holderOf = (target) => holding.find((step) => targetsOf(step).includes(target))?.id
        const done = steps.filter(({ status }) => hasSucceeded(status)).length
        const [status, ...others] = new Set(steps.map(({ facts }) => facts.plan.status))
        const isCalled = books.rows.handoffs.filter(({ cause }) => cause === 'partly_done').length
        seen.add(status)
        const truth =
          holding.length > 0
            ? 'waiting'
            : done === steps.length
              ? 'succeeded'
              : done > 0
                ? 'partly_done'
                : 'nothing_done'
        const holds = [
          ['x', 'y', 'z'].every((target) => books.holds.get(target) === holderOf(target)),
          holding.filter((step) => step.status !== 'queued').length <= 1,
          books.jobs.has('plan') || !holding.some((step) => step.status === 'queued'),
          books.spent() === done + holding.length,
          status === truth && others.length === 0,
          isCalled <= 1 && (isCalled === 1 || status !== 'partly_done')
        ]
        if (holds.includes(false)) throw new Error(`promise ${holds.indexOf(false)} fails at ${books.statuses()}`)
      }
    }
    fc.assert(fc.property(targets, endings, check), SEEDED)
    t.equal(seen.size, 4)
  }
)
