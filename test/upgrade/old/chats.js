// Chats of every kind, what was said in them, and their handoffs.
import { writeFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { call, DAY, get, post, say, staff, undo } from '../app.js'
import { toolgate } from '../processes.js'
import { declining } from './actions.js'
import { broken, customer, leaveOpen, ok, openChat, record, refuses, send } from './world.js'

export async function importDialogs(storage) {
  const ts = new Date(Date.now() - 3 * DAY).toISOString()
  const turns = [
    { session_id: 'known', user_id: 'customer-imported', turn: 1, role: 'human', text: 'Is the tent in stock?', ts },
    { session_id: 'known', user_id: 'customer-imported', turn: 2, role: 'bot', text: 'It is.', model: 'model-a', ts },
    { session_id: 'nameless', role: 'user', text: 'Когда вы открыты? ⛺', ts }
  ]
  const file = resolve('dialogs.jsonl')
  writeFileSync(file, turns.map((turn) => JSON.stringify(turn)).join('\n'))
  await toolgate(storage, 'dialogs', 'import', file, '--tenant', 'north')
  record.imported = { file, texts: turns.map(({ text }) => text) }
}

async function halt(person) {
  for (let calls = 0; calls < 8; calls++) await send(call(person.chat, 'hours'))
}

const CAUSES = {
  requested: ({ chat }) => ok(post(chat, '/handoffs', { reason: 'The parcel is late' })),
  session_halted: halt,
  outcome_unknown(person) {
    person.fault(broken)
    return person.note()
  },
  async undo_failed(person) {
    const action = await person.note()
    person.fault(declining)
    await send(undo(person.user, action))
  },
  cannot_undo: async (person) => send(undo(person.user, await person.confirm(await person.refund())))
}

export async function writeHandoffs() {
  const support = staff('support')
  for (const cause of Object.values(CAUSES)) {
    for (const steps of [[], ['take'], ['take', 'close']]) {
      const person = await customer()
      await cause(person)
      const { items } = await ok(get(support, '/staff/handoffs?status=open'))
      const { handoffId } = items.find(({ sessionId }) => sessionId === person.chat.sessionId)
      for (const step of steps) await ok(post(support, `/staff/handoffs/${handoffId}/${step}`))
    }
  }
}

const STORIES = {
  async talkative(person) {
    const question = { id: 'm1', role: 'user', text: 'Refund it to 4242 4242 4242 4242, and mail jane@example.com.' }
    await ok(say(person.chat, { role: 'system', text: 'Be brief.' }, question))
    await person.refund()
    const sources = [{ docId: 'refund-policy', version: '7', updatedAt: '2026-10-01' }]
    const made = { model: 'model-a', promptHash: '9f2c41d7', params: { temperature: 0.2 }, sources }
    await ok(say(person.chat, { role: 'tool', text: '{}' }, { role: 'assistant', text: 'Please confirm.', ...made }))
    leaveOpen('talkative', person, { turn: question })
  },
  async bound(person) {
    const anonymous = await openChat(undefined, { anonymous: true })
    await ok(say(anonymous, { role: 'user', text: 'Before the login' }))
    person.chat = await ok(post(person.user, `/sessions/${anonymous.sessionId}/token`, { token: anonymous.token }))
    await ok(say(person.chat, { role: 'user', text: 'After the login' }))
    await refuses('a token from before the login', call(anonymous, 'hours'), 'unauthenticated')
    leaveOpen('bound', person)
  },
  async anonymous(person) {
    const chat = await openChat(undefined, { anonymous: true, locale: 'fi' })
    await ok(say(chat, { role: 'user', text: 'Milloin olette auki?' }))
    await refuses('an anonymous write', call(chat, 'callback', { time: 'morning' }), 'login_required')
    leaveOpen('anonymous', { ...person, chat })
  },
  async narrowed({ user }) {
    const chat = await openChat(user, { tools: ['hours'] })
    await refuses('a tool outside the chat’s list', call(chat, 'reviews'), 'unknown_tool')
  },
  async closed(person) {
    await person.refund()
    await ok({ who: person.user, method: 'DELETE', path: `/sessions/${person.chat.sessionId}` })
    await refuses('a closed chat', call(person.chat, 'hours'), 'unauthenticated')
  },
  async halted(person) {
    await halt(person)
    await refuses('a halted chat', call(person.chat, 'reviews'), 'session_halted')
    leaveOpen('halted', person)
  },
  async resumed(person) {
    await halt(person)
    await ok(post(staff('support'), `/staff/sessions/${person.chat.sessionId}/resume`))
  },
  async tainted(person) {
    await ok(call(person.chat, 'reviews'))
    leaveOpen('tainted', person)
  }
}

export async function writeChats() {
  for (const story of Object.values(STORIES)) await story(await customer())
}
