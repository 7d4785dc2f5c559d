import type { Transaction, TransactionOptions } from '../../tools/transaction.js'
import { checkAdapter, oneAdapter } from './options.js'

interface Emitter {
  on(event: string, listener: (client: Emitter) => void): unknown
  off(event: string, listener: (client: Emitter) => void): unknown
}

interface PoolClient {
  query(text: string, values?: string[]): Promise<{ command: string; rows: unknown[] }>
  release(destroy?: boolean): void
}

/** The second signature is only there so that TypeScript infers the client from the first. */
export interface Pool<Client = unknown> {
  connect(): Promise<Client>
  connect(callback: never): void
}

const ignore = (): void => {}
const ignoreErrors = (emitter: Emitter): void => {
  emitter.off('error', ignore)
  emitter.on('error', ignore)
}

/**
 * node-postgres ends the process when a connection breaks and nobody listens, and the gate itself ends a connection
 * that overstays. The statements on it still reject. Anything but an event emitter is left alone.
 */
export function surviveBreaks(client: unknown): void {
  if (typeof Object(client).on !== 'function') return
  const pool = client as Emitter
  ignoreErrors(pool)
  pool.off('acquire', ignoreErrors)
  pool.on('acquire', ignoreErrors)
}

/** For a `Pool` of node-postgres (`pg`). */
export function nodePostgresTransaction<Client extends PoolClient>(
  pool: Pool<Client>,
  options: TransactionOptions = {}
): Transaction<Client> {
  const isolation = checkAdapter('nodePostgresTransaction', [pool, 'connect'], options)
  surviveBreaks(pool)
  return oneAdapter<Client>(pool, isolation, {
    async begin(work) {
      const client = await pool.connect()
      let isBroken = false
      try {
        await client.query(isolation ? `begin isolation level ${isolation}` : 'begin')
        await work(client)
        const { command } = await client.query('commit')
        if (command !== 'COMMIT') throw new Error('The server answered the COMMIT with a rollback.')
      } catch (error) {
        await client.query('rollback').catch(() => (isBroken = true))
        throw error
      } finally {
        client.release(isBroken)
      }
    },
    query: async (tx, text, values) => (await tx.query(text, values)).rows
  })
}
