import t from 'tap'
import { startApp } from '../support/app.js'
import { createStore } from '../support/store.js'
import { DIAGNOSIS, found, itemsOf, say, search, timeline } from './support.js'

const deleted = new Set()
const known = ({ userId }) => (deleted.has(userId) ? Promise.reject(new Error('no such user')) : ['Zed Quill'])
const { user, staff } = await startApp(t, { tools: createStore().tools, dialog: { known } })
const support = staff('support')

t.test('a card under a vague key and an echoed diagnosis are not stored', async (t) => {
  const chat = await user().chat()
  const card = '4242424242424242'
  await say(chat, {
    role: 'assistant',
    text: `With ${DIAGNOSIS} the fee is waived.`,
    id: card,
    model: card,
    params: { reference: card, metadata: { id: Number(card) } },
    sources: [{ docId: card, version: card }, { docId: 'asthma-faq' }]
  })
  const turns = await itemsOf(support, chat.id, 'turn')
  t.equal(turns.length, 1)
  t.notMatch(JSON.stringify(turns), new RegExp(`${card}|${DIAGNOSIS}`))
  t.same(await found(support, { docId: 'asthma-faq' }), [chat.id])
})

t.test('a file inside params is refused', async (t) => {
  const params = { extra: `data:application/pdf;base64,${'QUJD'.repeat(20)}` }
  const { body } = await say(await user().chat(), { role: 'user', text: 'See this.', params })
  t.match(JSON.stringify(body), /holds a document body/)
})

t.test('a reason does not tie a known name to its pseudonym', async (t) => {
  const zed = user()
  const chat = await zed.chat()
  const reason = 'complaint from zed quill'
  await search(support, { userId: zed.userId, reason })
  await timeline(support, chat.id, reason)
  const { items } = (await staff('auditor').get('/staff/access')).body
  t.same(
    items.map((entry) => entry.reason).filter((text) => text.startsWith('complaint')),
    Array(2).fill('complaint from [REDACTED:PERSON]')
  )
  deleted.add(zed.userId)
  t.same(await found(support, { userId: zed.userId }), [chat.id], 'an account that the host has deleted is still found')
})
