// The real gate, driven over its routes, in front of a target system that notes every call.
import { AsyncLocalStorage } from 'node:async_hooks'
import { randomUUID } from 'node:crypto'
import { setImmediate, setTimeout as sleep } from 'node:timers/promises'
import { Type } from '@sinclair/typebox'
import { defineTool, later, ToolError } from 'fastify-toolgate'
import { sweepOverdue } from '#dist/src/actions/sweep'
import { agentClient, client, eventually, person } from '../../support/app.js'
import {
  areBookings,
  CHAT_USERS,
  FOREIGN,
  fateOf,
  GUEST,
  rivalOf,
  share,
  takesEffect,
  targetsOf,
  WAITING
} from './steps.js'

const FREE = { fee: 0 }

/** By tenant. Each run has its own, so that all can share one app. */
const worlds = new Map()
const worldOf = ({ tenantId }) => worlds.get(tenantId)
/** The writes that the current transaction has made. */
const inTransaction = new AsyncLocalStorage()

/** A transaction on the team's client that loses the COMMIT, or its answer, if that is a write's fate. */
const breakable = (client) => ({
  ...client,
  async begin(work) {
    const made = []
    const isFated = (fate) => made.some((write) => write.fate === fate)
    try {
      await client.begin(async (tx) => {
        await inTransaction.run(made, work, tx)
        if (isFated('breaks before')) throw new Error('the COMMIT was lost')
      })
    } catch (error) {
      for (const write of made) Object.assign(write, { tookEffect: false, isRolledBack: true })
      throw error
    }
    if (isFated('breaks after')) throw new Error('the answer to the COMMIT was lost')
  }
})

/** `client` leads to a database with the clinic's table. */
export function toolsOn(client) {
  const reserving = {
    reserve: (context) => void worldOf(context).reserved.add(context.actionId),
    release: (context) => void worldOf(context).released.add(context.actionId)
  }
  const write = (tool, kind, orderOf) => async (context) => {
    const { tx, actionId } = context
    if (tx) await client.query(tx, 'insert into bookings values ($1::text, $1::text)', [actionId])
    return worldOf(context).write(context, { tool, kind, order: orderOf(context) })
  }
  return Object.entries({
    credit: { risk: 'reversible' },
    move: { risk: 'reversible' },
    pay: { risk: 'critical' },
    book: { risk: 'critical', transaction: breakable(client), ...reserving },
    wire: { risk: 'critical', approval: true, ...reserving },
    ask: { risk: 'critical', target: 'self', guests: true }
  }).map(([name, rules]) =>
    defineTool({
      name,
      version: '1',
      description: 'Move money.',
      input: Type.Object({ account: Type.Integer(), cents: Type.Integer() }),
      output: Type.Object({ order: Type.String() }),
      target: (context) => worldOf(context).load({ tool: name, ...context.input }),
      preview: ({ target: { fee } = FREE }) => ({ title: `The fee is ${fee}`, quote: { fee } }),
      execute: write(name, 'payment', ({ idempotencyKey }) => idempotencyKey),
      undo: write(name, 'reversal', ({ output }) => output.order),
      ...rules
    })
  )
}

export class World {
  tenantId = randomUUID()
  /** As stored after the last round, oldest first. */
  actions = []
  /** Every call that reached the target system. */
  writes = []
  answers = []
  /** The actions for which `reserve`, and `release`, has been called. */
  reserved = new Set()
  released = new Set()
  /** `confirm <id>` or `approve <id>`, once the right person has sent the right digest. */
  agreed = new Set()
  revoked = [false, false]
  currentMode = 'live'
  #fees = [0, 0, 0, 0]
  /** Runs once, during the next write. */
  midway
  #proposals = []
  #presses = []
  #together = new Set()
  #round = 0
  #turn = 0
  /** For each round, the users whose writes were barred from its start to its end. */
  barred = []

