import { inArray, sql } from 'drizzle-orm'
import { type Database, inTransaction } from '../database.js'
import { sqlState } from '../errors.js'

export interface KeyWrap {
  generation: number
  wrapped: string
}

const UNDEFINED_TABLE = '42P01'

/** Takes no lock and changes nothing. Empty if the schema has not been made. */
export async function storedKeyWraps(db: Database): Promise<KeyWrap[]> {
  try {
    return await db.orm.select().from(db.tables.keyWraps)
  } catch (error) {
    if (sqlState(error) === UNDEFINED_TABLE) return []
    throw error
  }
}

/** Replaces the stored wraps with what `revise` makes of them, one instance at a time. */
export function reviseKeyWraps<T extends { wraps: KeyWrap[] }>(
  db: Database,
  revise: (stored: KeyWrap[]) => T
): Promise<T> {
  const { keyWraps } = db.tables
  return inTransaction(db, async ({ orm }) => {
    await orm.execute(sql`lock table ${keyWraps} in share row exclusive mode`)
    const stored = await orm.select().from(keyWraps)
    const revised = revise(stored)
    const dropped = stored.filter((wrap) => !revised.wraps.includes(wrap)).map(({ generation }) => generation)
    const added = revised.wraps.filter((wrap) => !stored.includes(wrap))
    if (dropped.length > 0) await orm.delete(keyWraps).where(inArray(keyWraps.generation, dropped))
    if (added.length > 0) await orm.insert(keyWraps).values(added)
    return revised
  })
}
