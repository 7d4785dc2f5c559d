// The rules in their plainest form: one list of actions, no database and nothing at the same time.
import { CHAT_USERS, FOREIGN, GUEST, HOLDING, rivalOf, share, takesEffect, WAITING } from './steps.js'

const DIRECT = ['credit', 'move']
const CODES = {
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
    const drafts = this.actions.filter((other) => other.chat === chat && other.status === 'needs_confirmation')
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
    return answerIf(action, ['succeeded', 'undone', 'accepted', 'needs_approval'])
  }

  approve({ cheat }, action) {
    if (cheat === 'co-owner' || cheat === 'agent') return 'forbidden'
    if (cheat || !action.drafted) return 'digest_mismatch'
    if (!action.approved) {
      const obstacle = action.status === 'needs_approval' ? this.#obstacle(action) : refusalFor(action)
      if (obstacle) return obstacle
      action.approved = true
      this.#run(action)
    }
    return answerIf(action, ['succeeded', 'undone', 'accepted'])
  }

  decline(_step, action) {
    return this.#revoked[action.user] ? 'forbidden' : this.#turnDown(action, WAITING, 'declined')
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
    if (status !== 'succeeded' || (latest !== action && tool !== 'ask')) return 'cannot_undo'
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
    if (WAITING.includes(action.status)) action.status = 'expired'
    if (action.status === 'accepted') action.status = 'unknown'
  }

  changeFee({ account }) {
    this.#fees[account]++
  }

  revoke({ user, revoked }) {
    this.#revoked[user] = revoked
    for (const action of this.actions)
      if (revoked && action.user === user && WAITING.includes(action.status)) action.status = 'expired'
  }

  mode({ mode }) {
    this.#mode = mode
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
    else if (!action.undoes && action.fee !== this.#feeOf(action)) action.status = 'stale'
    else {
      const fate = this.fates[this.#writes++ % this.fates.length]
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
