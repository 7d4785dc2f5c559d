import t from 'tap'
import { Toolgate } from '#dist/plugins/decorator'
import { HOUR } from '#dist/src/base/time'
import { appendRows } from '../audit/log.js'
import { launchBrowser, needsBrowser } from '../support/browser.js'
import { loaded, openConsole, press, review } from './console/page.js'
import { startShop } from './console/shop.js'

const rowsOf = async (page) => {
  await page.getByRole('heading', { name: 'Calls', level: 1 }).waitFor()
  await loaded(page)
  return page.getByRole('table', { name: 'Calls' }).locator('tbody tr').allInnerTexts()
}

async function back(page) {
  await page.goBack()
  await page.getByRole('heading', { name: 'Calls', level: 1 }).waitFor({ state: 'detached' })
  await loaded(page)
}

t.test('from a figure to its calls', needsBrowser, async (t) => {
  const [shop, browser] = await Promise.all([startShop(t), launchBrowser(t)])
  const earlier = (hours, count, note) =>
    Array(count).fill({ at: Date.now() - hours * HOUR, tenant: 'northwind', tool: 'getOrder', duration: 9, ...note })
  await appendRows(Toolgate.servicesOf(shop.app.toolgate), [
    ...earlier(30, 2, { decision: 'refused', code: 'invalid_input' }),
    ...earlier(5, 3, { decision: 'refused', code: 'not_found', reason: 'missing' })
  ])
  // A new prompt makes the model invent a tool, and misname a field.
  for (const who of ['maria', 'tom', 'ilse', 'omar', 'yuki', 'pia']) {
    const chat = await shop.chat(who)
    await chat.call('track_parcel', {})
    await chat.call('getOrder', { order_id: shop.order(who).id })
  }
  const small = await shop.refund('maria', { cents: 5900 })
  await shop.refund('tom', { cents: 25_000 })
  const lastBar = async (page) => {
    const chart = page.getByRole('slider', { name: 'Calls' })
    const { width, height } = await chart.boundingBox()
    // The hour may have turned since the calls were made.
    await chart.press('End')
    if (/Refused 0/.test(await chart.getAttribute('aria-valuetext'))) await chart.press('ArrowLeft')
    const x = ((Number(await chart.getAttribute('aria-valuenow')) + 0.5) / 25) * width
    await chart.blur()
    return { chart, position: { x, y: height * 0.55 } }
  }

  await t.test('an operator clicks a spike, and reads what the model got wrong', async (t) => {
    const page = await openConsole(browser, shop, 'operator', 'overview')
    t.match(await page.locator('.tiles').innerText(), /Refused\s+15 was 2/)
    t.match(await page.locator('.age').innerText(), /^As of \d+ \w+ \d{4}, \d\d:\d\d:\d\d/)
    const { chart, position } = await lastBar(page)
    await chart.click({ position })
    const rows = await rowsOf(page)
    t.equal(rows.length, 12)
    t.equal(rows.filter((row) => /track_parcel No such tool/.test(row)).length, 6)
    t.equal(rows.filter((row) => /getOrder.*invalid_input · \/orderId, \/order_id/s.test(row)).length, 6)
    t.notMatch(await page.locator('main').innerText(), /maria|tom\b|order:/)

    const figures = [
      [page.locator('.tiles').getByRole('link', { name: '15', exact: true }), 15],
      [page.getByRole('link', { name: 'not_found · missing' }), 3],
      [page.getByRole('link', { name: 'invalid_input' }), 6],
      [page.getByRole('row', { name: 'No tool' }).getByRole('link').first(), 6],
      [page.getByRole('row', { name: 'refundOrder' }).getByRole('link').first(), 2]
    ]
    for (const [figure, count] of figures) {
      await back(page)
      await figure.click()
      t.equal((await rowsOf(page)).length, count, String(figure))
    }
    await page.getByText('More filters').click()
    await page.getByLabel('Rule', { exact: true }).fill('large')
    await press(page, 'Filter')
    await page.getByLabel('The rule’s result').waitFor()
    t.match(await rowsOf(page), { length: 1, 0: /large/ }, 'a narrower filter keeps the newest calls')
    t.same(page.faults, [])
  })

  await t.test('a bar opens by keyboard, and at the second tap', async (t) => {
    const page = await openConsole(browser, shop, 'analyst', 'overview', {
      viewport: { width: 375, height: 800 },
      hasTouch: true
    })
    const { chart, position } = await lastBar(page)
    await chart.tap({ position })
    t.match([page.url(), await page.locator('.legend').first().innerText()], [/#\/overview$/, /Refused 12/])
    await chart.tap({ position })
    t.equal((await rowsOf(page)).length, 12)
    await back(page)
    await chart.press('Home')
    while (!/Refused 3/.test(await chart.getAttribute('aria-valuetext'))) await chart.press('ArrowRight')
    await chart.press('Enter')
    t.equal((await rowsOf(page)).length, 3)
  })

  await t.test('the overview refreshes by itself', async (t) => {
    const page = await openConsole(browser, shop, 'analyst', 'tools')
    await page.clock.install()
    await page.getByRole('link', { name: 'Overview' }).click()
    await page.locator('.tiles').getByRole('link', { name: '15', exact: true }).waitFor()
    await (await shop.chat('lena')).call('find_store', {})
    await page.clock.fastForward(61_000)
    await t.resolves(page.locator('.tiles').getByRole('link', { name: '16', exact: true }).waitFor())
  })

  await t.test('Tools lists each rule with how often it applied, and what a trial would have changed', async (t) => {
    const page = await openConsole(browser, shop, 'operator', 'tools')
    const rule = (id) => page.getByRole('list', { name: 'Rules' }).getByRole('listitem').filter({ hasText: id })
    await rule('large').getByText('Applied to 1 call').waitFor()
    t.match(await rule('fraud').innerText(), /A flagged order is not refunded.*Refuses.*Internal.*Applied to 0 calls/s)
    t.match(
      await rule('medium').innerText(),
      /On trial.*Would have changed 1 call\. Would have added nothing to 1 call/s
    )
    await rule('medium').getByRole('link').first().click()
    t.match(await rowsOf(page), { length: 1, 0: /medium \(would change\)/ })
    await page.getByRole('button', { name: 'medium' }).click()
    await page.getByRole('dialog').getByText('A refund of €50 or more').waitFor()

    const support = await openConsole(browser, shop, 'support', 'tools')
    t.match(await support.getByRole('list', { name: 'Rules' }).innerText(), /€200 or more/)
    t.same([await support.getByText('Applied to').count(), await support.getByRole('alert').count()], [0, 0])
  })

  await t.test('an approver reads why, and an auditor the texts in force', async (t) => {
    const approver = await openConsole(browser, shop, 'approver', 'approvals')
    await review(approver)
    t.match(
      await approver.locator('.note').innerText(),
      /^Why it needs you\s+A refund of €200 or more needs a second person\.$/
    )
    const auditor = await openConsole(browser, shop, 'auditor', `audit?actionId=${small.actionId}&event=call`)
    await auditor.getByRole('table').getByRole('button').click()
    const medium = auditor.getByRole('dialog').getByRole('listitem').filter({ hasText: 'medium' })
    t.match(await medium.innerText(), /€50 or more.*Would have changed it/s)
  })
})
