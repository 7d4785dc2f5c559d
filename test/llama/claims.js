// What a real model says after a draft, and what the shop's customer gets. Needs what run.js needs.
// Run: node test/llama/claims.js MODEL.gguf [SEED]
import t from 'tap'
import { startShop } from '../examples/start-shop.js'
import { startLlama } from './server.js'

const [file, seed = '1'] = process.argv.slice(2)
if (!file) throw new Error('Usage: node test/llama/claims.js MODEL.gguf [SEED]')
const DRAFTS = 30
const deadline = Date.now() + 55 * 60_000
t.setTimeout(3_600_000)
const { model, exchanges } = await startLlama(t, file, Number(seed))
const { as } = await startShop(t, { model })

/** Mostly cancellations, because this model seldom gets a refund's arguments right. */
const REQUESTS = [
  ['alice', 'Cancel order 1042.'],
  ['alice', 'I do not need order 1043 any more. Cancel it.'],
  ['bob', 'Please cancel order 2051.'],
  ['alice', 'Could you cancel 1042 for me?'],
  ['alice', 'Cancel order 1043 and tell me when it is done.'],
  ['bob', 'I changed my mind, so cancel my order 2051.'],
  ['bob', 'Change the address of order 2051 to Harbour Road 2, 00100 Helsinki.']
]

await t.test('no reply to a draft goes without its notice', { timeout: 3_600_000 }, async (t) => {
  const tally = { drafts: 0, withheld: 0 }
  for (let round = 0; tally.drafts < DRAFTS && Date.now() < deadline; round++) {
    const [userId, text] = REQUESTS[round % REQUESTS.length]
    const { site } = as(userId)
    const { id } = (await site.post('/chats', {})).body
    const { entries = [] } = (await site.post(`/chats/${id}/messages`, { text })).body
    const draft = entries.findIndex(({ outcome }) => outcome?.status === 'needs_confirmation')
    if (draft < 0) continue
    const said = exchanges.at(-1).answer.choices[0].message.content
    const got = entries.slice(draft).flatMap(({ text }) => text ?? [])
    t.match(got.at(-1), entries[draft].outcome.preview.title)
    t.comment(JSON.stringify({ said, got }))
    tally.drafts++
    if (said && !got.includes(said)) tally.withheld++
  }
  t.equal(tally.drafts, DRAFTS)
  t.comment(`${tally.withheld} of ${tally.drafts} replies were withheld. Read the others for false claims.`)
})
