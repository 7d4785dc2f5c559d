// The React example, as installed in the folder EXAMPLE, in Chromium against a mock model. .ci/react runs it.
import { pathToFileURL } from 'node:url'
import t from 'tap'
import { startMockModel } from '../providers/support/mock-model.js'
import { waits } from '../replies/support.js'
import { eventually } from '../support/app.js'
import { launchBrowser } from '../support/browser.js'
import { freshDatabase } from '../support/database.js'

t.setTimeout(300_000)
const { buildApp } = await import(pathToFileURL(`${process.env.EXAMPLE}/app.ts`))
const browser = await launchBrowser(t)

/** The model's next replies. Without one, it reports the last status in its history, so it says only what it was told. */
const script = []
const asked = []
const address = await startMockModel(t, (history) => {
  asked.push(history)
  const statuses = JSON.stringify(history.slice(1)).matchAll(/\\"status\\":\\"(\w+)\\",\\"summary/g)
  return script.shift()?.() ?? { text: `Status: ${[...statuses].at(-1)?.[1]}` }
})
const calls = (name, input) => () => ({ calls: [{ id: `call_${asked.length}`, name, input }] })
const drafted = ({ id }) => ['Status: needs_confirmation', waits(`Cancel order ${id}`)]
const updatesTold = () => asked.at(-1).filter(({ content }) => content?.startsWith('[Action update]'))

for (const keeper of ['browser', 'server']) {
  await t.test(`the ${keeper} keeps the history`, { timeout: 300_000 }, async (t) => {
    const orders = []
    const database = await freshDatabase()
    const model = { baseURL: `${address}/v1`, apiKey: 'none', name: 'mock-1' }
    const app = await buildApp({ model, keeper, orders, ...database.options })
    const context = await browser.newContext()
    t.teardown(async () => {
      await context.close()
      await app.close()
      await database.drop()
    })
    const url = await app.listen({ host: '127.0.0.1', port: 0 })

    async function open(t) {
      const order = { id: String(orders.length + 1), ownerId: 'alice', status: 'placed', notes: [] }
      orders.push(order)
      const page = await context.newPage()
      page.on('pageerror', (error) => t.error(error))
      page.on('console', (message) => /same key/.test(message.text()) && t.fail(message.text()))
      t.teardown(() => page.close())
      await page.goto(url)
      const button = (name) => page.getByRole('button', { name, exact: true })
      const replies = async () => (await page.locator('p.assistant').allTextContents()).map((text) => text.trim())
      /** Does something, and gives the replies on screen once the model has answered it. */
      async function after(act) {
        const before = asked.length
        await act()
        await eventually(async () => asked.length > before && (await button('Send').isEnabled()))
        return replies()
      }
      const send = async (text) => {
        await page.getByLabel('Message').fill(text)
        await button('Send').click()
      }
      return {
        order,
        page,
        button,
        after,
        send,
        cards: page.locator('toolgate-confirm'),
        say: (text) => after(() => send(text)),
        regenerate: () => after(() => button('Regenerate').click())
      }
    }

    await t.test('the model hears of a confirmation once, and still knows of it later', async (t) => {
      const { order, button, cards, after, say, regenerate } = await open(t)
      script.push(calls('cancelOrder', { id: order.id }))
      t.same(await say('Cancel it'), drafted(order))
      t.equal(order.status, 'placed')
      t.same(await after(() => button('Cancel the order').click()), [...drafted(order), 'Status: succeeded'])
      t.equal(order.status, 'cancelled')
      for (const ask of [() => say('Is it done?'), regenerate]) {
        t.same((await ask()).slice(3), ['Status: succeeded'])
        t.same(
          asked.at(-1).map(({ role }) => role),
          ['system', 'user', 'assistant', 'tool', 'assistant', 'user', 'assistant', 'user']
        )
      }
      t.equal(await cards.count(), 1)
    })

    await t.test('a regenerated reply keeps the card of its draft, and learns that it was confirmed', async (t) => {
      const { order, button, cards, after, say, regenerate } = await open(t)
      const cancel = calls('cancelOrder', { id: order.id })
      script.push(cancel)
      await say('Cancel it')
      t.same(await regenerate(), drafted(order))
      await after(() => button('Cancel the order').click())
      script.push(cancel)
      t.same(await regenerate(), ['Status: succeeded'])
      t.match(asked.at(-1).at(-1).content, /Done earlier/)
      await cards.getByText('Done').first().waitFor()
      t.equal(await cards.count(), 1)
    })

    await t.test('a regenerated reply does not write again, in the same words or in others', async (t) => {
      const { order, cards, say, regenerate } = await open(t)
      const note = (note) => calls('addNote', { id: order.id, note })
      script.push(note('Ring twice'))
      await say('Tell the courier to ring twice')
      script.push(note('Ring twice'))
      t.same(await regenerate(), ['Status: succeeded'])
      script.push(note('Please ring twice'), note('Please ring twice'))
      await regenerate()
      t.match(asked.at(-1).at(-1).content, /Do not call again.*Note on order.*took effect/)
      t.same(order.notes, ['Ring twice'])
      t.equal(await cards.count(), 1)
      script.push(note('Mind the dog'))
      await say('And to mind the dog')
      t.same(order.notes, ['Ring twice', 'Mind the dog'])
    })

    await t.test('a card that settles while the reply streams is told of afterwards', async (t) => {
      const { order, page, button, cards, send } = await open(t)
      const held = Promise.withResolvers()
      script.push(calls('cancelOrder', { id: order.id }), () => held.promise)
      await send('Cancel it')
      await button('Decline').click()
      await cards.getByText('Declined').first().waitFor()
      held.resolve({ text: 'Please confirm.' })
      await page.getByText('Status: declined').waitFor()
      t.equal(updatesTold().length, 1)
      t.equal(order.status, 'placed')
    })

    await t.test('a reply that was stopped after a write is safe to regenerate', async (t) => {
      const { order, button, cards, send, regenerate } = await open(t)
      const held = Promise.withResolvers()
      const note = calls('addNote', { id: order.id, note: 'Ring twice' })
      script.push(note, () => held.promise)
      await send('Tell the courier to ring twice')
      await cards.waitFor()
      await eventually(() => script.length === 0)
      await button('Stop').click()
      script.push(note)
      t.same(await regenerate(), ['Status: succeeded'])
      held.resolve({ text: 'Too late.' })
      t.equal(updatesTold().length, 1)
      t.same(order.notes, ['Ring twice'])
    })
  })
}
