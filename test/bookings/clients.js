// The clients with which a team may reach its database, and how each spells what the tests need.
//   connect(url, { isolation, max }) gives `{ transaction, close }`.
//   insert(tx, slot) books a slot as that client's users would. Where the client can, it only builds the statement.
//   sql(tx, text) runs a statement that a team has written out.
//   savepoint(tx, work) gives `work` the handle of a savepoint.
import { existsSync } from 'node:fs'
import { PGlite } from '@electric-sql/pglite'
import { sql as drizzleSql } from 'drizzle-orm'
import { drizzle as onNodePostgres } from 'drizzle-orm/node-postgres'
import { pgTable, text } from 'drizzle-orm/pg-core'
import { drizzle as onPglite } from 'drizzle-orm/pglite'
import { drizzle as onPostgresJs } from 'drizzle-orm/postgres-js'
import {
  drizzleTransaction,
  kyselyTransaction,
  nodePostgresTransaction,
  postgresJsTransaction,
  prismaTransaction
} from 'fastify-toolgate'
import { Kysely, sql as kyselySql, PostgresDialect } from 'kysely'
import pg from 'pg'
import postgres from 'postgres'
import postgres3 from 'postgres3'
import { serverUrl } from '../support/database.js'

export const hasOrms = existsSync(new URL('orms/node_modules/clinic-client', import.meta.url))
const orms = hasOrms && serverUrl && (await import('./orms/index.js'))

const bookings = pgTable('bookings', { slot: text().primaryKey(), action: text() })
const postgresJs = (driver) => (url, max) => driver(url, { max, onnotice: () => {}, backoff: () => 0.01 })
const nodePostgres = (url, max) => new pg.Pool({ connectionString: url, max })

const connecting =
  (open, adapt, close = (client) => client.end()) =>
  (url, { max = 4, ...options } = {}) => {
    const client = open(url, max)
    return { transaction: adapt(client, options), close: () => close(client) }
  }

const throughDrizzle = (drizzle, open, close) => ({
  connect: connecting(
    open,
    (client, options) => drizzleTransaction(drizzle(client, { schema: { bookings } }), options),
    close
  ),
  insert: (tx, slot) => tx.insert(bookings).values({ slot }),
  sql: (tx, text) => tx.execute(drizzleSql.raw(text)),
  savepoint: (tx, work) => tx.transaction(work)
})

const throughPostgresJs = (driver) => ({
  connect: connecting(postgresJs(driver), postgresJsTransaction, endPostgresJs),
  insert: (tx, slot) => tx`insert into bookings values (${slot})`,
  sql: (tx, text) => tx.unsafe(text),
  savepoint: (tx, work) => tx.savepoint(work)
})

/** Version 3 would wait for the statements of a connection that it has lost. */
const endPostgresJs = (sql) => sql.end({ timeout: 0 })

const prisma = {
  connect: connecting(
    (url, max) => new orms.PrismaClient({ adapter: new orms.PrismaPg({ connectionString: url, max }) }),
    prismaTransaction,
    (client) => client.$disconnect()
  ),
  insert: (tx, slot) => tx.booking.create({ data: { slot } }),
  sql: (tx, text) => tx.$executeRawUnsafe(text),
  savepoint: (tx, work) => tx.$transaction(work)
}

/** A team's own adapter. TypeORM's `query` gives `[rows, count]` for an UPDATE or a DELETE. */
const typeOrm = {
  connect: connecting(
    (url, poolSize) => new orms.DataSource({ type: 'postgres', url, poolSize }).initialize(),
    (source, { isolation = 'read committed' }) => ({
      begin: async (work) => (await source).transaction(isolation.toUpperCase(), work),
      query: (tx, text, values) => tx.query(text, values)
    }),
    async (source) => (await source).destroy()
  ),
  insert: (tx, slot) => tx.query('insert into bookings values ($1)', [slot]),
  sql: (tx, text) => tx.query(text),
  savepoint: (tx, work) => tx.transaction(work)
}

export const SERVER_CLIENTS = {
  'Drizzle on postgres.js': throughDrizzle(onPostgresJs, postgresJs(postgres)),
  'Drizzle on postgres.js 3': throughDrizzle(onPostgresJs, postgresJs(postgres3), endPostgresJs),
  'Drizzle on node-postgres': throughDrizzle(onNodePostgres, nodePostgres),
  'postgres.js': throughPostgresJs(postgres),
  'postgres.js 3': throughPostgresJs(postgres3),
  'node-postgres': {
    connect: connecting(nodePostgres, nodePostgresTransaction),
    insert: (tx, slot) => tx.query('insert into bookings values ($1)', [slot]),
    sql: (tx, text) => tx.query(text)
  },
  Kysely: {
    connect: connecting(nodePostgres, (pool, options) =>
      kyselyTransaction(new Kysely({ dialect: new PostgresDialect({ pool }) }), { pool, ...options })
    ),
    insert(tx, slot) {
      const builder = tx.insertInto('bookings').values({ slot })
      // oxlint-disable-next-line unicorn/no-thenable -- it runs when it is awaited, as the other clients' builders do
      return { then: (...handlers) => builder.execute().then(...handlers) }
    },
    sql: (tx, text) => kyselySql.raw(text).execute(tx)
  },
  ...(orms && { Prisma: prisma, TypeORM: typeOrm })
}

export const EMBEDDED_CLIENTS = {
  'Drizzle on PGlite': throughDrizzle(
    onPglite,
    () => new PGlite(),
    (client) => client.close()
  )
}
