import { type SQL, sql } from 'drizzle-orm'
import type { Isolation, Transaction, TransactionOptions } from '../../tools/transaction.js'
import { surviveBreaks } from './node-postgres.js'
import { checkAdapter, oneAdapter } from './options.js'
import { refuseVersion3Failover } from './postgres-js.js'

interface Database<Tx> {
  transaction(work: (tx: Tx) => Promise<void>, config?: { isolationLevel?: Isolation }): Promise<unknown>
  $client?: unknown
}

/** Every builder, savepoint and prepared query of a transaction reaches the driver through its session's `client`. */
interface DrizzleTransaction {
  execute(query: SQL): PromiseLike<unknown>
  session?: { client?: unknown }
  /** A builder of relational queries for each table. */
  query?: Record<string, { session: unknown }>
}

const copyWith = <T extends object>(original: T, changes: object): T =>
  Object.assign(Object.create(Object.getPrototypeOf(original)), original, changes)

/** Splitting leaves each placeholder's number at an odd place. */
const withValues = (text: string, values: string[]): SQL =>
  sql.join(
    text.split(/\$(\d+)/).map((part, place) => (place % 2 ? sql.param(values[Number(part) - 1]) : sql.raw(part)))
  )

/** For a Drizzle database on any PostgreSQL driver that has transactions. */
export function drizzleTransaction<Tx extends object>(
  db: Database<Tx>,
  options: TransactionOptions = {}
): Transaction<Tx> {
  const isolationLevel = checkAdapter('drizzleTransaction', [db, 'transaction'], options)
  surviveBreaks(db.$client)
  refuseVersion3Failover(db.$client)
  return oneAdapter<Tx>(db, isolationLevel, {
    begin: (work) => db.transaction(work, isolationLevel && { isolationLevel }),
    async query(tx, text, values) {
      const result = await (tx as DrizzleTransaction).execute(
        values.length > 0 ? withValues(text, values) : sql.raw(text)
      )
      return Array.isArray(result) ? result : (result as { rows: unknown[] }).rows
    },
    // Copies, because Drizzle commits and rolls back through the originals.
    bind(tx, loan) {
      const { session: original, query = {} } = tx as DrizzleTransaction
      if (!original) return tx
      const session = copyWith(original, { client: loan.guard(original.client) })
      for (const builder of Object.values(query)) builder.session = session
      return copyWith(tx, { session })
    }
  })
}
