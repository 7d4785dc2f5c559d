// A business whose tools give people, and every way in which staff read a chat.
import { Readable } from 'node:stream'
import { Type } from '@sinclair/typebox'
import { exportDialogs } from '#dist/src/dialog/export'
import { forgetIdleChats } from '#dist/src/dialog/forget'
import { createStore } from '../support/store.js'
import { DAY, REASON, timeline } from './support.js'

const spell = (n) => [...n.toString(14).padStart(4, '0')].map((digit) => 'bdfgklmnprstvz'[Number.parseInt(digit, 14)])
/** An invented word, which no rule takes for a name when it is in lower case. */
export const surname = (n) => `Qu${spell(n).join('o')}yx`
export const personAt = (n) => ({ last_name: surname(n), phone: `${3125500000 + 37 * n}` })
export const range = (from, count) => Array.from({ length: count }, (_, n) => from + n)
/** As only a memory could tell them from a parcel's name and number. */
export const mention = (n) => `the ${surname(n).toLowerCase()} parcel, ${personAt(n).phone}`

const Person = Type.Object({ last_name: Type.String(), phone: Type.String() })
const page = {
  input: Type.Object({ id: Type.String(), from: Type.Integer(), count: Type.Integer() }),
  output: Type.Object({ people: Type.Array(Person) }),
  execute: ({ input }) => ({ people: range(input.from, input.count).map(personAt) })
}
export const store = createStore()
export const options = {
  tools: [
    ...store.tools,
    store.tool('order', { name: 'people', ...page }),
    store.tool('setNote', {
      name: 'invite',
      ...page,
      preview: () => ({ title: 'Invite them', details: [] }),
      undo: () => {}
    })
  ],
  limits: { requestsPerMinute: 1e6 }
}

export async function fallIdle({ gate }) {
  const forget = forgetIdleChats(gate, Date.now() + 2 * DAY)
  while (await forget());
}

/** Takes a handoff and closes it. */
export async function closeHandoff(support, handoffId) {
  await support.post(`/staff/handoffs/${handoffId}/take`, { force: true })
  return support.post(`/staff/handoffs/${handoffId}/close`, { force: true })
}

/** By surface, as text in lower case. */
export async function readEverywhere({ gate, staff }, { tenantId, userId }, chat) {
  const [quality, support, privacy] = ['quality', 'support', 'privacy'].map((role) => staff(role, { tenantId }))
  const answers = {
    'quality’s timeline': await timeline(quality, chat.id),
    'support’s timeline': await timeline(support, chat.id),
    handoffs: await support.get('/staff/handoffs'),
    'the person’s export': await privacy.post('/staff/subjects/export', { userId, reason: REASON })
  }
  const served = {
    export: await Readable.from(exportDialogs(gate, { tenant: tenantId, from: 0, to: Date.UTC(9999) })).toArray()
  }
  for (const [surface, { status, body }] of Object.entries(answers)) {
    if (status !== 200) throw new Error(`${surface}: ${status} ${body.detail}`)
    served[surface] = body
  }
  return Object.entries(served).map(([surface, body]) => [surface, JSON.stringify(body).toLowerCase()])
}

/** Runs `work` while the database refuses to store any chat's memory. */
export async function whileMemoryFails({ query }, work, table = 'chat_memories') {
  await query(`alter table toolgate.${table} add constraint failing check (false) not valid`)
  try {
    return await work()
  } finally {
    await query(`alter table toolgate.${table} drop constraint failing`)
  }
}
