import type { RouteHandlerMethod } from 'fastify'
import { unavailable } from '../../src/base/refusal.js'
import { askHost } from '../../src/identity/access.js'
import { CARD_SCRIPT } from '../../src/ui/built.js'
import { standAlonePage } from '../../src/ui/confirm/assets.js'
import { staffConsole } from '../../src/ui/console/index.js'
import type { InlinePage } from '../../src/ui/inline-page.js'
import type { Mount } from '../mount.js'
import { APART_FROM_HOST } from '../route.js'

const SCRIPT_HEADERS = {
  'content-type': 'text/javascript; charset=utf-8',
  'x-content-type-options': 'nosniff',
  // The chat page may be on another origin.
  'cross-origin-resource-policy': 'cross-origin',
  'cache-control': 'public, max-age=300'
}

/** Serves a page, which is built on first use, with the host's `auth.pageHeaders` written into it. */
function servePage({ auth, gate }: Mount, build: (loginUrl?: string) => InlinePage): RouteHandlerMethod {
  let page: InlinePage | undefined
  return async (request, reply) => {
    page ??= build(gate.settings.loginUrl)
    const requestHeaders = await askHost(() => auth.pageHeaders?.(request, reply)).catch((error: unknown) => {
      gate.report(error, 'auth.pageHeaders')
      throw unavailable('page_failed', 'The page could not be prepared.').audited()
    })
    return reply.headers(page.headers).send(page.html(requestHeaders))
  }
}

/** The card's script, its own page and the console. None needs a login: they fetch everything with the user's own. */
export function pageRoutes(mount: Mount): void {
  const { scope } = mount
  scope.get('/confirm.js', APART_FROM_HOST, (_request, reply) => reply.headers(SCRIPT_HEADERS).send(CARD_SCRIPT))
  scope.get('/confirm/:actionId', APART_FROM_HOST, servePage(mount, standAlonePage))
  const consolePage = servePage(mount, staffConsole)
  // The wildcard takes a trailing slash; `/console/` would be a duplicate route in a host that ignores those.
  for (const path of ['/console', '/console/*']) scope.get(path, APART_FROM_HOST, consolePage)
}
