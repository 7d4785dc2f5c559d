// Random histories of a gate. For a longer search: MODEL_SEED=7 MODEL_RUNS=500 node test/actions/model.test.js
import assert from 'node:assert/strict'
import fc from 'fast-check'
import t from 'tap'
import { openClinic, run } from '../bookings/clinic.js'
import { startApp } from '../support/app.js'
import { serverUrl } from '../support/database.js'
import { assertGuarantees } from './model/guarantees.js'
import { Model } from './model/model.js'
import { fates, rounds } from './model/steps.js'
import { toolsOn, World } from './model/world.js'

const search = {
  seed: Number(process.env.MODEL_SEED ?? 1),
  numRuns: Number(process.env.MODEL_RUNS ?? 20),
  unbiased: true,
  // Shrinking a failure takes minutes.
  endOnFailure: process.env.MODEL_SHRINK === 'no'
}
const timeout = search.numRuns * 60_000
t.setTimeout(timeout * 2)

const limits = {
  sessionWrites: 1000,
  openDrafts: 1000,
  guestWrites: 1000,
  haltAfter: 1000,
  unsettledWrites: 1000,
  userReservations: 1000
}
const clinic = await openClinic()
const options = { tools: toolsOn(clinic.transaction), limits, breaker: { failures: 1000 } }
const sites = [await startApp(t, options)]
if (serverUrl) sites.push(await startApp(t, { ...options, storage: sites[0].storage }))
t.teardown(() => Promise.all(sites.map(({ app }) => app.close())).then(clinic.close))
const committed = async () => (await run(clinic.transaction, 'select action from bookings')).map(({ action }) => action)

/** Plays random histories. Resolves to every status that an action or a plan ended in. */
async function explore(width, play) {
  const reached = new Set()
  const history = fc.asyncProperty(rounds(width), fates, async (rounds, fates) => {
    const [world, model] = [await World.open(sites, fates), new Model(fates)]
    for (const round of rounds) {
      const steps = round.flatMap((step) => world.resolve(step) ?? [])
      if (steps.length > 0) await play(steps, world, model)
    }
    await assertGuarantees(world, await committed())
    for (const { status, plan } of world.actions) reached.add(status).add(plan?.status ?? status)
  })
  await fc.assert(history, {
    ...search,
    interruptAfterTimeLimit: timeout / 2,
    markInterruptAsFailure: true,
    includeErrorInReport: true
  })
  return [...reached].sort()
}

const ENDINGS = [
  'accepted',
  'declined',
  'expired',
  'failed',
  'rejected',
  'skipped',
  'stale',
  'succeeded',
  'superseded',
  'undone',
  'unknown',
  'withdrawn',
  'nothing_done',
  'partly_done'
]
const missing = (reached) => ENDINGS.filter((status) => !reached.includes(status))
const statuses = ({ actions }) => actions.map(({ status }) => status)

async function compare([step], world, model) {
  const [answer] = await world.play([step])
  assert.equal(answer, model[step.type](step, model.actions[step.index]), `the answer to ${fc.stringify(step)}`)
  model.goOn()
  assert.deepEqual(statuses(world), statuses(model), `the statuses after ${fc.stringify(step)}`)
}

t.test('step by step, every answer and every status is the model’s', { timeout }, async (t) => {
  t.same(missing(await explore(1, compare)), [], 'the histories reach far enough')
})

// Few random histories confirm a booking just when its transaction is due to go wrong.
t.test('a transaction meets each fate as the model says', async (t) => {
  const steps = [
    { type: 'propose', chat: 0, tool: 'book', account: 0, cents: 1 },
    { type: 'confirm', nth: 0, fits: ['needs_confirmation'] }
  ]
  const endings = { ok: 'succeeded', declines: 'failed', 'breaks before': 'failed', 'breaks after': 'succeeded' }
  for (const [fate, status] of Object.entries(endings)) {
    const [world, model] = [await World.open(sites, [fate]), new Model([fate])]
    for (const step of steps) await compare([world.resolve(step)], world, model)
    await assertGuarantees(world, await committed())
    t.same(statuses(world), [status], fate)
  }
})

/** A world with a draft of `tool` on each of these accounts, for each chat. */
async function withDrafts(tool, accountsByChat, fates = ['ok']) {
  const world = await World.open(sites, fates)
  for (const [chat, accounts] of Object.entries(accountsByChat))
    for (const account of accounts) await world.play([{ type: 'propose', chat, tool, account, cents: 1 }])
  return world
}
const press = (...indexes) => ({ type: 'confirmAll', index: indexes[0], indexes })

t.test('plans that cross take turns, and a step that is also confirmed alone runs once', async (t) => {
  for (const tool of ['pay', 'book', 'pay', 'book']) {
    const crossing = await withDrafts(tool, { 0: [0, 1], 2: [1, 0] })
    t.same(await crossing.play([press(0, 1), press(2, 3)]), ['succeeded', 'succeeded'])
    t.equal(crossing.writes[0].user, crossing.writes[1].user, 'neither comes between the other’s steps')
    await assertGuarantees(crossing, await committed())

    const racing = await withDrafts(tool, { 0: [0, 1] })
    const [plan] = await racing.play([press(0, 1), { type: 'confirm', index: 1 }])
    t.same(
      [plan, ...statuses(racing)],
      plan === 'succeeded' ? Array(3).fill(plan) : ['not_pending', 'needs_confirmation', 'succeeded']
    )
    await assertGuarantees(racing, await committed())
  }
})

t.test('a revocation or a change of mode midway stops a plan, and an erasure does not', async (t) => {
  const revoke = { type: 'revoke', user: 0, revoked: true }
  const [readOnly, erase] = [
    { type: 'mode', mode: 'read_only' },
    { type: 'erase', user: 0 }
  ]
  for (const [tool, step, expected] of [
    ['pay', revoke, ['partly_done', 'succeeded', 'skipped']],
    ['book', revoke, ['nothing_done', 'skipped', 'denied']],
    ['pay', readOnly, ['partly_done', 'succeeded', 'denied']],
    ['book', readOnly, ['nothing_done', 'skipped', 'denied']],
    ['pay', erase, ['succeeded', 'succeeded', 'succeeded']],
    ['book', erase, ['succeeded', 'succeeded', 'succeeded']]
  ]) {
    const world = await withDrafts(tool, { 0: [0, 1] })
    world.midway = async () => {
      const answer = await world[step.type](step)
      if (step === erase) t.equal(answer.body.reason, 'unfinished_write')
    }
    t.same([...(await world.play([press(0, 1)])), ...statuses(world)], expected, JSON.stringify([tool, step.type]))
    await assertGuarantees(world, await committed())
  }
})

t.test('with steps racing each other, the guarantees hold', { timeout }, async (t) => {
  const reached = await explore(4, (steps, world) => world.play(steps))
  t.ok(reached.includes('succeeded') && reached.includes('undone'), 'the histories reach far enough')
})
