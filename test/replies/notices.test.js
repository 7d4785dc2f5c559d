// Random chats through two instances. After each reply, its notice is compared with what the business itself saw.
import fc from 'fast-check'
import { later } from 'fastify-toolgate'
import t from 'tap'
import { eventually, startApp } from '../support/app.js'
import { createStore } from '../support/store.js'
import { fail, REFUSED } from './support.js'

t.setTimeout(300_000)

const store = createStore()
const titled = { preview: ({ input }) => ({ title: input.id }) }
const tools = [
  store.tool('refund', titled),
  store.tool('setNote', titled),
  store.tool('setNote', { ...titled, name: 'tryNote' })
]
const options = {
  tools,
  modes: { tools: { tryNote: 'shadow' } },
  limits: { haltAfter: 100, openDrafts: 30, unsettledWrites: 30 },
  breaker: { failures: 1000 }
}
const first = await startApp(t, options)
// The embedded database takes one instance.
const second = first.gate.db.embedded ? first : await startApp(t, { ...options, storage: first.storage })
const [approver, operator] = ['approver', 'operator'].map((role) => first.staff(role))

const SAYS = {
  needs_confirmation: /waiting for you to confirm/,
  needs_approval: /waiting for our staff/,
  accepted: /is under way/,
  unknown: /do not know yet whether .* went through/,
  failed: /failed, and was not done/,
  declined: /you declined it/,
  rejected: /did not approve it/,
  expired: /expired/,
  withdrawn: /withdrew it/,
  undo_failed: /could not be undone/,
  undo_unknown: /do not know yet whether .* has been undone/
}
const ENDINGS = {
  succeeded: undefined,
  failed: fail,
  unknown: () => Promise.reject(new Error('The line went dead.')),
  accepted: () => later({ withinSeconds: 600 })
}

/** Each write has an order of its own, whose id is its title. `status` is what this test made happen to it. */
class Chat {
  writes = []
  refused = false
  seen = new Set()

  constructor(user) {
    this.user = user
  }

