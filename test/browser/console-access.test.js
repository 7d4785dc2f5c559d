import { gzipSync } from 'node:zlib'
import t from 'tap'
import { launchBrowser, needsBrowser } from '../support/browser.js'
import { loaded, openConsole, press, visit } from './console/page.js'
import { startShop } from './console/shop.js'

t.setTimeout(300_000)

const loginUrl = '/login?from="><b>&$&'
const shop = await startShop(t, { prefix: '/console/deep/ai', loginUrl })

t.test('the page is small, unframeable and under a strict policy', async (t) => {
  const response = await fetch(shop.url)
  const policy = response.headers.get('content-security-policy')
  t.match(policy, "default-src 'none'")
  t.match(policy, "frame-ancestors 'none'")
  t.notMatch(policy, /unsafe|\*|http/)
  t.ok(gzipSync(await response.text()).length < 100_000)
})

t.test('in a browser', needsBrowser, async (t) => {
  const browser = await launchBrowser(t)
  const views = (page) => page.getByRole('navigation', { name: 'Views' }).getByRole('link').allTextContents()

  await t.test('each role gets its own views, and they load', async (t) => {
    const operating = [
      'Overview',
      'Calls',
      'Shadow report',
      'Unknown outcomes',
      'False claims',
      'Modes',
      'Rollback',
      'Revocations'
    ]
    const expected = {
      approver: ['Approvals'],
      support: ['Handoffs', 'Chats'],
      quality: ['Chats', 'False claims'],
      auditor: ['Audit log', 'Access log'],
      privacy: ['Privacy'],
      analyst: ['Overview', 'Calls', 'Shadow report', 'False claims'],
      operator: operating,
      admin: operating
    }
    for (const [role, titles] of Object.entries(expected)) {
      const page = await openConsole(browser, shop, role)
      t.same(await views(page), [...titles, 'Tools'], role)
      for (const title of await views(page)) {
        await visit(page, title)
        t.same(await page.getByRole('alert').allTextContents(), [], `${role}: ${title}`)
      }
      t.same(page.faults, [])
      await page.context().close()
    }
  })

  await t.test('an address that leads nowhere says why', async (t) => {
    const page = await openConsole(browser, shop, 'analyst', 'audit')
    t.match(await page.locator('main').textContent(), 'needs the role toolgate:auditor')
    await page.goto(`${shop.url}/#/nothing`)
    await loaded(page)
    t.equal(await page.locator('h1').textContent(), 'No such page', 'also with a trailing slash')
  })

  await t.test('a customer is told that the console is not for them', async (t) => {
    const page = await openConsole(browser, shop, 'maria')
    t.match(await page.getByRole('alert').textContent(), 'no staff access')
  })

  await t.test('a visitor is offered the login page, or pastes a token', async (t) => {
    const page = await openConsole(browser, shop, undefined, 'audit')
    const login = new URL(await page.getByRole('link', { name: 'login page' }).getAttribute('href'))
    t.equal(login.searchParams.get('from'), '"><b>')
    t.equal(login.searchParams.get('returnTo'), '/console/deep/ai/console#/audit')
    const urls = []
    page.on('request', (request) => urls.push(request.url()))
    const paste = (token) =>
      page
        .getByLabel('Access token')
        .fill(token)
        .then(() => press(page, 'Sign in with the token'))

    await paste('eyJhbGci…')
    await page.getByText('not a whole token').waitFor()
    await paste('wrong')
    await page.getByText('The token was refused').waitFor()
    await paste(' "Bearer token-of-auditor" ')
    await page.getByRole('heading', { name: 'Audit log' }).waitFor()
    t.notMatch([...urls, page.url()].join(), 'token-of')

    await press(page, 'Sign out')
    await page.getByRole('heading', { name: 'Sign in' }).waitFor()
    t.equal(await page.evaluate(() => sessionStorage.length), 0)
  })

  await t.test('the host can leave a token, and a login that ends takes the data off the screen', async (t) => {
    const page = await openConsole(browser, shop)
    await page.goto(`${shop.origin}/a-page-of-the-host`)
    await page.evaluate((url) => {
      sessionStorage.setItem('toolgate:token', 'token-of-approver')
      location.assign(url)
    }, shop.url)
    await page.waitForURL(/approvals/)
    await loaded(page)
    t.same(await views(page), ['Approvals', 'Tools'])
    await page.evaluate(() => sessionStorage.setItem('toolgate:token', 'lapsed'))
    await press(page, 'Refresh')
    t.match(await page.getByRole('alert').textContent(), 'Your login has ended')
    t.same(await views(page), [])
  })

  await t.test('a view shows that it is loading, that it failed, and that it is empty', async (t) => {
    const page = await openConsole(browser, shop, 'approver', 'tools')
    const held = new Promise((resolve) => void page.route('**/staff/approvals', resolve, { times: 1 }))
    await page.getByRole('link', { name: 'Approvals' }).click()
    await page.getByText('Loading…').waitFor()
    await (await held).abort()
    t.match(await page.getByRole('alert').textContent(), 'could not be reached')
    await press(page, 'Try again')
    await page.getByText('Nothing waits for approval').waitFor()
  })
})
