import { setTimeout as sleep } from 'node:timers/promises'
import { OutcomeTable, type Statements } from '../../db/outcomes.js'
import { type Transaction, TransactionMisuse } from '../tools/transaction.js'
import { codesOf } from './database-refusals.js'
import { never, TransactionLoan } from './loan.js'

/** An open transaction on a team's client. */
export interface OpenTransaction extends Statements {
  loan: TransactionLoan
  /** Gives `borrow` a `tx` that works until it has ended. */
  lend<T>(borrow: (tx: unknown) => Promise<T>): Promise<T>
}

type Work<T> = (open: OpenTransaction) => Promise<T>

const INSUFFICIENT_PRIVILEGE = '42501'
/** How the server ends a connection: on the gate's request, or for a transaction that has overstayed. */
const ENDED_BY_SERVER = ['57P01', '25P03']
/** As many as a pool has by default. */
const MAX_ENDED_CONNECTIONS = 10

const badAdapter = (problem: string): TransactionMisuse => new TransactionMisuse('TX_BAD_ADAPTER', problem)

/** Anything but one row with one text could be mistaken for another answer, such as "nothing has committed". */
function onlyText(rows: unknown): string {
  const values: unknown[] = Array.isArray(rows) && rows.length === 1 ? Object.values(rows[0] ?? {}) : []
  if (values.length === 1 && typeof values[0] === 'string') return values[0]
  throw badAdapter('`transaction.query` must resolve to the rows of a SELECT, and to nothing else')
}

/** The database that a transactional tool writes to, as the gate uses it. */
export class TeamDatabase {
  readonly outcomes: OutcomeTable
  #isInstalled = false

  constructor(
    private readonly transaction: Transaction<unknown>,
    private readonly mount: string
  ) {
    this.outcomes = new OutcomeTable(mount)
  }

  /** Resolves to what `work` did, once that has committed. */
  run<T>(work: Work<T>): Promise<T> {
    return this.#isInstalled ? this.#begin(work) : this.#install().then(() => this.#begin(work))
  }

  async #install(): Promise<void> {
    await this.#begin(async (open) => {
      if (await this.outcomes.isInstalled(open)) return
      await this.outcomes.install(open).catch((cause: unknown) => {
        if (!codesOf(cause).includes(INSUFFICIENT_PRIVILEGE)) throw cause
        const remedy = `Run the SQL that fenceSql('${this.mount}') gives, as the database's owner`
        throw new TransactionMisuse('TX_FENCE_MISSING', `this role may not install the gate's functions. ${remedy}`, {
          cause
        })
      })
    })
    this.#isInstalled = true
  }

  async #begin<T>(work: Work<T>, triesLeft = MAX_ENDED_CONNECTIONS): Promise<T> {
    const { transaction } = this
    const loan = new TransactionLoan()
    let done: [T] | undefined
    let hasBegun = false
    let isOver = false
    let isAbandoned = false
    const opened = (tx: unknown): OpenTransaction => {
      const run = async (text: string): Promise<unknown> => {
        if (isOver || loan.hasLostConnection) throw new Error('The transaction has ended, or has lost its connection.')
        return transaction.query(tx, text, [])
      }
      return {
        loan,
        run,
        select: (text) => run(text).then(onlyText),
        lend: (borrow) => borrow(loan.guard(transaction.bind?.(tx, loan) ?? tx)).finally(() => loan.close())
      }
    }
    try {
      await transaction.begin(async (tx) => {
        hasBegun = true
        try {
          done = [await work(opened(tx))]
        } catch (error) {
          await loan.settled()
          // If a lost connection is the cause, this lets the client notice that before it is asked to roll back.
          await sleep(0)
          if (!isAbandoned) throw error
        }
        if (isAbandoned) await never()
      })
    } catch (error) {
      // postgres.js rejects with this code at once, while the work is still under way.
      isAbandoned = codesOf(error).includes('CONNECTION_CLOSED')
      // postgres.js 3 gives the error that ended a connection to its next user too, though it has reconnected by then.
      const isOldNews = !hasBegun && codesOf(error).some((code) => ENDED_BY_SERVER.includes(code))
      if (isOldNews && triesLeft > 0) return this.#begin(work, triesLeft - 1)
      throw error
    } finally {
      isOver = true
      loan.close()
    }
    if (!done) throw badAdapter('`transaction.begin` must wait for its work, and reject if that does')
    return done[0]
  }
}
