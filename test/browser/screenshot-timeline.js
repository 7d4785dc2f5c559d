// Regenerates docs/images/timeline.png: npm run build && node test/browser/screenshot-timeline.js
import { fileURLToPath } from 'node:url'
import { launchBrowser } from '../support/browser.js'
import { findChats, openConsole, readFirstChat } from './console/page.js'
import { startShop } from './console/shop.js'
import { complaint } from './console/stories.js'

const [shop, browser] = await Promise.all([startShop(), launchBrowser()])
try {
  await complaint(shop, 'maria')
  const page = await openConsole(browser, shop, 'support', 'chats', { viewport: { width: 1240, height: 800 } })
  await findChats(page, 'maria', 'Ticket 5821: refund never came')
  await readFirstChat(page)
  const { x, y, width, height } = await page.locator('.story').boundingBox()
  await page.screenshot({
    path: fileURLToPath(new URL('../../docs/images/timeline.png', import.meta.url)),
    clip: { x: x - 12, y: y - 12, width: width + 24, height: height + 24 }
  })
} finally {
  await Promise.all([browser.close(), shop.close()])
}
