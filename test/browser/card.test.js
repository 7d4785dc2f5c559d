import t from 'tap'
import { pack } from '#dist/examples/shop/db/orders'
import { needsBrowser } from '../support/browser.js'
import { cardWith, heard, press, refresh, startCardHost } from './card-host.js'

t.setTimeout(needsBrowser.timeout)

t.test('the card, from draft to receipt', needsBrowser, async (t) => {
  const { customer, open, tab, as, payments, db, statusOf, setOrder } = await startCardHost(t)

  t.test('propose, confirm, reload, undo', async (t) => {
    const user = await customer()
    const page = await open(t, user)
    const actionId = await user.cancel()
    // No refresh(): it finds the draft by itself.
    t.match(await cardWith(page, 'needs_confirmation').innerText(), /4:\d\d left.*Cancel order.*Camp kettle.*€59\.00/s)
    t.equal(await statusOf(user.kettle), 'placed')

    await press(page, 'Cancel the order')
    await cardWith(page, 'succeeded').waitFor()
    t.equal(await statusOf(user.kettle), 'cancelled')
    t.match(await heard(page), [{ name: 'settled', actionId, status: 'succeeded', digest: undefined }])

    await page.reload()
    await press(page, 'Undo')
    await cardWith(page, 'undone').waitFor()
    await refresh(page)
    t.equal(await statusOf(user.kettle), 'placed')
    t.equal(await page.locator('article').count(), 1, 'the undo has no card of its own')
    t.same(
      (await heard(page)).map(({ status }) => status),
      ['undone']
    )
  })

  t.test('a declined draft still says what it was for', async (t) => {
    const user = await customer()
    await user.propose('bookDelivery', { orderId: user.kettle.id, slotId: 'fri-morning' })
    const page = await open(t, user)
    await press(page, 'Decline')
    t.match(await cardWith(page, 'declined').innerText(), /Friday 9–12.*Nothing was done\./s)
  })

  t.test('a fee that appears after the draft makes it stale', async (t) => {
    const user = await customer()
    await user.cancel()
    const page = await open(t, user)
    await pack(db, user.kettle.id)
    await press(page, 'Cancel the order')
    t.match(await cardWith(page, 'stale').innerText(), 'The details changed, so nothing was done.')
    t.equal(await statusOf(user.kettle), 'packed')
    await user.cancel()
    await refresh(page)
    t.match(await cardWith(page, 'needs_confirmation').innerText(), /€4\.90.*€54\.10/s)
  })

  t.test('step-up leaves the draft open until the user has logged in again', async (t) => {
    const user = await customer({ remembered: true })
    await user.refund(120)
    const page = await open(t, user, { 'login-url': '/login' })
    await press(page, 'Refund €120.00')
    t.match(await page.getByRole('alert').innerText(), 'sign in again')
    t.match(await page.getByRole('link').getAttribute('href'), /\/login\?returnTo=%2Fhost.*&prompt=login$/)
    t.same(await heard(page), [{ name: 'login', stepUp: true }])

    await page.request.post('/login', { data: { userId: user.userId } })
    await refresh(page)
    t.equal(await page.getByRole('alert').count(), 0)
    t.equal(await payments.refundedCents(user.tent.id), 0, 'logging in confirms nothing')
    await press(page, 'Refund €120.00')
    await cardWith(page, 'succeeded').waitFor()
    t.equal(await payments.refundedCents(user.tent.id), 12_000)
    t.equal(await page.getByRole('button').count(), 0, 'a refund has no Undo')
  })

  t.test('approval by a second person; withdrawal; rejection', async (t) => {
    const user = await customer()
    const page = await open(t, user)
    async function awaitApproval(euros) {
      const id = await user.refund(euros)
      await refresh(page)
      await press(page, `Refund €${euros}.00`)
      await cardWith(page, 'needs_approval').waitFor()
      return (await user.get(`/actions/${id}`)).body
    }
    await awaitApproval(300)
    t.same(await heard(page), [], 'waiting is not settled')
    await press(page, 'Withdraw')
    await cardWith(page, 'declined').waitFor()

    await as('sam').post(`/actions/${(await awaitApproval(280)).actionId}/reject`)
    await refresh(page)
    t.match(await cardWith(page, 'rejected').innerText(), 'Not approved')

    const { actionId, digest } = await awaitApproval(260)
    t.equal(await payments.refundedCents(user.tent.id), 0)
    await as('sam').post(`/actions/${actionId}/approve`, { digest })
    await cardWith(page, 'succeeded').waitFor()
    t.equal(await payments.refundedCents(user.tent.id), 26_000)
  })

  t.test('a duplicate is warned of; failed and unknown say whether anything happened', async (t) => {
    const user = await customer()
    await user.confirm(await user.refund(20))
    await user.refund(20)
    const page = await open(t, user)
    t.match(await cardWith(page, 'needs_confirmation').innerText(), 'Confirm only if you want it twice.')

    t.teardown(() => Object.assign(payments, { condition: 'working' }))
    payments.condition = 'declining'
    await press(page, 'Refund €20.00')
    t.match(await cardWith(page, 'failed').innerText(), 'The card issuer declined the refund. Nothing was done.')

    payments.condition = 'silent'
    await user.refund(30)
    await refresh(page)
    await press(page, 'Refund €30.00')
    t.match(await cardWith(page, 'unknown').innerText(), 'It may have gone through.')
    t.same(
      (await heard(page)).map(({ status }) => status),
      ['failed']
    )
  })

  t.test('an undo that is refused says why, and the receipt stays true', async (t) => {
    const user = await customer()
    const address = { street: 'Birch Lane 5', postalCode: '02100', city: 'Espoo' }
    await user.confirm(await user.propose('changeAddress', { orderId: user.kettle.id, address }))
    const page = await open(t, user)
    await setOrder(user.kettle.id, { status: 'delivered' })
    await press(page, 'Undo')
    t.match(await cardWith(page, 'succeeded').getByRole('alert').innerText(), 'already been delivered')
  })

  t.test('a bearer login works, and the card empties when it ends', async (t) => {
    const user = await customer()
    await user.cancel()
    const page = await tab(t)
    await page.addInitScript((bearer) => Object.assign(globalThis, { bearer }), user.token)
    await page.goto('/host')
    await press(page, 'Cancel the order')
    await cardWith(page, 'succeeded').waitFor()

    await page.evaluate(() => Object.assign(globalThis, { bearer: 'expired' }))
    await refresh(page)
    t.equal(await page.locator('article').count(), 0)
    t.match(await page.getByRole('alert').innerText(), 'Sign in')
    t.same((await heard(page)).at(-1), { name: 'login', stepUp: false })
  })

  t.test('an old draft is found behind many newer actions, which fold away', async (t) => {
    const user = await customer()
    await user.cancel()
    for (let euros = 1; euros <= 24; euros++) await user.refund(euros)
    const page = await open(t, user)
    t.match(await cardWith(page, 'needs_confirmation').locator('h3').allInnerTexts(), [/^Cancel/, /^Refund €24/])
    t.equal(await cardWith(page, 'superseded').count(), 3)
    await press(page, 'Show earlier (16)')
    t.equal(await cardWith(page, 'superseded').count(), 19)
    await refresh(page)
    t.equal(await cardWith(page, 'needs_confirmation').count(), 2)
  })
})

t.test('a draft expires by the server’s clock, whatever the device’s says', needsBrowser, async (t) => {
  const { customer, tab } = await startCardHost(t, { confirmationTtlSeconds: 8 })
  const user = await customer()
  const page = await tab(t, user)
  await page.clock.setSystemTime(Date.now() + 3_600_000)
  await page.goto('/host')
  await user.cancel()
  await refresh(page)
  t.match(await page.getByRole('timer').innerText(), /^0:0[1-9] left$/)
  t.match(await cardWith(page, 'expired').innerText(), 'Nothing was done.')
  t.equal(await page.getByRole('button').count(), 0)
  t.match(await heard(page), [{ name: 'settled', status: 'expired' }])
})
