import { and, count, desc, eq, getTableColumns, gt, gte, lt, type SQL, sql } from 'drizzle-orm'
import { type Database, named } from '../database.js'
import type { SessionRow } from '../rows.js'
import { isOneOf, type Period } from './conditions.js'
import { rowsOf } from './select.js'
import type { Span } from './turns.js'

/** A chat session with what is known about its turns. */
export interface Chat extends SessionRow, Span {
  turns: number | null
  bytes: number | null
  lastActive: number
}

/** The lowest time-ordered id that could be made at `time`. */
export function idAt(time: number): string {
  const hex = Math.max(0, Math.floor(time)).toString(16).padStart(12, '0')
  return `${hex.slice(0, 8)}-${hex.slice(8)}-0000-0000-000000000000`
}

/** For a query over `sessions` and, by a left join, `dialogs`. The rate window begins anew with calls. */
export function lastActive(db: Database): SQL {
  const { sessions, dialogs } = db.tables
  const lastCall = sql`${named(db, 'from_ms')}((${sessions.state} #>> '{window,0}')::float8)`
  return sql`greatest(${sessions.created}, ${dialogs.latest}, ${lastCall})`
}

/** For the same query: something was said in it, or a tool was called. */
export const isUsed = ({ tables: { sessions, dialogs } }: Database): SQL =>
  sql`(${dialogs.turns} > 0 or ${sessions.state} -> 'window' is not null)`

export const isHeld = ({ tables: { actors, sessions } }: Database): SQL<boolean> =>
  sql<boolean>`exists (select from ${actors} owner where owner.id = ${sessions.actor} and owner.held is not null offset 0)`

function selectChats(db: Database) {
  const { sessions, dialogs } = db.tables
  const { earliest, latest, turns, bytes } = dialogs
  const derived = { held: isHeld(db), lastActive: sql<number>`${named(db, 'to_ms')}(${lastActive(db)})::float8` }
  return db.orm
    .select({ ...getTableColumns(sessions), earliest, latest, turns, bytes, ...derived })
    .from(sessions)
    .leftJoin(dialogs, eq(dialogs.session, sessions.id))
    .$dynamic()
}

export async function findChat(db: Database, tenant: string, id: string): Promise<Chat | undefined> {
  const { sessions } = db.tables
  const [chat] = await selectChats(db).where(and(eq(sessions.id, id), eq(sessions.tenant, tenant)))
  return chat
}

export const listNewestChats = (db: Database, condition: SQL | undefined, limit: number): Promise<Chat[]> =>
  selectChats(db).where(condition).orderBy(desc(db.tables.sessions.id)).limit(limit)

export const listChatsOf = (db: Database, actor: string): Promise<Chat[]> =>
  selectChats(db).where(eq(db.tables.sessions.actor, actor)).orderBy(db.tables.sessions.id)

export async function countActions(db: Database, sessions: readonly string[]): Promise<Map<string, number>> {
  const { actions } = db.tables
  const rows = await db.orm
    .select({ session: actions.session, count: count() })
    .from(actions)
    .where(isOneOf(actions.session, sessions))
    .groupBy(actions.session)
  return new Map(rows.map(({ session, count }) => [session, count]))
}

/** Those of these chats that have had one of these tags since `cutoff`. */
export async function listTagged(
  db: Database,
  sessions: readonly string[],
  tags: readonly string[],
  cutoff: number
): Promise<Set<string>> {
  const { dialogTags } = db.tables
  const { session, tag, latest } = dialogTags
  const rows = await rowsOf(db, dialogTags, isOneOf(tag, tags), isOneOf(session, sessions), gte(latest, cutoff))
  return new Set(rows.map((row) => row.session))
}

/** A tenant's chats that have turns in a period, oldest first. */
export function listDialogs(
  db: Database,
  { tenant, from, to }: Period & { tenant: string },
  cursor: string | undefined,
  limit: number
): Promise<Chat[]> {
  const { sessions, dialogs } = db.tables
  const after = cursor ? and(gt(sessions.id, cursor), gt(dialogs.session, cursor)) : undefined
  return selectChats(db)
    .where(and(eq(sessions.tenant, tenant), gte(dialogs.latest, from), lt(dialogs.earliest, to), after))
    .orderBy(sessions.id)
    .limit(limit)
}

/** What a chat's dialog takes: the bytes of its sealed turns, and its rows, one for each turn and each tag. */
export async function dialogSize(db: Database, session: string): Promise<{ bytes: number; rows: number }> {
  const { dialogs, dialogTags } = db.tables
  const tags = db.orm.$count(dialogTags, eq(dialogTags.session, session))
  const [size] = await db.orm
    .select({ bytes: dialogs.bytes, rows: sql<number>`(${dialogs.turns} + ${tags})::integer` })
    .from(dialogs)
    .where(eq(dialogs.session, session))
  return size ?? { bytes: 0, rows: 0 }
}
