import { join } from 'node:path'
import { cards, orders } from '#dist/examples/shop/db/tables'
import { startShop } from '../examples/start-shop.js'
import { axeViolations, launchBrowser } from '../support/browser.js'

// Somebody's chat page: nothing but the element, whose attributes come from the query.
const HOST_PAGE = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Chat</title>
<meta name="viewport" content="width=device-width"><link rel="icon" href="data:,">
<style>:root { color-scheme: light dark; font-family: system-ui, sans-serif } main { max-width: 28rem }</style>
<main><h1>Chat</h1><toolgate-confirm></toolgate-confirm></main>
<script>
  const card = document.querySelector('toolgate-confirm')
  for (const [name, value] of new URLSearchParams(location.search)) card.setAttribute(name, value)
  if (window.bearer) card.token = async () => window.bearer
  window.heard = []
  for (const name of ['settled', 'login']) {
    addEventListener('toolgate:' + name, ({ detail }) => heard.push({ name, ...detail }))
  }
</script>
<script type="module" src="/ai/confirm.js"></script>`

/** The shop's gate, a page that shows the card, and a browser. */
export async function startCardHost(t, options) {
  const browser = await launchBrowser(t)
  const shop = await startShop(t, { pages: { '/host': HOST_PAGE }, ...options })
  const models = await Promise.all(['1042', '1043', '1017'].map(shop.order))
  const statusOf = async ({ id }) => (await shop.order(id)).status
  let customers = 0

  /** A new customer with a chat and orders of their own, so that tests cannot disturb each other. */
  async function customer({ locale, remembered } = {}) {
    const userId = `customer-${++customers}`
    const first = 5000 + customers * 10
    const { accounts, db } = shop
    accounts.set(userId, { ...accounts.get('alice'), userId })
    await db.insert(cards).values({ id: userId, branch: 'north', customerId: userId, label: 'Visa •••• 4242' })
    const [kettle, backpack, tent] = await db
      .insert(orders)
      .values(models.map((model, index) => ({ ...model, id: `${first + index}`, customerId: userId, cardId: userId })))
      .returning({ id: orders.id })
    const user = shop.as(userId, { remembered })
    const chat = await user.chat({ locale })
    const propose = async (name, input) => (await chat.call(name, input)).body.actionId
    const cancel = (order = kettle) => propose('cancelOrder', { orderId: order.id })
    const refund = (euros) => propose('refundOrder', { orderId: tent.id, amountCents: euros * 100 })
    return { ...user, userId, chat, kettle, backpack, tent, propose, cancel, refund }
  }

  /** A tab of its own, with `who` logged in by cookie. It closes when `t` ends, and fails it on a script error. */
  async function tab(t, who, contextOptions) {
    const context = await browser.newContext({ baseURL: shop.url, ...contextOptions })
    t.teardown(() => context.close())
    if (who) await context.addCookies([{ name: 'shop', value: who.token, url: shop.url }])
    const page = await context.newPage()
    page.setDefaultTimeout(20_000)
    page.on('pageerror', (error) => t.error(error))
    return page
  }

  /** A tab that shows the customer's chat. */
  async function open(t, who, attributes = {}, contextOptions = {}) {
    const page = await tab(t, who, contextOptions)
    await page.goto(`/host?${new URLSearchParams({ 'session-id': who.chat.id, ...attributes })}`)
    await refresh(page)
    return page
  }

  return { ...shop, customer, statusOf, tab, open }
}

export const refresh = (page) => page.locator('toolgate-confirm').evaluate((card) => card.refresh())
export const cardWith = (page, status) => page.locator(`article[data-status=${status}]`)
export const planWith = (page, status) => page.locator(`[part~=plan][data-status=${status}]`)
export const press = (within, name) => within.getByRole('button', { name, exact: true }).click()
export const heard = (page) => page.evaluate(() => globalThis.heard)

/** The buttons are dimmed for a moment after each change, and then fade in. */
export const atRest = (page) =>
  page.locator('toolgate-confirm [aria-disabled=true]').first().waitFor({ state: 'detached' })

/** No serious accessibility violation and no sideways scroll, narrow and wide, light and dark. With SCREENSHOTS set, it saves pictures there. */
export async function checkEverySize(t, page, name) {
  await atRest(page)
  for (const [width, colorScheme] of [
    [375, 'light'],
    [375, 'dark'],
    [1440, 'dark'],
    [1440, 'light']
  ]) {
    await page.setViewportSize({ width, height: 900 })
    await page.emulateMedia({ colorScheme })
    t.same(await axeViolations(page), [], `${width} ${colorScheme}`)
    t.equal(await page.evaluate(() => document.documentElement.scrollWidth), width)
    if (!name || !process.env.SCREENSHOTS) continue
    const path = join(process.env.SCREENSHOTS, `${name.replaceAll(' ', '-')}-${width}-${colorScheme}.png`)
    await page.locator('main').screenshot({ path, animations: 'disabled' })
  }
}
