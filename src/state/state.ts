import { setTimeout as sleep } from 'node:timers/promises'
import type { Changes, LoadRequest } from '../../db/changes.js'
import type { ActionRow } from '../../db/rows.js'
import { Refusal, unavailable } from '../base/refusal.js'
import { Edit } from './edit.js'
import type { CurrentModes } from './modes.js'
import { Snapshot } from './snapshot.js'
import type { Storage } from './storage.js'

/** Does no I/O and sets nothing outside `edit`, because it runs again whenever a rival has committed first. */
export type Decide<Result> = (edit: Edit) => Result

export interface Committed<Result> {
  result: Result
  /** The rows as they then stand. */
  snapshot: Snapshot
}

interface Waiting {
  snapshot: Snapshot
  decide: Decide<unknown>
  resolve: (committed: Committed<unknown>) => void
  reject: (error: unknown) => void
}

const MAX_GROUP = 64
/** With the pauses below, about three seconds of losing to other instances or to a locked row. */
const MAX_LOSSES = 80
const MAX_PAUSE_MS = 100

/** A count would come round again after a restore or a failover, and pass for rows that were never seen. The time does not. */
const nextVersion = (version: number, now: number): number => Math.max(version + 1, now)

/** The other steps of the plans that the actor's actions are in, and the drafts that they build on. */
const tiedTo = (actor: string, actions: readonly ActionRow[]): string[] =>
  actions
    .filter(({ actor: owner, facts }) => (facts.plan ?? facts.buildsOn) && owner === actor)
    .flatMap(({ facts }) => [...(facts.plan?.steps ?? []), ...(facts.buildsOn ?? [])])

/** Load, decide, commit: the way in which every session, action and handoff changes. */
export class State {
  /** Each busy actor's decisions, in order. Those that wait together commit as one, so they never race each other. */
  readonly #queues = new Map<string, Waiting[]>()

  constructor(
    private readonly storage: Storage,
    private readonly modes: CurrentModes,
    private readonly onCommit: (changes: Changes) => void
  ) {}

  /** An action comes with those that it is tied to. Loading also brings this instance's copy of the modes up to date. */
  async load(request: LoadRequest): Promise<Snapshot> {
    const { actor, session, relatedSessions, handoffs, actions, modes } = await this.storage.store.load(request)
    if (!actor) throw new Refusal('unauthenticated', 'This chat session no longer exists.')
    if (!this.modes.isAt(modes)) await this.modes.follow(modes)
    const { related = [] } = request
    const missing = tiedTo(actor.id, actions).filter((id) => !related.includes(id))
    if (missing.length > 0) return this.load({ ...request, related: [...new Set([...related, ...missing])] })
    const rows = { actor, session, relatedSessions, handoffs, actions }
    return new Snapshot(request, rows, this.storage.now(), this.storage.keys)
  }

  /** The rows as they are now. While the actor's version is the same, so are they. */
  async refresh(snapshot: Snapshot): Promise<Snapshot> {
    const { actor } = await this.load({ actor: snapshot.actor.id })
    return actor.version === snapshot.actor.version ? snapshot : this.load(snapshot.request)
  }

  /** Commits what `decide` changes if the actor has not changed meanwhile; otherwise loads and decides again. */
  commit<Result>(snapshot: Snapshot, decide: Decide<Result>): Promise<Committed<Result>> {
    return new Promise((resolve, reject) => {
      const waiting = { snapshot, decide, resolve, reject } as Waiting
      const queue = this.#queues.get(snapshot.actor.id)
      if (queue) queue.push(waiting)
      else void this.#drain(snapshot.actor.id, [waiting])
    })
  }

  async change<Result>(request: LoadRequest, decide: Decide<Result>): Promise<Result> {
    return (await this.commit(await this.load(request), decide)).result
  }

  async #drain(actor: string, queue: Waiting[]): Promise<void> {
    this.#queues.set(actor, queue)
    while (queue.length > 0) {
      const group = queue.splice(0, MAX_GROUP)
      try {
        for (let losses = 0; !(await this.#attempt(group, queue)); losses++) await this.#reload(group, losses)
      } catch (error) {
        for (const { reject } of group) reject(error)
      }
    }
    this.#queues.delete(actor)
  }

  /** Decides in order, commits once and answers everybody. False if any of the rows were out of date. */
  async #attempt(group: Waiting[], behind: Waiting[]): Promise<boolean> {
    const { version } = (group[0] as Waiting).snapshot.actor
    const isCurrent = ({ snapshot }: Waiting): boolean => snapshot.actor.version === version
    if (!group.every(isCurrent)) return false
    const now = this.storage.now()
    let changes: Changes | undefined
    const changed = (snapshot: Snapshot): Snapshot => (changes ? snapshot.after(changes, now) : snapshot)
    const answers = group.map(({ snapshot, decide, resolve, reject }) => {
      const edit = new Edit(changed(snapshot), now, nextVersion(version, now))
      try {
        const result = decide(edit)
        if (edit.touched && changes) changes.absorb(edit.changes)
        else if (edit.touched) changes = edit.changes
        return () => resolve({ result, snapshot: changed(snapshot) })
      } catch (error) {
        return () => reject(error)
      }
    })
    if (changes) {
      if (!(await this.storage.store.commit(changes))) return false
      for (const waiting of behind.filter(isCurrent)) waiting.snapshot = changed(waiting.snapshot)
      this.onCommit(changes)
    }
    for (const answer of answers) answer()
    return true
  }

  async #reload(group: Waiting[], losses: number): Promise<void> {
    if (losses >= MAX_LOSSES) throw unavailable('contention', 'This user’s records are busy.')
    if (losses > 1) await sleep(Math.random() * Math.min(losses ** 2 / 4, MAX_PAUSE_MS))
    await Promise.all(group.map(async (waiting) => (waiting.snapshot = await this.load(waiting.snapshot.request))))
  }
}
