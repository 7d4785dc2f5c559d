// What a reply costs, beside logging the same turn, and beside logging the same words where nothing is checked.
// node test/bench/reply.js
import { startApp } from '../support/app.js'
import { createStore } from '../support/store.js'

const ROUNDS = 600
const text =
  'Thank you for waiting. Your order 10421 was shipped on Monday, and should reach you in three to five days. Is there anything else that I can do for you?'
const store = createStore()
const endings = []
const options = { tools: store.tools, limits: { requestsPerMinute: 1e6 } }
const { user, query } = await startApp({ teardown: (end) => endings.push(end) }, options)
// As after the default 400 days of audit.
await query(`select toolgate.add_partition('audit', current_date - 7 * week) from generate_series(1, 57) week`)

const CHATS = {
  'no calls': async () => {},
  '10 reads and 2 writes': async (chat, id) => {
    for (let page = 0; page < 10; page++) await chat.call('order', { id, page })
    for (const note of ['Ring', 'Knock']) await chat.call('setNote', { id, note })
  },
  'a draft waits': (chat, id) => chat.call('cancel', { id })
}
const median = (values) => values.sort((a, b) => a - b)[ROUNDS / 2].toFixed(2)
const log = (role) => (chat) => chat.post('/dialog/turns', { turns: [{ role, text }] })
const WAYS = { 'log, unchecked': log('user'), log: log('assistant'), reply: (chat) => chat.post('/replies', { text }) }

for (const [name, prepare] of Object.entries(CHATS)) {
  const ways = []
  for (const [way, send] of Object.entries(WAYS)) {
    const ann = user()
    const chat = await ann.chat()
    await prepare(chat, store.addOrder(ann).id)
    ways.push({ way, send: () => send(chat), times: [], cpu: [] })
  }
  for (let round = 0; round < ROUNDS; round++) {
    for (const { send, times, cpu } of ways) {
      const [began, used] = [performance.now(), process.cpuUsage()]
      const { status } = await send()
      if (status >= 300) throw new Error(`answered ${status}`)
      times.push(performance.now() - began)
      const { user, system } = process.cpuUsage(used)
      cpu.push((user + system) / 1000)
    }
  }
  for (const { way, times, cpu } of ways)
    console.log(`${name}; ${way}: ${median(times)} ms, ${median(cpu)} ms of this process's CPU`)
}
for (const end of endings) await end()
