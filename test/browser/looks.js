import { join } from 'node:path'
import { axeViolations } from '../support/browser.js'
import { atRest } from './card-host.js'

const PHONE = { width: 375, height: 800 }

/** No serious accessibility violation and no sideways scroll on a phone in the dark. With SCREENSHOTS set, it saves a picture there. */
export async function checkPhone(t, page, name) {
  await atRest(page)
  const before = page.viewportSize()
  await page.setViewportSize(PHONE)
  await page.emulateMedia({ colorScheme: 'dark' })
  t.same(await axeViolations(page), [], name)
  t.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.width, 'no sideways scrolling')
  if (process.env.SCREENSHOTS) {
    const path = join(process.env.SCREENSHOTS, `${name.replaceAll(' ', '-')}.png`)
    await page.screenshot({ path, fullPage: !(await page.getByRole('dialog').count()) })
  }
  await page.setViewportSize(before)
}
