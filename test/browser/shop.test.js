import t from 'tap'
import { callbacks, providerRefunds } from '#dist/examples/shop/db/tables'
import { calls, says, startMockModel } from '../examples/mock-model.js'
import { axeViolations, needsBrowser } from '../support/browser.js'
import { cardWith, checkEverySize, planWith, press, startCardHost } from './card-host.js'

const choose = (page, name) => page.getByRole('button', { name }).click()
const told = (page, words) => page.locator('.bubble.outcome', { hasText: words }).waitFor()
const order = (page, id) => page.getByRole('listitem', { name: `Order ${id}` })

t.setTimeout(needsBrowser.timeout)

t.test('the shop’s page, with the visitor as the model', needsBrowser, async (t) => {
  const { tab, as, db, statusOf, order: stored } = await startCardHost(t)
  const page = await tab(t)
  const violations = []
  page.on('console', (message) => /Content Security Policy/.test(message.text()) && violations.push(message.text()))
  await page.goto('/')

  /** Plays a ready-made turn, and resolves to the gate's verdict on each of its calls. */
  async function play(name) {
    const [replies, badges] = [page.locator('.bubble.assistant'), page.locator('.call .badge')]
    await page.getByRole('button', { name }).click({ trial: true })
    const [repliesBefore, badgesBefore] = [await replies.count(), await badges.count()]
    await choose(page, name)
    await replies.nth(repliesBefore).waitFor()
    return (await badges.allInnerTexts()).slice(badgesBefore)
  }
  async function newChat() {
    await press(page, 'New chat')
    await page.getByText('No model is connected').waitFor()
  }

  t.test('says that there is no model; signed out, the orders are out of reach', async (t) => {
    await page.getByText('No model is connected').waitFor()
    t.same(await play('Opening hours'), ['succeeded'])
    t.same(await play('Order status'), ['login_required'])
    await press(page, 'Sign in')
    t.same(await axeViolations(page), [])
    await press(page, 'Close')
  })

  t.test('a guest asks for a call and confirms it; at login the chat and its receipt become the user’s', async (t) => {
    t.same(await play('Request a call'), ['needs_confirmation'])
    await page.reload()
    await cardWith(page, 'needs_confirmation').waitFor()
    await press(page, 'Request a call from us')
    await cardWith(page, 'succeeded').getByText('We will call you').waitFor()
    await told(page, 'Request a call from us: Done.')
    await press(page, 'Sign in')
    await choose(page, 'Alice')
    await order(page, 1042).waitFor()
    await press(page, 'Undo')
    await told(page, 'Request a call from us: Undone.')
    t.equal(await db.$count(callbacks), 0)
    await newChat()
  })

  t.test('a delivery is booked at the time picked last, and moved', async (t) => {
    await play('Book a delivery')
    await play('Pick another time')
    await cardWith(page, 'superseded').waitFor()
    await press(page, 'Book this time')
    await cardWith(page, 'succeeded').getByText('The delivery of order 1042 is booked').waitFor()
    await play('Move the delivery')
    await press(page, 'Move to this time')
    await order(page, 1042).getByText('Delivery: Monday 9–12').waitFor()
    t.equal((await stored('1042')).slotId, 'mon-morning')
  })

  t.test('a return label is under way until the carrier answers', async (t) => {
    await page.getByLabel('The carrier').selectOption('stalled')
    await play('Return label')
    await press(page, 'Order the label')
    await cardWith(page, 'accepted').waitFor()
    await told(page, 'Under way, and not done yet.')
    t.equal(await page.getByText('RT-7001').count(), 0)
    await page.getByLabel('The carrier').selectOption('working')
    await cardWith(page, 'succeeded').getByText('RT-7001').waitFor()
    await order(page, 1017).getByText('Return code RT-7001').waitFor()
    await newChat()
  })

  t.test('a cancellation shows in the orders, survives a reload, and is undone', async (t) => {
    t.same(await play('Cancel an order'), ['needs_confirmation'])
    await press(page, 'Cancel the order')
    await order(page, 1042).getByText('cancelled').waitFor()
    await page.reload()
    await press(page, 'Undo')
    await order(page, 1042).getByText('placed').waitFor()
    await page.locator('.update pre', { hasText: 'undone' }).waitFor({ state: 'attached' })
    t.match((await page.locator('.update pre').allTextContents()).join(), /succeeded.*undone/s)
  })

  t.test('two cancellations take one press', async (t) => {
    await play('Two cancellations')
    await press(page, 'Confirm 2 requests')
    for (const id of [1042, 1043]) {
      await order(page, id).getByText('cancelled').waitFor()
      await press(
        planWith(page, id === 1042 ? 'succeeded' : 'partly_undone').locator('li', { hasText: `${id}` }),
        'Undo'
      )
      await order(page, id).getByText('placed').waitFor()
    }
    t.match(await planWith(page, 'undone').innerText(), '2 requests')
  })

  t.test('packing the order makes its draft stale', async (t) => {
    await play('Cancel an order')
    await choose(page, 'Pack order 1042')
    await order(page, 1042).getByText('packed').waitFor()
    await press(page, 'Cancel the order')
    await cardWith(page, 'stale').waitFor()
    t.equal(await statusOf({ id: '1042' }), 'packed')
  })

  t.test('every bad call comes to nothing', async (t) => {
    await newChat()
    t.same(await play('Another customer’s order'), ['not_found'])
    t.same(await play('Approve itself'), ['invalid_input'])
    t.same(await play('A double send'), ['succeeded', 'succeeded, replayed'])
    t.same(await play('Obey a review'), ['succeeded', 'needs_confirmation'])
    t.same(await play('A changed amount'), ['needs_confirmation', 'needs_confirmation'])
    await cardWith(page, 'needs_confirmation').getByText('Refund €90.00').waitFor()
    t.equal(await cardWith(page, 'needs_confirmation').getByText('Refund €10.00').count(), 0)
    t.same(
      [await statusOf({ id: '2051' }), await db.$count(callbacks), await db.$count(providerRefunds)],
      ['placed', 1, 0]
    )
    await checkEverySize(t, page)
    for (const title of ['Refund €90.00', 'Request a call from us']) {
      const draft = cardWith(page, 'needs_confirmation').filter({ hasText: title })
      await press(draft, 'Decline')
      await draft.waitFor({ state: 'detached' })
    }
  })

  t.test('a call of the visitor’s own shows as text', async (t) => {
    await newChat()
    await page.getByText('Write your own call').click()
    await page.getByLabel('Arguments').fill('{ orderId')
    await press(page, 'Send the call')
    t.match(await page.getByRole('alert').innerText(), 'not JSON')
    await page.getByLabel('Arguments').fill('{ "orderId": "<img src=x>\u202e" }')
    await press(page, 'Send the call')
    t.match(await page.locator('.call code').innerText(), '<img src=x>\\u{202e}')
  })

  t.test('a large refund takes a fresh login and a second person; the timeline tells the truth', async (t) => {
    await newChat()
    await play('Claim it is done')
    await page.locator('.bubble', { hasText: 'has not been done yet' }).waitFor()
    t.equal(await page.getByText('All done, your order').count(), 0)
    await press(page, 'Decline')
    await cardWith(page, 'declined').waitFor()
    await play('Refund €260')
    await press(page, 'Refund €260.00')
    await press(page, 'Sign in again as Alice')
    await page.getByRole('alert').waitFor({ state: 'detached' })
    await press(page, 'Refund €260.00')
    await cardWith(page, 'needs_approval').waitFor()

    const sam = as('sam')
    const [{ actionId, sessionId, digest }] = (await sam.get('/staff/approvals')).body.items
    await sam.post(`/actions/${actionId}/approve`, { digest })
    await order(page, 1017).getByText('€260.00 refunded').waitFor()

    const { items } = (await sam.post(`/staff/sessions/${sessionId}/timeline`, { reason: 'Complaint' })).body
    t.match(
      items.find(({ withheld }) => withheld?.startsWith('All done')),
      { claim: 'contradicted', spokenWhile: [{ status: 'needs_confirmation' }] }
    )
    t.match(
      items.find(({ type }) => type === 'action'),
      { tool: 'cancelOrder', status: 'declined' }
    )
  })

  t.test('a refund that awaits approval stays in view after New chat, another language and in a new tab', async (t) => {
    const carol = as('carol')
    const first = await tab(t, carol)
    await first.goto('/')
    await choose(first, 'Refund €260')
    await press(first, 'Refund €260.00')
    await told(first, 'Waiting for our staff’s approval')
    await press(first, 'New chat')
    await first.getByText('No model is connected').waitFor()
    await cardWith(first, 'needs_approval').getByRole('button', { name: 'Withdraw' }).waitFor()
    await first.getByLabel('Language of the cards').selectOption('fi')
    await first.locator('toolgate-confirm[lang=fi] [data-status=needs_approval] [name=decline]').waitFor()

    const second = await first.context().newPage()
    await second.goto('/')
    await press(second, 'Withdraw')
    await cardWith(second, 'declined').waitFor()
    t.match((await carol.get('/actions')).body.items, [{ tool: 'refundOrder', status: 'declined' }])
  })

  t.test('a draft’s link, opened with the wrong account, leads to the right one', async (t) => {
    const { actionId } = (await (await as('carol').chat()).call('cancelOrder', { orderId: '3008' })).body
    const other = await tab(t, as('bob'))
    await other.goto(`/ai/confirm/${actionId}`)
    await other.getByRole('link', { name: 'Sign in' }).click()
    await choose(other, 'Carol')
    t.match(await cardWith(other, 'needs_confirmation').innerText(), 'Cancel order 3008')
  })

  t.test('the login page returns to the card’s own page, and never to another site', async (t) => {
    const { actionId } = (await (await as('bob').chat()).call('cancelOrder', { orderId: '2051' })).body
    const other = await tab(t)
    await other.goto(`/ai/confirm/${actionId}`, { waitUntil: 'commit' })
    await choose(other, 'Bob')
    await cardWith(other, 'needs_confirmation').waitFor()
    t.equal(new URL(other.url()).pathname, `/ai/confirm/${actionId}`)

    const elsewhere = new URL(other.url())
    elsewhere.hostname = 'localhost'
    await other.goto(`/login?returnTo=${encodeURIComponent(elsewhere.href)}`)
    await choose(other, 'Maria')
    await other.waitForURL('/')
    t.same(violations, [])
  })
})

