import type { ServerLocation } from '../db/location.js'
import type { Mode } from './contract/common.js'
import type { Principal } from './principal.js'
import type { GateEvent } from './records/events.js'
import type { KnownValue, RedactorOptions } from './redact/index.js'
import type { ToolDefinition } from './tools/define.js'

type Awaitable<T> = T | Promise<T>

export const DEFAULT_LIMITS = {
  /** Per chat session, or per user on the user's and staff routes. */
  requestsPerMinute: 300,
  /** Per user, or per IP address if anonymous. */
  sessionsPerMinute: 30,
  sessionCalls: 200,
  sessionWrites: 30,
  openDrafts: 10,
  userCallsPerDay: 2000,
  userWritesPerDay: 200,
  /** Identical calls, or refusals, in a row. */
  haltAfter: 8
}
export const DEFAULT_RETENTION = { dialogDays: 90, auditDays: 400 }
export const DEFAULT_BREAKER = { failures: 5, cooldownSeconds: 10 }
export const DEFAULT_PERIODS = {
  confirmationTtlSeconds: 300,
  approvalTtlSeconds: 86_400,
  /** How long after a success an identical call counts as a possible duplicate. */
  repeatWindowSeconds: 600,
  /** How long after a claim's deadline a "no" from `reconcile` is believed: the request may still be in a queue. */
  settleDelaySeconds: 300
}

export type Limits = typeof DEFAULT_LIMITS

export interface DialogOptions extends RedactorOptions {
  /** Values that the host knows about a user, such as their name, to redact wherever they appear. */
  known?: (principal: Principal) => Awaitable<readonly KnownValue[]>
  /** A classifier that runs after the built-in redactor. If it fails, nothing is stored. */
  redact?: (text: string, context: { role: string; signal: AbortSignal }) => Awaitable<string>
}

export interface GateOptions extends Partial<typeof DEFAULT_PERIODS> {
  tools: readonly ToolDefinition[]
  auth: {
    /** The live principal, or null once access is gone. It runs before every write and every staff request. */
    refresh?: (principal: Principal) => Awaitable<Principal | null | undefined>
  }
  /** A PostgreSQL URL. Absent: embedded, in `dataDir`, which is refused when NODE_ENV is production. */
  database?: string | ServerLocation | undefined
  /** `.<name>` by default. */
  dataDir?: string | undefined
  /** At least 32 characters; required with a server database. A list rotates it, newest first. */
  secret?: string | readonly string[] | undefined
  /** The decorator, the PostgreSQL schema and the token audience; `toolgate` by default. */
  name?: string
  limits?: Partial<Limits>
  retention?: Partial<typeof DEFAULT_RETENTION>
  breaker?: Partial<typeof DEFAULT_BREAKER>
  /** For everything. Of all the modes that apply to a call, the strictest wins. */
  mode?: Mode
  modes?: { tools?: Record<string, Mode>; tenants?: Record<string, Mode> }
  dialog?: DialogOptions
  /** Alerts, handoffs and wanted approvals. Delivered at least once: a throw means another try. */
  onEvent?: (event: GateEvent) => unknown
  /** Gets what callbacks throw. The log gets only the type and the stack, because messages quote personal data. */
  onError?: (error: unknown, where: { source: string; tool?: string }) => unknown
  /** Other origins whose pages may send writes with a cookie login. */
  allowedOrigins?: readonly string[]
  /** Where the confirmation page and the console send somebody who is not logged in. */
  loginUrl?: string
  /** The address at which users reach the prefix, for links to the confirmation page: `https://shop.example/ai`. */
  publicUrl?: string
  /** False serves neither `/openapi.json` nor `/docs`. */
  docs?: boolean
}
