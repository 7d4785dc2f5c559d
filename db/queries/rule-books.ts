import { desc, eq } from 'drizzle-orm'
import type { Database } from '../database.js'
import type { Tables } from '../schema/index.js'
import { matching } from './conditions.js'
import { rowsOf } from './select.js'

export type RuleBookRow = Tables['ruleBooks']['$inferSelect']

/** One that is there already keeps its `since`. */
export async function addRuleBooks(db: Database, rows: RuleBookRow[]): Promise<void> {
  await db.orm.insert(db.tables.ruleBooks).values(rows).onConflictDoNothing()
}

/** Newest first. */
export function listRuleBooks(db: Database, tool: string, policy?: string, book?: string): Promise<RuleBookRow[]> {
  const { ruleBooks } = db.tables
  const where = [eq(ruleBooks.tool, tool), matching(ruleBooks.policy, policy), matching(ruleBooks.book, book)]
  return rowsOf(db, ruleBooks, ...where).orderBy(desc(ruleBooks.since))
}
