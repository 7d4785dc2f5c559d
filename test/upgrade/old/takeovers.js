// Chats that staff have taken over, and what the redactor remembers of a chat.
import assert from 'node:assert/strict'
import { call, DAY, get, post, readTimeline, say, staff } from '../app.js'
import { ago, customer, leaveOpen, ok, openChat, read, record, refuses, runJobs, send } from './world.js'

const support = staff('support')
const user = (text) => ({ role: 'user', text })
const assistant = (text) => ({ role: 'assistant', text })
const handoff = (handoffId, step, body) => post(support, `/staff/handoffs/${handoffId}/${step}`, body)

async function takeOver({ chat }, reason = 'Please call +358 40 555 0142') {
  const { handoffId } = await ok(post(chat, '/handoffs', { reason }))
  await ok(handoff(handoffId, 'take'))
  return handoffId
}

/** Of its two replies, the chat has been given the first. */
async function converse(person) {
  const handoffId = await takeOver(person)
  await ok(say(person.chat, user('Or write to oru.tamaki@example.com')))
  await ok(handoff(handoffId, 'reply', { id: 'r1', text: 'I am looking at it.' }))
  const { next } = await ok(get(person.chat, '/updates?format=openai'))
  const reply = { id: 'r2', text: 'I will call +358 40 555 0142.' }
  await ok(handoff(handoffId, 'reply', reply))
  return { handoffId, next, reply }
}

export async function writeTakeovers() {
  const taken = await customer()
  const { handoffId, ...rest } = await converse(taken)
  await refuses('a call in a chat that staff have', call(taken.chat, 'hours'), 'with_staff')
  await refuses(
    'a colleague’s reading',
    { ...handoff(handoffId, 'read'), who: { ...support, userId: 'x' } },
    'not_taker'
  )
  await read('handed-over chats', handoff(handoffId, 'read'))
  const again = handoff(handoffId, 'reply', rest.reply)
  record.replays.push({ request: again, answer: await send(again) })
  leaveOpen('taken', taken, { handoffId, ...rest })

  const closed = await customer()
  const conversation = await converse(closed)
  await ok(handoff(conversation.handoffId, 'close'))
  leaveOpen('handedBack', closed, conversation)

  const visitor = await customer()
  const chat = await openChat(undefined, { anonymous: true })
  const asked = await takeOver({ chat })
  await ok(post(visitor.user, `/sessions/${chat.sessionId}/token`, { token: chat.token }))
  await read('handed-over chats', handoff(asked, 'read'))
  await takeOver({ chat: await openChat(undefined, { anonymous: true }) })
  await ok(post(await openChat(undefined, { anonymous: true }), '/handoffs', { reason: 'Nobody has taken this' }))
}

/** The first turn is stored before anything shows that it holds a name. */
const introduce = ({ chat }) =>
  ok(say(chat, user('is the drinjak parcel ready'))).then(() =>
    ok(say(chat, assistant('Who am I speaking with?'), user('My name is Oru Drinjak')))
  )
const NAME = { hidden: 'drinjak', next: 'the drinjak parcel was damaged' }

/** Each story gives the `next` turn of its chat, and the part of it that only the memory shows to be personal. */
const MEMORIES = {
  'a name that it learned late': (person) => introduce(person).then(() => NAME),
  async 'a name from a tool’s output'({ chat, order }) {
    order.collectedBy = 'Oru Drinjak'
    await ok(call(chat, 'recipient', { id: order.id }))
    return NAME
  },
  async 'a secret'({ chat }) {
    await ok(say(chat, user('My password is tq7vexmorl')))
    return { hidden: 'tq7vexmorl', next: 'I tried tq7vexmorl twice' }
  },
  async 'a birth date'({ chat }) {
    await ok(say(chat, user('My date of birth is 14 March 2011')))
    return { hidden: '2011', next: 'the invoice is dated 14.03.2011' }
  },
  async 'the question that was just asked'({ chat }) {
    await ok(say(chat, assistant('What is the security code on the back of your card?')))
    return { hidden: '737', next: '737' }
  },
  async 'the first half of a card number'({ chat }) {
    await ok(say(chat, user('My card number is 4242 4242')))
    return { hidden: '4242', next: '4242 4242' }
  },
  async 'a name after a closed handoff has trimmed it'(person) {
    await person.note('for drinjak')
    await introduce(person)
    await ok(handoff(await takeOver(person), 'close'))
    await runJobs('handoffs')
    return NAME
  },
  async 'a name while it is full'(person) {
    await introduce(person)
    const letters = 'bdfgklmnprstvz'.split('')
    const names = letters.flatMap((first) => letters.slice(0, 6).map((last) => `Ms Zor${first}u${last}ic`))
    await ok(say(person.chat, assistant(`The others are ${names.join(', ')}.`)))
    return NAME
  }
}

export async function writeMemories() {
  record.memories = []
  for (const [name, story] of Object.entries(MEMORIES)) {
    const person = await customer()
    record.memories.push({ name, chat: person.chat, ...(await story(person)) })
  }
}

/** Today's retention rewrites these chats and deletes their memories as soon as it starts. */
export async function leaveIdleMemories() {
  record.idleChats = []
  for (const isTrimmed of [false, true]) {
    await ago(2 * DAY, async () => {
      const person = await customer()
      await introduce(person)
      if (isTrimmed) await ok(handoff(await takeOver(person), 'close')).then(() => runJobs('handoffs'))
      const timeline = await ok(readTimeline(support, person.chat.sessionId))
      assert.doesNotMatch(JSON.stringify(timeline), /drinjak/i)
      record.idleChats.push({ sessionId: person.chat.sessionId, timeline })
    })
  }
}
