// The one table of an action's states. The rules, the contract's enum and the database's constraints come from it.

interface State<Status> {
  /** Where it may go. */
  next: readonly Status[]
  /** A new action may begin here. */
  first?: true
  /** It waits for a person's agreement. */
  waits?: true
  /** It holds its targets. Unless it is `queued`, the write may be taking effect. */
  holds?: true
  /** The write is known to have taken effect, even if it was undone since. */
  succeeded?: true
  /** It has a `due` time, past which it reads as this, whether or not that has been written down yet. */
  overdue?: Status
}

const table = <Status extends string>(states: Record<Status, State<NoInfer<Status>>>): Record<Status, State<Status>> =>
  states

export const ACTION_STATES = table({
  needs_confirmation: {
    next: ['needs_approval', 'queued', 'running', 'declined', 'withdrawn', 'expired', 'superseded', 'stale'],
    first: true,
    waits: true,
    overdue: 'expired'
  },
  // A step of a plan is a draft again if another step ends before any has begun.
  needs_approval: {
    next: ['needs_confirmation', 'queued', 'running', 'declined', 'rejected', 'expired', 'stale'],
    waits: true,
    overdue: 'expired'
  },
  // A step of a plan that everybody has agreed to, and that has not begun.
  queued: {
    next: ['needs_confirmation', 'running', 'declined', 'failed', 'stale', 'denied', 'skipped'],
    holds: true,
    overdue: 'skipped'
  },
  running: {
    next: ['accepted', 'succeeded', 'failed', 'unknown', 'stale', 'denied', 'skipped'],
    first: true,
    holds: true,
    overdue: 'unknown'
  },
  accepted: { next: ['succeeded', 'failed', 'unknown'], holds: true, overdue: 'unknown' },
  // A last check that outlasts its claim still ends it: nothing ran.
  unknown: { next: ['accepted', 'succeeded', 'failed', 'stale', 'denied', 'skipped'], holds: true },
  succeeded: { next: ['undone'], succeeded: true },
  // An effect that happened must never stay hidden, so a late success overrides a settlement.
  failed: { next: ['succeeded'] },
  undone: { next: [], succeeded: true },
  declined: { next: [] },
  withdrawn: { next: [] },
  rejected: { next: [] },
  expired: { next: [] },
  superseded: { next: [] },
  stale: { next: [] },
  denied: { next: [] },
  skipped: { next: [] }
})

export type ActionStatus = keyof typeof ACTION_STATES
export const ACTION_STATUSES = Object.keys(ACTION_STATES) as ActionStatus[]

export const isWaiting = (status: ActionStatus): boolean => ACTION_STATES[status].waits === true
export const holdsTargets = (status: ActionStatus): boolean => ACTION_STATES[status].holds === true
export const hasSucceeded = (status: ActionStatus): boolean => ACTION_STATES[status].succeeded === true
export const isTimed = (status: ActionStatus): boolean => ACTION_STATES[status].overdue !== undefined
/** Its outcome is known, and nobody has anything left to do. */
export const isFinal = (status: ActionStatus): boolean => !isWaiting(status) && !holdsTargets(status)
/** It is over, and it changed nothing. */
export const cameToNothing = (status: ActionStatus): boolean => isFinal(status) && !hasSucceeded(status)

/** The status as it reads at `now`. */
export const statusAt = ({ status, due }: { status: ActionStatus; due: number | null }, now: number): ActionStatus =>
  due !== null && now >= due ? (ACTION_STATES[status].overdue ?? status) : status
