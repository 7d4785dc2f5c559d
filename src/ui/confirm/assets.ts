import { readFileSync } from 'node:fs'
import { attribute, type InlinePage, inlinePage } from '../inline-page.js'

const built = (path: string): string => readFileSync(new URL(path, import.meta.url), 'utf8')

/** The bundle that defines `<toolgate-confirm>`. */
export const elementScript = (): string => built('browser/main.js')

/** The card's own page. It is the same for every action and every user, so it tells a stranger nothing. */
export const standAlonePage = (loginUrl = ''): InlinePage =>
  inlinePage({
    title: 'Confirm',
    style: built('page/browser/main.css'),
    body: `<main>
<h1></h1>
<toolgate-confirm action-id="" base-url=".." login-url="${attribute(loginUrl)}"></toolgate-confirm>
<p></p>
</main>`,
    script: elementScript() + built('page/browser/main.js')
  })
