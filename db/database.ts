import { type SQL, sql } from 'drizzle-orm'
import type { PgDatabase } from 'drizzle-orm/pg-core'
import { drizzle, type PostgresJsQueryResultHKT } from 'drizzle-orm/postgres-js'
import postgres from 'postgres'
import { defineTables, type Tables } from './schema/index.js'

export type Orm = PgDatabase<PostgresJsQueryResultHKT>

export interface Database {
  orm: Orm
  /** Connections kept for load and commit, so that a slow report never delays a tool call. */
  hot: Orm
  tables: Tables
  /** The PostgreSQL schema. */
  name: string
  /** The embedded database has one connection: never query `db` from inside one of its transactions. */
  embedded: boolean
  close(): Promise<void>
}

export interface ServerLocation {
  url: string
  /** The most connections that one instance opens; 10 by default, at least 4. */
  connections?: number
  /** Set it behind a pooler in transaction mode that does not keep prepared statements. */
  pooler?: boolean
  /** As in `tls.connect`, when the URL's `sslmode` is not enough. */
  ssl?: object
}

type ClientOptions = postgres.Options<Record<string, never>>

// Nothing is pipelined, because a pipelined query would wait behind a slow one.
export const CLIENT_DEFAULTS: ClientOptions = { max_pipeline: 1, fetch_types: false, onnotice: () => {} }

/** The pools are the plugin's own: Drizzle rewrites a client's parsers, which would break a host's queries. */
export function connectToServer(name: string, { url, connections = 10, pooler, ssl }: ServerLocation): Database {
  const open = (options: ClientOptions): postgres.Sql =>
    postgres(url, {
      ...CLIENT_DEFAULTS,
      ...(ssl && { ssl }),
      prepare: !pooler,
      connect_timeout: 3,
      cancel_timeout: 1,
      backoff: () => 0.05,
      connection: { application_name: name },
      ...options
    })
  const hotConnections = Math.ceil(connections / 2)
  const hot = open({ max: hotConnections, query_timeout: 5 })
  const general = open({ max: connections - hotConnections, queue_timeout: 10 })
  return {
    orm: drizzle(general),
    hot: drizzle(hot),
    tables: defineTables(name),
    name,
    embedded: false,
    async close() {
      await Promise.all([hot.end({ timeout: 5 }), general.end({ timeout: 5 })])
    }
  }
}

export const inTransaction = <T>(db: Database, work: (tx: Database) => Promise<T>): Promise<T> =>
  db.orm.transaction((orm) => work({ ...db, orm }))

/** The schema-qualified name of a function or another object that Drizzle does not describe. */
export const named = (db: Database, object: string): SQL => sql`${sql.identifier(db.name)}.${sql.identifier(object)}`
