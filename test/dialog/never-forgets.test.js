// Whatever happens in a chat, no value that it has once shown is served in the clear.
import assert from 'node:assert/strict'
import { randomUUID } from 'node:crypto'
import fc from 'fast-check'
import t from 'tap'
import { retainOnlyOnRequest } from '../retention/past.js'
import { agentClient, startApp } from '../support/app.js'
import { freshDatabase } from '../support/database.js'
import {
  closeHandoff,
  fallIdle,
  options,
  personAt,
  range,
  readEverywhere,
  store,
  surname,
  whileMemoryFails
} from './memory-support.js'
import { found, say } from './support.js'

retainOnlyOnRequest()
const { options: storage, drop } = await freshDatabase()
let stop
const start = () => startApp({ teardown: (end) => (stop = end) }, { ...options, storage })
let world = await start()
t.teardown(() => stop().then(drop))

/** A few people are spoken of again and again, and most only pass by in pages of results. */
const CAST = [0, 40, 90, 130, 260, 390]
const USER = 90
const nameOf = (n) => surname(n).toLowerCase()
const secretOf = (n) => `tq7${nameOf(n + 1000)}`
const wordsFor = (n) => `the ${nameOf(n)} parcel, ${personAt(n).phone}, then ${secretOf(n)} twice`
const labelFor = (n) => `crm/${nameOf(n)}`

async function page(story, tool, n) {
  const from = Math.max(0, n - 50)
  const { body } = await story.chat.call(tool, { id: story.order, from, count: 100 })
  if (body.output) for (const n of range(from, 100)) story.contacts.add(nameOf(n)).add(personAt(n).phone)
}

/** Each does one thing about the person `n`, and notes what the gate has thereby been shown. */
const EVENTS = {
  mention: ({ chat }, n) =>
    say(chat, wordsFor(n), { role: 'assistant', text: `Noted: ${wordsFor(n)}.`, sources: [{ docId: labelFor(n) }] }),
  async introduce({ chat, contacts }, n) {
    if ((await say(chat, `My name is Ines ${surname(n)}`)).status === 201) contacts.add(nameOf(n))
  },
  async password({ chat, secrets }, n) {
    if ((await say(chat, `My password is ${secretOf(n)}`)).status === 201) secrets.add(secretOf(n))
  },
  read: (story, n) => page(story, 'people', n),
  write: (story, n) => page(story, 'invite', n),
  preview: ({ chat, order }, n) => chat.call('setNote', { id: order, note: wordsFor(n) }),
  async handOver(story, n) {
    story.handoff = (await story.chat.post('/handoffs', { reason: wordsFor(n) })).body.handoffId ?? story.handoff
  },
  async close(story) {
    if (story.handoff) await closeHandoff(world.staff('support', { tenantId: story.who.tenantId }), story.handoff)
    story.handoff = undefined
  },
  idle: () => fallIdle(world),
  async logIn(story) {
    const { status, body } = await world
      .user(story.who)
      .post(`/sessions/${story.chat.id}/token`, { token: story.chat.token })
    if (status >= 300) return
    story.chat = agentClient(world.app, body)
    story.contacts.add(nameOf(USER))
  },
  async restart(story) {
    await stop()
    world = await start()
    story.chat = agentClient(world.app, { sessionId: story.chat.id, token: story.chat.token })
  }
}

async function assertHidden({ who, chat, contacts, secrets, handoff }) {
  const { tenantId } = who
  const served = await readEverywhere(world, who, chat)
  for (const [surface, text] of served)
    for (const value of [...contacts, ...secrets]) assert.ok(!text.includes(value), `${surface} serves ${value}`)
  for (const n of CAST.filter((n) => contacts.has(nameOf(n))))
    assert.deepEqual(await found(world.staff('quality', { tenantId }), { docId: labelFor(n) }), [], 'a search finds it')
  if (!handoff) return
  // Whoever has taken a handoff gets contact details, and nothing else.
  const taker = world.staff('support', { tenantId })
  await taker.post(`/staff/handoffs/${handoff}/take`, { force: true })
  const { status, body } = await taker.post(`/staff/handoffs/${handoff}/read`, {})
  assert.equal(status, 200)
  for (const secret of secrets) assert.ok(!JSON.stringify(body).includes(secret), `the live chat serves ${secret}`)
}

const seen = new Set()
async function tell(before, after) {
  const who = { tenantId: `t-${randomUUID()}`, userId: `user-${randomUUID()}`, family_name: surname(USER) }
  const chat = agentClient(world.app, (await world.nobody.post('/sessions', { anonymous: true })).body)
  const story = { who, chat, order: store.addOrder(who).id, contacts: new Set(), secrets: new Set() }
  async function happen({ name, n, fails }) {
    const event = () => EVENTS[name](story, n)
    // A write whose outcome cannot be recorded is tried again for longer than a test may take.
    const isFailing = fails && !['restart', 'write'].includes(name)
    await (isFailing ? whileMemoryFails(world, event) : event())
    seen.add(isFailing ? 'failure' : name)
  }
  for (const n of CAST) await EVENTS.mention(story, n)
  for (const event of before) await happen(event)
  await EVENTS.logIn(story)
  await assertHidden(story)
  for (const event of after) {
    await happen(event)
    await assertHidden(story)
  }
  for (const n of CAST) await EVENTS.mention(story, n)
  await assertHidden(story)
}

const events = (names, minLength, maxLength) =>
  fc.array(
    fc.record({
      name: fc.constantFrom(...names),
      n: fc.constantFrom(...CAST),
      fails: fc.constantFrom(false, false, false, false, true)
    }),
    { minLength, maxLength }
  )

t.test('no value that was once known or hidden is served in the clear', { timeout: 600_000 }, async (t) => {
  const { MEMORY_SEED = 1, MEMORY_RUNS = 5 } = process.env
  const asVisitor = events(['mention', 'introduce', 'password', 'idle', 'logIn'], 0, 4)
  const property = fc.asyncProperty(asVisitor, events(Object.keys(EVENTS), 10, 14), tell)
  await fc.assert(property, {
    seed: Number(MEMORY_SEED),
    numRuns: Number(MEMORY_RUNS),
    endOnFailure: true,
    unbiased: true
  })
  t.same([...seen].sort(), [...Object.keys(EVENTS), 'failure'].sort(), 'every kind of event took place')
})
