import { ensure, ensureKnown, explaining } from '../../base/checks.js'
import type { Isolation, Transaction, TransactionOptions } from '../../tools/transaction.js'

const LEVELS: readonly Isolation[] = ['read committed', 'repeatable read', 'serializable']

/** Checks what an adapter was given: a client with this method, and its options. Returns the chosen isolation level. */
export function checkAdapter(
  adapter: string,
  [client, method]: [client: unknown, method: string],
  options: TransactionOptions,
  otherOptions: string[] = []
): Isolation | undefined {
  return explaining(adapter, () => {
    ensure(typeof Object(client)[method] === 'function', `it needs a client that has the method \`${method}\`.`)
    ensureKnown(options, ['isolation', ...otherOptions])
    const { isolation } = options
    ensure(isolation === undefined || LEVELS.includes(isolation), `\`isolation\` must be one of: ${LEVELS.join(', ')}.`)
    return isolation
  })
}

const made = new WeakMap<object, Map<Isolation | undefined, Transaction<unknown>>>()

/** One client at one isolation level has one adapter, however many tools ask for it, so that they can share a transaction. */
export function oneAdapter<Tx>(
  client: object,
  isolation: Isolation | undefined,
  adapter: Transaction<Tx>
): Transaction<Tx> {
  const byLevel = made.get(client) ?? new Map<Isolation | undefined, Transaction<unknown>>()
  made.set(client, byLevel)
  if (!byLevel.has(isolation)) byLevel.set(isolation, adapter)
  return byLevel.get(isolation) as Transaction<Tx>
}
