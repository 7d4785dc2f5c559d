import { Changes } from '../../db/changes.js'
import type { ActionRow, ActorRow, EntryRow, HandoffRow, JobRow, SessionRow, SessionState } from '../../db/rows.js'
import { merged } from '../base/merged.js'
import { type ActionBody, sealBody } from './action-body.js'
import { type AuditNote, signAudit } from './audit-row.js'
import { type EventNote, eventJob } from './event.js'
import { newJob } from './jobs.js'
import { Rows } from './snapshot.js'

type Identity = Pick<ActionRow, 'id' | 'session' | 'tool' | 'fingerprint' | 'target' | 'locks' | 'undoes' | 'facts'>

/**
 * One decision in the making: the rows as they stand, and the changes decided so far. It touches nothing outside
 * itself, so a decision that loses a race is simply made again.
 */
export class Edit extends Rows {
  readonly changes: Changes
  /** Whether there is anything to commit. */
  touched = false

  /** `version` is the actor's once this has committed. */
  constructor(rows: Rows, now: number, version: number) {
    super(rows, now, rows.keys)
    this.actor = { ...rows.actor, version }
    this.changes = new Changes(rows.actor, this.actor)
  }

  updateActor(fields: Partial<Pick<ActorRow, 'usage' | 'revoked'>>): void {
    this.actor = this.#change().actor = { ...this.actor, ...fields }
  }

  putSession(session: SessionRow): void {
    if (this.session?.id !== session.id) this.changes.added.add(session.id)
    this.session = session
    this.#change().sessions.set(session.id, session)
  }

  /** Does nothing if the session is gone: an action may outlive it. */
  updateSession(state: Partial<SessionState>): void {
    if (this.session) this.putSession({ ...this.session, state: merged(this.session.state, state) })
  }

  /** A plan's steps may come from several chats. While `work` runs, `session` is this action's. */
  inChatOf<Result>({ session: id }: ActionRow, work: () => Result): Result {
    const { session, relatedSessions, changes } = this
    if (!relatedSessions || session?.id === id) return work()
    this.session = changes.sessions.get(id) ?? relatedSessions.find((related) => related.id === id)
    try {
      return work()
    } finally {
      this.session = session && (changes.sessions.get(session.id) ?? session)
    }
  }

  /** An action that is not stored yet. `move` gives it its first status. */
  newAction({ id, session, tool, fingerprint, target, locks, undoes, facts }: Identity, opened: ActionBody): ActionRow {
    const { ref, body } = sealBody(this.vault, id, opened)
    const { actor, now } = this
    return {
      id,
      actor: actor.id,
      session,
      tenant: actor.tenant,
      tool,
      fingerprint,
      target,
      locks,
      undoes,
      created: now,
      status: 'needs_confirmation',
      changed: now,
      due: null,
      revision: 0,
      facts,
      ref,
      body,
      result: null
    }
  }

  putAction(action: ActionRow): ActionRow {
    if (!this.find(action.id)) this.changes.added.add(action.id)
    this.actions = [...this.actions.filter(({ id }) => id !== action.id), action]
    this.#change().actions.set(action.id, action)
    return action
  }

  putHandoff(handoff: HandoffRow): HandoffRow {
    this.handoffs = [...this.handoffs.filter(({ id }) => id !== handoff.id), handoff]
    this.#change().handoffs.set(handoff.id, handoff)
    return handoff
  }

  /** One whose handoff has an entry with that key already is dropped. */
  addEntry(entry: Omit<EntryRow, 'revision' | 'at'>): void {
    this.#change().entries.push({ ...entry, revision: this.actor.version, at: this.now })
  }

  /** If an action holds one of these, the commit fails, and the decision is made again with that action among the rows. */
  requireFree(targets: readonly string[]): void {
    this.#change().free.push(...targets.map((target) => ({ target, actor: this.actor.id })))
  }

  /** Takes targets for an action, or lets go of them. */
  mark(change: 'held' | 'released', { id: action, actor }: ActionRow, targets: readonly string[]): void {
    const holds = targets.map((target) => ({ target, action, actor }))
    if (change === 'held') this.#change().held.push(...holds)
    else this.#change().release(holds)
  }

  /** Adds a job, or makes the stored one due. */
  addJob(kind: string, id: string, fields: Partial<Pick<JobRow, 'due' | 'payload'>> = {}): void {
    this.#change().jobs.set(`${kind} ${id}`, { ...newJob(kind, id, this.now), actor: this.actor.id, ...fields })
  }

  finishJob(kind: string, id: string): void {
    this.#change().finishJob(kind, id)
  }

  audit(note: AuditNote): void {
    const { id: actor, tenant } = this.actor
    this.#change().audit.push(
      signAudit(this.keys, this.now, Object.assign({ actor, tenant, session: this.session?.id }, note))
    )
  }

  emit(note: EventNote): void {
    const { kind, id, payload } = eventJob(note, this.actor.tenant, this.now)
    this.addJob(kind, id, { payload })
  }

  #change(): Changes {
    this.touched = true
    return this.changes
  }
}
