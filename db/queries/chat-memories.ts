import { and, desc, eq, gt, lt, not, sql } from 'drizzle-orm'
import { Batcher } from '../batcher.js'
import { type Database, inTransaction, named } from '../database.js'
import { idOf } from '../rows.js'
import type { Tables } from '../schema/index.js'
import { asJsonb, isOneOf, timestamp, uuids } from './conditions.js'
import { rowsOf } from './select.js'
import { listTurns, type Span, type TurnRow } from './turns.js'

/** The row of a chat's memory, if the chat is in use, and the time of its last turn. */
export interface MemoryRow {
  session: string
  version: string | null
  body: string | null
  latest: number | null
}

/** A row for each chat, in order. */
export async function findMemories(db: Database, sessions: readonly string[]): Promise<MemoryRow[]> {
  const rows = await db.orm.execute<MemoryRow & Record<string, unknown>>(
    sql`select * from ${named(db, 'load_memories')}(${uuids(sessions)})`
  )
  const bySession = new Map(rows.map((row) => [row.session, row]))
  return sessions.map((session) => bySession.get(session) as MemoryRow)
}

/** `findMemories` for live chats: simultaneous requests share a statement. */
export function memoryReader(db: Database): (session: string) => Promise<MemoryRow> {
  const batcher = new Batcher<string, MemoryRow>((sessions) => findMemories(db, sessions), 3)
  return (session) => batcher.add(session)
}

/** As of one moment: a turn is clean only together with the memory that stood beside it. */
export function listTurnsAndMemories(
  db: Database,
  chats: readonly Span[],
  cutoff: number
): Promise<[TurnRow[], MemoryRow[]]> {
  return inTransaction(db, async (tx) => {
    await tx.orm.execute(sql`set transaction isolation level repeatable read`)
    return [await listTurns(tx, chats, cutoff), await findMemories(tx, chats.map(idOf))]
  })
}

export function listIdle(
  db: Database,
  before: number,
  cursor: string | undefined,
  limit: number
): Promise<{ session: string; tenant: string }[]> {
  const { chatMemories, sessions } = db.tables
  return db.orm
    .select({ session: chatMemories.session, tenant: sessions.tenant })
    .from(chatMemories)
    .innerJoin(sessions, eq(sessions.id, chatMemories.session))
    .where(and(lt(chatMemories.touched, before), cursor ? gt(chatMemories.session, cursor) : undefined))
    .orderBy(chatMemories.session)
    .limit(limit)
}

export interface RewrittenTurn extends Pick<TurnRow, 'seq' | 'at' | 'body'> {
  characters: number
  redactions: number
  promptHash: string | null
  /** Those of labels that turned out to name the customer. */
  lostTags: string[]
}

export async function replaceTurns(db: Database, session: string, rows: readonly RewrittenTurn[]): Promise<void> {
  if (rows.length === 0) return
  const times = rows.map(({ at }) => at)
  // In this order, because a turn may move from the first to the second.
  for (const table of [db.tables.turns, db.tables.heldTurns]) {
    await db.orm.execute(sql`
      update ${table} t
      set body = c.body, characters = c.characters, redactions = c.redactions, prompt_hash = c."promptHash"
      from jsonb_to_recordset(${asJsonb(rows)})
        as c(seq bigint, body text, characters integer, redactions integer, "promptHash" text)
      where t.session = ${session} and t.seq = c.seq
        and t.at between ${timestamp(Math.min(...times))} and ${timestamp(Math.max(...times))}`)
  }
  const { dialogTags } = db.tables
  const lost = [...new Set(rows.flatMap(({ lostTags }) => lostTags))]
  if (lost.length > 0)
    await db.orm.delete(dialogTags).where(and(eq(dialogTags.session, session), isOneOf(dialogTags.tag, lost)))
}

export interface PreviewCopy {
  action: string
  body: string
}

export const listPreviewCopies = (db: Database, actions: readonly string[]): Promise<PreviewCopy[]> =>
  rowsOf(db, db.tables.previewCopies, isOneOf(db.tables.previewCopies.action, actions))

export type MemoryPage = Tables['chatMemoryPages']['$inferSelect']

export function listPages(db: Database, sessions: readonly string[], except: readonly string[]): Promise<MemoryPage[]> {
  const { chatMemoryPages: pages } = db.tables
  return rowsOf(db, pages, and(isOneOf(pages.session, sessions), not(isOneOf(pages.id, except)))).orderBy(pages.id)
}

/** Nothing is added to a chat that has been erased. */
export async function addPage(db: Database, { session, id, body }: MemoryPage): Promise<void> {
  const { chatMemoryPages, sessions } = db.tables
  await db.orm.execute(sql`
    insert into ${chatMemoryPages} (session, id, body)
    select id, ${id}::uuid, ${body} from ${sessions} where id = ${session} for key share`)
}

/** What takes the place of a memory's row. */
export interface Filing {
  /** The values that leave the row. */
  page: MemoryPage | undefined
  /** Without it, the row is deleted. */
  body: string | undefined
  turns: readonly RewrittenTurn[]
}

/** All or nothing. False if the chat has gone on since `version`. */
export function fileMemory(db: Database, session: string, version: string, filing: Filing): Promise<boolean> {
  const { chatMemories, sessions } = db.tables
  const { page, body, turns } = filing
  return inTransaction(db, async (tx) => {
    // Erasure locks the session before its memory, so this does too.
    await tx.orm.select({ id: sessions.id }).from(sessions).where(eq(sessions.id, session)).for('key share')
    const isAsRead = and(eq(chatMemories.session, session), eq(chatMemories.version, version))
    const { count } = await (body === undefined
      ? tx.orm.delete(chatMemories).where(isAsRead)
      : tx.orm.update(chatMemories).set({ body, version: sql`gen_random_uuid()` }).where(isAsRead))
    if (count === 0) return false
    if (page) await addPage(tx, page)
    await replaceTurns(tx, session, turns)
    return true
  })
}

/** A person's newest chats. */
export async function listChatsOf(db: Database, actor: string, limit: number): Promise<string[]> {
  const { sessions } = db.tables
  const theirs = db.orm.select({ id: sessions.id }).from(sessions).where(eq(sessions.actor, actor))
  return (await theirs.orderBy(desc(sessions.id)).limit(limit)).map(idOf)
}
