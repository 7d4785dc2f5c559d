// The rules in their plainest form: one list of actions, no database and nothing at the same time.
import {
  areBookings,
  CHAT_USERS,
  FOREIGN,
  fateOf,
  GUEST,
  HOLDING,
  rivalOf,
  share,
  takesEffect,
  WAITING
} from './steps.js'

const DIRECT = ['credit', 'move']
const RAN = ['succeeded', 'undone']
const OPEN = [...WAITING, ...HOLDING]
const CODES = {
  queued: 'in_progress',
  accepted: 'in_progress',
  unknown: 'outcome_unknown',
  failed: 'tool_failed',
  denied: 'forbidden',
  expired: 'expired',
  stale: 'stale'
}
const refusalFor = ({ status, code }) => code ?? CODES[status] ?? 'not_pending'
const answerIf = (action, statuses) => (statuses.includes(action.status) ? action.status : refusalFor(action))
const isIdentical = (a, b) => !a.undoes && ['user', 'tool', 'account', 'cents'].every((field) => a[field] === b[field])

/** Each step's method changes the model, and returns the status or the refusal code that the gate must answer. */
export class Model {
  actions = []
  #plans = []
  #successes = []
  #shadowed = []
  #revoked = [false, false]
  #fees = [0, 0]
  #mode = 'live'
  #writes = 0

  constructor(fates) {
    this.fates = fates
  }

