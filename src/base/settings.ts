import type { Customer, Mode } from '../contract/common.js'
import type { Principal } from './principal.js'

export type Awaitable<T> = T | Promise<T>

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
  /** A user's writes that are running, accepted or unknown, and so keep their targets from others. */
  unsettledWrites: 10,
  /** A user's unfinished actions for which a tool has reserved something. */
  userReservations: 10,
  /** Identical calls, or refusals, in a row. */
  haltAfter: 8,
  /** For all the anonymous chats of one IP address together. */
  addressRequestsPerMinute: 600,
  addressDialogKiBPerMinute: 1024,
  addressHandoffsPerHour: 5,
  addressWritesPerHour: 20,
  /** For one anonymous chat. */
  anonymousDialogKiB: 512,
  guestWrites: 5
}
export const DEFAULT_RETENTION = { dialogDays: 90, qualityDays: 30, auditDays: 400 }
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

export interface Switches {
  /** For everything. Of all the modes that apply to a call, the strictest wins. */
  mode?: Mode
  modes?: { tools?: Record<string, Mode>; tenants?: Record<string, Mode> }
}

export interface Refresh {
  /** The live principal, or null once access is gone. It runs before every write and every staff request. */
  refresh?: (principal: Principal) => Awaitable<Principal | null | undefined>
}

/** Who a user is, for the member of staff who takes their handoff or decides on their request. */
export type CustomerLookup = (userId: string, tenantId: string | undefined) => Awaitable<Customer | null | undefined>

/** The options that any folder may read: checked, with every default filled in. */
export interface CoreSettings extends Switches, Readonly<typeof DEFAULT_PERIODS> {
  name: string
  auth: Refresh
  anonymous?: boolean
  customer?: CustomerLookup
  limits: Limits
  retention: typeof DEFAULT_RETENTION
  breaker: typeof DEFAULT_BREAKER
}
