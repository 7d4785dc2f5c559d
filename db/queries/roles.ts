import { sql } from 'drizzle-orm'
import { type Database, inTransaction, relations } from '../database.js'
import { valuesOf } from './select.js'

export interface RolePlan {
  app: string
  analytics: string
  /** The fewest days of audit that the app's role can be made to keep. */
  auditDays: number
}

export const ANALYTICS_VIEWS = ['analytics_turns', 'analytics_decisions']

/** The app may read and change every other table. It is granted nothing on a partition, only on its parent. */
const RESTRICTED: Record<string, string> = {
  audit: 'SELECT, INSERT',
  access_log: 'SELECT, INSERT',
  rule_books: 'SELECT, INSERT',
  audit_seals: 'SELECT, INSERT, DELETE',
  held_audit: 'SELECT',
  turns: 'SELECT, INSERT, DELETE, UPDATE (body, characters, redactions, prompt_hash)',
  held_turns: 'SELECT, DELETE, UPDATE (body, characters, redactions, prompt_hash)',
  retention: 'SELECT, UPDATE (days, own_rules)',
  migrations: 'SELECT'
}

const quoted = (name: string): string => `"${name.replaceAll('"', '""')}"`

/** Without partitions. */
export const listTables = (db: Database): Promise<string[]> =>
  valuesOf(db, sql`select relname from ${relations(db)} where relkind in ('r', 'p') and not relispartition order by 1`)

/** The statements that give the two roles these rights in the schema and no others. They can be run again. */
export async function roleStatements(db: Database, plan: RolePlan): Promise<string[]> {
  const [schema, app, analytics] = [db.name, plan.app, plan.analytics].map(quoted)
  const tables = await listTables(db)
  const existing = await valuesOf(db, sql`select rolname from pg_roles`)
  const missing = [plan.app, plan.analytics].filter((role) => !existing.includes(role))
  const everybody = `PUBLIC, ${app}, ${analytics}`
  return [
    ...missing.map((role) => `CREATE ROLE ${quoted(role)} LOGIN`),
    `REVOKE ALL ON SCHEMA ${schema} FROM ${everybody}`,
    ...['TABLES', 'SEQUENCES', 'FUNCTIONS'].map(
      (kind) => `REVOKE ALL ON ALL ${kind} IN SCHEMA ${schema} FROM ${everybody}`
    ),
    `GRANT USAGE ON SCHEMA ${schema} TO ${app}, ${analytics}`,
    ...tables.map(
      (name) => `GRANT ${RESTRICTED[name] ?? 'SELECT, INSERT, UPDATE, DELETE'} ON ${schema}.${quoted(name)} TO ${app}`
    ),
    `GRANT USAGE ON ALL SEQUENCES IN SCHEMA ${schema} TO ${app}`,
    `GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA ${schema} TO ${app}`,
    ...ANALYTICS_VIEWS.map((view) => `GRANT SELECT ON ${schema}.${view} TO ${analytics}`),
    `UPDATE ${schema}.retention SET floor = ${plan.auditDays} WHERE log = 'audit'`
  ]
}

/** Throws if either role could do more than it is about to be granted: a superuser, the owner, a member of either. */
async function assertConfined(db: Database, { app, analytics }: RolePlan): Promise<void> {
  const [row] = await db.orm.execute<{ app: boolean; analytics: boolean }>(sql`
    select bool_or(pg_has_role(${app}::name, relowner, 'MEMBER')
        or relname = 'audit' and has_table_privilege(${app}::name, oid, 'UPDATE, DELETE, TRUNCATE')) as app,
      bool_or(pg_has_role(${analytics}::name, relowner, 'MEMBER')
        or has_table_privilege(${analytics}::name, oid, 'SELECT')) as analytics
    from ${relations(db)} where relkind in ('r', 'p')`)
  const role = (row?.app && app) || (row?.analytics && analytics)
  if (role)
    throw new Error(`the role "${role}" is a superuser, owns the tables or inherits rights on them. Name another.`)
}

/** All or nothing. Returns the statements that it ran. */
export function applyRoles(db: Database, plan: RolePlan): Promise<string[]> {
  return inTransaction(db, async (tx) => {
    // Without ownership, GRANT only warns.
    const [foreign] = await tx.orm.execute(sql`select from ${relations(db)} where not pg_has_role(relowner, 'USAGE')`)
    if (foreign) throw new Error('connect as the role that owns the tables: the one that ran `toolgate migrate`.')
    const statements = await roleStatements(tx, plan)
    for (const statement of statements) await tx.orm.execute(sql.raw(statement))
    await assertConfined(tx, plan)
    return statements
  })
}
