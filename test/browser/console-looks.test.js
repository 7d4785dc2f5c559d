// With SCREENSHOTS set to a folder, this also saves a picture of every state that it checks.
import { join } from 'node:path'
import t from 'tap'
import { axeViolations, launchBrowser, needsBrowser } from '../support/browser.js'
import { findChats, openConsole, press, readFirstChat, review, tabTo, visit } from './console/page.js'
import { startShop } from './console/shop.js'
import { busyMorning } from './console/stories.js'

t.setTimeout(300_000)

const dialog = (page) => page.getByRole('dialog').waitFor()

/** For each view, the steps that lead to its further states. */
const VIEWS = {
  Overview: [],
  Calls: [
    (page) =>
      page
        .getByRole('button', { name: 'large' })
        .first()
        .click()
        .then(() => page.getByRole('dialog').getByRole('list').waitFor())
  ],
  'Shadow report': [],
  Approvals: [review, (page) => press(page, 'Approve').then(() => dialog(page))],
  Handoffs: [
    (page) =>
      page
        .getByText(/^(Take|Open the chat)$/)
        .first()
        .click()
        .then(() => page.getByRole('log').waitFor())
  ],
  'Unknown outcomes': [(page) => press(page, 'Settle').then(() => dialog(page))],
  Chats: [(page) => findChats(page, 'maria', 'Ticket 5821: refund never came'), readFirstChat],
  'False claims': [readFirstChat],
  Modes: [],
  Rollback: [(page) => press(page, 'Dry run').then(() => page.getByText('Finished.').waitFor())],
  Revocations: [],
  'Audit log': [
    (page) =>
      page
        .getByRole('table')
        .getByRole('button')
        .last()
        .click()
        .then(() => dialog(page))
  ],
  'Access log': [],
  Privacy: [],
  Tools: []
}

t.test('every view', { ...needsBrowser, timeout: 300_000 }, async (t) => {
  const [shop, browser] = await Promise.all([startShop(t), launchBrowser(t)])
  await busyMorning(shop)

  async function check(page, name) {
    const { width } = page.viewportSize()
    for (const colorScheme of ['light', 'dark']) {
      await page.emulateMedia({ colorScheme })
      t.same(await axeViolations(page), [], `${name}, ${width} px, ${colorScheme}`)
      const file = `${name.replaceAll(' ', '-')}-${width}-${colorScheme}.png`.toLowerCase()
      const fullPage = !(await page.getByRole('dialog').count())
      if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, file), fullPage })
    }
    t.equal(await page.evaluate(() => document.documentElement.scrollWidth), width, 'no sideways scrolling')
    t.same([...page.faults, ...(await page.getByRole('alert').allTextContents())], [])
  }

  for (const width of [1440, 375]) {
    const options = { viewport: { width, height: 800 } }
    await check(await openConsole(browser, shop, undefined, '', options), 'Sign in')
    const page = await openConsole(browser, shop, 'lead', '', options)
    for (const [title, steps] of Object.entries(VIEWS)) {
      await visit(page, title)
      await check(page, title)
      for (const [index, step] of steps.entries()) {
        await step(page)
        await check(page, `${title} ${index + 2}`)
      }
      await page.keyboard.press('Escape')
    }
  }

  await t.test('the menu and the charts work by keyboard on a narrow screen', async (t) => {
    const page = await openConsole(browser, shop, 'analyst', 'tools', { viewport: { width: 375, height: 800 } })
    for (const control of [page.getByRole('button', { name: 'Menu' }), page.getByRole('link', { name: 'Overview' })]) {
      await tabTo(page, control)
      await page.keyboard.press('Enter')
    }
    await page.locator('h1:focus', { hasText: 'Overview' }).waitFor()
    const chart = page.getByRole('slider', { name: 'Calls' })
    await tabTo(page, chart)
    await page.keyboard.press('Home')
    t.match(await chart.getAttribute('aria-valuetext'), 'Accepted 0, Refused 0')
    await page.keyboard.press('ArrowRight')
    t.equal(await chart.getAttribute('aria-valuenow'), '1')
  })
})
