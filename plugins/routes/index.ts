import { enableExchanges } from '../exchange.js'
import { answerErrors } from '../hooks/answer-errors.js'
import { keepOwnTimeLimits } from '../hooks/own-time-limits.js'
import { parseJsonBodies } from '../hooks/parse-body.js'
import type { Mount } from '../mount.js'
import { hideUnmatchedUrls } from '../unmatched.js'
import { actionRoutes } from './actions.js'
import { auditRoutes } from './audit.js'
import { dialogRoutes } from './dialog.js'
import { docsRoutes } from './docs.js'
import { handoffRoutes } from './handoffs.js'
import { healthRoute } from './health.js'
import { operationRoutes } from './operations.js'
import { pageRoutes } from './pages.js'
import { privacyRoutes } from './privacy.js'
import { providerRoutes } from './providers.js'
import { replyRoutes } from './replies.js'
import { sessionRoutes } from './sessions.js'
import { toolRoutes } from './tools.js'

export async function mountRoutes(mount: Mount): Promise<void> {
  const { scope, gate } = mount
  enableExchanges(scope)
  keepOwnTimeLimits(scope)
  parseJsonBodies(scope)
  answerErrors(mount)
  hideUnmatchedUrls(scope)

  sessionRoutes(mount)
  toolRoutes(mount)
  providerRoutes(mount)
  replyRoutes(mount)
  actionRoutes(mount)
  handoffRoutes(mount)
  dialogRoutes(mount)
  operationRoutes(mount)
  auditRoutes(mount)
  privacyRoutes(mount)

  healthRoute(mount)
  pageRoutes(mount)
  if (gate.settings.docs !== false) docsRoutes(mount)
}
