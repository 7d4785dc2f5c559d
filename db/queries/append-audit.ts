import { sql } from 'drizzle-orm'
import type { Database } from '../database.js'
import type { NewAuditRow } from '../rows.js'
import { callFunction } from './select.js'

/** For a change that is made outside a decision: call it in that change's transaction, last. */
export async function appendAudit(db: Database, rows: readonly NewAuditRow[]): Promise<void> {
  await callFunction(db, 'append_audit', sql`${JSON.stringify(rows)}::text::json`)
}
