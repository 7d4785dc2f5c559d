import type { Database } from '../database.js'
import { sqlState } from '../errors.js'
import type { KeyWrap } from './key-wraps.js'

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
