import type { ActionRow, ActorRow, EntryRow, HandoffRow, HoldRow, JobRow, NewAuditRow, SessionRow } from './rows.js'

/** Which of an actor's rows a decision needs. */
export interface LoadRequest {
  readonly actor: string
  /** By default the session of `action`. */
  readonly session?: string | undefined
  /** This action, and the unfinished ones that are identical to it. */
  readonly action?: string | undefined
  /** These actions too, with their sessions. */
  readonly related?: readonly string[] | undefined
  /** The action that `action` undoes; by default the one that its row names. */
  readonly original?: string | undefined
  /** Identical actions that are unfinished, or that succeeded or were declined after `since`. */
  readonly fingerprint?: string | undefined
  readonly since?: number | undefined
  /** The action bound to this idempotency key. */
  readonly key?: string | undefined
  /** And to this one, which is the same key as the chat's guest had it before their login. */
  readonly guestKey?: string | undefined
  /** Whichever actions hold these targets, whoever's they are. */
  readonly targets?: readonly string[] | undefined
  /** Up to this many of the actor's drafts: the session's first, and then the newest of their other chats. */
  readonly drafts?: number | undefined
  /** What counts against the actor's limits, in any chat: their queued, running, unknown and reserved actions. */
  readonly limited?: boolean | undefined
  /** All of the actor's unfinished actions, in any chat. */
  readonly unfinished?: boolean | undefined
  /** Every action of the session. */
  readonly all?: boolean | undefined
  /** The session's handoffs. They also come with an `action` whose outcome is unknown. */
  readonly handoffs?: boolean | undefined
}

export interface Loaded {
  actor: ActorRow | undefined
  session: SessionRow | undefined
  /** Those of the `related` actions, which may include `session`. */
  relatedSessions?: readonly SessionRow[] | undefined
  handoffs: readonly HandoffRow[]
  actions: readonly ActionRow[]
  /** The version of the modes at that moment. */
  modes: number
}

/** What takes one actor from `before` to `actor`. Rows are never changed in place. */
export class Changes {
  readonly sessions = new Map<string, SessionRow>()
  readonly actions = new Map<string, ActionRow>()
  readonly handoffs = new Map<string, HandoffRow>()
  readonly entries: EntryRow[] = []
  /** The ids of the sessions and actions that are new. */
  readonly added = new Set<string>()
  /** Unless these targets are free, nothing commits. */
  readonly free: Omit<HoldRow, 'action'>[] = []
  held: HoldRow[] = []
  readonly released: HoldRow[] = []
  /** By kind and id. One that is stored already gets the new time, and the new payload if there is one. */
  readonly jobs = new Map<string, JobRow>()
  /** These are deleted before `jobs` are stored. */
  readonly doneJobs: Pick<JobRow, 'kind' | 'id'>[] = []
  readonly audit: NewAuditRow[] = []

  constructor(
    readonly before: ActorRow,
    public actor: ActorRow
  ) {}

  /** A commit releases before it takes, so a hold that both begins and ends in it must not be taken at all. */
  release(holds: readonly HoldRow[]): void {
    this.held = this.held.filter(
      (held) => !holds.some(({ action, target }) => action === held.action && target === held.target)
    )
    this.released.push(...holds)
  }

  finishJob(kind: string, id: string): void {
    this.jobs.delete(`${kind} ${id}`)
    this.doneJobs.push({ kind, id })
  }

  absorb(later: Changes): void {
    this.actor = later.actor
    for (const [id, row] of later.sessions) this.sessions.set(id, row)
    for (const [id, row] of later.actions) this.actions.set(id, row)
    for (const [id, row] of later.handoffs) this.handoffs.set(id, row)
    for (const { kind, id } of later.doneJobs) this.finishJob(kind, id)
    for (const [key, job] of later.jobs)
      this.jobs.set(key, { ...job, payload: job.payload ?? this.jobs.get(key)?.payload })
    for (const id of later.added) this.added.add(id)
    this.entries.push(...later.entries)
    this.free.push(...later.free)
    this.release(later.released)
    this.held.push(...later.held)
    this.audit.push(...later.audit)
  }
}
