import { ensure } from '../../base/checks.js'
import type { Transaction, TransactionOptions } from '../../tools/transaction.js'
import { checkAdapter, oneAdapter } from './options.js'

interface TransactionSql {
  unsafe(text: string, values: string[]): PromiseLike<readonly unknown[]>
}

/**
 * After the server has ended one of its connections, version 3 moves that to the next host and does not check whether
 * that is a standby. Writes would fail there, and their outcomes stay unknown, for as long as the connection lives.
 */
export function refuseVersion3Failover(client: unknown): void {
  const { options, identifier } = Object(client) as { options?: { host?: unknown }; identifier?: unknown }
  const isVersion3 = typeof client === 'function' && identifier === undefined
  ensure(
    !(isVersion3 && Array.isArray(options?.host) && options.host.length > 1),
    'postgres.js 3 with several hosts can stay connected to a standby. Give it one host, or use postgres.js 4.'
  )
}

/** For postgres.js (`postgres`), version 3 or 4. */
export function postgresJsTransaction<Tx extends object>(
  sql: { begin(mode: string, work: (tx: Tx) => Promise<void>): PromiseLike<unknown> },
  options: TransactionOptions = {}
): Transaction<Tx> {
  const isolation = checkAdapter('postgresJsTransaction', [sql, 'begin'], options)
  refuseVersion3Failover(sql)
  return oneAdapter<Tx>(sql, isolation, {
    begin: (work) => sql.begin(isolation ? `isolation level ${isolation}` : '', work),
    query: (tx, text, values) => (tx as TransactionSql).unsafe(text, values)
  })
}
