import { bigserial, index, integer, type PgSchema, text, uuid } from 'drizzle-orm/pg-core'
import { instant } from './columns.js'

export const auditTables = (schema: PgSchema) => ({
  /** Partitioned by week on `at`, and append-only. `mac` covers every column but `seq`. */
  audit: schema.table(
    'audit',
    {
      seq: bigserial({ mode: 'number' }).notNull(),
      at: instant().notNull(),
      actor: uuid(),
      approver: uuid(),
      operator: uuid(),
      session: uuid(),
      action: uuid(),
      key: uuid(),
      mac: uuid().notNull(),
      duration: integer(),
      tenant: text().notNull(),
      event: text().notNull(),
      decision: text().notNull(),
      tool: text(),
      version: text(),
      policy: text(),
      mode: text(),
      code: text(),
      reason: text(),
      outcome: text(),
      target: text()
    },
    (t) => [
      index('audit_seq').on(t.seq),
      index('audit_tenant').on(t.tenant, t.seq),
      index('audit_actor').on(t.actor, t.seq)
    ]
  )
})
