import { bigint, index, integer, jsonb, type PgSchema, primaryKey, text, uuid } from 'drizzle-orm/pg-core'
import { instant } from './columns.js'

export const operationTables = (schema: PgSchema) => ({
  /** The data key, once under each secret that may open it. A higher generation is a newer secret. */
  keyWraps: schema.table('key_wraps', { generation: integer().primaryKey(), wrapped: text().notNull() }),

  /** `scope` is `*` or `tenant:<id>`; `tool` is `*` or a name. No row means `live`. */
  modes: schema.table('modes', { scope: text().notNull(), tool: text().notNull(), mode: text().notNull() }, (t) => [
    primaryKey({ name: 'modes_pkey', columns: [t.scope, t.tool] })
  ]),

  /** One row. Every load and commit returns it, so an instance learns of a new mode with its next request. */
  modeVersion: schema.table('mode_version', { version: bigint({ mode: 'number' }).primaryKey() }),

  /** The outbox for `onEvent`. A row commits with the change that it reports, and is deleted once delivered. */
  events: schema.table(
    'events',
    {
      id: uuid().primaryKey(),
      payload: jsonb().notNull(),
      due: instant().notNull(),
      attempts: integer().notNull().default(0)
    },
    (t) => [index('events_due').on(t.due)]
  )
})
