import type { ActionRow, Counters, DailyUsage } from '../../db/rows.js'
import { Refusal, rateLimited } from '../base/refusal.js'
import type { Limits } from '../base/settings.js'
import { DAY, MINUTE, SECOND, secondsUntil } from '../base/time.js'
import { isAnonymous } from '../identity/standing.js'
import type { Edit } from '../state/edit.js'
import type { Rows } from '../state/snapshot.js'
import type { Tool } from '../tools/tool.js'

export const dayOf = (now: number): number => Math.floor(now / DAY)

/** How far two instances' readings of the database's clock may differ. What is dated further ahead, a fast clock wrote. */
const SKEW_MS = 5 * SECOND

function today({ actor: { usage }, now }: Rows): DailyUsage {
  const isToday = usage.day === dayOf(now) || usage.day === dayOf(now + SKEW_MS)
  const shadowed = usage.shadowed?.filter(({ until }) => until > now)
  return {
    day: isToday ? usage.day : dayOf(now),
    counters: isToday ? usage.counters : {},
    shadowed: shadowed?.length ? shadowed : undefined,
    reserving: usage.reserving
  }
}

function currentWindow({ session, now }: Rows): readonly [start: number, calls: number] {
  const window = session?.state.window
  return window && now < window[0] + MINUTE && now > window[0] - SKEW_MS ? window : [now, 0]
}

/** Shadow mode counts what it would have run under names of its own, so that a trial uses up nobody's budget. */
export type Account = '' | 'shadow '

export function assertWithin(
  limit: string,
  max: number | undefined,
  used: number | undefined,
  amount: number,
  now?: number
): void {
  // The tolerance is for decimal costs: 0.1 + 0.2 must fit a budget of 0.3.
  if (max === undefined || (used ?? 0) + amount <= max * (1 + 1e-12)) return
  const retryAfterSeconds = now === undefined ? undefined : secondsUntil((dayOf(now) + 1) * DAY, now)
  throw new Refusal('budget_exceeded', `This would pass the limit ${limit} (${max}).`, {
    reason: limit,
    retryAfterSeconds
  })
}

/** Calls that have started but are not counted yet: the session's, and the user's. */
export interface Uncounted {
  session: number
  user: number
}

export function assertCallAllowed(
  rows: Rows,
  limits: Limits,
  tool: Tool,
  running: Uncounted = { session: 0, user: 0 }
): void {
  const { now, session } = rows
  const counters = session?.state.counters ?? {}
  const [start, calls] = currentWindow(rows)
  if (calls + running.session >= limits.requestsPerMinute) {
    throw rateLimited('requestsPerMinute', limits.requestsPerMinute, secondsUntil(start + MINUTE, now))
  }
  // A chat that has used up its budget is the one that needs a person most.
  if (tool.builtIn) return
  assertWithin('sessionCalls', limits.sessionCalls, counters.calls, running.session + 1)
  assertWithin('userCallsPerDay', limits.userCallsPerDay, today(rows).counters.calls, running.user + 1, now)
  if (tool.limits.sessionCalls === undefined) return
  assertWithin('tool.sessionCalls', tool.limits.sessionCalls, counters[`calls:${tool.name}`], 1)
}

export function assertWriteAllowed(rows: Rows, limits: Limits, account: Account = ''): void {
  const counter = `${account}writes`
  if (isAnonymous(rows)) assertWithin('guestWrites', limits.guestWrites, rows.session?.state.counters[counter], 1)
  assertWithin('sessionWrites', limits.sessionWrites, rows.session?.state.counters[counter], 1)
  assertWithin('userWritesPerDay', limits.userWritesPerDay, today(rows).counters[counter], 1, rows.now)
}

export function assertDraftAllowed(open: number, limits: Limits): void {
  assertWithin('openDrafts', limits.openDrafts, open, 1)
}

export function assertCostAllowed(edit: Edit, { name, limits }: Tool, cost: number, account: Account = ''): void {
  const counter = `cost:${account}${name}`
  assertWithin('tool.sessionCost', limits.sessionCost, edit.session?.state.counters[counter], cost)
  assertWithin('tool.userCostPerDay', limits.userCostPerDay, today(edit).counters[counter], cost, edit.now)
}

function plus(counters: Counters, amounts: Counters): Counters {
  const sum = Object.assign<Record<string, number>, Counters>({}, counters)
  for (const key in amounts) sum[key] = Math.max(0, (sum[key] ?? 0) + (amounts[key] ?? 0))
  return sum
}

/** Adds to the session's counters and the user's. A refund for another `day` leaves today's alone. */
function add(edit: Edit, amounts: Counters, day = dayOf(edit.now)): void {
  edit.updateSession({ counters: plus(edit.session?.state.counters ?? {}, amounts) })
  const usage = today(edit)
  if (day === dayOf(edit.now)) edit.updateActor({ usage: { ...usage, counters: plus(usage.counters, amounts) } })
}

export function chargeCall(edit: Edit, tool: Tool | undefined, writes = 0, account: Account = ''): void {
  const [start, calls] = currentWindow(edit)
  edit.updateSession({ window: [start, calls + 1] })
  const amounts: Record<string, number> = { calls: 1 }
  if (writes) amounts[`${account}writes`] = writes
  if (tool?.limits.sessionCalls) amounts[`calls:${tool.name}`] = 1
  add(edit, amounts)
}

/** For a call that was counted before a fault on our side ended it. */
export function refundCall(edit: Edit, tool: string, writes: number, day: number): void {
  const counted = edit.session?.state.counters[`calls:${tool}`]
  add(edit, { calls: -1, writes: -writes, ...(counted && { [`calls:${tool}`]: -1 }) }, day)
}

export const chargedFor = (rows: Rows, action: ActionRow): number => action.facts.cost ?? rows.bodyOf(action).cost

/** A negative cost is a refund. */
export function chargeCost(edit: Edit, tool: string, cost: number, day?: number): void {
  if (cost !== 0) add(edit, { [`cost:${tool}`]: cost }, day)
}
