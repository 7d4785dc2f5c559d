import t from 'tap'
import { startApp } from '../support/app.js'
import { createStore } from '../support/store.js'

const store = createStore()
const preview = ({ locale }) => ({ title: `In ${locale}` })
const { app, user } = await startApp(t, { tools: [store.tool('cancel', { preview })] })

t.test('a chat goes on in another language', async (t) => {
  const who = user()
  const english = await app.toolgate.openSession(who.principal)
  const finnish = english.withLocale('fi-FI')
  const draftIn = async (chat) => who.action((await chat.call('cancel', { id: store.addOrder(who).id })).actionId)
  t.match(await draftIn(finnish), { sessionId: english.id, locale: 'fi-FI', preview: { title: 'In fi-FI' } })
  t.match((await finnish.reply({ text: 'Your order has been cancelled.' })).notice, /vahvist/i)
  t.match(await draftIn(english), { locale: 'en' })
  t.throws(() => english.withLocale('not a tag'), /withLocale needs a language tag/)
})
