import t from 'tap'
import { startApp } from '../support/app.js'
import { importInto, said } from './import-support.js'
import { daysAgo, found, REASON } from './support.js'

const world = await startApp(t)
const ts = daysAgo(2)
const load = (values, options) =>
  importInto(
    world,
    [values]
      .flat()
      .map((value) => JSON.stringify(value))
      .join('\n'),
    options
  )
const chatsOf = async ({ tenant }, userId) =>
  (await found(world.staff('support', { tenantId: tenant }), { userId })).length

const ID = 'acct-7k2'
const name = 'Quenby Orlath'
const text = `noted, orlath, for ${ID}`
const HIDDEN = ['assistant: noted, [REDACTED:PERSON], for [REDACTED:USER_ID]']
const reply = { role: 'assistant', text }
const row = (fields) => ({ session_id: 'c', ts, ...reply, ...fields })
const chat = (fields, messages = [reply]) => ({ id: 'c', created_at: ts, ...fields, messages })
const contact = { id: 41, name, identifier: ID, type: 'contact' }
const agent = { id: 3, name: 'Dovrin Pask', type: 'user' }
const outgoing = { id: 1, conversation_id: 5, message_type: 1, content: text, created_at: ts, sender: agent }

t.test('a chat in which only the team writes is still its customer’s', async (t) => {
  const files = {
    'Chatwoot’s messages': { meta: { contact, assignee: agent }, payload: [outgoing] },
    'Chatwoot’s conversations': { data: { payload: [{ id: 5, meta: { sender: contact }, messages: [outgoing] }] } },
    'Chatwoot’s webhook': { ...outgoing, conversation: { id: 5, meta: { sender: contact, assignee: agent } } },
    'a message that is left out': [{ ...outgoing, id: 2, message_type: 0, content: null, sender: contact }, outgoing],
    Intercom: chat({
      source: { author: { type: 'user', id: '5310d8e7', name } },
      contacts: { type: 'contact.list', contacts: [{ type: 'contact', id: '5310d8e7', external_id: ID }] }
    }),
    Zendesk: chat({ requester: { id: 41, name, external_id: ID, role: 'end-user' }, assignee: agent }),
    'a user': chat({ user: { id: ID, name } }),
    'a customer on a message': row({ customer: { id: ID, firstName: 'Quenby', lastName: 'Orlath' } }),
    'a user’s fields on a reply': row({ user_id: ID, user_name: name }),
    'a name alone': chat({ user_id: ID, customer: name }),
    'a customer beside an agent': chat({ user: agent, customer: { id: ID, name } }),
    'flat fields': chat({ metadata: { userId: ID, userName: name } }),
    'around a list of chats': {
      user: { id: ID, name: { first: 'Quenby', last: 'Orlath' } },
      data: { chats: [chat()] }
    },
    'a user id around a list of chats': { user_id: ID, customer_name: name, chats: [chat()] }
  }
  for (const [shape, values] of Object.entries(files)) {
    const loaded = await load(values)
    t.same(said(loaded), HIDDEN, shape)
    t.same([await chatsOf(loaded, ID), await chatsOf(loaded, '41'), await chatsOf(loaded, '3')], [1, 0, 0], shape)
  }
  const mapped = await load(row({ owner: { id: ID, name, role: 'admin' } }), { fields: { customer: 'owner' } })
  t.same(said(mapped), HIDDEN)
  const officer = world.staff('privacy', { tenantId: mapped.tenant })
  t.match((await officer.post('/staff/subjects/erase', { userId: ID, reason: REASON })).body, { turns: 1 })
})

t.test('a helpdesk’s own id is hidden, and binds the chat to nobody', async (t) => {
  const files = [
    chat({ visitor: { id: ID, name, phone: '' } }),
    chat({ meta: { sender: { id: ID, name } } }),
    chat({ user: agent, contact: { id: ID, name } }),
    chat({ user: { id: ID, name, external_id: null } }),
    chat({ session_id: ID, meta: { nickname: name } }, [
      reply,
      { from: 'user', content: '', user: { user_id: ID, nickname: 'visitor7' } }
    ])
  ]
  for (const file of files) {
    const loaded = await load(file)
    t.same([said(loaded), await chatsOf(loaded, ID), await chatsOf(loaded, '3')], [HIDDEN, 0, 0])
  }
  const mapped = await load(chat({ user: { id: ID, name } }), { fields: { user_id: 'user.account' } })
  t.same([said(mapped), await chatsOf(mapped, ID)], [HIDDEN, 0])
})

t.test('the customer’s other details are hidden too', async (t) => {
  const customer = { phone: '3125550177', custom_attributes: { dob: '1988-03-09' } }
  const loaded = await load(row({ customer, text: 'ref 3125550177, March 9, 1988' }))
  t.same(said(loaded), ['assistant: ref [REDACTED:PHONE], [REDACTED:BIRTH_DATE]'])
})

t.test('staff and bots are not the customer', async (t) => {
  const staff = { id: ID, user_id: ID, name }
  const files = [
    row({ user: staff }),
    row({ sender: staff, author: staff, sender_name: name, metadata: { user: staff } }),
    chat({ assignee: staff, agent: staff, meta: { assignee: staff } }),
    chat({ source: { author: { ...staff, type: 'admin' } } }),
    chat({ requester: { ...staff, role: 'agent' } }),
    chat({ user: { ...staff, is_bot: true } }),
    chat({ meta: { sender: { ...staff, type: 'AgentBot' } } })
  ]
  for (const file of files) {
    const loaded = await load(file)
    t.same([said(loaded), await chatsOf(loaded, ID)], [[`assistant: ${text}`], 0], JSON.stringify(file))
  }
})

t.test('each chat of a list has its own customer', async (t) => {
  const chats = [chat({ user: { id: ID } }), chat({ id: 'd', visitor: { name } })]
  const loaded = await load({ user: { id: 'exporter' }, chats })
  t.same([await chatsOf(loaded, ID), await chatsOf(loaded, 'exporter')], [1, 0])
})

t.test('nobody gets a chat that may be somebody else’s', async (t) => {
  const asked = { role: 'user', text: 'Hello', sender: contact }
  const files = [
    [[row(), row({ user_id: 'other', text: 'Rang them', private: true })], 0],
    [chat({ user: { id: 'other', name: 'Dovrin Pask' } }, [reply, asked]), 1],
    [{ meta: { user: { id: 'other' } }, conversations: [chat({ contact: { id: 12 } })] }, 0]
  ]
  for (const [file, own] of files) {
    const loaded = await load(file)
    t.same([loaded.fates[0], await chatsOf(loaded, 'other'), await chatsOf(loaded, ID)], ['stored', 0, own])
  }
})

t.test('a chat’s fields that are left out are named', async (t) => {
  const { ignored } = await load({ page: 1, data: chat({ title: 'Refund', params: { seed: 1 }, tags: null }) })
  t.same(ignored, ['page', 'title', 'params'])
})

t.test('a second import that names the customer repairs the first', async (t) => {
  const { tenant } = await load(row())
  const again = await load(row({ customer: { id: ID, name } }), { tenant })
  t.same([again.fates, said(again), await chatsOf(again, ID)], [['duplicate'], HIDDEN, 1])
})