  propose({ chat, tool, account, cents, key }) {
    const call = { user: CHAT_USERS[chat], chat, tool, account, cents, key, fee: this.#feeOf({ tool, account }) }
    const answer = (action) => answerIf(action, ['succeeded', 'accepted', ...WAITING])
    if (call.user === GUEST && tool !== 'ask') return 'login_required'
    if (this.#revoked[call.user]) return 'forbidden'
    const keyed = key !== undefined && this.actions.find((other) => other.user === call.user && other.key === key)
    if (keyed) return isIdentical(keyed, call) ? answer(keyed) : 'idempotency_mismatch'
    const drafts = this.actions.filter((other) => other.user === call.user && other.status === 'needs_confirmation')
    const twin = this.#unfinishedTwin(call) ?? drafts.find((draft) => isIdentical(draft, call))
    if (HOLDING.includes(twin?.status)) return answer(twin)
    if (!['live', 'shadow'].includes(this.#mode)) return 'unavailable'
    if (FOREIGN[account] && tool !== 'ask') return 'not_found'
    if (twin?.fee === call.fee) return answer(twin)
    const repeats = this.actions.some(
      (other) => ['succeeded', 'declined'].includes(other.status) && isIdentical(other, call)
    )
    if (this.#mode === 'shadow') return this.#shadow(call, repeats)
    if (this.#isHeld(call)) return 'target_busy'
    if (twin) twin.status = 'stale'
    for (const draft of drafts)
      if (draft !== twin && draft.tool === tool && tool !== 'ask' && draft.account === account)
        draft.status = 'superseded'
    const action = { ...call, status: 'needs_confirmation', drafted: repeats || !DIRECT.includes(tool) }
    this.actions.push(action)
    if (!action.drafted) this.#run(action)
    return answer(action)
  }

  confirm({ cheat }, action) {
    if (cheat === 'agent' || this.#revoked[cheat === 'co-owner' ? rivalOf(action.user) : action.user])
      return 'forbidden'
    if (cheat === 'co-owner') return 'not_found'
    if (cheat || !action.drafted) return 'digest_mismatch'
    if (!action.confirmed) {
      if (action.status !== 'needs_confirmation') return refusalFor(action)
      if (this.#mode !== 'live') return 'unavailable'
      if (this.#unfinishedTwin(action) || (action.tool !== 'wire' && this.#obstacle(action))) return 'target_busy'
      action.confirmed = true
      if (action.tool === 'wire') action.status = 'needs_approval'
      else this.#run(action)
    }
    return answerIf(action, [...RAN, 'queued', 'accepted', 'needs_approval'])
  }

  confirmAll({ indexes }) {
    const steps = indexes.map((index) => this.actions[index])
    if (areBookings(steps)) for (const step of steps) step.isTogether = true
    if (this.#revoked[steps[0].user]) return 'forbidden'
    if (steps.some(({ drafted }) => !drafted)) return 'digest_mismatch'
    const earlier = steps.map(({ plan }) => plan).find((plan) => plan?.indexes.join() === indexes.join())
    if (earlier)
      return steps.some((step) => step.confirmed && step.plan !== earlier) ? 'not_pending' : this.#statusOf(earlier)
    for (const [index, step] of steps.entries()) {
      if (step.confirmed) return 'not_pending'
      if (steps.slice(0, index).some((other) => isIdentical(other, step))) return 'invalid_input'
      if (step.status !== 'needs_confirmation') return refusalFor(step)
      if (this.#mode !== 'live') return 'unavailable'
      if (this.#unfinishedTwin(step)) return 'target_busy'
    }
    const waits = steps.some(({ tool }) => tool === 'wire')
    if (!waits && steps.some((step) => this.#isHeld(step))) return 'target_busy'
    const plan = { steps, indexes }
    this.#plans.push(plan)
    for (const step of steps)
      Object.assign(step, { plan, confirmed: true, status: waits ? 'needs_approval' : 'queued' })
    this.goOn()
    return this.#statusOf(plan)
  }

  withdraw(_step, action) {
    if (this.#revoked[action.user]) return 'forbidden'
    if (action.status === 'needs_confirmation') action.status = 'withdrawn'
    return action.status === 'withdrawn' ? 'succeeded' : 'not_pending'
  }

  /** What follows for plans from any step: one that has ended stops the rest, and one that has succeeded lets them run. */
  goOn() {
    while (this.#plans.some((plan) => this.#stop(plan) || this.#takeTurn(plan)));
  }

  approve({ cheat }, action) {
    if (cheat === 'co-owner' || cheat === 'agent') return 'forbidden'
    if (cheat || !action.drafted) return 'digest_mismatch'
    if (!action.approved) {
      if (action.status !== 'needs_approval') return refusalFor(action)
      if (this.#mode !== 'live') return 'unavailable'
      if (action.tool !== 'wire') return 'not_pending'
      const steps = action.plan?.steps ?? [action]
      const isLast = steps.every((step) => step === action || step.approved || step.tool !== 'wire')
      if (isLast && steps.some((step) => this.#isHeld(step))) return 'target_busy'
      action.approved = true
      if (!action.plan) this.#run(action)
      else if (isLast) for (const step of steps) step.status = 'queued'
      this.goOn()
    }
    return answerIf(action, [...RAN, 'queued', 'accepted', 'needs_approval'])
  }

  decline(_step, action) {
    return this.#revoked[action.user] ? 'forbidden' : this.#turnDown(action, [...WAITING, 'queued'], 'declined')
  }

  reject(_step, action) {
    return this.#turnDown(action, ['needs_approval'], 'rejected')
  }

  undo(_step, action) {
    const { user, tool, account, status } = action
    if (this.#revoked[user]) return 'forbidden'
    if (status === 'undone') return 'undone'
    const unfinished = this.actions.find((other) => other.undoes === action && HOLDING.includes(other.status))
    if (unfinished) return refusalFor(unfinished)
    const latest = this.#successes.findLast((other) => share(other, action) && other.status === 'succeeded')
    if (status !== 'succeeded' || action.undoes || (latest !== action && tool !== 'ask')) return 'cannot_undo'
    const obstacle = this.#obstacle(action)
    if (obstacle) return obstacle
    const undo = { user, tool, account, undoes: action }
    this.actions.push(undo)
    this.#run(undo)
    return undo.status === 'succeeded' ? 'undone' : refusalFor(undo)
  }

  settle(_step, action) {
    return ['unknown', 'accepted'].includes(action.status) ? this.#finish(action) : 'not_pending'
  }

  complete(_step, action) {
    if (HOLDING.includes(action.status)) return this.#finish(action)
    return ['succeeded', 'undone', 'failed'].includes(action.status) ? action.status : 'not_pending'
  }

  expire(_step, action) {
    if (action.status === 'accepted') action.status = 'unknown'
    else if ([...WAITING, 'queued'].includes(action.status)) this.#lapse(action.plan?.steps ?? [action])
  }

  changeFee({ account }) {
    this.#fees[account]++
  }

  revoke({ user, revoked }) {
    this.#revoked[user] = revoked
    if (revoked) this.#lapse(this.actions.filter((action) => action.user === user))
  }

  mode({ mode }) {
    this.#mode = mode
  }

  #lapse(actions) {
    for (const action of actions) {
      if (WAITING.includes(action.status)) action.status = 'expired'
      if (action.status === 'queued') action.status = 'skipped'
    }
  }

  #statusOf(plan) {
    const statuses = plan.steps.map((step) => (step.plan === plan ? step.status : 'left'))
    const [done, open] = [RAN, OPEN].map((some) => statuses.filter((status) => some.includes(status)).length)
    if (done === statuses.length) return 'succeeded'
    if (done > 0 && done + open < statuses.length) return 'partly_done'
    return open > 0 ? 'waiting' : 'nothing_done'
  }

  #stop(plan) {
    const steps = plan.steps.filter((step) => step.plan === plan)
    const unbegun = steps.filter(({ status }) => status === 'queued' || status === 'needs_approval')
    if (unbegun.length === 0 || steps.every(({ status }) => [...OPEN, ...RAN].includes(status))) return false
    const again = { status: 'needs_confirmation', plan: undefined, confirmed: false, approved: false }
    for (const step of unbegun) Object.assign(step, plan.hasBegun ? { status: 'skipped' } : again)
    return true
  }

  #takeTurn(plan) {
    const left = plan.steps.filter(({ status }) => !RAN.includes(status))
    if (left.length === 0 || left.some((step) => step.plan !== plan || step.status !== 'queued')) return false
    const unfit = !plan.hasBegun && left.find((step) => step.fee !== this.#feeOf(step))
    if (unfit) unfit.status = 'stale'
    else if (areBookings(plan.steps)) this.#runTogether(left)
    else this.#run(left[0])
    plan.hasBegun = !unfit
    return true
  }

  #runTogether(steps) {
    const fates = []
    while (fates.length < steps.length && !fates.includes('declines')) fates.push(this.#nextFate(steps[0]))
    for (const [index, step] of steps.entries()) {
      if (fates.includes('declines')) step.status = fates[index] === 'declines' ? 'failed' : 'skipped'
      else if (fates.includes('breaks before')) Object.assign(step, { status: 'failed', code: 'tool_error' })
      else this.#succeed(step)
    }
  }

  #nextFate({ isTogether }) {
    return fateOf(this.fates[this.#writes++ % this.fates.length], isTogether)
  }

  #unfinishedTwin(action) {
    return this.actions.find(
      (other) => [...HOLDING, 'needs_approval'].includes(other.status) && isIdentical(other, action)
    )
  }

  #shadow(call, repeats) {
    const keyed =
      call.key !== undefined && this.#shadowed.find(({ user, key }) => user === call.user && key === call.key)
    if (keyed) return isIdentical(keyed, call) ? 'shadowed' : 'idempotency_mismatch'
    if (this.#isHeld(call)) return 'target_busy'
    if (DIRECT.includes(call.tool) && !repeats && !this.#shadowed.some((other) => isIdentical(other, call)))
      this.#shadowed.push(call)
    return 'shadowed'
  }

  #feeOf({ tool, account }) {
    return tool === 'ask' ? 0 : this.#fees[account]
  }

  #isHeld(action) {
    return this.actions.some((other) => share(other, action) && HOLDING.includes(other.status))
  }

  #obstacle(action) {
    return this.#mode !== 'live' ? 'unavailable' : this.#isHeld(action) && 'target_busy'
  }

  #turnDown(action, from, to) {
    if (from.includes(action.status)) action.status = to
    return [to, 'expired'].includes(action.status) ? action.status : 'not_pending'
  }

  #run(action) {
    if (this.#revoked[action.user]) action.status = 'denied'
    else if (this.#mode !== 'live') Object.assign(action, { status: 'denied', code: 'unavailable' })
    else if (!action.undoes && action.fee !== this.#feeOf(action)) action.status = 'stale'
    else {
      const fate = this.#nextFate(action)
      action.tookEffect = takesEffect(fate)
      if (fate === 'later' || fate === 'later, but fails') action.status = 'accepted'
      else if (fate.startsWith('breaks') && action.tool !== 'book') action.status = 'unknown'
      else if (this.#finish(action) === 'failed' && fate !== 'declines') action.code = 'tool_error'
    }
  }

  #finish(action) {
    if (action.tookEffect) this.#succeed(action)
    else action.status = 'failed'
    return action.status
  }

  #succeed(action) {
    action.status = 'succeeded'
    if (action.undoes) action.undoes.status = 'undone'
    else this.#successes.push(action)
    for (const other of this.actions)
      if (WAITING.includes(other.status) && isIdentical(other, action)) other.status = 'stale'
  }
}
