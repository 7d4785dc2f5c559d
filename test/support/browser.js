import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import axe from 'axe-core'
import { chromium } from 'playwright-core'

const MISSING = 'Chromium was not found: install it, or set CHROMIUM_PATH'
const executablePath =
  process.env.CHROMIUM_PATH ||
  (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => ['chromium', 'chromium-browser'].map((name) => join(folder, name)))
    .find(existsSync)

/** Options for a test that needs a browser: `t.test(name, needsBrowser, …)`. In CI it runs, and fails, without one. */
export const needsBrowser = { skip: !executablePath && !process.env.CI && MISSING, timeout: 300_000 }

/** Starts Chromium. Given a test, it closes when that test ends. */
export async function launchBrowser(t) {
  if (!executablePath) throw new Error(MISSING)
  const browser = await chromium.launch({
    executablePath,
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--no-first-run',
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync'
    ]
  })
  t?.teardown(() => browser.close())
  return browser
}

/** Runs in the page. A button that is still fading in has too little contrast. */
function finishTransitions() {
  const roots = [document, ...[...document.querySelectorAll('*')].flatMap(({ shadowRoot }) => shadowRoot ?? [])]
  for (const animation of roots.flatMap((root) => root.getAnimations())) {
    if (animation instanceof CSSTransition) animation.finish()
  }
}

/** The serious and critical accessibility violations of the page as it stands, one line each. */
export async function axeViolations(page) {
  // Evaluated rather than added as a script, which the page's content security policy would block.
  if (!(await page.evaluate(() => 'axe' in globalThis))) await page.evaluate(axe.source)
  await page.evaluate(finishTransitions)
  const { violations } = await page.evaluate(() => globalThis.axe.run({ resultTypes: ['violations'], preload: false }))
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id} at ${node.target.flat().join(' ')}: ${node.failureSummary}`))
}
