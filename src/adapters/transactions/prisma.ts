import { isRecord } from '../../base/checks.js'
import { DAY } from '../../base/time.js'
import type { Loan, Transaction, TransactionOptions } from '../../tools/transaction.js'
import { checkAdapter, oneAdapter } from './options.js'

const LEVELS = {
  'read committed': 'ReadCommitted',
  'repeatable read': 'RepeatableRead',
  serializable: 'Serializable'
} as const

interface Settings {
  maxWait: number
  timeout: number
  isolationLevel?: (typeof LEVELS)[keyof typeof LEVELS]
}

interface PrismaTransaction {
  $queryRawUnsafe(text: string, ...values: string[]): PromiseLike<unknown[]>
}

type Method = (...values: unknown[]) => unknown

const STARTS_OPERATION = ['then', 'catch', 'finally']
const isOperation = (value: unknown): value is PromiseLike<unknown> =>
  Object(value)[Symbol.toStringTag] === 'PrismaPromise'

/**
 * One operation, such as a nested write, can be many statements, and Prisma goes on sending them after a ROLLBACK.
 * So the loan must hear of each operation that starts on `part`: a transaction, a model or an operation.
 */
function watching<Part extends object>(part: Part, loan: Loan, isTransaction = false): Part {
  function call(key: string, method: Method, values: unknown[]): unknown {
    const [work, ...settings] = values
    if (key === '$transaction' && typeof work === 'function')
      return method.call(part, (savepoint: object) => work(watching(savepoint, loan, true)), ...settings)
    // An operation runs only once somebody awaits it.
    if (isOperation(part) && STARTS_OPERATION.includes(key)) {
      loan.allow()
      loan.waitFor(part)
      return method.apply(part, values)
    }
    const result = method.apply(part, values)
    // A method that an extension has added.
    if (result instanceof Promise) loan.waitFor(result)
    return isOperation(result) ? watching(result, loan) : result
  }
  return new Proxy(part, {
    get(_, key) {
      const member: unknown = Reflect.get(part, key)
      if (typeof key !== 'string' || key.startsWith('_') || key === 'constructor') return member
      if (typeof member === 'function') return (...values: unknown[]) => call(key, member as Method, values)
      return isTransaction && isRecord(member) ? watching(member, loan) : member
    }
  })
}

/** For a Prisma Client on PostgreSQL. */
export function prismaTransaction<Tx extends object>(
  prisma: { $transaction(work: (tx: Tx) => Promise<void>, settings: Settings): PromiseLike<unknown> },
  options: TransactionOptions = {}
): Transaction<Tx> {
  const isolation = checkAdapter('prismaTransaction', [prisma, '$transaction'], options)
  // The gate and the server keep the action's deadline. Prisma's own limits, of 2 and 5 s, would come before it.
  const settings = { maxWait: DAY, timeout: DAY, ...(isolation && { isolationLevel: LEVELS[isolation] }) }
  return oneAdapter<Tx>(prisma, isolation, {
    begin: (work) => prisma.$transaction(work, settings),
    query: (tx, text, values) => (tx as PrismaTransaction).$queryRawUnsafe(text, ...values),
    bind: (tx, loan) => watching(tx, loan, true)
  })
}
