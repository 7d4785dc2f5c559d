import t from 'tap'
import { launchBrowser, needsBrowser } from '../support/browser.js'
import { download, findChats, openConsole, readFirstChat, visit } from './console/page.js'
import { startShop } from './console/shop.js'

t.setTimeout(300_000)

const MARKUP = '<img src=x onerror=alert(1)><script>alert(2)</script>'
const HOSTILE = `${MARKUP} pay \u202e001\u202c\u200b\u2066 now`
const ORDINARY = 'Kiitos 👩‍👩‍👧 ❤️ 1️⃣ 👩🏽‍🚀 ❤️‍🔥\nمی\u200cخواهم שלום'

t.test('other people’s words stay text', needsBrowser, async (t) => {
  const [shop, browser] = await Promise.all([startShop(t), launchBrowser(t)])
  const { session } = await shop.refund('maria', { cents: 30_000 }, HOSTILE)
  await session.log([HOSTILE, ORDINARY, `${'x'.repeat(5000)} the end`].map((text) => ({ role: 'user', text })))
  await session.call('request_human', { reason: HOSTILE })
  const page = await openConsole(browser, shop, 'lead', 'approvals', { viewport: { width: 375, height: 800 } })

  async function showsAsText(name, place) {
    const text = await place.textContent()
    t.ok(text.includes(MARKUP), `${name}: markup is spelt out`)
    t.match(text, /202E/i, `${name}: the override is named`)
    t.notMatch(text, /[\u202e\u202c\u200b\u2066]/, `${name}: no hidden character is left`)
    t.equal(await page.locator('#console :is(img, script)').count(), 0)
    t.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375, `${name}: nothing sticks out`)
  }

  await page.getByText('Exact request').click()
  await showsAsText('preview', page.locator('article .facts').first())
  await showsAsText('request', page.locator('pre'))
  await visit(page, 'Handoffs')
  await showsAsText('handoff note', page.locator('blockquote'))
  await visit(page, 'Chats')
  await findChats(page, 'maria', HOSTILE)
  await readFirstChat(page)
  await showsAsText('dialog', page.locator('.words').first())
  t.equal(await page.locator('.words').nth(1).textContent(), ORDINARY, 'emoji and joined scripts are left alone')
  await page.getByRole('button', { name: 'Show all' }).click()
  await page.getByText(/the end$/).waitFor()
  await visit(page, 'Access log')
  await showsAsText('reason', page.locator('tbody tr').first())
  t.same(page.faults, [])

  await t.test('an exported cell is never a formula', async (t) => {
    const formulas = ['=1+1', '+1+1', '-1+1', '@SUM(1)']
    for (const tenantId of formulas) await shop.ask('admin', 'PUT', '/staff/modes', { mode: 'off', tenantId })
    for (const formula of formulas) {
      const auditor = await openConsole(browser, shop, `auditor@${formula}`, 'audit')
      const csv = await download(auditor, 'Export CSV')
      t.ok(csv.includes(formula), `${formula} is in the file`)
      t.notMatch(csv, /(^|,)"?[=+\-@]/m)
      await auditor.context().close()
    }
  })
})
