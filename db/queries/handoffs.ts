import { and, asc, eq, exists, gt, inArray, isNotNull, lte, ne } from 'drizzle-orm'
import type { Database } from '../database.js'
import type { Page, PageRequest } from '../paging.js'
import type { EntryRow, HandoffRow, HandoffStatus } from '../rows.js'
import { isOneOf } from './conditions.js'
import { pageOf, rowsOf } from './select.js'

/** Oldest first. Without a status, those that are not closed. */
export function listHandoffRows(
  db: Database,
  tenant: string,
  { status, ...request }: PageRequest & { status?: HandoffStatus }
): Promise<Page<HandoffRow>> {
  const { handoffs } = db.tables
  const where = and(eq(handoffs.tenant, tenant), inArray(handoffs.status, status ? [status] : ['open', 'taken']))
  return pageOf(db, handoffs, where, ['id', asc], request)
}

export const listHandoffsIn = (db: Database, sessions: readonly string[]): Promise<HandoffRow[]> =>
  rowsOf(db, db.tables.handoffs, isOneOf(db.tables.handoffs.session, sessions)).orderBy(db.tables.handoffs.id)

export const findHandoff = async (db: Database, id: string): Promise<HandoffRow | undefined> =>
  (await rowsOf(db, db.tables.handoffs, eq(db.tables.handoffs.id, id)))[0]

/** What a chat is told of its handoffs between two revisions, in order. */
export function listStaffNews(db: Database, session: string, after: number, through: number): Promise<EntryRow[]> {
  const { handoffEntries: entries } = db.tables
  const isBetween = and(gt(entries.revision, after), lte(entries.revision, through))
  const news = rowsOf(db, entries, eq(entries.session, session), isBetween, ne(entries.kind, 'turn'))
  return news.orderBy(entries.revision, entries.seq)
}

export async function findEntry(db: Database, handoff: string, key: string): Promise<EntryRow | undefined> {
  const { handoffEntries: entries } = db.tables
  return (await rowsOf(db, entries, eq(entries.handoff, handoff), eq(entries.key, key)))[0]
}

export function listCopies(db: Database, handoff: string): Promise<EntryRow[]> {
  const { handoffEntries: entries } = db.tables
  return rowsOf(db, entries, eq(entries.handoff, handoff), isNotNull(entries.copy))
}

export async function markDelivered(db: Database, session: string, keys: readonly string[]): Promise<void> {
  const { handoffEntries: entries } = db.tables
  await db.orm
    .update(entries)
    .set({ delivered: true })
    .where(and(eq(entries.session, session), isOneOf(entries.key, keys), eq(entries.delivered, false)))
}

/** Deletes the copies that a chat's closed handoffs still have: those delivered, or all of one handoff. */
export async function deleteCopies(db: Database, session: string, allOf?: string): Promise<void> {
  const { handoffEntries: entries, handoffs } = db.tables
  const isClosed = exists(rowsOf(db, handoffs, eq(handoffs.id, entries.handoff), eq(handoffs.status, 'closed')))
  const isDue = allOf ? eq(entries.handoff, allOf) : eq(entries.delivered, true)
  await db.orm
    .update(entries)
    .set({ copy: null })
    .where(and(eq(entries.session, session), isNotNull(entries.copy), isDue, isClosed))
}
