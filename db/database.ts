import { type SQL, sql } from 'drizzle-orm'
import { type PgDatabase, pgSchema } from 'drizzle-orm/pg-core'
import { drizzle, type PostgresJsQueryResultHKT } from 'drizzle-orm/postgres-js'
import type postgres from 'postgres'
import type { SchemaIsNewer } from './errors.js'
import type { ServerLocation } from './location.js'
import { Pool } from './pool.js'
import { withPartitions } from './queries/partitions.js'
import { defineTables, type Tables } from './schema/index.js'
import { SchemaGuard } from './schema-guard.js'
import { type ClientOptions, readLocation } from './url.js'

export type Orm = PgDatabase<PostgresJsQueryResultHKT>

export interface Database {
  orm: Orm
  /** Connections kept for load and commit, so that a slow report never delays a tool call. */
  hot: Orm & { $client: Pick<postgres.Sql, 'unsafe'> }
  tables: Tables
  /** The PostgreSQL schema. */
  name: string
  /** The embedded database has one connection: never query `db` from inside one of its transactions. */
  embedded: boolean
  /** From now on, every statement fails once a newer release has migrated the schema. `onNewer` hears of that once. */
  guardSchema(onNewer: (error: SchemaIsNewer) => void): void
  /** Drops every connection. One that a failover left hanging would otherwise wait for TCP to give up. */
  reconnect(): void
  close(): Promise<void>
}

// Nothing is pipelined, because a pipelined query would wait behind a slow one.
export const CLIENT_DEFAULTS: ClientOptions = { max_pipeline: 1, fetch_types: false, onnotice: () => {} }

const ormOf = (pool: Pool): Database['hot'] => drizzle({ client: pool as unknown as postgres.Sql })

/** A server greets a client with the id of its process. A pooler has many such processes, and makes an id up. */
async function isBehindPooler(sql: postgres.Sql): Promise<boolean> {
  const found = await sql.unsafe('select pg_catalog.pg_backend_pid() as pid').finally(() => sql.end({ timeout: 1 }))
  return found[0]?.pid !== found.state.pid
}

export async function connectToServer(name: string, location: ServerLocation): Promise<Database> {
  const { open, connections, pooler, connectSeconds } = readLocation(location)
  const common = { ...CLIENT_DEFAULTS, cancel_timeout: 1, backoff: () => 0.05, connection: { application_name: name } }
  const waiting = { queue_timeout: connectSeconds && Math.max(10, connectSeconds), query_timeout: 600 }
  // A pooler may run each transaction on another connection, which lacks the statements that were prepared before.
  const prepare = !(pooler ?? (await isBehindPooler(open({ ...common, ...waiting, prepare: false, max: 1 }))))
  const poolOf = (limits: ClientOptions): Pool => new Pool((own) => open({ ...common, prepare, ...limits, ...own }))
  const hotConnections = Math.ceil(connections / 2)
  const hot = poolOf({ max: hotConnections, query_timeout: 5 })
  const general = poolOf({ max: connections - hotConnections, ...waiting })
  return {
    orm: ormOf(general),
    hot: ormOf(hot),
    tables: defineTables(pgSchema(name)),
    name,
    embedded: false,
    guardSchema(onNewer) {
      const guard = new SchemaGuard(name, onNewer)
      hot.guardWith(guard)
      general.guardWith(guard)
    },
    reconnect() {
      hot.reconnect()
      general.reconnect()
    },
    async close() {
      await Promise.all([hot.close(), general.close()])
    }
  }
}

/** `work` must wait for nothing but the database, and may run twice. */
export function inTransaction<T>(db: Database, work: (tx: Database) => Promise<T>): Promise<T> {
  return withPartitions(db, () => db.orm.transaction((orm) => work({ ...db, orm })))
}

/** The schema-qualified name of a function or another object that Drizzle does not describe. */
export const named = (db: Database, object: string): SQL => sql`${sql.identifier(db.name)}.${sql.identifier(object)}`

/** The schema's own part of `pg_class`, for a FROM clause. */
export const relations = (db: Database): SQL =>
  sql`(select c.* from pg_class c join pg_namespace n on n.oid = relnamespace where nspname = ${db.name}) relations`