  /** `sites` are the instances, which take turns. */
  static async open(sites, fates) {
    const world = Object.assign(new World(), { sites, fates })
    worlds.set(world.tenantId, world)
    const open = async (user) => {
      if (user !== GUEST) return (await world.#user(user).post('/sessions', {})).body
      const chat = await sites[0].app.toolgate.openAnonymousSession({ tenantId: world.tenantId })
      return { sessionId: chat.id, token: chat.token, visitorToken: chat.visitorToken }
    }
    world.sessions = await Promise.all(CHAT_USERS.map(open))
    return world
  }

  async load(call) {
    const { account } = call
    const locks = targetsOf(call).map((target) => `account:${target}`)
    await setImmediate()
    const data = { fee: this.#fees[account] }
    return { ref: `account:${account}`, locks, tenantId: this.tenantId, ownerId: ['0', '1'], data, ...FOREIGN[account] }
  }

  async write({ input, principal, quote, target = FREE, idempotencyKey: id, tx }, what) {
    const fate = fateOf(this.fates[this.writes.length % this.fates.length], this.#together.has(id))
    const write = { ...what, ...input, id, fate, user: Number(principal?.userId ?? GUEST), round: this.#round }
    const holders = this.writes.filter((other) => other.holds && share(other, write))
    const isReserved = this.reserved.has(id) && !this.released.has(id)
    Object.assign(write, { quote, fee: target.fee, holders, holds: true, isReserved, tookEffect: takesEffect(fate) })
    this.writes.push(write)
    if (tx) inTransaction.getStore().push(write)
    const { midway } = this
    this.midway = undefined
    await Promise.all([sleep(2), midway?.()])
    if (fate === 'later, and its webhook comes first') await this.complete({}, write)
    if (fate.startsWith('later')) return later({ withinSeconds: 3600 })
    if (!tx && fate.startsWith('breaks')) throw new Error('connection reset')
    write.holds = false
    if (fate === 'declines') throw new ToolError('declined', 'It was declined.')
    return { order: what.order }
  }

  /** A step with its `nth` made definite, or nothing if there is nothing to take yet. */
  resolve(step) {
    const nth = (list) => list.at(-1 - (step.nth % list.length))
    if (step.type === 'retry') return nth(this.#proposals)
    if (step.type === 'pressAgain') return nth(this.#presses)
    if (step.nth === undefined) return step
    // Nobody can know the outcome of an action that has yet to run.
    const tellsOutcome = step.type === 'settle' || step.type === 'complete'
    const fits = ({ status }) =>
      step.fits?.includes(status) ?? !(tellsOutcome && [...WAITING, 'queued'].includes(status))
    const action = nth(this.actions.filter(fits))
    if (!action) return undefined
    const others = this.actions.filter((other) => other !== action && other.user === action.user && fits(other))
    const pressed = [action, ...others.toReversed().slice(0, step.more ?? 0)]
    const indexes = this.actions.flatMap((other, index) => (pressed.includes(other) ? index : []))
    return { ...step, index: this.actions.indexOf(action), indexes }
  }

  /** Sends resolved steps at once. Resolves to the status or the refusal code of each. */
  async play(steps) {
    const barredNow = () => [0, 1].filter((user) => this.revoked[user] || this.currentMode !== 'live')
    const before = barredNow()
    const responses = await Promise.all(steps.map((step) => this[step.type](step, this.actions[step.index])))
    this.answers.push(...responses.flatMap((response) => response?.body.actions ?? response?.body ?? []))
    await eventually(() => this.#readActions())
    this.barred[this.#round++] = barredNow().filter((user) => before.includes(user))
    return responses.map((response) => response?.body.code ?? response?.body.status)
  }

  propose(step) {
    const { chat, tool, account, cents, key } = step
    this.#proposals.push(step)
    return this.#agent(chat).call(tool, { account, cents }, key?.toString())
  }

  confirm({ cheat }, action) {
    return this.#agree('confirm', this.#user(cheat === 'co-owner' ? rivalOf(action.user) : action.user), cheat, action)
  }

  async confirmAll(step, { user }) {
    const drafts = step.indexes.map((index) => this.actions[index])
    this.#presses.push(step)
    for (const { id } of drafts) this.agreed.add(`confirm ${id}`)
    if (areBookings(drafts)) for (const { id } of drafts) this.#together.add(id)
    const actions = drafts.map(({ id, digest = 'none' }) => ({ actionId: id, digest }))
    return this.#user(user).post('/actions/confirm', { actions })
  }

  withdraw(_step, { chat, id }) {
    return this.#agent(chat).call('withdraw_draft', { actionId: id })
  }

  erase({ user }) {
    const reason = 'They asked for it.'
    return this.#staff().post('/staff/subjects/erase', { userId: String(user), reason })
  }

  approve({ cheat }, action) {
    return this.#agree(
      'approve',
      cheat === 'co-owner' ? this.#user(rivalOf(action.user)) : this.#staff(),
      cheat,
      action
    )
  }

  decline(_step, { user, id }) {
    return this.#user(user).post(`/actions/${id}/decline`)
  }

  reject(_step, { id }) {
    return this.#staff().post(`/actions/${id}/reject`)
  }

  undo(_step, { user, id }) {
    return this.#user(user).post(`/actions/${id}/undo`)
  }

  /** The operator looks it up in the target system, and tells the truth. */
  settle(_step, { id }) {
    const output = this.#lookUp(id)
    return this.#staff().post(`/staff/actions/${id}/settle`, { outcome: output ? 'succeeded' : 'failed', output })
  }

  /** So does the target system's webhook, however often it comes. */
  async complete(_step, { id }) {
    const output = this.#lookUp(id)
    const truth = output ? { status: 'succeeded', output } : { status: 'failed', code: 'no', message: 'It failed.' }
    const { toolgate } = this.#site().app
    return { body: await toolgate.complete(id, truth).catch(({ code }) => ({ code })) }
  }

  /**
   * Like every change to an action, this raises its actor's version, and takes that lock first. The steps of a plan
   * that have not begun have one time limit.
   */
  async expire(_step, { id, status, plan }) {
    const isUnbegun = plan && [...WAITING, 'queued'].includes(status)
    const which = isUnbegun ? `facts -> 'plan' ->> 'id' = '${plan.id}' and status <> 'accepted'` : `id = '${id}'`
    await this.#site().query(`do $$ begin
      update toolgate.actors set version = version + 1 where id = (select actor from toolgate.actions where id = '${id}');
      update toolgate.actions set due = now() - interval '1 minute' where ${which} and due is not null
        and status <> 'running';
    end $$`)
    if (plan) await sweepOverdue(this.#site().gate)
  }

  changeFee({ account }) {
    this.#fees[account]++
  }

  async revoke({ user, revoked }) {
    await this.#staff().post('/staff/revocations', { userId: String(user), revoked })
    this.revoked[user] = revoked
  }

  async mode({ mode }) {
    await this.#staff().put('/staff/modes', { mode })
    this.currentMode = mode
  }

  /** The audit's changes of status, in order. */
  trail() {
    return this.#site().query(`select action, outcome from toolgate.audit where tenant = '${this.tenantId}'
      and action is not null and outcome is not null and decision <> 'replayed' and event not like 'handoff%'
      and (event, outcome) <> ('approve', 'needs_approval') order by seq`)
  }

  #site() {
    return this.sites[this.#turn++ % this.sites.length]
  }

  #lookUp(id) {
    const write = this.writes.find((write) => write.id === id)
    if (write) write.holds = false
    return write?.tookEffect ? { order: write.order } : undefined
  }

  #agent(chat) {
    return agentClient(this.#site().app, this.sessions[chat])
  }

  #user(user) {
    if (user === GUEST) return client(this.#site().app, this.sessions.at(-1).visitorToken)
    return person(this.#site().app, { userId: String(user), tenantId: this.tenantId })
  }

  #staff() {
    return this.#site().staff(['approver', 'operator', 'privacy'], { userId: 'staff', tenantId: this.tenantId })
  }

  #agree(verb, who, cheat, { id, chat, digest }) {
    if (!cheat) this.agreed.add(`${verb} ${id}`)
    const body = { digest: (cheat !== 'wrong digest' && digest) || '0'.repeat(32) }
    return (cheat === 'agent' ? this.#agent(chat) : who).post(`/actions/${id}/${verb}`, body)
  }

  /**
   * From the table, because no route shows a revoked user's actions. New drafts are then read as their user would.
   * False while the job has a plan to go on with.
   */
  async #readActions() {
    const rows = await this.#site().query(`select id, session, tool, facts -> 'plan' as plan,
      case when status like 'needs%' and due < now() then 'expired'
        when status = 'accepted' and due < now() then 'unknown' else status end as status
      from toolgate.actions where tenant = '${this.tenantId}' order by id`)
    for (const { id, session, tool, plan, status } of rows) {
      const known = this.actions.find((action) => action.id === id)
      if (known) Object.assign(known, { status, plan })
      else {
        const chat = this.sessions.findIndex(({ sessionId }) => sessionId === session)
        const user = CHAT_USERS[chat]
        const { digest } = status === 'needs_confirmation' ? (await this.#user(user).get(`/actions/${id}`)).body : {}
        this.actions.push({ id, chat, user, tool, status, digest })
      }
    }
    const isWaitedFor = ({ status }) => status === 'accepted' || status === 'unknown'
    const isHeldUp = ({ plan }) => rows.some((other) => other.plan?.id === plan.id && isWaitedFor(other))
    return !rows.some((row) => row.status === 'running' || (row.status === 'queued' && !isHeldUp(row)))
  }
}
