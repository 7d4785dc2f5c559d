import { ensure, ensureKnown, explaining } from '../../base/checks.js'
import type { Isolation, TransactionOptions } from '../../tools/transaction.js'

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
