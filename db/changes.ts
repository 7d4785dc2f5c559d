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

/** What a decision took for granted: that no action matches these parts of an `Ask`, other than the `known` ones. */
export interface Premise extends Pick<Ask, 'actor' | 'key' | 'fingerprint' | 'since' | 'target'> {
  /** The session whose drafts are meant. */
  drafts?: string | undefined
  known: string[]
  /** And that the modes are no newer than this version. */
  modes?: number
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
  /** Unless all of these hold, nothing commits. */
  readonly premises: Premise[] = []
  readonly audit: NewAuditRow[] = []
  readonly events: EventRow[] = []
  touched = false
  actor: ActorRow

  constructor(readonly before: ActorRow) {
    this.actor = before
  }

  absorb(later: Changes): void {
    this.actor = later.actor

    for (const [id, row] of later.sessions) this.sessions.set(id, row)
    for (const [id, row] of later.actions) this.actions.set(id, row)
    for (const [id, row] of later.handoffs) this.handoffs.set(id, row)
    for (const id of later.added) this.added.add(id)
    this.premises.push(...later.premises)
    this.audit.push(...later.audit)
    this.events.push(...later.events)
  }
}

/** The arguments of `commit_changes`: rows grouped by table, each naming the actor whose version guards it. */
export function toBatch(all: readonly Changes[]): (string | null)[] {
  const rows = (): object[] => []
  const [actors, premises, newSessions, sessions, actions] = [rows(), rows(), rows(), rows(), rows()]
  const [newActions, handoffs, events, audit] = [rows(), rows(), rows(), rows()]
  for (const changes of all) {
    const { id: actor, version, usage, revoked } = changes.actor
    const newUsage = usage === changes.before.usage ? undefined : usage
    actors.push({ id: actor, version, usage: newUsage, revoked: revoked ?? undefined })
    for (const row of changes.sessions.values()) {
      if (changes.added.has(row.id)) newSessions.push(row)
      else if (row.actor === actor) sessions.push({ id: row.id, actor, state: row.state })
      else sessions.push({ id: row.id, actor, state: row.state, heir: row.actor, tenant: row.tenant })
    }
    for (const row of changes.actions.values()) {
      const { id, status, changed, due, revision, facts, result } = row
      if (changes.added.has(id)) newActions.push(row)
      else actions.push({ id, actor, status, changed, due, revision, facts, result })
    }
    premises.push(...changes.premises)
    handoffs.push(...changes.handoffs.values())
    events.push(...changes.events)
    audit.push(...changes.audit)
  }
  const parts = [actors, premises, newSessions, sessions, actions, newActions, handoffs, events, audit]
  return parts.map((part) => (part.length > 0 ? JSON.stringify(part) : null))
}
