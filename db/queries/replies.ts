import { and, count, desc, eq, sql } from 'drizzle-orm'
import { Batcher } from '../batcher.js'
import type { Database } from '../database.js'
import type { ActionRow, AuditRow } from '../rows.js'
import { type Period, within } from './conditions.js'

/** How far into its audit rows, by `seq`, a chat's customer has been told. */
export interface ReplyCursor {
  /** The chat's first row. */
  first: number
  /** Of what was not done. Only a notice tells that. */
  undone: number
  /** Of what was. Any turn of the assistant's may have. */
  done: number
  /** Where the two stood before the last reply, if that had an id. */
  last?: { key: string; undone: number; done: number }
}

export type RecordedRow = Pick<
  AuditRow,
  'seq' | 'at' | 'actor' | 'event' | 'decision' | 'tool' | 'action' | 'code' | 'reason' | 'outcome' | 'target'
>

export interface RecordedAction
  extends Pick<ActionRow, 'id' | 'tool' | 'status' | 'created' | 'changed' | 'due' | 'undoes' | 'ref'> {
  reason: string | null
  /** Left out where no notice can name it any more. */
  body: string | null
}

/** What a chat has done, as of one moment. */
export interface ChatRecord {
  cursor: ReplyCursor | null
  /** In order: its audit rows about writes and handoffs, and those about reads since the last reply. */
  rows: RecordedRow[]
  /** Its own, and those of the user's other chats that its calls were answered with. */
  actions: RecordedAction[]
}

/** Simultaneous requests share a statement. */
export function recordReader(db: Database, writeTools: readonly string[]): (session: string) => Promise<ChatRecord> {
  const statement = `select "${db.name}".load_records($1::text::uuid[], $2::text::text[])`
  const tools = `{${writeTools.map((name) => `"${name}"`).join()}}`
  const batcher = new Batcher<string, ChatRecord>(async (sessions) => {
    const rows = await db.hot.$client.unsafe(statement, [`{${sessions.join()}}`, tools], { prepare: true }).values()
    return JSON.parse(rows[0]?.[0] as string) as ChatRecord[]
  }, 3)
  return (session) => batcher.add(session)
}

export interface ReplyCounts {
  model: string | null
  promptHash: string | null
  replies: number
  contradicted: number
  unbacked: number
}

/** For each model and prompt. Those with the most false claims come first. */
export function countReplies(db: Database, tenant: string, period: Period): Promise<ReplyCounts[]> {
  const { turns } = db.tables
  const marked = (claim: string) => sql`count(*) filter (where ${turns.claim} = ${claim})`.mapWith(Number)
  return db.orm
    .select({
      model: turns.model,
      promptHash: turns.promptHash,
      replies: count(),
      contradicted: marked('contradicted'),
      unbacked: marked('unbacked')
    })
    .from(turns)
    .where(and(eq(turns.tenant, tenant), within(turns.at, period), sql`${turns.claim} is not null`))
    .groupBy(turns.model, turns.promptHash)
    .orderBy(desc(sql`4`), desc(sql`5`), desc(sql`3`), turns.model, turns.promptHash)
}
