import { and, eq, sql } from 'drizzle-orm'
import { type Database, inTransaction } from '../database.js'
import type { NewAuditRow } from '../rows.js'
import { appendAudit } from './append-audit.js'

export interface ModeRow {
  scope: string
  tool: string
  mode: string
}

export function listModes(db: Database): Promise<ModeRow[]> {
  const { modes } = db.tables
  return db.hot.select().from(modes).orderBy(modes.scope, modes.tool)
}

export function saveMode(db: Database, row: ModeRow, audit: NewAuditRow): Promise<void> {
  const { modes, modeVersion } = db.tables
  return inTransaction(db, async (tx) => {
    // First, because this row's lock also puts simultaneous changes in order.
    await tx.orm.update(modeVersion).set({ version: sql`version + 1` })
    await tx.orm.delete(modes).where(and(eq(modes.scope, row.scope), eq(modes.tool, row.tool)))
    if (row.mode !== 'live') await tx.orm.insert(modes).values(row)
    await appendAudit(tx, [audit])
  })
}
