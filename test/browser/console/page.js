import { readFile } from 'node:fs/promises'

/** Resolves once the view has its data. */
export const loaded = (page) =>
  page.waitForFunction(() => document.querySelector('h1') && !document.querySelector('.loading, [aria-busy=true]'))

/**
 * Opens the console in a browser profile of its own, with `who`'s login cookie.
 * `page.faults` collects script errors, policy violations and requests to any other origin.
 */
export async function openConsole(browser, shop, who, path = '', options = {}) {
  const context = await browser.newContext({
    viewport: { width: 1440, height: 900 },
    locale: 'en-GB',
    timezoneId: 'Europe/Helsinki',
    ...options
  })
  context.setDefaultTimeout(15_000)
  if (who) await context.addCookies([{ name: 'login', value: who, url: shop.origin }])
  const page = await context.newPage()
  page.faults = []
  page.on('pageerror', (error) => page.faults.push(error.message))
  page.on('console', (line) => /Content Security|Trusted/.test(line.text()) && page.faults.push(line.text()))
  page.on('request', (request) => new URL(request.url()).origin === shop.origin || page.faults.push(request.url()))
  await page.goto(`${shop.url}#/${path}`)
  await loaded(page)
  return page
}

/** Gives a function that opens the console for the length of one test. */
export const consoleOpener = (browser, shop) => async (t, who, path) => {
  const page = await openConsole(browser, shop, who, path)
  t.teardown(() => page.context().close())
  return page
}

export async function visit(page, title) {
  const menu = page.getByRole('button', { name: 'Menu' })
  if (await menu.isVisible()) await menu.click()
  await page.getByRole('navigation', { name: 'Views' }).getByRole('link', { name: title }).click()
  await page.getByRole('heading', { name: title, level: 1 }).waitFor()
  await loaded(page)
}

export const press = (scope, name) => scope.getByRole('button', { name, exact: true }).click()

/** Presses the dialog's button, and resolves to what the console then announces. */
export async function agree(page, button) {
  await press(page.getByRole('dialog'), button)
  await page.locator('dialog').waitFor({ state: 'detached' })
  await loaded(page)
  return page.locator('.toast').textContent()
}

/** Presses the dialog's button, and resolves to why the dialog stays up, having called `look` and closed it. */
export async function caveatOf(page, button, look) {
  const dialog = page.getByRole('dialog')
  await press(dialog, button)
  const said = await dialog.getByRole('alert').textContent()
  await look?.()
  await press(dialog, 'Close')
  await page.locator('dialog').waitFor({ state: 'detached' })
  return said
}

/** Opens an approval from the queue: the first, or the one whose card has these words. */
export async function review(page, hasText) {
  await page.getByRole('article').filter({ hasText }).getByRole('link', { name: 'Review' }).first().click()
  await page.getByRole('log').waitFor()
}

export async function download(page, button) {
  const [file] = await Promise.all([page.waitForEvent('download'), press(page, button)])
  return readFile(await file.path(), 'utf8')
}

export async function findChats(page, userId, reason) {
  await page.getByLabel('Customer id').fill(userId)
  await page.getByLabel('Reason').fill(reason)
  await press(page, 'Find chats')
  await page.getByRole('table', { name: 'Chats found' }).waitFor()
}

export async function readFirstChat(page) {
  await page.getByRole('link', { name: 'Read', exact: true }).first().click()
  await page.getByRole('list', { name: 'Timeline' }).waitFor()
}

/** Presses Tab until `target` has the focus; throws if the keyboard cannot get there. */
export async function tabTo(page, target) {
  await target.waitFor()
  for (let presses = 0; presses < 60; presses++) {
    if (await target.evaluate((element) => element === document.activeElement)) return
    await page.keyboard.press('Tab')
  }
  throw new Error(`Tab never reaches ${target}`)
}