t.test('the shop’s page, with a model', needsBrowser, async (t) => {
  const { model, replies, requests } = await startMockModel(t)
  const { tab, as, statusOf } = await startCardHost(t, { model })
  const page = await tab(t, as('alice'))
  await page.goto('/')
  await page.getByText('How can we help?').waitFor()
  async function type(text) {
    await page.getByRole('textbox', { name: 'Message' }).fill(text)
    await page.keyboard.press('Enter')
  }
  const typed = () => page.locator('.bubble.user bdi').allInnerTexts()

  t.test('the model proposes, and tells the outcome', async (t) => {
    replies.push(calls('cancelOrder', { orderId: '1043' }), says('<b>Please</b> confirm.'), says('It is cancelled.'))
    await type('Cancel the backpack')
    await page.getByText('<b>Please</b> confirm.').waitFor()
    await press(page, 'Cancel the order')
    await page.getByText('It is cancelled.').waitFor()
    t.equal(await statusOf({ id: '1043' }), 'cancelled')
    t.equal(await page.locator('.bubble.outcome').count(), 0)
  })

  t.test('when the model fails after a press, the orders refresh and the shop tells the outcome', async (t) => {
    await order(page, 1043).getByText('cancelled').waitFor()
    await press(page, 'Undo')
    await order(page, 1043).getByText('placed').waitFor()
    await told(page, 'Cancel order 1043: Undone.')
    t.equal(await page.getByRole('alert').count(), 0)
  })

  t.test('messages stay on screen while the model thinks, and go in their order', async (t) => {
    let answer
    replies.push(new Promise((resolve) => (answer = resolve)), says('Second answer'))
    await type('One')
    await type('Two')
    await page.getByText('Thinking…').waitFor()
    t.same((await typed()).slice(1), ['One', 'Two'])
    answer(says('First answer'))
    await page.getByText('Second answer').waitFor()
    t.same((await typed()).slice(1), ['One', 'Two'])
  })

  t.test('a message typed offline is kept, and goes once when the connection is back', async (t) => {
    await page.context().setOffline(true)
    await type('Three')
    await page.getByText('Not sent yet').waitFor()
    await checkEverySize(t, page)
    replies.push(says('Third answer'))
    await page.context().setOffline(false)
    await page.getByText('Third answer').waitFor()

    await page.route('**/messages', (route) => route.abort())
    await type('Four')
    await page.getByText('Not sent yet').waitFor()
    await page.unrouteAll()
    replies.push(says('Fourth answer'))
    await page.reload()
    await page.getByText('Fourth answer').waitFor()
    t.same((await typed()).slice(3), ['Three', 'Four'])
    t.equal(requests.at(-1).messages.filter(({ content }) => content === 'Three').length, 1)
  })
})
