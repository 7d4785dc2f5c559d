import t from 'tap'
import { launchBrowser, needsBrowser } from '../support/browser.js'
import { agree, download, findChats, openConsole, press, readFirstChat, review, tabTo, visit } from './console/page.js'
import { startShop } from './console/shop.js'
import { complaint, leaveNote } from './console/stories.js'

t.setTimeout(300_000)

t.test('staff at work', needsBrowser, async (t) => {
  const [shop, browser] = await Promise.all([startShop(t), launchBrowser(t)])
  const open = async (t, who, path) => {
    const page = await openConsole(browser, shop, who, path)
    t.teardown(() => page.context().close())
    return page
  }

  await t.test('a second person approves, by keyboard alone; the requester cannot', async (t) => {
    const refund = await shop.refund('lead', { cents: 64_900 })
    const own = await open(t, 'lead', 'approvals')
    t.match(await own.getByRole('article').textContent(), 'your own request')
    t.equal(await own.getByRole('link', { name: 'Review' }).count(), 0)

    const page = await open(t, 'approver', 'approvals')
    t.match(await page.getByRole('article').textContent(), '€649.00')
    await tabTo(page, page.getByRole('link', { name: 'Review' }))
    await page.keyboard.press('Enter')
    const approve = page.getByRole('button', { name: 'Approve', exact: true })
    await tabTo(page, approve)
    await page.keyboard.press('Enter')
    await page.getByRole('dialog').waitFor()
    await page.keyboard.press('Escape')
    await page.locator('dialog').waitFor({ state: 'detached' })
    t.equal(await refund.status(), 'needs_approval')
    t.ok(await approve.evaluate((button) => button === document.activeElement), 'the focus comes back')

    await page.keyboard.press('Enter')
    await tabTo(page, page.getByRole('button', { name: 'Approve and run' }))
    await page.keyboard.press('Enter')
    await page.getByText('Nothing waits for approval').waitFor()
    t.equal(await refund.status(), 'succeeded')
    t.equal(refund.order.state, 'refunded')
  })

  await t.test('a rejection runs nothing, and an approval of changed facts is refused in plain sight', async (t) => {
    const [rejected, changed] = [
      await shop.refund('jonas', { cents: 30_000 }),
      await shop.refund('aino', { cents: 30_000 })
    ]
    const page = await open(t, 'approver', 'approvals')
    await review(page)
    await press(page, 'Reject')
    await agree(page, 'Reject it')
    t.equal(await rejected.status(), 'rejected')

    await review(page, `order ${changed.order.id}`)
    changed.order.cents = 90_000
    await press(page, 'Approve')
    await page
      .getByRole('button', { name: 'Approve and run' })
      .evaluate((button) => button.dispatchEvent(new MouseEvent('click', { detail: 2, cancelable: true })))
    t.equal(await changed.status(), 'needs_approval', 'the tail of a double click approves nothing')
    await press(page, 'Approve and run')
    t.match(await page.getByRole('dialog').getByRole('alert').textContent(), 'Out of date')
    t.same(await page.getByRole('dialog').getByRole('button').allTextContents(), ['Close'])
    t.same([rejected.order.state, changed.order.state], ['paid', 'paid'])
  })

  await t.test('a complaint is traced from the customer’s id to the words and the true outcome', async (t) => {
    const { actionId } = await complaint(shop, 'maria')
    const page = await open(t, 'support', 'chats')
    await findChats(page, ' maria ', 'Ticket 5821')
    await readFirstChat(page)
    const timeline = await page.getByRole('list', { name: 'Timeline' }).textContent()
    t.match(timeline, /came torn.*\[REDACTED:CARD\].*I have refunded €59\.00.*was not yet confirmed/s)
    t.notMatch(timeline, '4111 1111')
    t.match(await page.locator('.outcome').textContent(), 'It never ran: the customer declined.')
    t.notMatch(page.url(), /maria|Ticket/)

    await page.locator('.outcome .id').click()
    t.equal(await page.evaluate(() => String(getSelection())), actionId, 'a shortened id is selected whole')

    await page.goBack()
    await page.getByRole('table', { name: 'Chats found' }).waitFor()
    await page.goForward()
    await page.getByRole('list', { name: 'Timeline' }).waitFor()
    await page.reload()
    await page.getByLabel('Reason').fill('Second look')
    await press(page, 'Read the chat')
    await page.getByRole('list', { name: 'Timeline' }).waitFor()

    const auditor = await open(t, 'auditor', 'access')
    const rows = await auditor.locator('tbody tr').allTextContents()
    t.match(rows[0], /Timeline.*Second look/)
    t.equal(rows.filter((row) => /Search.*Ticket 5821/.test(row)).length, 1, 'going back is no second search')
  })

  await t.test('quality finds the chat by its source, and is not told whose it is', async (t) => {
    const page = await open(t, 'quality', 'chats')
    t.equal(await page.getByLabel('Customer id').count(), 0)
    await page.getByLabel('Source document').fill('returns-policy')
    await page.getByLabel('Reason').fill('Policy review')
    await press(page, 'Find chats')
    t.notMatch(await page.getByRole('table').textContent(), 'Customer')
    await readFirstChat(page)
    t.match(await page.locator('main').textContent(), 'I have refunded')
  })

  await t.test('a mode is switched after a confirmation, takes hold, and is lifted', async (t) => {
    const page = await open(t, 'operator', 'modes')
    await page.getByLabel('Tool', { exact: true }).selectOption('setDeliveryNote')
    await page.getByRole('radio', { name: /^Off/ }).check()
    await press(page, 'Review the switch')
    t.equal((await leaveNote(shop, 'olli')).status, 'succeeded', 'nothing changes before the confirmation')
    t.equal(await agree(page, 'Switch to off'), 'setDeliveryNote: set to off.')
    t.equal((await leaveNote(shop, 'olli')).status, 'refused')

    await page.getByRole('radio', { name: /^Shadow/ }).check()
    await press(page, 'Review the switch')
    await agree(page, 'Switch to shadow')
    t.equal((await leaveNote(shop, 'olli')).status, 'shadowed')
    await visit(page, 'Shadow report')
    t.match(await page.locator('main').textContent(), /setDeliveryNote.*Would run at once1/)

    await visit(page, 'Modes')
    await press(page, 'Lift')
    await agree(page, 'Switch to live')
    await page.getByText('Everything is live').waitFor()
    t.equal((await leaveNote(shop, 'olli')).status, 'succeeded')
  })

  await t.test('a rollback undoes what its dry run listed, over several pages, and nothing newer', async (t) => {
    const before = []
    for (let n = 0; n < 10; n++) before.push(await leaveNote(shop, `buyer-${n}`))
    const page = await open(t, 'operator', 'rollback')
    await press(page, 'Dry run')
    await page.getByText('Finished. Nothing has been changed.').waitFor()
    t.ok(before.every(({ order }) => order.note))
    const later = await leaveNote(shop, 'aino')

    await press(page, 'Roll back 12 actions')
    let pages = 0
    const limited = { status: 429, json: { code: 'rate_limited', detail: 'Too many requests.' } }
    await page.route('**/staff/rollback', (route) => (++pages === 2 ? route.fulfill(limited) : route.continue()))
    await agree(page, 'Undo 12 actions')
    await page.getByText(/^Finished\.\s*$/).waitFor()
    t.ok(before.every(({ order }) => !order.note))
    t.ok(later.order.note)
    t.equal(pages, 3, 'a rate limit only delays it')

    await page.getByLabel('Action id').fill(later.actionId)
    await press(page, 'Undo')
    await agree(page, 'Undo the action')
    t.notOk(later.order.note)
  })

  await t.test('an unknown outcome is handed off and settled', async (t) => {
    const refund = await shop.refund('petra', { bankHangsUp: true })
    const page = await open(t, 'lead', 'handoffs')
    await press(page, 'Take')
    await page.getByText('Taken byYou').waitFor()
    await press(page, 'Hand back')
    t.match(await page.getByRole('dialog').textContent(), 'outcome is still unknown')
    await agree(page, 'Close the handoff')
    await page.getByText('Nobody is waiting').waitFor()

    await visit(page, 'Unknown outcomes')
    await press(page, 'Settle')
    await page.getByRole('radio', { name: 'It happened' }).check()
    await page.getByLabel('Output as JSON').fill('{state')
    await press(page, 'Settle for good')
    t.match(await page.getByRole('alert').textContent(), 'not JSON')
    t.equal(await refund.status(), 'unknown')
    await page.getByLabel('Output as JSON').fill('{ "state": "refunded" }')
    t.equal(await agree(page, 'Settle for good'), 'Settled as succeeded.')
    t.equal(await refund.status(), 'succeeded')
  })

  await t.test('a halted chat is resumed; a revoked customer is shut out and restored', async (t) => {
    const chat = await shop.chat('timo')
    const look = (orderId) => chat.call('getOrder', { orderId })
    const { id } = shop.order('timo')
    for (let n = 0; n < 9; n++) await look(`missing-${n}`)
    t.equal((await look(id)).code, 'session_halted')
    const page = await open(t, 'lead', 'handoffs')
    await press(page, 'Resume')
    await agree(page, 'Resume the chat')
    t.equal((await look(id)).status, 'succeeded')

    await visit(page, 'Revocations')
    await page.getByLabel('User id').fill('timo')
    await press(page, 'Revoke')
    await agree(page, 'Revoke access')
    t.equal((await look(id)).status, 'refused')
    await press(page.getByRole('table'), 'Restore')
    await agree(page, 'Restore access')
    await page.getByText('Nobody is revoked').waitFor()
  })

  await t.test('the audit is paged, filtered by address and verified', async (t) => {
    const page = await open(t, 'auditor', 'audit')
    const table = page.getByRole('table')
    const first = await table.textContent()
    await press(page, 'Next page')
    await page.waitForURL(/cursor=/)
    await page.getByRole('button', { name: 'Previous page', disabled: false }).waitFor()
    t.not(await table.textContent(), first)
    await press(page, 'Previous page')
    await page.getByRole('button', { name: 'Previous page', disabled: true }).waitFor()
    t.equal(await table.textContent(), first)

    await page.getByLabel('Decision').selectOption('shadowed')
    await page.getByLabel('From').fill('2024-06-01T12:00')
    await press(page, 'Filter')
    await page.waitForURL(/decision=shadowed&from=2024-06-01T09%3A00/)
    await page.reload()
    await table.getByRole('button').click()
    t.match(await page.getByRole('dialog').textContent(), /Modeshadow.*Policy version/)
    await press(page, 'Close')
    t.equal(await page.getByLabel('From').inputValue(), '2024-06-01T12:00')
    t.equal(await page.getByLabel('Decision').inputValue(), 'shadowed')
    t.equal(JSON.parse(await download(page, 'Export JSONL')).decision, 'shadowed', 'the export follows the filters')

    await press(page, 'Verify the log')
    await page.getByText('The log is intact').waitFor()
    await page.getByText('Check against an earlier digest').click()
    await page.getByLabel('Earlier digest').fill(`999999-${'0'.repeat(32)}`)
    await press(page, 'Verify against it')
    t.match(await page.getByRole('alert').textContent(), 'has been altered', 'a digest that it does not reach')
    await page.goto(`${shop.url}#/audit?from=yesterday`)
    await page.reload()
    t.match(await page.getByRole('alert').textContent(), 'from')
  })

  await t.test('a person is exported, identified, held and at last erased', async (t) => {
    const page = await open(t, 'privacy', 'privacy')
    await page.getByLabel('User id').fill('maria')
    for (const field of await page.getByLabel('Reason').all()) await field.fill('Request 77')
    const { pseudonym, sessions } = JSON.parse(await download(page, 'Export'))
    t.match(JSON.stringify(sessions), 'came torn')
    await page.getByLabel('Pseudonym').fill(pseudonym)
    await press(page, 'Identify')
    t.match(await page.getByRole('dialog').textContent(), 'maria')
    await press(page, 'Close')

    const erase = async (again) => {
      await press(page, 'Erase')
      await page.getByLabel('Type the user id again').fill(again)
    }
    const refused = async (again) => {
      await erase(again)
      await press(page, 'Erase for good')
      const said = await page.getByRole('alert').textContent()
      await page.keyboard.press('Escape')
      return said
    }
    t.match(await refused('mario'), 'Nothing was erased')
    await press(page, 'Place hold')
    await agree(page, 'Place the hold')
    t.match(await page.getByRole('table').textContent(), pseudonym)
    t.match(await refused('maria'), /hold/)
    await press(page, 'Release hold')
    await agree(page, 'Release the hold')
    await erase('maria')
    t.match(await agree(page, 'Erase for good'), 'Erased 1 chat, 2 turns and 1 action.')
  })
})
