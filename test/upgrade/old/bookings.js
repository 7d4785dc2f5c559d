// What format 2 added to actions: reservations, later outcomes, guests and the team's own transactions.
import assert from 'node:assert/strict'
import { call, eventually, get, HOUR, post, REASON, staff, undo } from '../app.js'
import { DEBITS } from '../bookings.js'
import { hang } from './actions.js'
import {
  ago,
  business,
  customer,
  gate,
  inProcess,
  leaveOpen,
  ok,
  openChat,
  read,
  refuses,
  replay,
  send
} from './world.js'

const book = (person, seats = 2) => person.propose('book', { id: person.order.id, seats })
const label = (person) => person.propose('orderLabel', { id: person.order.id })
const debit = (person, tool, cents = 100) => person.propose(tool, { id: person.order.id, cents })
const decline = ({ user }, { actionId }) => ok(post(user, `/actions/${actionId}/decline`))

async function leaveReserved(name, person, action) {
  assert.equal(person.order.holder, action.actionId)
  leaveOpen(name, person, { action: await person.read(action) })
}

const STORIES = {
  toConfirm: async (person) => leaveReserved('reservedToConfirm', person, await book(person)),
  toDecline: async (person) => leaveReserved('reservedToDecline', person, await book(person)),
  toCorrect: async (person) => leaveReserved('reservedToCorrect', person, await book(person)),
  toApprove: async (person) => leaveReserved('reservedToApprove', person, await person.confirm(await book(person, 10))),
  booked: async (person) => leaveReserved('booked', person, await person.confirm(await book(person))),
  async declined(person) {
    await leaveReserved('releasePending', person, await decline(person, await book(person)))
  },
  async accepted(person) {
    leaveOpen('acceptedToSucceed', person, { action: await label(person) })
    const next = call(person.chat, 'setNote', { id: person.order.id, note: 'another' })
    await refuses('a write on a target that an accepted one holds', next, 'target_busy')
  },
  toFail: async (person) => leaveOpen('acceptedToFail', person, { action: await label(person) }),
  async completed(person) {
    const action = await label(person)
    await inProcess().complete(action.actionId, { status: 'succeeded', output: { url: 'labels/1' } })
    leaveOpen('completed', person, { action })
  }
}

/** Its release job outlives the action, and is all that knows what to release. */
async function eraseWithReservation() {
  const person = await customer()
  await leaveReserved('reservedAndErased', person, await book(person))
  await ok(post(staff('privacy'), '/staff/subjects/erase', { userId: person.user.userId, reason: REASON }))
  person.isErased = true
}

/** An anonymous chat with one write. `user` is who it may log in as. */
async function guest(time) {
  const person = await customer()
  person.chat = await openChat(undefined, { anonymous: true })
  const visitor = { token: person.chat.visitorToken }
  const { actionId } = await person.propose('guestCallback', { id: person.order.id, time })
  return { person, visitor, action: await ok(get(visitor, `/actions/${actionId}`)) }
}

async function writeGuests() {
  for (const [name, time] of Object.entries({ guestDraft: 'night', guestToLogIn: 'night', guestSuccess: 'morning' })) {
    const { person, visitor, action } = await guest(time)
    await replay(person)
    await read('guests’ actions', get(visitor, '/actions'))
    leaveOpen(name, person, { visitor, action })
  }
  const { person, visitor, action } = await guest('night')
  person.chat = await ok(post(person.user, `/sessions/${person.chat.sessionId}/token`, { token: person.chat.token }))
  await refuses('a guest’s token after the login', get(visitor, '/actions'), 'unauthenticated')
  leaveOpen('formerGuest', person, { action: await person.read(action) })
}

export async function writeBookings() {
  for (const story of Object.values(STORIES)) {
    const person = await customer()
    await story(person)
    await replay(person)
  }
  await eraseWithReservation()
  await writeGuests()
  for (const tool of DEBITS) {
    for (const [name, cents] of Object.entries({ success: 100, draft: 500 })) {
      const person = await customer()
      leaveOpen(`${tool} ${name}`, person, { action: await person.read(await debit(person, tool, cents)) })
      await replay(person)
    }
  }
}

const firstAction = async ({ user }) => (await ok(get(user, '/actions'))).items.find(({ undoes }) => !undoes)

/** Resolves once `count` transactions have ended. The gate hears of none of them. */
async function loseEndings(count, begin) {
  let ended = 0
  business.hooks.afterTransaction = () => new Promise(() => ended++)
  void begin()
  await eventually(() => assert.equal(ended, count))
  business.hooks.afterTransaction = () => {}
}

/** Where a transactional write can be when its process dies. */
const MID_FLIGHT = {
  open: (person, tool) => hang(person, true, () => debit(person, tool)),
  /** The check opens this one again, as a process that has only stalled would still have it. */
  stalled: (person, tool) => hang(person, true, () => debit(person, tool)),
  committed: (person, tool) => loseEndings(1, () => debit(person, tool)),
  async fenced(person, tool) {
    await hang(person, true, () => debit(person, tool))
    const { actionId } = await firstAction(person)
    const database = gate().teamDatabases.get(tool)
    await loseEndings(2, () => database.run((query) => database.outcomes.fence(query, actionId)))
  },
  async undoCommitted(person, tool) {
    const action = await debit(person, tool)
    await loseEndings(1, () => send(undo(person.user, action)))
  }
}

/** As in `leaveOverdue`, these have the tenant that is not compared. */
export function leaveOverdueBookings() {
  return ago(HOUR, async () => {
    const leave = async (name, story) => {
      const person = await customer('west')
      await story(person)
      leaveOpen(name, person, { action: await firstAction(person) })
    }
    await leave('reservedAndOverdue', book)
    await leave('reservedWithoutDraft', (person) => hang(person, true, () => book(person)))
    await leave('acceptedAndOverdue', label)
    for (const tool of DEBITS) {
      for (const [name, story] of Object.entries(MID_FLIGHT)) {
        await leave(`${tool} ${name}`, (person) => story(person, tool))
      }
    }
  })
}
