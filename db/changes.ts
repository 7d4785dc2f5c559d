import type { ActionRow, ActorRow, HandoffRow, NewAuditRow, SessionRow } from './rows.js'

/** Which of an actor's rows a decision needs. */
export interface Ask {
  actor: string
  /** By default the session of `action`. */
  session?: string | undefined
  /** This action, the one that it undoes, and those identical to it. */
  action?: string | undefined
  /** Identical actions that are unfinished, or that succeeded after `since`. */
  fingerprint?: string | undefined
  since?: number | undefined
  /** The action bound to this idempotency key. */
  key?: string | undefined
  /** Whichever action holds this target, whoever's it is. */
  target?: string | undefined
  /** The session's drafts. */
  drafts?: boolean | undefined
  handoff?: string | undefined
}

export interface Loaded {
  actor: ActorRow | null
  session: SessionRow | null
  handoff: HandoffRow | null
  actions: ActionRow[] | null
}

export interface EventRow {
  id: string
  actor: string
  payload: object
}

/** What takes one actor from `actor.version` to the next. Rows are never changed in place. */
export class Changes {
  readonly sessions = new Map<string, SessionRow>()
  readonly actions = new Map<string, ActionRow>()
  readonly handoffs = new Map<string, HandoffRow>()
  /** The ids of the sessions and actions that are new. */
  readonly added = new Set<string>()
  /** Targets that no action may hold, or nothing commits. */
  readonly free: string[] = []
  readonly audit: NewAuditRow[] = []
  readonly events: EventRow[] = []
  touched = false

  constructor(public actor: ActorRow) {}

  absorb(later: Changes): void {
    this.actor = later.actor

    for (const [id, row] of later.sessions) this.sessions.set(id, row)
    for (const [id, row] of later.actions) this.actions.set(id, row)
    for (const [id, row] of later.handoffs) this.handoffs.set(id, row)
    for (const id of later.added) this.added.add(id)
    this.free.push(...later.free)
    this.audit.push(...later.audit)
    this.events.push(...later.events)
  }
}

/** The argument of `commit_changes`: rows grouped by table, each naming the actor whose version guards it. */
export function toBatch(all: readonly Changes[]): Record<string, object[]> {
  const batch: Record<string, object[]> = {}
  const add = (part: string, row: object): void => {
    batch[part] ??= []
    batch[part].push(row)
  }
  for (const changes of all) {
    const { id: actor, version, usage, revoked } = changes.actor
    add('actors', { id: actor, version, usage, revoked: revoked ?? undefined })
    for (const row of changes.sessions.values()) {
      if (changes.added.has(row.id)) add('newSessions', row)
      else if (row.actor === actor) add('sessions', { id: row.id, actor, state: row.state })
      else add('sessions', { id: row.id, actor, state: row.state, heir: row.actor, tenant: row.tenant })
    }
    for (const row of changes.actions.values()) {
      const { id, status, changed, due, revision, facts, result } = row
      if (changes.added.has(id)) add('newActions', row)
      else add('actions', { id, actor, status, changed, due, revision, facts, result })
    }
    for (const target of changes.free) add('free', { actor, target, known: [...changes.actions.keys()] })
    for (const row of changes.handoffs.values()) add('handoffs', row)
    for (const row of changes.events) add('events', row)
    for (const row of changes.audit) add('audit', row)
  }
  return batch
}