  #pick(index, ...statuses) {
    const fitting = this.writes.filter(({ status }) => statuses.includes(status))
    return fitting[index % fitting.length]
  }

  #set(write, status) {
    Object.assign(write, { status, isNews: true })
  }

  async #start(session, tool, input, ending, status) {
    const order = store.addOrder(this.user, { on: { execute: ENDINGS[ending] } })
    const { actionId } = await session.call(tool, { id: order.id, ...input })
    this.writes.push({ order, tool, actionId, ending, status, isNews: true, approval: input.cents >= 10_000 })
  }

  draft = ({ session, ending, flag }) =>
    this.#start(session, 'refund', { cents: flag ? 20_000 : 100 }, ending, 'needs_confirmation')

  run = ({ session, ending }) => this.#start(session, 'setNote', { note: 'Ring' }, ending, ending)

  async slipAndRun(step) {
    await step.session.call('setNote', { note: 7 })
    await this.run(step)
  }

  async refuse({ session, flag }) {
    const { id } = store.addOrder(flag ? this.user : { userId: 'somebody else' })
    await session.call(flag ? 'tryNote' : 'setNote', { id, note: 'Ring' })
    this.refused = flag ? 'shadowed' : 'refused'
  }

  async confirm({ index }) {
    const write = this.#pick(index, 'needs_confirmation')
    if (!write) return
    await this.user.confirm(write.actionId)
    this.#set(write, write.approval ? 'needs_approval' : write.ending)
  }

  async decline({ index, flag }) {
    const write = this.#pick(index, 'needs_confirmation')
    if (!write) return
    const { actionId } = write
    if (flag) await this.user.post(`/actions/${actionId}/decline`)
    else await first.alter(`update toolgate.actions set due = now() - interval '1 second' where id = '${actionId}'`)
    // Once the expiry is written down, which would otherwise be news a second time.
    if (!flag) await first.gate.pendingWork.expect(0)
    if (!flag)
      await eventually(
        async () =>
          (await first.query(`select from toolgate.actions where id = '${actionId}' and status = 'expired'`)).length
      )
    this.#set(write, flag ? 'declined' : 'expired')
  }

  async withdraw({ session, index }) {
    const write = this.#pick(index, 'needs_confirmation')
    if (!write || write.isShared) return
    await session.call('withdraw_draft', { actionId: write.actionId })
    this.#set(write, 'withdrawn')
  }

  /** Another chat of the user's has proposed it first. */
  async repeat({ session, ending }) {
    const order = store.addOrder(this.user, { on: { execute: ENDINGS[ending] } })
    const input = { id: order.id, cents: 100 }
    await (await second.app.toolgate.openSession(this.user.principal)).call('refund', input)
    const { actionId } = await session.call('refund', input)
    this.writes.push({ order, tool: 'refund', actionId, ending, status: 'needs_confirmation', isShared: true })
  }

  async approve({ index, flag }) {
    const write = this.#pick(index, 'needs_approval')
    if (!write) return
    const { digest } = await this.user.action(write.actionId)
    await (flag ? approver.approve(write.actionId, digest) : approver.post(`/actions/${write.actionId}/reject`, {}))
    this.#set(write, flag ? write.ending : 'rejected')
  }

  async finishLate({ index, flag }) {
    const write = this.#pick(index, 'accepted', 'unknown')
    if (!write) return
    const status = flag ? 'succeeded' : 'failed'
    const output = write.tool === 'refund' ? { cents: 1 } : { previous: '' }
    if (write.status === 'unknown') await operator.post(`/staff/actions/${write.actionId}/settle`, { outcome: status })
    else await second.app.toolgate.complete(write.actionId, flag ? { status, output } : { status, code: 'no_stock' })
    this.#set(write, status)
  }

  async undo({ index, ending }) {
    const undoable = this.writes.filter((one) => one.tool === 'setNote' && one.ending === 'succeeded')
    const write = undoable[index % undoable.length]
    if (write?.status !== 'succeeded' || ending === 'accepted') return
    write.order.on.undo = ENDINGS[ending]
    await this.user.post(`/actions/${write.actionId}/undo`)
    this.#set(write, ending === 'succeeded' ? 'undone' : `undo_${ending}`)
  }

  async reply({ session }) {
    const { text, notice } = await session.reply({ text: 'Einen Moment, bitte.' })
    const due = this.writes.filter(({ status, isNews }) => SAYS[status] && (isNews || status.startsWith('needs_')))
    const lines = notice?.split('\n') ?? []
    const told = due.filter(({ order, status }) =>
      lines.some((line) => line.includes(`“${order.id}”`) && SAYS[status].test(line))
    )
    const isWhole = told.length === due.length && lines.includes(REFUSED) === Boolean(this.refused)
    if (!isWhole || lines.length !== due.length + (this.refused ? 1 : 0) || text !== 'Einen Moment, bitte.')
      throw new Error(
        `${JSON.stringify(notice)} for ${due.map(({ order, status }) => `${order.id} ${status}`)} ${this.refused}`
      )
    for (const status of [...due.map(({ status }) => status), this.refused || 'succeeded']) this.seen.add(status)
    for (const write of this.writes) write.isNews = false
    this.refused = false
  }
}

const kinds = ['draft', 'run', 'confirm', 'approve', 'undo', 'reply'].flatMap((kind) => [kind, kind])
const step = fc.record({
  kind: fc.constantFrom(
    ...kinds,
    'slipAndRun',
    'refuse',
    'decline',
    'approve',
    'finishLate',
    'undo',
    'withdraw',
    'repeat'
  ),
  ending: fc.constantFrom('succeeded', ...Object.keys(ENDINGS)),
  instance: fc.nat(1),
  index: fc.nat(9),
  flag: fc.boolean()
})

t.test('every reply that leaves a write undone has a true notice, and no other has one', async (t) => {
  const seen = new Set()
  const check = async (steps) => {
    const user = first.user()
    const one = await first.app.toolgate.openSession(user.principal)
    const sessions = [one, await second.app.toolgate.session(one.id, user.principal)]
    const chat = new Chat(user)
    for (const { kind, instance, ...given } of [...steps, { kind: 'reply', instance: 1 }])
      await chat[kind]({ ...given, session: sessions[instance] })
    for (const status of chat.seen) seen.add(status)
  }
  const steps = fc.array(step, { minLength: 20, maxLength: 24 })
  await fc.assert(fc.asyncProperty(steps, check), {
    seed: Number(process.env.SEED ?? 24),
    numRuns: Number(process.env.RUNS ?? 25),
    endOnFailure: true
  })
  t.same([...seen].sort(), [...Object.keys(SAYS), 'refused', 'shadowed', 'succeeded'].sort(), 'every kind came up')
})
