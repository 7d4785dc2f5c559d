import { type ActionStatus, statusAt } from '../../db/action-states.js'
import { Changes, type Loaded, type LoadRequest } from '../../db/changes.js'
import type { ActionRow, ActorRow, HandoffRow, SessionRow } from '../../db/rows.js'
import { merged } from '../base/merged.js'
import { notFound, Refusal } from '../base/refusal.js'
import type { Keyring } from '../crypto/keyring.js'
import type { Vault } from '../crypto/vault.js'
import { type ActionBody, openBody } from './action-body.js'

type ActorsRows = Omit<Loaded, 'actor' | 'modes'> & { actor: ActorRow; bodies?: Rows['bodies'] }

/** Some of one actor's rows, as of one version and one time. There may be more actions than were asked for, and other people's. */
export class Rows {
  actor: ActorRow
  session: SessionRow | undefined
  /** The chats that a plan's steps came from. */
  relatedSessions: readonly SessionRow[] | undefined
  handoffs: readonly HandoffRow[]
  actions: readonly ActionRow[]
  /** A plan reads each step's body several times, so the rows that come from one load decrypt it once. */
  readonly bodies: Map<string, ActionBody> | undefined

  constructor(
    rows: ActorsRows,
    readonly now: number,
    readonly keys: Keyring
  ) {
    this.actor = rows.actor
    this.session = rows.session
    this.relatedSessions = rows.relatedSessions
    this.handoffs = rows.handoffs
    this.actions = rows.actions
    this.bodies = rows.bodies ?? (rows.relatedSessions && new Map())
  }

  get vault(): Vault {
    if (!this.actor.salt) throw new Refusal('unauthenticated', 'This person’s records have been erased.')
    return this.keys.vault(this.actor.salt)
  }

  find(id: string | null): ActionRow | undefined {
    return this.actions.find((action) => action.id === id)
  }

  /** One of the actor's own. */
  action(id: string): ActionRow {
    const action = this.find(id)
    if (action?.actor !== this.actor.id) throw notFound('action')
    return action
  }

  statusOf(action: ActionRow): ActionStatus {
    return statusAt(action, this.now)
  }

  bodyOf(action: ActionRow): ActionBody {
    const body = this.bodies?.get(action.body) ?? openBody(this.vault, action)
    this.bodies?.set(action.body, body)
    return body
  }
}

const withChanged = <Row extends { id: string }>(rows: readonly Row[], changed: Map<string, Row>): readonly Row[] =>
  changed.size === 0 ? rows : [...rows.filter(({ id }) => !changed.has(id)), ...changed.values()]

/** Rows as the database gave them, with the request that loads them again. It never changes. */
export class Snapshot extends Rows {
  constructor(
    readonly request: LoadRequest,
    rows: ActorsRows,
    now: number,
    keys: Keyring
  ) {
    super(rows, now, keys)
  }

  /** The same rows, but if they have to be loaded again, these come along. */
  widen(more: Partial<LoadRequest>): Snapshot {
    return new Snapshot(merged(this.request, more), this, this.now, this.keys)
  }

  /** The rows after `changes`, without asking the database. */
  after({ actor, sessions, handoffs, actions }: Changes, now: number): Snapshot {
    const latest = this.session && (sessions.get(this.session.id) ?? this.session)
    const rows = {
      actor,
      // A login may have bound the session to another actor.
      session: latest?.actor === actor.id ? latest : undefined,
      relatedSessions: this.relatedSessions?.map((session) => sessions.get(session.id) ?? session),
      handoffs: withChanged(this.handoffs, handoffs),
      actions: withChanged(this.actions, actions),
      bodies: this.bodies
    }
    return new Snapshot(this.request, rows, now, this.keys)
  }
}
