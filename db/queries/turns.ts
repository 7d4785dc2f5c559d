import { between, type SQL, sql } from 'drizzle-orm'
import { Batcher } from '../batcher.js'
import { type Database, named } from '../database.js'
import { lacksPartition } from '../errors.js'
import { idOf } from '../rows.js'
import type { Tables } from '../schema/index.js'
import { asJsonb, isOneOf, uuids } from './conditions.js'
import type { ReplyCursor } from './replies.js'
import { callFunction } from './select.js'

export type TurnRow = Pick<Tables['turns']['$inferSelect'], 'seq' | 'at' | 'session' | 'actor' | 'key' | 'body'>
export type NewTurn = Omit<Tables['turns']['$inferSelect'], 'seq'> & { tags: string[]; told?: ReplyCursor | undefined }
/** `gone`: its chat was erased or purged. `full`: its chat has reached a limit. */
export type Fate = 'stored' | 'duplicate' | 'gone' | 'full'

export interface ChatLimits {
  turns: number
  bytes: number
}

/** What `append_turns` says of its rows, by position or by chat; and `log_turns` also of its memories. */
type Answer = Partial<Record<'stored' | 'known' | 'open' | 'full' | 'saved', unknown[]>>

/** Calls one of those two, and makes the rows' partitions if they are missing. */
async function runAppend(db: Database, name: string, rows: NewTurn[], chats: SQL, limits: ChatLimits): Promise<Answer> {
  const numbered = asJsonb(rows.map((row, n) => ({ n, ...row })))
  const append = () => callFunction<string>(db, name, numbered, chats, limits.turns, limits.bytes)
  const answer = await append().catch(async (error: unknown) => {
    if (!lacksPartition(error)) throw error
    for (const day of new Set(rows.map(({ at }) => new Date(at).toISOString().slice(0, 10)))) {
      await callFunction(db, 'add_partition', 'turns', sql`${day}::text::date`)
    }
    return append()
  })
  return JSON.parse(answer) as Answer
}

function fatesOf(rows: readonly NewTurn[], answer: Answer): Fate[] {
  const [stored, known, open] = [new Set(answer.stored), new Set(answer.known), new Set(answer.open)]
  return rows.map(({ session }, n) => {
    if (stored.has(n)) return 'stored'
    if (known.has(n) || open.has(session)) return 'duplicate'
    return answer.full?.includes(session) ? 'full' : 'gone'
  })
}

/** All or nothing. The fates are in the order of `rows`. */
export async function appendTurns(db: Database, rows: NewTurn[], limits: ChatLimits): Promise<Fate[]> {
  const chats = uuids(rows.map(({ session }) => session))
  return fatesOf(rows, await runAppend(db, 'append_turns', rows, chats, limits))
}

/** A chat's next memory, and the turns that led to it. */
export interface Step {
  memory: Tables['chatMemories']['$inferSelect']
  turns: NewTurn[]
}

/** For each step the fates of its turns, or nothing if its memory does not follow the stored one. */
async function saveSteps(db: Database, steps: Step[], limits: ChatLimits): Promise<(Fate[] | undefined)[]> {
  const rows = steps.flatMap(({ memory: { version }, turns }) => turns.map((turn) => ({ ...turn, version })))
  const answer = await runAppend(db, 'log_turns', rows, asJsonb(steps.map(({ memory }) => memory)), limits)
  const fates = fatesOf(rows, answer)
  return steps.map(({ memory, turns }) => {
    const own = fates.splice(0, turns.length)
    return answer.saved?.includes(memory.version) ? own : undefined
  })
}

/** Larger requests gain nothing from sharing a statement, and many together would make a huge one. */
const MAX_SHARED_BYTES = 32 * 1024

/** `saveSteps` for one step: simultaneous requests share a statement. */
export function turnWriter(db: Database, limits: ChatLimits): (step: Step) => Promise<Fate[] | undefined> {
  const batcher = new Batcher<Step, Fate[] | undefined>((steps) => saveSteps(db, steps, limits), 3)
  return async (step) =>
    step.turns.reduce((bytes, { body }) => bytes + body.length, 0) > MAX_SHARED_BYTES
      ? (await saveSteps(db, [step], limits))[0]
      : batcher.add(step)
}

/** What it takes to find a chat's turns. */
export interface Span {
  id: string
  earliest: number | null
  latest: number | null
  held: boolean
}

/** The turns from `cutoff` on, and all of those that are under legal hold. */
function served(db: Database, chats: readonly Span[], cutoff: number, columns: SQL): SQL {
  const { turns, heldTurns } = db.tables
  const held = chats.filter((chat) => chat.held).map(idOf)
  const spans = chats.flatMap(({ id, earliest, latest, held }) =>
    earliest === null || latest === null
      ? []
      : [{ id, since: held ? earliest : Math.max(earliest, cutoff), until: latest }]
  )
  const since = spans.reduce((least, span) => Math.min(least, span.since), Date.UTC(9999, 0))
  const until = spans.reduce((most, span) => Math.max(most, span.until), 0)
  const fromMs = named(db, 'from_ms')
  // The outer bounds spare the planner the other partitions; each chat's own bounds spare the executor.
  return sql`
    select found.* from jsonb_to_recordset(${asJsonb(spans)}) as chat(id uuid, since float8, until float8)
    cross join lateral (
      select ${columns} from ${turns} where session = chat.id and ${between(turns.at, since, until)}
        and at between ${fromMs}(chat.since) and ${fromMs}(chat.until) offset 0
    ) found
    union all select ${columns} from ${heldTurns} where ${isOneOf(heldTurns.session, held)}`
}

export async function listTurns(db: Database, chats: readonly Span[], cutoff: number): Promise<TurnRow[]> {
  const columns = sql`seq::float8, ${named(db, 'to_ms')}(at)::float8 as at, session, actor, key, body`
  return [...(await db.orm.execute<TurnRow>(served(db, chats, cutoff, columns)))]
}

export async function countTurns(db: Database, chats: readonly Span[], cutoff: number): Promise<Map<string, number>> {
  const rows = await db.orm.execute<{ session: string; turns: number }>(
    sql`select session, count(*)::integer as turns from (${served(db, chats, cutoff, sql`session`)}) t group by session`
  )
  return new Map(rows.map(({ session, turns }) => [session, turns]))
}
