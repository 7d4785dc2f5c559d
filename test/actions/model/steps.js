// What may happen. The choices are few, so that steps keep meeting on the same targets, keys and actions.
import fc from 'fast-check'

export const GUEST = 2
/** Whose each chat is. Users 0 and 1 both own accounts 0 and 1. */
export const CHAT_USERS = [0, 0, 1, GUEST]
export const rivalOf = (user) => (user === 0 ? 1 : 0)
/** A stranger's account, and one that is another tenant's although its owners have the users' ids. */
export const FOREIGN = { 2: { ownerId: 'stranger' }, 3: { tenantId: 'another' } }
export const WAITING = ['needs_confirmation', 'needs_approval']
export const HOLDING = ['queued', 'accepted', 'unknown']

/** `move` changes both accounts, and `ask` none: it is about its caller. */
export const targetsOf = ({ tool, account, user }) => ({ move: [0, 1], ask: [`self ${user}`] })[tool] ?? [account]
export const share = (a, b) => targetsOf(a).some((target) => targetsOf(b).includes(target))

const weighted = (...pairs) => fc.oneof(...pairs.map(([weight, arbitrary]) => ({ weight, arbitrary })))
const mostly = (usual, ...others) => fc.constantFrom(...Array(others.length * 3).fill(usual), ...others)
const step = (type, fields) => fc.record({ type: fc.constant(type), ...fields }, { noNullPrototype: true })

/** It takes the `nth` latest action; mostly of those in a status that it `fits`. */
const onAction = (type, fits, fields) => step(type, { nth: fc.nat(2), fits: mostly(fits, undefined), ...fields })
const cheat = mostly(undefined, 'wrong digest', 'co-owner', 'agent')

const propose = (chat, tool) =>
  step('propose', {
    chat,
    tool,
    account: weighted([12, fc.constantFrom(0, 0, 1)], [1, fc.constantFrom(2, 3)]),
    cents: fc.constantFrom(1, 2),
    key: fc.option(fc.nat(9), { nil: undefined, freq: 2 })
  })

/** The `nth` latest draft, with up to `more` others of its user's. */
const confirmAll = (fields) => onAction('confirmAll', ['needs_confirmation'], { more: fc.nat(3), ...fields })

const request = weighted(
  [16, propose(fc.constantFrom(0, 0, 0, 0, 1, 2, 2), fc.constantFrom('credit', 'move', 'pay', 'book', 'wire'))],
  [2, propose(mostly(3, 0), mostly('ask', 'pay'))],
  [4, step('retry', { nth: fc.nat(5) })],
  [10, onAction('confirm', ['needs_confirmation'], { cheat })],
  [3, confirmAll()],
  [1, step('pressAgain', { nth: fc.nat(2) })],
  [2, onAction('decline', [...WAITING, 'queued'])],
  [1, onAction('withdraw', ['needs_confirmation'])],
  [5, onAction('approve', ['needs_approval'], { cheat })],
  [1, onAction('reject', ['needs_approval'])],
  [4, onAction('undo', ['succeeded'])],
  [1, onAction('expire', [...WAITING, 'queued', 'accepted'])],
  [4, onAction('settle', ['unknown', 'accepted'])],
  [3, onAction('complete', ['accepted'])],
  [1, step('changeFee', { account: fc.nat(1) })]
)

/** Each restriction is lifted after a few rounds, so that most of a run is spent doing things. */
const restriction = fc.oneof(
  fc.nat(1).map((user) => [true, false].map((revoked) => ({ type: 'revoke', user, revoked }))),
  fc.constantFrom('shadow', 'read_only', 'off').map((first) => [first, 'live'].map((mode) => ({ type: 'mode', mode })))
)

/** Drafts for a plan, on both accounts: bookings, which share a transaction, or any that need confirming. */
const drafts = fc
  .tuple(
    fc.constantFrom(0, 0, 1, 2),
    fc.constantFrom(['book'], ['pay'], ['pay', 'book'], ['pay', 'wire']),
    fc.integer({ min: 3, max: 99 })
  )
  .map(([chat, tools, cents]) =>
    [0, 1, 0]
      .slice(0, tools.length + 1)
      .map((account, index) => ({ type: 'propose', chat, tool: tools.at(index ? -1 : 0), account, cents }))
  )

/** A list of rounds. The steps of one round, at most `width` and a restriction, are sent at the same time. */
export function rounds(width) {
  const round = fc.array(request, { minLength: 1, maxLength: width })
  const beside = width > 1 ? round : fc.constant([])
  const restricted = fc
    .tuple(restriction, beside, fc.array(round, { maxLength: 4 }), beside)
    .map(([[impose, lift], first, between, last]) => [[...first, impose], ...between, [lift, ...last]])
  const latest = { nth: fc.constant(0) }
  const approval = onAction('approve', ['needs_approval'], latest)
  const planned = fc
    .tuple(
      drafts,
      mostly([], [[{ type: 'changeFee', account: 1 }]]),
      confirmAll({ ...latest, more: fc.constant(2) }),
      beside,
      fc.array(
        weighted([3, approval], [1, onAction('reject', ['needs_approval'])], [2, onAction('complete', ['accepted'])]),
        { maxLength: 3 }
      )
    )
    .map(([proposals, change, press, others, later]) => [
      ...proposals.map((one) => [one]),
      ...change,
      [press, ...others],
      ...later.map((one) => [one])
    ])
  const stretch = weighted([18, round.map((steps) => [steps])], [2, restricted], [3, planned])
  return fc.array(stretch, { maxLength: 60 / width, size: 'max' }).map((stretches) => stretches.flat())
}

/** How the target system treats its successive writes. A transaction breaks before or after its COMMIT. */
export const fates = fc.array(
  weighted(
    [8, fc.constant('ok')],
    [4, fc.constantFrom('declines', 'breaks before', 'breaks after')],
    [3, fc.constantFrom('later', 'later, but fails', 'later, and its webhook comes first')]
  ),
  { minLength: 7, maxLength: 7 }
)
export const takesEffect = (fate) => !['declines', 'breaks before', 'later, but fails'].includes(fate)
/** Steps that share a transaction cannot leave their outcomes for later: one of the others may roll them back. */
export const fateOf = (fate, isTogether) => (isTogether && fate.startsWith('later') ? 'ok' : fate)
export const areBookings = (actions) => actions.every(({ tool }) => tool === 'book')
