/** How the gate opens a transaction on a team's PostgreSQL client, and runs a statement in it. */
export interface Transaction<Tx> {
  /** Commits if `work` resolves, and rolls back if it rejects. */
  begin(work: (tx: Tx) => Promise<void>): PromiseLike<unknown>
  /** `text` may have the placeholders $1, $2 and so on; the gate's own statements have none. Resolves to the rows. */
  query(tx: Tx, text: string, values: string[]): PromiseLike<readonly unknown[]>
  /**
   * For a client whose query builders run their statements without going through `tx` again: a copy of `tx` whose
   * builders ask the loan first. @internal
   */
  bind?(tx: Tx, loan: Loan): Tx
}

/** The time during which a tool's callbacks may use a transaction. */
export interface Loan {
  /** Throws once that time is over, or if this statement would end the transaction. */
  allow(statement?: string): void
  /** Keeps the transaction open until this has settled, since it may have further statements to send. */
  waitFor(operation: PromiseLike<unknown>): void
  /** A stand-in for a client's handle, which asks `allow` whenever it is used. */
  guard<Handle>(handle: Handle): Handle
}

export type Isolation = 'read committed' | 'repeatable read' | 'serializable'

export interface TransactionOptions {
  /** By default, that of the client or of the database. */
  isolation?: Isolation | undefined
}

/** A mistake in how a team has set up or used a transaction. Its message quotes no data, so it may be logged. */
export class TransactionMisuse extends TypeError {
  constructor(
    readonly code: 'TX_OVER' | 'TX_ENDED_BY_TOOL' | 'TX_NOT_USED' | 'TX_BAD_ADAPTER' | 'TX_FENCE_MISSING',
    message: string,
    options?: ErrorOptions
  ) {
    super(message, options)
  }
}
