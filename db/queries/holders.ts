import type { Database } from '../database.js'
import type { ActionRow } from '../rows.js'
import { isAmong, isOneOf } from './conditions.js'
import { rowsOf } from './select.js'

/** The actions that hold any of these targets. */
export function listHoldersOf(db: Database, targets: readonly string[]): Promise<ActionRow[]> {
  const { actions, holds } = db.tables
  const holders = db.orm.select({ id: holds.action }).from(holds).where(isOneOf(holds.target, targets))
  return rowsOf(db, actions, isAmong(actions.id, holders))
}
