// The shop on a phone, with a model that is slow or fails.
import { setTimeout as sleep } from 'node:timers/promises'
import t from 'tap'
import { callbacks } from '#dist/examples/shop/db/tables'
import { calls, says, startMockModel } from '../examples/mock-model.js'
import { needsBrowser } from '../support/browser.js'
import { cardWith, planWith, startCardHost } from './card-host.js'
import { checkPhone } from './looks.js'

const PHONE = { viewport: { width: 375, height: 667 }, hasTouch: true, isMobile: true }
/** The two seconds begin when the model is asked. */
// oxlint-disable-next-line unicorn/no-thenable
const slowly = (reply) => ({ then: (resolve) => sleep(2000, reply).then(resolve) })
const tap = (within, name) => within.getByRole('button', { name, exact: true }).tap()

t.setTimeout(needsBrowser.timeout)

t.test('the shop on a phone', needsBrowser, async (t) => {
  const { model, replies, requests } = await startMockModel(t)
  const { tab, customer, as, db, statusOf, payments } = await startCardHost(t, { model })

  async function visit(t, who) {
    replies.length = 0
    const page = await tab(t, who, PHONE)
    await page.goto('/')
    await page.getByText('How can we help?').waitFor()
    async function type(text) {
      await page.getByRole('textbox', { name: 'Message' }).fill(text)
      await page.keyboard.press('Enter')
    }
    let turns = 0
    /** The customer asks, and the model makes these calls and answers. */
    async function ask(...steps) {
      const answer = `Have a look (${++turns}).`
      replies.push(...steps, says(answer))
      await type('Please')
      await page.getByText(answer).waitFor()
    }
    async function newChat() {
      await tap(page, 'New chat')
      await page.getByText('How can we help?').waitFor()
    }
    return { page, type, ask, newChat }
  }

  t.test('a plan is counted and confirmed, and the model’s late answer moves no button', async (t) => {
    const user = await customer()
    const { page, ask } = await visit(t, user)
    await ask(...[user.kettle, user.backpack].map(({ id }) => slowly(calls('cancelOrder', { orderId: id }))))
    const count = page.getByText('Your requests: 2 to confirm')
    await count.waitFor()
    for (const shown of [
      count,
      page.getByRole('heading', { name: '2 requests' }),
      page.getByText('Send', { exact: true })
    ]) {
      const { y, height } = await shown.boundingBox()
      t.ok(y >= 0 && y + height <= PHONE.viewport.height, 'it is on screen')
    }
    await checkPhone(t, page, 'shop drafts')

    replies.push(slowly(says(`Both are cancelled. ${'There is more to say. '.repeat(20)}`)))
    await tap(page, 'Confirm 2 requests')
    await planWith(page, 'succeeded').locator('[name=undo][aria-disabled=false]').first().waitFor()
    const places = async () => Promise.all((await page.locator('[name=undo]').all()).map((undo) => undo.boundingBox()))
    const before = await places()
    await page.getByText('Both are cancelled.').waitFor()
    t.same(await places(), before)
    t.same([await statusOf(user.kettle), await statusOf(user.backpack)], ['cancelled', 'cancelled'])
    await checkPhone(t, page, 'shop plan done')
  })

  t.test('the same refund in a new chat is one draft, and its receipt stays in view', async (t) => {
    const user = await customer()
    const { page, ask, newChat } = await visit(t, user)
    const refund = calls('refundOrder', { orderId: user.tent.id, amountCents: 2000 })
    await ask(refund)
    await newChat()
    await ask(refund)
    await tap(page, 'Refund €20.00')
    await cardWith(page, 'succeeded').waitFor()
    t.same([await page.locator('article').count(), await payments.refundedCents(user.tent.id)], [1, 2000])
  })

  t.test('a new chat that asks again hears that the refund was paid', async (t) => {
    const user = await customer()
    const { page, ask, newChat } = await visit(t, user)
    const refund = calls('refundOrder', { orderId: user.tent.id, amountCents: 26_000 })
    await ask(refund)
    await tap(page, 'Refund €260.00')
    await page.getByText('Waiting for our staff’s approval').waitFor()
    await newChat()
    // The new chat is also told that it awaits approval, which makes the model's first answer old.
    await ask(refund, says('An old answer.'))
    const [{ actionId, digest }] = (await user.get('/actions')).body.items
    replies.push(says('It has been refunded.'))
    await as('sam').post(`/actions/${actionId}/approve`, { digest })
    await page.getByText('It has been refunded.').waitFor()
    t.match(requests.at(-1).messages.at(-1).content, /"succeeded"/)
  })

  t.test('each order has its own slot, and a new pick ends an earlier chat’s', async (t) => {
    const user = await customer()
    const { page, ask, newChat } = await visit(t, user)
    const book = ({ id }, slotId) => calls('bookDelivery', { orderId: id, slotId })
    await ask(book(user.kettle, 'mon-morning'))
    await ask(book(user.backpack, 'tue-morning'))
    await newChat()
    await ask(book(user.kettle, 'wed-morning'))
    t.match(await cardWith(page, 'superseded').innerText(), 'Monday 9–12')
    t.match(await planWith(page, 'needs_confirmation').innerText(), /2 requests.*Tuesday.*Wednesday/s)
  })

  t.test('a guest keeps the receipt and its Undo through New chat and another language', async (t) => {
    const { page, ask, newChat } = await visit(t)
    await ask(calls('requestCallback', { phone: '+358 40 555 0177', time: 'morning' }))
    await tap(page, 'Request a call from us')
    await page.getByText('Request a call from us: Done.').waitFor()
    await newChat()
    await ask()
    await page.getByLabel('Language of the cards').selectOption('fi')
    await page.getByText('Pyyntösi').waitFor()
    await ask(calls('requestCallback', { phone: '+358 40 555 0188', time: 'morning' }))
    t.equal(await page.locator('.bubble.user').count(), 2, 'the conversation goes on')
    t.match(await cardWith(page, 'needs_confirmation').innerText(), 'Jätä soittopyyntö')

    // As if the chat had ended while the tab was away.
    await page.route('**/chats/*', (route) => route.fulfill({ status: 404, json: {} }), { times: 1 })
    await page.reload()
    await page.getByText('How can we help?').waitFor()
    await tap(page, 'Kumoa')
    t.match(await cardWith(page, 'undone').innerText(), '+358 40 555 0177')
    t.equal(await db.$count(callbacks), 0)
  })

  t.test('failed requests in a reload lose nothing', async (t) => {
    const { page, ask } = await visit(t, await customer())
    await ask()
    for (const path of ['**/storefront', '**/chats/*']) await page.route(path, (route) => route.abort(), { times: 1 })
    await page.reload()
    await page.getByText('Have a look (1).').waitFor()
    await page.getByRole('alert').waitFor({ state: 'detached' })
    t.equal(await page.locator('.bubble.user').count(), 1)
  })

  t.test('a reload while the model hangs shows the chat and the cards, and then the answer', async (t) => {
    const user = await customer()
    const { page, type } = await visit(t, user)
    let answer
    const asked = requests.length
    replies.push(calls('cancelOrder', { orderId: user.kettle.id }), new Promise((resolve) => (answer = resolve)))
    await type('Cancel the kettle')
    await cardWith(page, 'needs_confirmation').waitFor()
    await page.reload()
    for (const text of ['Cancel the kettle', 'Thinking…', 'Cancel the order'])
      await page.getByText(text, { exact: true }).waitFor()
    answer(says('At last.'))
    await page.getByText('At last.').waitFor()
    t.equal(requests.length, asked + 2)
  })

  t.test('a model’s failure is told in a customer’s words, with a way to try again', async (t) => {
    const { page, type } = await visit(t, await customer())
    await type('Hello')
    t.match(await page.getByRole('alert').innerText(), /^The assistant could not answer\.\s*Try again$/)
    await checkPhone(t, page, 'shop model failed')
    replies.push(says('Hello!'))
    await tap(page, 'Try again')
    await page.getByText('Hello!').waitFor()
    t.same([await page.getByRole('alert').count(), await page.locator('.bubble.user').count()], [0, 1])
  })
})
