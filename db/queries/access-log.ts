import { and, desc, eq, ne, not, sql } from 'drizzle-orm'
import type { Database } from '../database.js'
import type { Page, PageRequest } from '../paging.js'
import type { Tables } from '../schema/index.js'
import { hasId, matching, type OpenPeriod, within } from './conditions.js'
import { pageOf } from './select.js'

export type AccessRow = Tables['accessLog']['$inferSelect']
export type NewAccess = Tables['accessLog']['$inferInsert']

export async function addAccess(db: Database, row: NewAccess): Promise<void> {
  await db.orm.insert(db.tables.accessLog).values(row)
}

/** The outcome of an access that was allowed, and found nothing to change. */
export const UNCHANGED = 'unchanged'

export interface AccessQuery extends OpenPeriod {
  tenant: string
  staff: string | undefined
  access: string | undefined
  subject: string | undefined
  session: string | undefined
  refused: boolean | undefined
}

export function listAccess(db: Database, query: AccessQuery, request: PageRequest): Promise<Page<AccessRow>> {
  const { accessLog } = db.tables
  const isRefused = sql`(${ne(accessLog.outcome, UNCHANGED)} is true)`
  const where = and(
    eq(accessLog.tenant, query.tenant),
    within(accessLog.at, query),
    matching(accessLog.access, query.access),
    hasId(accessLog.staff, query.staff),
    hasId(accessLog.subject, query.subject),
    hasId(accessLog.session, query.session),
    query.refused === undefined ? undefined : query.refused ? isRefused : not(isRefused)
  )
  return pageOf(db, accessLog, where, ['seq', desc], request)
}
