import { and, eq, sql } from 'drizzle-orm'
import { type Database, inTransaction } from '../database.js'
import type { NewAuditRow } from '../rows.js'
import { appendAudit } from './audit.js'

export interface ModeRow {
  scope: string
  tool: string
  mode: string
}

/** The rows, with the version that they had. */
export async function readModes(db: Database): Promise<{ version: number | undefined; rows: ModeRow[] }> {
  const { modes, modeVersion } = db.tables
  const found = await db.hot.select().from(modeVersion).leftJoin(modes, sql`true`).orderBy(modes.scope, modes.tool)
  return { version: found[0]?.mode_version.version, rows: found.flatMap((row) => row.modes ?? []) }
}

/** False if that mode was set already. */
export function saveMode(
  db: Database,
  row: ModeRow,
  now: number,
  auditOf: (changed: boolean) => NewAuditRow[]
): Promise<boolean> {
  const { modes, modeVersion } = db.tables
  return inTransaction(db, async (tx) => {
    // First, because this row's lock also puts simultaneous changes in order. A mere count could repeat after a restore.
    await tx.orm.update(modeVersion).set({ version: sql`greatest(version + 1, ${now})` })
    const [before] = await tx.orm
      .delete(modes)
      .where(and(eq(modes.scope, row.scope), eq(modes.tool, row.tool)))
      .returning()
    if (row.mode !== 'live') await tx.orm.insert(modes).values(row)
    const changed = row.mode !== (before?.mode ?? 'live')
    await appendAudit(tx, auditOf(changed))
    return changed
  })
}
