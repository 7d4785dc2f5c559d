import * as actions from './actions.js'
import * as audit from './audit.js'
import * as dialog from './dialog.js'
import { type Operation, operationsOf } from './endpoint.js'
import * as handoffs from './handoffs.js'
import * as operations from './operations.js'
import * as privacy from './privacy.js'
import * as providers from './providers.js'
import * as replies from './replies.js'
import * as sessions from './sessions.js'
import * as statistics from './statistics.js'

const MODULES = [sessions, providers, replies, actions, handoffs, dialog, audit, statistics, operations, privacy]

/** Every route but the tools' own. */
export const ENDPOINTS: readonly Operation[] = MODULES.flatMap(operationsOf)
