import type { Tables } from './schema/index.js'

export const HANDOFF_STATUSES = ['open', 'taken', 'closed'] as const
export type HandoffStatus = (typeof HANDOFF_STATUSES)[number]

/** `requeued` and `handed_back` end a takeover, and leave the handoff open and closed. `turn` is what the chat logged. */
export type EntryKind = HandoffStatus | 'requeued' | 'handed_back' | 'staff_message' | 'turn'

export type Counters = Readonly<Record<string, number>>

export interface DailyUsage {
  /** Days since 1970, in UTC. The counters of an earlier day no longer count. */
  day: number
  counters: Counters
  /** The writes that shadow mode would have run, while a repeat of one would count as a duplicate. */
  shadowed?: readonly { fingerprint: string; key?: string | undefined; until: number }[]
  reserving?: readonly ReservingAttempt[]
  /** This record was made only to revoke an id that nobody had been seen with. */
  unseen?: true
}

/** A call for which `reserve` is being asked. Its draft can be made, with this id, only while this is there. */
export interface ReservingAttempt {
  id: string
  fingerprint: string
  until: number
  /** The requests that are still at it. The first one's id is the attempt's. */
  members: readonly string[]
  /** More than one request has taken part, so no one of them knows what the tool has done. */
  shared?: boolean
}

export interface SessionState {
  counters: Counters
  /** When the current rate window began, and the calls in it. */
  window?: readonly [start: number, calls: number]
  /** The last call's fingerprint, and how often in a row it was made. */
  repeat?: readonly [fingerprint: string, times: number]
  /** Refusals in a row. */
  refusals?: number
  /** The model message of the last call. Its further calls lengthen neither run. */
  message?: string
  halted?: boolean
  closed?: boolean
  /** It has read untrusted output. */
  tainted?: boolean
  /** Keyed hashes of the statuses that its reads have returned, the latest last. */
  statuses?: readonly string[]
  /** Unfinished actions of the user's other chats that it has asked for again. It hears their outcomes too. */
  repeated?: readonly string[]
  /** Its handoffs that are not closed, if it has any. */
  handoffs?: readonly string[]
  /** One of them is taken. */
  withStaff?: boolean
  /** The revision of its latest handoff entry that is news for the chat. */
  staffNews?: number
  /** The revision up to which tool results over MCP have told of those. */
  toldInResults?: number
  /** The revision up to which `updates` in process has told of its actions. */
  told?: number
}

export const PLAN_STATUSES = ['succeeded', 'waiting', 'nothing_done', 'partly_done'] as const
export type PlanStatus = (typeof PLAN_STATUSES)[number]

/** Drafts that were confirmed with one press. Each of them carries a copy of this. */
export interface PlanFacts {
  id: string
  /** The actions' ids, in the order in which they run. */
  steps: readonly string[]
  /** They run in one transaction. */
  allOrNothing: boolean
  status: PlanStatus
  /** How long its steps last if they become drafts again. */
  draftTtlMs: number
}

/** What rules need to know about an action without decrypting it. Nothing here is personal. */
export interface ActionFacts {
  risk: 'reversible' | 'critical'
  version: string
  /** The policy version of its last check or, until it has one, of its draft. */
  policy: string
  /** That of its draft, if it was another. */
  draftPolicy?: string
  /** The rule book of that policy, if its tool has written rules. */
  book?: string
  /** The ids of the enforced rules that asked for its safeguards when it was drafted. */
  rules?: string[]
  /** The team had set the draft's policy version itself. */
  namesPolicy?: boolean
  /** When the instance that drafted it had started. */
  instanceStart?: number
  /** The keyed hash of the idempotency key that it is bound to. */
  key?: string
  /** The model message that proposed it, or repeated it last. */
  message?: string
  duplicateOf?: string
  /** An identical draft that the user declined a short while before. */
  declinedBefore?: string
  /** Its tool's `reserve` was called for it. */
  reserved?: boolean
  /** The corrections that may have taken its reservation over, and have neither become drafts nor handed it back. */
  lentTo?: readonly string[]
  /** It runs in the team's transaction, so the team's database can tell how that ended. */
  transactional?: boolean
  /** Its target system took it on, and tells the outcome later. */
  accepted?: boolean
  /** It was drafted, so a person confirms it. */
  confirm?: boolean
  confirmed?: boolean
  stepUp?: boolean
  approval?: boolean
  approver?: string
  operator?: string
  /** Identifies the claim, so that a request can tell its own from a rival's. */
  claim?: string
  /** The claim's deadline. After it, nothing of ours is still calling the target system. */
  deadline?: number
  /** The day on which its cost was charged. */
  chargedOn?: number
  /** What was charged, if the last check found another cost than the draft has. */
  cost?: number
  /** It succeeded, and was reported as failed afterwards. */
  contradicted?: boolean
  handoff?: string
  code?: string
  reason?: string
  /** It succeeded, but no valid output is known. */
  withheld?: boolean
  /** Whether another write on its targets came after it is not known, so undoing it could overwrite that. */
  orderUnknown?: boolean
  /** Its result was recorded only after its request had been answered. */
  delayed?: boolean
  undoneBy?: string
  /** While it awaits approval: the latest write on its targets that it was found to have survived. */
  survived?: string
  /** The keyed hash of what its tool's `replaces` function answered. Drafts with the same one compete. */
  contest?: string
  plan?: PlanFacts
  /** The drafts whose changes its preview took for granted. It can run only after them. */
  buildsOn?: readonly string[]
  /** For a step of a plan: until when its tool keeps what it has reserved. */
  reservedUntil?: number
  /** It was a step of a plan that did not start, and became a draft again. */
  reopened?: boolean
}

type Row<T extends keyof Tables> = Tables[T]['$inferSelect']
export type ActorRow = Omit<Row<'actors'>, 'created' | 'held'>
export type SessionRow = Row<'sessions'>
export type ActionRow = Omit<Row<'actions'>, 'success'>
export type HandoffRow = Row<'handoffs'>
export type EntryRow = Omit<Row<'handoffEntries'>, 'seq' | 'delivered'>
export type HoldRow = Row<'holds'>
export type JobRow = Row<'jobs'>
export type AuditRow = Row<'audit'>
/** An audit row before the database numbers it. Absent columns are null. */
export type NewAuditRow = Pick<AuditRow, 'at' | 'tenant' | 'event' | 'decision' | 'mac'> & {
  [K in Exclude<keyof AuditRow, 'seq'>]?: AuditRow[K] | undefined
}

export const idOf = (row: { id: string }): string => row.id

export const targetsOf = ({ target, locks }: Pick<ActionRow, 'target' | 'locks'>): string[] => [
  target,
  ...(locks ?? [])
]

export const withFacts = (action: ActionRow, facts: Partial<ActionFacts>): ActionRow => ({
  ...action,
  facts: Object.assign({}, action.facts, facts)
})
