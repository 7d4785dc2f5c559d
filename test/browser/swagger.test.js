import t from 'tap'
import { startShop } from '../examples/start-shop.js'
import { launchBrowser, needsBrowser } from '../support/browser.js'

t.setTimeout(needsBrowser.timeout)

t.test('Swagger UI opens a chat and calls a tool, with the token that `npm start` prints', needsBrowser, async (t) => {
  const { url, tokenFor } = await startShop(t)
  // Second, so that it closes first: the shop would wait for a connection that it opened and never used.
  const browser = await launchBrowser(t)
  const page = await browser.newPage()
  const origins = new Set()
  page.on('request', (request) => request.url().startsWith('http') && origins.add(new URL(request.url()).origin))
  await page.goto(`${url}/ai/docs`)

  async function authorize(scheme, token) {
    await page.locator('.auth-wrapper .authorize').click()
    const form = page.locator('.auth-container', { has: page.locator('code', { hasText: scheme }) })
    await form.getByRole('textbox').fill(token)
    await form.getByText('Authorize', { exact: true }).click()
    await form.getByRole('button', { name: 'Close' }).click()
  }

  /** Sends the example that the document offers. */
  async function tryOut(operationId) {
    const operation = page.locator(`.opblock[id$="-${operationId}"]`)
    await operation.locator('.opblock-summary-control').click()
    await operation.getByRole('button', { name: 'Try it out' }).click()
    await operation.getByRole('button', { name: 'Execute' }).click()
    return JSON.parse(await operation.locator('.live-responses-table .highlight-code pre').innerText())
  }

  await authorize('login', tokenFor('alice'))
  await authorize('agentToken', (await tryOut('openSession')).token)
  t.match(await tryOut('getOrderStatus'), { status: 'succeeded', output: { id: '1042', status: 'placed' } })
  t.match(await tryOut('cancelOrder'), { status: 'needs_confirmation', preview: { title: 'Cancel order 1042' } })
  t.same([...origins], [url])
})
