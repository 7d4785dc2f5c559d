import { drizzle } from 'drizzle-orm/postgres-js'
import type postgres from 'postgres'
import { LocalCommit } from './errors.js'
import type { SchemaGuard } from './schema-guard.js'
import type { ClientOptions } from './url.js'

/** `asItIs` is for a statement that only reads, and that no setting bears on. */
export type StatementOptions = postgres.UnsafeQueryOptions & { asItIs?: true }
type Statement = postgres.PendingQuery<postgres.Row[]>

/** What the queries depend on. Set for each transaction, because a pooler may give each another connection. */
const SETTINGS = Object.entries({
  synchronous_commit: 'on',
  // Or the warning that a commit is only local would not arrive.
  client_min_messages: 'warning',
  client_encoding: 'UTF8',
  datestyle: 'ISO, MDY',
  intervalstyle: 'postgres',
  timezone: 'UTC',
  extra_float_digits: '1',
  bytea_output: 'hex',
  standard_conforming_strings: 'on',
  array_nulls: 'on',
  search_path: 'pg_catalog',
  // Compiling any of these queries takes longer than running it.
  jit: 'off',
  // If a connection dies unnoticed, the server would otherwise keep its transaction's locks for hours.
  idle_in_transaction_session_timeout: '10s'
})
// Each statement must see what committed while an earlier one waited for a lock. This lasts for one transaction.
const ISOLATE = `set transaction_isolation = 'read committed'`
// SET takes no snapshot, so the level can still be raised after it. Outside a transaction block, only the function works.
const SET_LOCAL = [ISOLATE, ...SETTINGS.map(([name, value]) => `set local ${name} = '${value}'`)].join('; ')
const SET_CONFIG = `select ${SETTINGS.map(([name, value]) => `set_config('${name}', '${value}', true)`).join(' || ')} = ''`

/**
 * Connections to a server that is not ours, with the part of the driver's interface that Drizzle uses. Whatever the
 * server's defaults are, every statement runs under `SETTINGS`, and one that resolves is durable.
 */
export class Pool {
  #sql: postgres.Sql
  #localCommits = 0
  #guard: SchemaGuard | undefined
  #before: Record<'usual' | 'asItIs', string[]> = { usual: [ISOLATE, SET_CONFIG], asItIs: [] }

  constructor(private readonly openClient: (options: ClientOptions) => postgres.Sql) {
    this.#sql = this.#open()
  }

  get options(): postgres.ParsedOptions {
    return this.#sql.options
  }

  /** From now on, nothing runs on a schema that is newer than this release. */
  guardWith(guard: SchemaGuard): void {
    this.#guard = guard
    this.#before = { usual: [ISOLATE, `${SET_CONFIG}, ${guard.check}`], asItIs: [`select ${guard.check}`] }
  }

  /** The settings, the guard's check and the statement share one round trip and one transaction. */
  unsafe(text: string, values: string[], { asItIs, ...options }: StatementOptions = {}): object {
    const sql = this.#sql
    const send = async (shape: (statement: Statement) => Statement): Promise<unknown> => {
      // As with the driver, a text without values may hold several statements, which a batch cannot.
      if (values.length === 0) return this.begin((tx) => shape(tx.unsafe(text)))
      const batch = async (): Promise<unknown> => {
        const before = this.#before[asItIs ? 'asItIs' : 'usual'].map((first) =>
          sql.unsafe(first, [], { prepare: true })
        )
        return (await sql.batch([...before, shape(sql.unsafe(text, values, options))])).at(-1)
      }
      return asItIs ? this.#guarded(batch) : this.#durably(this.#guarded(batch))
    }
    return {
      // oxlint-disable-next-line no-thenable -- Drizzle either awaits a query or first asks for its rows as arrays.
      then: (...handlers: Parameters<Promise<unknown>['then']>) => send((statement) => statement).then(...handlers),
      values: () => send((statement) => statement.values() as unknown as Statement)
    }
  }

  begin(work: (sql: postgres.TransactionSql) => Promise<unknown>): Promise<unknown> {
    const guard = this.#guard
    const transaction = async (sql: postgres.TransactionSql): Promise<unknown> => {
      await sql.unsafe(guard ? `${SET_LOCAL}; ${guard.lock}` : SET_LOCAL)
      const result = await work(sql)
      // Last, because it takes a snapshot, after which `work` could not have raised the isolation level.
      if (guard) await sql.unsafe(`select ${guard.check}`)
      return result
    }
    return this.#durably(this.#guarded(() => this.#sql.begin(transaction)))
  }

  /** Drizzle's prepared queries outlive this. */
  reconnect(): void {
    void this.#sql.end({ timeout: 1 })
    this.#sql = this.#open()
  }

  close(): Promise<void> {
    return this.#sql.end({ timeout: 5 })
  }

  #open(): postgres.Sql {
    // The routine's name is the only part of that warning which no language setting changes.
    const onnotice = ({ routine }: postgres.Notice): void => {
      if (routine === 'SyncRepWaitForLSN') this.#localCommits++
    }
    // Drizzle rewrites a client's parsers, which is why the plugin never borrows the host's pool.
    return drizzle(this.openClient({ onnotice })).$client
  }

  #guarded<T>(work: () => Promise<T>): Promise<T> {
    return this.#guard ? this.#guard.run(this.#sql, work) : work()
  }

  /**
   * If the wait for a synchronous standby is cancelled, PostgreSQL only warns, and then reports success. The driver
   * does not say whose warning it is, so all that were under way are in doubt.
   */
  async #durably<T>(work: Promise<T>): Promise<T> {
    const before = this.#localCommits
    const result = await work
    if (this.#localCommits > before) throw new LocalCommit()
    return result
  }
}
