import { isRecord } from '../base/checks.js'
import { type Loan, TransactionMisuse } from '../tools/transaction.js'
import { endsTransaction } from './ends-transaction.js'

type Method = (...values: unknown[]) => unknown

/** What postgres.js returns for a statement. It calls `handler` to send that, but only once somebody awaits it. */
interface LazyQuery extends Promise<unknown> {
  strings: readonly string[]
  handler: (query: LazyQuery) => void
  reject: (error: unknown) => void
}

/** The methods that take a statement, in node-postgres, PGlite, TypeORM, Kysely and Prisma. */
const TAKES_STATEMENT = /^(?:query|exec|executeQuery|\$(?:execute|query)Raw(?:Unsafe)?)$/
/** The methods that open a savepoint, and give its handle to a callback. */
const OPENS_SAVEPOINT = /^(?:savepoint|begin|\$?transaction)$/

/** A statement comes as a text, as a template, or in an object. */
function textOf(statement: unknown): string | undefined {
  if (Array.isArray(statement)) return statement.join('?')
  const text = isRecord(statement) ? (statement.text ?? statement.sql) : statement
  return typeof text === 'string' ? text : undefined
}

const isLazyQuery = (value: unknown): value is LazyQuery => value instanceof Promise && 'handler' in value

/**
 * For a callback of postgres.js 3 whose transaction is over. If the callback settled, that client would send its
 * ROLLBACK all the same: to a closed socket, which ends the process, or into the connection's next transaction.
 */
export const never = (): Promise<never> => new Promise(() => {})

/**
 * Lends a transaction to a tool's callbacks. Once it is closed, nothing of theirs reaches the database. Some clients
 * would otherwise run a later statement: committed by itself, or inside the next transaction on that connection.
 */
export class TransactionLoan implements Loan {
  isUsed = false
  hasLostConnection = false
  /** Set if a callback has tried to end the transaction. It must then roll back, even if the callback carries on. */
  misuse: TransactionMisuse | undefined
  #isOpen = true
  readonly #underWay = new Set<PromiseLike<unknown>>()

  close(): void {
    this.#isOpen = false
  }

  allow(statement?: string): void {
    if (!this.#isOpen) throw this.#whyClosed()
    this.isUsed = true
    if (statement === undefined || !endsTransaction(statement)) return
    this.close()
    this.misuse = new TransactionMisuse(
      'TX_ENDED_BY_TOOL',
      'only the gate may COMMIT or ROLLBACK `tx`. Return to commit, throw to roll back, or use a savepoint'
    )
    throw this.misuse
  }

  waitFor(operation: PromiseLike<unknown>): void {
    const forget = (): boolean => this.#underWay.delete(operation)
    this.#underWay.add(operation)
    operation.then(forget, forget)
  }

  /** Await this before the transaction ends. A statement that followed its ROLLBACK would commit by itself. */
  settled(): Promise<unknown> | undefined {
    return this.#underWay.size > 0 ? Promise.allSettled(this.#underWay) : undefined
  }

  guard<Handle>(handle: Handle): Handle {
    if (Object(handle) !== handle) return handle
    // Clients keep private fields, so getters and methods must see the handle itself.
    const trapsFor = (name: string): ProxyHandler<object> => ({
      get: (target, key) => {
        this.allow()
        const member: unknown = Reflect.get(target, key)
        return typeof member === 'function' ? new Proxy(member, trapsFor(String(key))) : member
      },
      apply: (method, self, values) => this.#call(name, method as Method, self === standIn ? handle : self, values)
    })
    const standIn = new Proxy(handle as object, trapsFor(''))
    return standIn as Handle
  }

  #whyClosed(): TransactionMisuse {
    return this.misuse ?? new TransactionMisuse('TX_OVER', '`tx` was used after its transaction had ended')
  }

  #call(name: string, method: Method, self: unknown, values: unknown[]): unknown {
    this.allow(TAKES_STATEMENT.test(name) ? textOf(values[0]) : undefined)
    if (OPENS_SAVEPOINT.test(name) && values.some((value) => typeof value === 'function'))
      return this.#inSavepoint(method.bind(self), values)
    const result = Reflect.apply(method, self, values)
    if (isLazyQuery(result)) this.#guardQuery(result)
    else if (result instanceof Promise) this.waitFor(result)
    return result
  }

  /** A savepoint's handle is another object than `tx`, and is lent on the same terms. */
  #inSavepoint(open: Method, values: unknown[]): Promise<unknown> {
    return new Promise((resolve, reject) => {
      let ownError: unknown
      const lendingTo = (callback: Method) => async (handle: unknown) => {
        try {
          const result = callback(this.guard(handle))
          // postgres.js runs a list of queries that a callback returns.
          return await (Array.isArray(result) && result.some(isLazyQuery) ? Promise.all(result) : result)
        } catch (error) {
          ownError = error
          throw error
        } finally {
          if (!this.#isOpen) {
            reject(this.#whyClosed())
            await never()
          }
        }
      }
      const opened = open(...values.map((value) => (typeof value === 'function' ? lendingTo(value as Method) : value)))
      Promise.resolve(opened).then(resolve, (error: unknown) =>
        reject(error === ownError ? error : this.#closeIfLost(error))
      )
    })
  }

  #guardQuery(query: LazyQuery): void {
    const { handler, reject } = query
    query.reject = (error) => reject.call(query, this.#closeIfLost(error))
    query.handler = new Proxy(handler, {
      apply: (send) => {
        try {
          this.allow(textOf(query.strings))
        } catch (error) {
          // As with any of its statements, it is no unhandled rejection if nobody awaits it.
          query.catch(() => {})
          return query.reject(error)
        }
        send(query)
      }
    })
  }

  /** postgres.js 3 reconnects under `tx`. So the loan must end before a callback can catch this error and carry on. */
  #closeIfLost(error: unknown): unknown {
    if (isRecord(error) && ('errno' in error || error.severity === 'FATAL')) {
      this.hasLostConnection = true
      this.close()
    }
    return error
  }
}
