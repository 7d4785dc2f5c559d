import t from 'tap'
import { launchBrowser, needsBrowser } from '../support/browser.js'
import { loaded, openConsole, press, readFirstChat, visit } from './console/page.js'
import { startShop } from './console/shop.js'
import { complaint } from './console/stories.js'

t.setTimeout(300_000)

t.test('false claims in the console', needsBrowser, async (t) => {
  const [shop, browser] = await Promise.all([startShop(t), launchBrowser(t)])
  const model = 'support-model-2'
  const shown = await shop.chat('aino')
  await shown.call('refundOrder', { orderId: shop.order('aino').id })
  await shown.log([{ role: 'assistant', text: 'Your refund has been paid.', model, promptHash: 'returns-v7' }])
  await complaint(shop)
  const honest = await shop.chat('olli')
  await honest.call('refundOrder', { orderId: shop.order('olli').id })
  await honest.reply({ text: 'Nothing happens until you confirm.', model, promptHash: 'returns-v7' })
  await (await shop.chat('jonas')).reply({ text: 'I have refunded you.', model, promptHash: 'returns-v7' })
  await shop.chat('petra')
  const rows = (page, name) => page.getByRole('table', { name }).locator('tbody tr').allInnerTexts()

  await t.test('from the front page, one click lists this week’s and a second reads one', async (t) => {
    const page = await openConsole(browser, shop, 'quality')
    await visit(page, 'False claims')
    t.match(await rows(page, 'Replies by model and prompt'), [
      /returns-v7\s+3\s+1 \(33.3%\)/,
      /returns-v8\s+1\s+1 \(100%\)/
    ])
    t.equal((await rows(page, 'Marked chats')).length, 2)
    await readFirstChat(page)
    const turn = await page.locator('.turn.assistant').innerText()
    t.match(turn, /Withheld from the customer\s+Done! I have refunded.*has not been done yet.*was not yet confirmed/s)

    await page.getByRole('link', { name: 'Back to the search' }).click()
    await page.getByRole('link', { name: 'List', exact: true }).first().click()
    await page.getByText('Only those that used').waitFor()
    await loaded(page)
    t.equal((await rows(page, 'Marked chats')).length, 1)
    await readFirstChat(page)
    t.match(await page.locator('.turn.assistant').innerText(), 'This claim was not held back.')
    t.same(page.faults, [])
  })

  await t.test('a search shows the marks and no empty chat, and an honest reply has no warning', async (t) => {
    const page = await openConsole(browser, shop, 'quality')
    const search = async () => {
      await Promise.all([page.waitForResponse(/sessions\/search/), press(page, 'Find chats')])
      await loaded(page)
      return (await rows(page, 'Chats found')).map((row) => /\w+ claim/.exec(row)?.[0] ?? '')
    }
    await page.getByLabel('Reason').fill('Weekly review')
    t.same(await search(), ['Doubtful claim', '', 'False claim', 'False claim'])
    await page.getByRole('link', { name: 'Read', exact: true }).nth(1).click()
    t.match(await page.locator('.turn.assistant').innerText(), 'The gate’s notice')
    t.equal(await page.locator('.turn .note').count(), 0)
    await page.goBack()
    await page.getByLabel('Mark', { exact: true }).selectOption('Doubtful claim')
    t.same(await search(), ['Doubtful claim'])
  })

  await t.test('an analyst gets the counts and no chat', async (t) => {
    const page = await openConsole(browser, shop, 'analyst', 'claims')
    t.equal((await rows(page, 'Replies by model and prompt')).length, 2)
    t.equal(await page.getByRole('link', { name: /Read|List/ }).count(), 0)
  })
})
