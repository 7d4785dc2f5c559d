import { ensure } from '../../base/checks.js'
import type { Isolation, Transaction, TransactionOptions } from '../../tools/transaction.js'
import { type Pool, surviveBreaks } from './node-postgres.js'
import { checkAdapter, oneAdapter } from './options.js'

interface TransactionBuilder<Tx> {
  setIsolationLevel(level: Isolation): TransactionBuilder<Tx>
  execute(work: (tx: Tx) => Promise<void>): Promise<unknown>
}

interface Node {
  kind: string
  /** Of raw SQL. */
  sqlFragments?: readonly string[]
}

interface KyselyTransaction<Tx> {
  executeQuery(compiled: object): Promise<{ rows: unknown[] }>
  withPlugin(plugin: {
    transformQuery(query: { node: Node }): Node
    transformResult(answer: { result: unknown }): Promise<unknown>
  }): Tx
}

/** For Kysely with its `PostgresDialect`. It needs that dialect's `pool` too, which Kysely keeps to itself. */
export function kyselyTransaction<Tx extends object>(
  db: { transaction(): TransactionBuilder<Tx> },
  options: TransactionOptions & { pool: Pool }
): Transaction<Tx> {
  ensure(
    typeof options?.pool?.connect === 'function',
    'kyselyTransaction: give it `{ pool }`, the pool of your PostgresDialect. A broken connection would end the process.'
  )
  const isolation = checkAdapter('kyselyTransaction', [db, 'transaction'], options, ['pool'])
  surviveBreaks(options.pool)
  return oneAdapter<Tx>(db, isolation, {
    begin: (work) => (isolation ? db.transaction().setIsolationLevel(isolation) : db.transaction()).execute(work),
    async query(tx, sql, parameters) {
      // What CompiledQuery.raw() makes. Importing that would make Kysely a dependency.
      const compiled = {
        sql,
        parameters,
        query: { kind: 'RawNode', sqlFragments: [sql], parameters: [] },
        queryId: { queryId: 'toolgate' }
      }
      return (await (tx as KyselyTransaction<Tx>).executeQuery(compiled)).rows
    },
    // Each builder that is made from the transaction inherits its plugins.
    bind: (tx, loan) =>
      (tx as KyselyTransaction<Tx>).withPlugin({
        transformQuery({ node }) {
          loan.allow(node.sqlFragments?.join('?'))
          return node
        },
        transformResult: async ({ result }) => result
      })
  })
}
