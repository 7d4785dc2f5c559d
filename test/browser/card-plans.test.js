// With SCREENSHOTS set to a folder, this also saves pictures of the states that it checks.
import t from 'tap'
import { pack } from '#dist/examples/shop/db/orders'
import { needsBrowser } from '../support/browser.js'
import { cardWith, checkEverySize, heard, planWith, press, refresh, startCardHost } from './card-host.js'

t.setTimeout(needsBrowser.timeout)

t.test('the card, with several drafts', needsBrowser, async (t) => {
  const { customer, open, as, db, payments, statusOf } = await startCardHost(t)
  const statuses = (user) => Promise.all([user.kettle, user.backpack].map(statusOf))
  const step = (page, index) => page.locator('li').nth(index)

  t.test('they are one list, from which one can be dropped, and one press does the rest', async (t) => {
    const user = await customer()
    await user.cancel()
    const page = await open(t, user)
    t.notMatch(await page.locator('[part=list]').innerText(), /requests|All or nothing/, 'one draft is no list')
    await checkEverySize(t, page, 'one draft')
    await user.refund(20)
    await user.cancel(user.backpack)
    await refresh(page)
    const list = planWith(page, 'needs_confirmation')
    t.match(await list.innerText(), /\d:\d\d left.*3 requests.*kettle.*€20\.00.*backpack.*done one by one/s)
    t.equal(await page.locator('[name=confirm]').count(), 1)
    await checkEverySize(t, page, 'three drafts')

    await press(step(page, 1), 'Decline')
    await cardWith(page, 'declined').waitFor()
    t.match(await list.innerText(), /2 requests.*All or nothing/s)
    await press(page, 'Confirm 2 requests')
    await planWith(page, 'succeeded').waitFor()
    t.same([...(await statuses(user)), await payments.refundedCents(user.tent.id)], ['cancelled', 'cancelled', 0])
    t.same(
      (await heard(page)).map(({ status }) => status),
      ['declined', 'succeeded', 'succeeded']
    )
    await checkEverySize(t, page, 'plan done')
  })

  t.test('if a price has moved, nothing is done, and the others ask again', async (t) => {
    const user = await customer()
    await user.cancel()
    await user.refund(20)
    await user.cancel(user.backpack)
    const page = await open(t, user)
    await pack(db, user.backpack.id)
    await press(page, 'Confirm 3 requests')
    t.match(await cardWith(page, 'stale').innerText(), 'The details changed, so nothing was done.')
    t.match(await planWith(page, 'needs_confirmation').innerText(), 'An earlier confirmation changed nothing')
    t.same(await statuses(user), ['placed', 'packed'])
    await checkEverySize(t, page, 'plan not started')
  })

  t.test('if a step fails midway, it says what stands, and offers its Undo', async (t) => {
    const user = await customer()
    const first = await user.cancel()
    const refund = await user.refund(20)
    await user.cancel(user.backpack)
    const page = await open(t, user, { receipts: 1 })
    t.teardown(() => Object.assign(payments, { condition: 'working' }))
    payments.condition = 'declining'
    await press(page, 'Confirm 3 requests')
    const text = await planWith(page, 'partly_done').innerText()
    t.match(text, /Only partly done.*Done.*Undo.*Failed.*declined the refund\. This one was not done.*Not done/s)
    t.notMatch(text, /nothing was done/i)
    t.same(await statuses(user), ['cancelled', 'placed'])
    await checkEverySize(t, page, 'plan partly done')

    const alone = await open(t, user, { 'action-id': refund })
    t.match(await cardWith(alone, 'failed').innerText(), /This one was not done.*Not all that you confirmed/s)
    await press(page, 'Undo')
    await cardWith(page, 'undone').waitFor()
    t.match((await heard(page)).at(-1), { actionId: first, status: 'undone' })
  })

  t.test('a refused press names its draft; then all wait for one approval', async (t) => {
    const user = await customer({ remembered: true })
    await user.cancel()
    const id = await user.refund(260)
    const page = await open(t, user, { 'login-url': '/login' })
    t.match(await page.locator('[part=terms]').innerText(), 'Nothing starts until our staff have approved.')
    await press(page, 'Confirm 2 requests')
    t.match(await page.getByRole('alert').innerText(), /^Refund €260\.00 .*: For your security/)
    t.same(await heard(page), [{ name: 'login', stepUp: true }])
    await checkEverySize(t, page, 'plan refused')

    await page.request.post('/login', { data: { userId: user.userId } })
    await press(page, 'Confirm 2 requests')
    await planWith(page, 'needs_approval').waitFor()
    t.equal(await statusOf(user.kettle), 'placed')
    await checkEverySize(t, page, 'plan awaits approval')
    await as('sam').post(`/actions/${id}/approve`, { digest: (await user.get(`/actions/${id}`)).body.digest })
    await planWith(page, 'succeeded').waitFor()
  })

  t.test('a press whose answer is lost is looked up, and covers no draft that came after it', async (t) => {
    const user = await customer()
    await user.cancel()
    await user.cancel(user.backpack)
    const page = await open(t, user)
    await page.route('**/confirm', (route) => route.abort(), { times: 1 })
    await press(page, 'Confirm 2 requests')
    t.match(await page.getByRole('alert').innerText(), 'No answer came')
    await page.route('**/confirm', async (route) => {
      await user.refund(20)
      await route.fetch()
      await route.abort()
    })
    await press(page, 'Confirm 2 requests')
    await planWith(page, 'succeeded').waitFor()
    await page.getByRole('button', { name: 'Refund €20.00' }).waitFor()
    t.same([await page.getByRole('alert').count(), await payments.refundedCents(user.tent.id)], [0, 0])
  })

  t.test('a withdrawn draft and the latest receipt stay in view', async (t) => {
    const user = await customer()
    await user.confirm(await user.cancel(user.backpack))
    await user.propose('withdraw_draft', { actionId: await user.cancel() })
    for (const euros of [1, 2, 3]) await user.refund(euros)
    const page = await open(t, user, { receipts: 1 })
    t.same(await page.locator('[part=status]').allInnerTexts(), [
      'Done',
      'Withdrawn by the assistant',
      'Replaced by a newer request',
      'Please confirm'
    ])
    await checkEverySize(t, page, 'withdrawn')
  })

  t.test('a plan shows whole, even if the page of actions ends in the middle of it', async (t) => {
    const user = await customer()
    await user.cancel()
    await user.cancel(user.backpack)
    await user.post('/actions/confirm', {
      actions: (await user.get('/actions')).body.items.map(({ actionId, digest }) => ({ actionId, digest }))
    })
    for (let euros = 1; euros <= 19; euros++) await user.refund(euros)
    const page = await open(t, user)
    t.equal(await planWith(page, 'succeeded').getByRole('button', { name: 'Undo' }).count(), 2)
  })

  t.test('it speaks Finnish and Russian', async (t) => {
    for (const [lang, button, terms, done] of [
      ['fi', 'Vahvista 2 pyyntöä', 'Kaikki tai ei mitään', 'Valmis'],
      ['ru', 'Подтвердить все (2)', 'Всё или ничего', 'Выполнено']
    ]) {
      const user = await customer({ locale: lang })
      await user.cancel()
      await user.cancel(user.backpack)
      const page = await open(t, user, { lang })
      t.match(await page.locator('[part=terms]').innerText(), terms)
      await checkEverySize(t, page, `drafts ${lang}`)
      await press(page, button)
      t.match(await planWith(page, 'succeeded').innerText(), done)
    }
  })
})
