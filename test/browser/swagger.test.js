import t from 'tap'
import { startShop } from '../examples/start-shop.js'
import { launchBrowser, needsBrowser } from '../support/browser.js'

t.setTimeout(needsBrowser.timeout)

async function authorize(page, scheme, token) {
  await page.locator('.auth-wrapper .authorize').click()
  const form = page.locator('.auth-container', { has: page.locator('code', { hasText: scheme }) })
  await form.getByRole('textbox').fill(token)
  await form.getByText('Authorize', { exact: true }).click()
  await form.getByRole('button', { name: 'Close' }).click()
}

/** Sends the example that the document offers. */
async function tryOut(page, operationId, id) {
  const operation = page.locator(`.opblock[id$="-${operationId}"]`)
  await operation.locator('.opblock-summary-control').click()
  await operation.getByRole('button', { name: 'Try it out' }).click()
  if (id) await operation.locator('[data-param-name=id] input').fill(id)
  await operation.getByRole('button', { name: 'Execute' }).click()
  return JSON.parse(await operation.locator('.live-responses-table .highlight-code pre').innerText())
}

t.test('Swagger UI', needsBrowser, async (t) => {
  const { url, tokenFor } = await startShop(t)
  // Second, so that it closes first: the shop would wait for a connection that it opened and never used.
  const browser = await launchBrowser(t)

  await t.test('opens a chat and calls a tool, with the token that `npm start` prints', async (t) => {
    const page = await browser.newPage()
    const origins = new Set()
    page.on('request', (request) => request.url().startsWith('http') && origins.add(new URL(request.url()).origin))
    await page.goto(`${url}/ai/docs`)
    await authorize(page, 'login', tokenFor('alice'))
    await authorize(page, 'agentToken', (await tryOut(page, 'openSession')).token)
    t.match(await tryOut(page, 'getOrderStatus'), { status: 'succeeded', output: { id: '1042', status: 'placed' } })
    t.same([...origins], [url])

    await page.reload()
    const draft = await tryOut(page, 'cancelOrder')
    t.match(draft, { status: 'needs_confirmation' }, 'a reload keeps the agent token')
    t.match(await tryOut(page, 'getAction', draft.actionId), { digest: /./ }, 'and the login')
    t.same(await page.evaluate(() => Object.keys(localStorage)), [], 'neither outlasts the tab')

    await page.locator('.auth-wrapper .authorize').click()
    await page.getByText('Logout', { exact: true }).first().click()
    await page.reload()
    t.match(await tryOut(page, 'listActions'), { code: 'unauthenticated' }, 'a login that was removed stays so')
  })

  await t.test('its examples work where a filter, an optional field or the credential could spoil them', async (t) => {
    const page = await browser.newPage()
    await page.goto(`${url}/ai/docs`)
    await authorize(page, 'login', tokenFor('alice'))
    const { token, sessionId } = await tryOut(page, 'openSession')
    await authorize(page, 'agentToken', token)
    const { status, actionId } = await tryOut(page, 'refundOrder')
    t.equal(status, 'needs_confirmation')
    t.match(await tryOut(page, 'listActions'), { items: [{ actionId }] })
    t.match(await tryOut(page, 'mcp'), { id: 1, result: { tools: [{ name: /./ }] } })
    t.match(await tryOut(page, 'requestHandoff'), { sessionId, status: 'open' })
  })

  await t.test('reads an action as the user, with a cookie login', async (t) => {
    const page = await browser.newPage()
    await page.request.post(`${url}/login`, { data: { userId: 'alice' } })
    await page.goto(`${url}/ai/docs`)
    await authorize(page, 'agentToken', (await tryOut(page, 'openSession')).token)
    const { actionId } = await tryOut(page, 'changeAddress')
    t.match(await tryOut(page, 'getAction', actionId), { actionId, digest: /./ })
    t.match(await tryOut(page, 'listOrders'), { status: 'succeeded' }, 'tools still get the agent token')
  })
})
