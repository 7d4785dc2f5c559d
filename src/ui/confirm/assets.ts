import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'

export interface Asset {
  body: string
  headers: Record<string, string>
}

const built = (path: string): string => readFileSync(new URL(path, import.meta.url), 'utf8')
const allow = (source: string): string => `'sha256-${createHash('sha256').update(source).digest('base64')}'`
const attribute = (text: string): string => text.replace(/["&<>]/g, (character) => `&#${character.charCodeAt(0)};`)

/** The bundle that defines `<toolgate-confirm>`. */
export function elementScript(): Asset {
  const headers = {
    'content-type': 'text/javascript; charset=utf-8',
    'x-content-type-options': 'nosniff',
    'cross-origin-resource-policy': 'cross-origin',
    'cache-control': 'public, max-age=300'
  }
  return { body: built('browser/main.js'), headers }
}

/** The card's own page. It is the same for every action and every user, so it tells a stranger nothing. */
export function standAlonePage(loginUrl: string | undefined): Asset {
  const style = built('page/browser/main.css')
  // Inlined together, so that the policy need not trust whatever else the host's origin serves.
  const script = elementScript().body + built('page/browser/main.js')
  const body = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Confirm</title>
<link rel="icon" href="data:,">
<style>${style}</style>
<main>
<h1></h1>
<toolgate-confirm action-id="" base-url=".." login-url="${attribute(loginUrl ?? '')}"></toolgate-confirm>
<p></p>
</main>
<script>${script}</script>
</html>`
  const policy = [
    "default-src 'none'",
    `script-src ${allow(script)}`,
    `style-src ${allow(style)}`,
    "connect-src 'self'",
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'"
  ]
  const headers = {
    'content-type': 'text/html; charset=utf-8',
    'content-security-policy': policy.join('; '),
    'x-frame-options': 'DENY',
    // A page that opened this one keeps no handle with which to steer it under the pointer.
    'cross-origin-opener-policy': 'same-origin',
    // Not `no-referrer`, under which some browsers send `Origin: null` and a confirmation would look cross-site.
    'referrer-policy': 'same-origin',
    'x-content-type-options': 'nosniff',
    'x-robots-tag': 'noindex',
    'cache-control': 'no-store'
  }
  return { body, headers }
}
