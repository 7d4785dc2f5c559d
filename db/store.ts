import { setTimeout as sleep } from 'node:timers/promises'
import { Batcher } from './batcher.js'
import type { Changes, Loaded, LoadRequest } from './changes.js'
import { Clock } from './clock.js'
import type { Database } from './database.js'
import { isConflict, LocalCommit, sqlState } from './errors.js'
import {
  type Arguments,
  COMMIT_TYPES,
  fromLoad,
  LOAD_TYPES,
  timeColumnsOf,
  toCommit,
  toLoad
} from './hot-statements.js'
import type { StatementOptions } from './pool.js'
import { appendAudit } from './queries/audit.js'
import { withPartitions } from './queries/partitions.js'
import type { NewAuditRow } from './rows.js'

export class DatabaseDown extends Error {
  override readonly name = 'DatabaseDown'
}

/** What background work there is. Times are those of the earliest. */
export interface Pending {
  overdue: number | null
  /** By kind. */
  jobs: Record<string, number>
  lastSeal: string | null
  /** There are audit rows that no seal, or no roll-up, covers. */
  unsealed: boolean
  uncounted: boolean
}

/** An argument that is left out is null. */
type Values = Arguments<string>
type Statement = (values: Values) => Promise<string[][]>

const PROBE_INTERVAL_MS = 100
const RECONNECT_MS = 1000
const READ_ONLY = '25006'

/** Straight on the driver: there is nothing for Drizzle to build or map, and every call passes here. */
function prepare(db: Database, name: string, types: Arguments<string>, options: StatementOptions = {}): Statement {
  const names = Object.keys(types)
  const text = `select "${db.name}".${name}(${names.map((key, index) => `${key} => $${index + 1}::text::${types[key]}`).join()})`
  const prepared = { prepare: true, ...options }
  return (values) =>
    db.hot.$client
      .unsafe(
        text,
        names.map((key) => values[key] ?? null),
        prepared
      )
      .values()
}

/** The statements that requests share, and the database's time, which each reports on the side. */
export class Store {
  readonly clock = new Clock()
  #down = false
  #closed = false
  #reconnectAt = 0
  readonly #load: Statement
  readonly #pending: Statement
  readonly #loads: Batcher<LoadRequest, Loaded>
  readonly #commits: Batcher<Changes, boolean>
  readonly #appends: Batcher<NewAuditRow, undefined>

  constructor(
    private readonly db: Database,
    private readonly onHealth: (up: boolean, error?: unknown) => void
  ) {
    const times = timeColumnsOf(db.tables)
    const commit = prepare(db, 'commit_rows', COMMIT_TYPES)
    this.#load = prepare(db, 'load_rows', LOAD_TYPES)
    this.#pending = prepare(db, 'pending_work', { kinds: 'text[]' }, { asItIs: true })
    this.#loads = new Batcher(async (requests) => {
      const { items, modes } = await this.#send<{ items: Loaded[]; modes: number }>(this.#load, toLoad(requests))
      return items.map((item) => fromLoad(times, item, modes))
    }, 2)
    this.#commits = new Batcher(async (all) => {
      // Winners are named by actor, so only one set of changes per actor may enter. Any other loses.
      const entered = new Map(all.map((changes) => [changes.actor.id, changes]))
      const won = new Set((await this.#send<{ won: string[] }>(commit, toCommit(times, entered.values()))).won)
      return all.map((changes) => won.has(changes.actor.id) && entered.get(changes.actor.id) === changes)
    }, 2)
    this.#appends = new Batcher<NewAuditRow, undefined>(async (rows) => {
      await withPartitions(db, () => appendAudit(db, rows))
      return []
    }, 1)
  }

  get down(): boolean {
    return this.#down
  }

  get overloaded(): boolean {
    return this.#loads.overloaded || this.#commits.overloaded || this.#appends.overloaded
  }

  load(request: LoadRequest): Promise<Loaded> {
    return this.#loads.add(request)
  }

  /** False if a rival changed the actor or holds a target. After a throw, it may or may not have committed. */
  commit(changes: Changes): Promise<boolean> {
    return this.#commits.add(changes).catch((error: unknown) => (isConflict(error) ? false : Promise.reject(error)))
  }

  /** For an audit row that accompanies no change. */
  append(row: NewAuditRow): Promise<undefined> {
    return this.#down ? Promise.reject(new DatabaseDown()) : this.#appends.add(row)
  }

  /** For jobs of these kinds. Asking is also how an idle instance notices an outage. */
  pending(kinds: readonly string[]): Promise<Pending> {
    return this.#send(this.#pending, { kinds: `{${kinds.map((kind) => `"${kind}"`).join()}}` })
  }

  /** Reads the time. */
  async ping(): Promise<void> {
    await this.#exchange(this.#load, toLoad([]))
  }

  close(): void {
    this.#closed = true
  }

  async #exchange<T>(statement: Statement, values: Values): Promise<T> {
    const sentAt = performance.now()
    const answer = JSON.parse((await statement(values))[0]?.[0] as string) as T & { now: number }
    this.clock.observe(answer.now, sentAt)
    return answer
  }

  async #send<T>(statement: Statement, values: Values): Promise<T> {
    if (this.#down) throw new DatabaseDown()
    try {
      return await withPartitions(this.db, () => this.#exchange<T>(statement, values))
    } catch (error) {
      const state = sqlState(error)
      // A connection that is dropped while it waits for a standby keeps its server process, and those would pile up.
      const isOutage = !state && !(error instanceof LocalCommit)
      if (isOutage && !this.#down && !this.#closed) void this.#awaitRecovery(error)
      // A failover has demoted this server, and the name may lead to the new primary by now.
      if (state === READ_ONLY && !this.#closed && performance.now() > this.#reconnectAt) {
        this.#reconnectAt = performance.now() + RECONNECT_MS
        this.db.reconnect()
      }
      throw error
    }
  }

  /** While the database is away, requests are refused at once instead of each waiting for its own time-out. */
  async #awaitRecovery(cause: unknown): Promise<void> {
    this.#down = true
    this.onHealth(false, cause)
    this.db.reconnect()
    while (!this.#closed) {
      try {
        await this.ping()
        this.#down = false
        return this.onHealth(true)
      } catch {
        await sleep(PROBE_INTERVAL_MS)
      }
    }
  }
}
