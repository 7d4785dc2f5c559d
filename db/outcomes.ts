// The gate's statements on a team's own client, whichever that is. Each is a SELECT that gives one text, because clients
// agree on nothing else. None has parameters, because some clients spend a round trip on describing those.

import assert from 'node:assert'
import { DURABLY, fenceSchemaOf, installFence } from './fence-schema.js'

export interface Statements {
  /** Runs a statement in the open transaction, and resolves to the one text that it selects. */
  select: (text: string) => Promise<string>
  /** The same, for a statement that selects nothing. */
  run: (text: string) => Promise<unknown>
}

/** For ids and ciphertexts only. Nothing that a person wrote comes here. */
function literal(value: string): string {
  assert(/^[\w,{}-]*$/.test(value), 'only an id or a ciphertext may be written into a statement')
  return `'${value}'`
}

/** The advisory lock by which a fence finds the transaction of an action: from the random end of its id. */
const lockOf = (id: string): number[] =>
  [id.slice(-7), id.slice(-17, -13) + id.slice(-10, -7)].map((hex) => Number.parseInt(hex, 16))

/** A row says that an action's transaction committed with this outcome or, without one, that it never can. */
export class OutcomeTable {
  readonly #schema: string

  constructor(private readonly mount: string) {
    this.#schema = `"${fenceSchemaOf(mount)}"`
  }

  /** It asks the catalog, so it needs no rights. */
  async isInstalled({ select }: Statements): Promise<boolean> {
    const missing = await select(
      `select case when count(*) = 0 then 'missing' else '' end from pg_proc join pg_namespace n on n.oid = pronamespace
      where nspname = ${literal(fenceSchemaOf(this.mount))} and proname = 'leave'`
    )
    return missing === ''
  }

  async install({ run }: Statements): Promise<void> {
    await run(installFence(this.mount))
  }

  /** First in the action's transaction. False if the action is settled already. */
  async enter({ select }: Statements, id: string, leftMs: number): Promise<boolean> {
    return (
      (await select(`select ${this.#schema}.enter(${literal(id)}, ${Math.ceil(leftMs)}, ${lockOf(id).join()})`)) === ''
    )
  }

  /** Whether the transaction that `enter` ran in has ended. Like any statement, it rejects after one has failed there. */
  async hasEnded({ select }: Statements, id: string): Promise<boolean> {
    return (
      (await select(
        `select case when count(*) = 0 then 'ended' else '' end from pg_cursors where name = ${literal(id)}`
      )) !== ''
    )
  }

  /** Last in that transaction. It rejects unless the transaction may commit. */
  leave({ select }: Statements, id: string, outcome: string): Promise<unknown> {
    return select(`select ${this.#schema}.leave(${literal(id)}, ${literal(outcome)})`)
  }

  /**
   * In a transaction of its own. Resolves to the outcome that committed. Without one, none ever will, and `otherwise`
   * is stored in its place.
   */
  async fence({ run, select }: Statements, id: string, otherwise?: string): Promise<string | undefined> {
    const [a, b] = lockOf(id)
    await this.#useOwnRole(run)
    // The insert would otherwise wait for a transaction that is still open.
    await run(
      `select pg_terminate_backend(pid) from pg_locks
      where locktype = 'advisory' and classid = ${a} and objid = ${b} and objsubid = 2
        and database = (select oid from pg_database where datname = current_database()) and pid <> pg_backend_pid()`
    )
    // It always writes, so that its commit waits for a synchronous standby. The outcome that it finds may not have.
    // If this process stalls before that commit, the server ends it, or every other instance's fence would wait too.
    const outcome = await select(
      `with fenced as (
        insert into ${this.#schema}.outcomes as stored (action, deadline, outcome)
        select ${literal(id)}, now(), ${otherwise ? literal(otherwise) : 'null'}
        from ${DURABLY} durable, set_config('idle_in_transaction_session_timeout', '1500', true) idle
        on conflict (action) do update set outcome = coalesce(stored.outcome, excluded.outcome) returning outcome
      ) select coalesce(outcome, '') from fenced`
    )
    return outcome || undefined
  }

  /** Deletes up to `limit` rows of actions whose ids are below `before`, other than the `open` ones. Says how many. */
  async purge({ run, select }: Statements, before: string, open: readonly string[], limit: number): Promise<number> {
    await this.#useOwnRole(run)
    const count = await select(
      `with deleted as (
        delete from ${this.#schema}.outcomes where action = any(array(
          select action from ${this.#schema}.outcomes
          where action < ${literal(before)} and action <> all(${literal(`{${open.join()}}`)}) limit ${limit}
        )) and deadline < now() - interval '1 day' returning action
      ) select count(*)::text from deleted`
    )
    return Number(count)
  }

  #useOwnRole(run: Statements['run']): Promise<unknown> {
    return run(`select ${this.#schema}.use_own_role()`)
  }
}
