import { readFileSync } from 'node:fs'
import { attribute, type InlinePage, inlinePage } from '../inline-page.js'

const built = (name: string): string => readFileSync(new URL(`./browser/${name}`, import.meta.url), 'utf8')

/** The same for every visitor: whatever it shows, it asks of the staff routes. */
export const staffConsole = (loginUrl = ''): InlinePage =>
  inlinePage({
    title: 'Toolgate console',
    style: built('main.css'),
    body: `<body data-login-url="${attribute(loginUrl)}">
<noscript>The console needs JavaScript.</noscript>
<div id="console"></div>`,
    script: built('main.js')
  })
