import { setTimeout as sleep } from 'node:timers/promises'
import { Batcher } from './batcher.js'
import { type Ask, type Changes, type Loaded, toBatch } from './changes.js'
import { Clock } from './clock.js'
import type { Database } from './database.js'
import { isConflict, sqlState } from './errors.js'
import { appendAudit } from './queries/append-audit.js'
import type { NewAuditRow } from './rows.js'

export class DatabaseDown extends Error {
  override readonly name = 'DatabaseDown'
}

interface Stamp {
  now: number
  modes: number
}
type Values = (string | null)[]
type Statement = (values: Values) => Promise<string[][]>

const PROBE_INTERVAL_MS = 100
const HEARTBEAT_MS = 1000
const READ_ONLY = '25006'

/** Straight on the driver: there is nothing for Drizzle to build or map, and every call passes here. */
function prepare(db: Database, name: string, types: readonly string[]): Statement {
  const text = `select "${db.name}".${name}(${types.map((type, index) => `$${index + 1}::text::${type}`).join()})`
  return (values) => db.hot.$client.unsafe(text, values, { prepare: true }).values()
}

/** The statements that requests share, and what each reports on the side: the time and the mode version. */
export class Store {
  readonly clock = new Clock()
  modeVersion = 0
  /** Goes up whenever the server may have become another one, which may lack the last commits. */
  epoch = 0
  #down = false
  #closed = false
  #reconnectAt = 0
  readonly #readVersions: Statement
  readonly #versions: Batcher<string, number | null>
  readonly #loads: Batcher<Ask, Loaded>
  readonly #commits: Batcher<Changes, boolean>
  readonly #appends: Batcher<NewAuditRow, undefined>

  constructor(
    private readonly db: Database,
    private readonly onHealth: (up: boolean, error?: unknown) => void
  ) {
    const load = prepare(db, 'load_snapshots', ['json'])
    const commit = prepare(db, 'commit_changes', Array<string>(9).fill('json'))
    this.#readVersions = prepare(db, 'read_versions', ['uuid[]'])
    this.#versions = new Batcher(
      async (ids) => (await this.#send<{ items: (number | null)[] }>(this.#readVersions, [`{${ids.join()}}`])).items,
      2
    )
    this.#loads = new Batcher(
      async (asks) => (await this.#send<{ items: Loaded[] }>(load, [JSON.stringify(asks)])).items,
      2
    )
    this.#commits = new Batcher(async (all) => {
      // Winners are named by actor, so only one set of changes per actor may enter. Any other loses.
      const entered = new Map(all.map((changes) => [changes.actor.id, changes]))
      const won = new Set((await this.#send<{ won: string[] }>(commit, toBatch([...entered.values()]))).won)
      return all.map((changes) => won.has(changes.actor.id) && entered.get(changes.actor.id) === changes)
    }, 2)
    this.#appends = new Batcher<NewAuditRow, undefined>(async (rows) => {
      await appendAudit(db, rows)
      return []
    }, 1)
    if (!db.embedded) void this.#watch()
  }

  get down(): boolean {
    return this.#down
  }

  get overloaded(): boolean {
    return this.#versions.overloaded || this.#loads.overloaded || this.#commits.overloaded || this.#appends.overloaded
  }

  load(ask: Ask): Promise<Loaded> {
    return this.#loads.add(ask)
  }

  /** Null if the actor is gone. */
  versionOf(actor: string): Promise<number | null> {
    return this.#versions.add(actor)
  }

  /** False if a rival changed the actor or a premise does not hold. After a throw, it may or may not have committed. */
  async commit(changes: Changes): Promise<boolean> {
    try {
      return await this.#commits.add(changes)
    } catch (error) {
      if (isConflict(error)) return false
      throw error
    }
  }

  /** For an audit row that accompanies no change. */
  append(row: NewAuditRow): Promise<undefined> {
    return this.#down ? Promise.reject(new DatabaseDown()) : this.#appends.add(row)
  }

  /** Reads the time and the mode version. */
  async ping(): Promise<void> {
    await this.#exchange(this.#readVersions, ['{}'])
  }

  close(): void {
    this.#closed = true
  }

  async #exchange<T>(statement: Statement, values: Values): Promise<T> {
    const sentAt = performance.now()
    const answer = JSON.parse((await statement(values))[0]?.[0] as string) as T & Stamp
    this.clock.observe(answer.now, sentAt)
    this.modeVersion = Math.max(this.modeVersion, answer.modes)
    return answer
  }

  async #send<T>(statement: Statement, values: Values): Promise<T> {
    if (this.#down) throw new DatabaseDown()
    try {
      return await this.#exchange<T>(statement, values)
    } catch (error) {
      const state = sqlState(error)
      if (!state && !this.#down && !this.#closed) void this.#awaitRecovery(error)
      // A failover has demoted this server, and the name may lead to the new primary by now.
      if (state === READ_ONLY && !this.#closed && performance.now() > this.#reconnectAt) {
        this.#reconnectAt = performance.now() + HEARTBEAT_MS
        this.#reconnect()
      }
      throw error
    }
  }

  #reconnect(): void {
    this.epoch++
    this.db.reconnect()
  }

  /** So that an idle instance notices an outage too, and background work does not hang in it. */
  async #watch(): Promise<void> {
    for (;;) {
      await sleep(HEARTBEAT_MS, undefined, { ref: false })
      if (this.#closed) return
      await this.#send(this.#readVersions, ['{}']).catch(() => {})
    }
  }

  /** While the database is away, requests are refused at once instead of each waiting for its own time-out. */
  async #awaitRecovery(cause: unknown): Promise<void> {
    this.#down = true
    this.onHealth(false, cause)
    this.#reconnect()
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
