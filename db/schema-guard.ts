import type postgres from 'postgres'
import { SchemaIsNewer, sqlState } from './errors.js'
import { MIGRATIONS } from './migration-files.js'

const LATEST = Object.keys(MIGRATIONS).at(-1) as string

/**
 * Keeps a running instance from working on a schema that a newer release has migrated. Every transaction reads the
 * table of migrations, and a migration locks that table first. So a transaction either ends before the migration
 * begins, or sees it and rolls back.
 */
export class SchemaGuard {
  /** SQL that holds off a migration until this transaction ends. It takes no snapshot. */
  readonly lock: string
  /** An SQL expression that fails if there is a newer migration, because its name is no integer. */
  readonly check: string
  readonly #findNewer: string
  #found: SchemaIsNewer | undefined

  constructor(
    private readonly schema: string,
    private readonly onNewer: (error: SchemaIsNewer) => void
  ) {
    const table = `"${schema}".migrations`
    this.#findNewer = `select name from ${table} where name > '${LATEST}' collate "C" limit 1`
    this.lock = `lock table ${table} in access share mode`
    this.check = `(${this.#findNewer})::integer`
  }

  /** Once it has found a newer schema, nothing more is sent. */
  async run<T>(sql: postgres.Sql, work: () => Promise<T>): Promise<T> {
    if (this.#found) throw this.#found
    try {
      return await work()
    } catch (error) {
      // The check fails with a data error. A statement may fail before it, on something that the migration removed.
      if (/^(22|42)/.test(sqlState(error) ?? '')) await this.#lookForNewer(sql)
      throw this.#found ?? error
    }
  }

  async #lookForNewer(sql: postgres.Sql): Promise<void> {
    const [newer] = await sql.unsafe<{ name: string }[]>(this.#findNewer).catch(() => [])
    if (!newer || this.#found) return
    this.#found = new SchemaIsNewer(this.schema, newer.name)
    this.onNewer(this.#found)
  }
}
