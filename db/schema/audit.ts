import { sql } from 'drizzle-orm'
import { bigint, bigserial, index, integer, primaryKey, text, uuid } from 'drizzle-orm/pg-core'
import { instant, type Namespace } from './columns.js'

const whole = (name = '') => bigint(name, { mode: 'number' })

/** All but `seq`. */
export const auditColumns = () => ({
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
  target: text(),
  book: text(),
  rules: text(),
  mistake: text()
})

export const auditTables = (schema: Namespace) => ({
  /** Partitioned by week on `at`, and append-only. `mac` covers every column but `seq`. */
  audit: schema.table(
    'audit',
    {
      seq: bigserial({ mode: 'number' }).notNull(),
      ...auditColumns()
    },
    (t) => [
      index('audit_seq').on(t.seq),
      index('audit_tenant').on(t.tenant, t.seq).where(sql`tenant <> ''`),
      index('audit_actor').on(t.actor, t.seq)
    ]
  ),
  /** A chain. Each seal lists the audit rows with `after < seq <= through`, and its `mac` covers the one before it. */
  auditSeals: schema.table('audit_seals', {
    number: whole().primaryKey(),
    after: whole().notNull(),
    through: whole().notNull(),
    /** The latest time of any row in this seal or an earlier one. */
    newest: instant().notNull(),
    previous: uuid(),
    /** Of the listing, so that `mac` can be checked without reading that. */
    digest: uuid().notNull(),
    mac: uuid().notNull(),
    listing: text().notNull()
  }),
  /** At most one row: retention may have removed the rows older than `before`, and the seals below `firstSeal`. */
  auditHorizon: schema.table('audit_horizon', {
    before: instant().primaryKey(),
    firstSeal: whole('first_seal').notNull(),
    mac: uuid().notNull()
  }),
  /** The texts of a tool's rules under a policy version. Retention never removes one. `book` is a hash of `rules`. */
  ruleBooks: schema.table(
    'rule_books',
    {
      tool: text().notNull(),
      policy: text().notNull(),
      book: text().notNull(),
      since: instant().notNull(),
      /** JSON as text, which unlike jsonb keeps any string and the order of a rule's languages. */
      rules: text().notNull()
    },
    (t) => [primaryKey({ columns: [t.tool, t.policy, t.book] })]
  ),
  /** How many audit rows of each sort there are in an hour, and in a day. */
  auditRollups: schema.table(
    'audit_rollups',
    {
      tenant: text().notNull(),
      span: text().notNull(),
      start: instant().notNull(),
      tool: text().notNull(),
      kind: text().notNull(),
      code: text().notNull(),
      reason: text().notNull(),
      ms: integer().notNull(),
      count: whole().notNull()
    },
    (t) => [primaryKey({ columns: [t.tenant, t.span, t.start, t.tool, t.kind, t.code, t.reason, t.ms] })]
  ),
  /** Where each hour's rolled-up rows are, because the audit has no index by time. */
  auditHours: schema.table(
    'audit_hours',
    {
      tenant: text().notNull(),
      start: instant().notNull(),
      oldest: instant().notNull(),
      newest: instant().notNull(),
      firstSeq: whole('first_seq').notNull(),
      lastSeq: whole('last_seq').notNull()
    },
    (t) => [primaryKey({ columns: [t.tenant, t.start] })]
  ),
  /** One row: the audit is rolled up to and including this `seq`. */
  auditRollupMark: schema.table('audit_rollup_mark', { seq: whole().notNull() })
})
