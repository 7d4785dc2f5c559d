import { and, eq, type SQL, sql } from 'drizzle-orm'
import type { Database } from '../database.js'
import { type Chat, idAt, isHeld, lastActive, listNewestChats } from './chats.js'
import { matching, type Paging } from './paging.js'
import { timestamp, uuids } from './turns.js'

// Tags bunch up in time, as a model is used for some weeks and then never again, and the planner cannot know that.
// So the subqueries here are fenced with OFFSET 0: a search always walks one index, newest first, and probes the rest.

/** How far a chat's turns can be from the time in its id, unless it is marked `lengthy`; with a margin. */
const REACH_MS = 13 * 3_600_000

export interface ChatSearch {
  tenant: string
  actor: string | undefined
  imported: string | undefined
  /** In the period, the chat must have used a tag from each list. The rarest comes first. */
  tags: readonly (readonly string[])[]
  from: number | undefined
  to: number | undefined
  /** Chats that ended before this are found only if they are held. */
  cutoff: number
}

/** Narrows the walk to some ids. */
type Stretch = (id: SQL) => SQL | undefined

function inPeriod(db: Database, { from, to, cutoff }: ChatSearch, earliest: SQL, latest: SQL): SQL | undefined {
  return and(
    from === undefined ? undefined : sql`${latest} >= ${timestamp(from)}`,
    to === undefined ? undefined : sql`${earliest} < ${timestamp(to)}`,
    sql`(${latest} >= ${timestamp(cutoff)} or ${isHeld(db)})`
  )
}

/** For a query over `sessions`. */
function uses(db: Database, search: ChatSearch, tags: readonly string[]): SQL {
  const { sessions, dialogTags } = db.tables
  return sql`exists (
    select from ${dialogTags} used where used.tag = any(${uuids(tags)}) and used.session = ${sessions.id}
      and ${inPeriod(db, search, sql`used.earliest`, sql`used.latest`)} offset 0)`
}

/** Leaves out the ids before the first, and after the last, chat with one of these tags. */
function whileInUse(db: Database, tags: readonly string[], id: SQL): SQL {
  const end = (order: SQL): SQL => sql`(
    select (select session from ${db.tables.dialogTags} where tag = wanted order by session ${order} limit 1)
    from unnest(${uuids(tags)}) wanted order by 1 ${order} nulls last limit 1)`
  return sql`${id} between ${end(sql`asc`)} and ${end(sql`desc`)}`
}

function byTag(db: Database, search: ChatSearch, tag: string, stretch: Stretch, limit: number): SQL {
  const { sessions, dialogTags } = db.tables
  const others = search.tags.slice(1)
  const id = sql`walked.session`
  const matches = and(
    eq(sessions.id, id),
    eq(sessions.tenant, search.tenant),
    inPeriod(db, search, sql`walked.earliest`, sql`walked.latest`),
    ...others.map((tags) => uses(db, search, tags))
  )
  const bounds = and(sql`walked.tag = ${tag}`, stretch(id), ...others.map((tags) => whileInUse(db, tags, id)))
  return sql`${sessions.id} = any(array(
    select session from ${dialogTags} walked where ${bounds} and exists (select from ${sessions} where ${matches} offset 0)
    order by session desc limit ${limit}))`
}

function bySession(db: Database, search: ChatSearch, stretch: Stretch): SQL | undefined {
  const { sessions, dialogs } = db.tables
  return and(
    eq(sessions.tenant, search.tenant),
    matching(sessions.actor, search.actor),
    matching(dialogs.imported, search.imported),
    stretch(sql`${sessions.id}`),
    inPeriod(db, search, sql`least(${sessions.created}, ${dialogs.earliest})`, lastActive(db)),
    ...search.tags.map((tags) => uses(db, search, tags))
  )
}

/** Nearly every chat of a period has an id from about then. The few that do not have an index of their own. */
function stretchesOf(db: Database, { from, to }: ChatSearch): Stretch[] {
  const around: Stretch = (id) =>
    and(
      from === undefined ? undefined : sql`${id} >= ${idAt(from - REACH_MS)}`,
      to === undefined ? undefined : sql`${id} < ${idAt(to + REACH_MS)}`
    )
  if (from === undefined && to === undefined) return [around]
  const { dialogs } = db.tables
  const overlaps = and(
    sql`lengthy`,
    from === undefined ? undefined : sql`far.latest >= ${timestamp(from)}`,
    to === undefined ? undefined : sql`far.earliest < ${timestamp(to)}`
  )
  return [around, (id) => sql`${id} = any(array(select far.session from ${dialogs} far where ${overlaps}))`]
}

/** Newest first. */
export async function searchChats(db: Database, search: ChatSearch, { cursor, limit }: Paging): Promise<Chat[]> {
  const isNarrow = search.actor !== undefined || search.imported !== undefined
  const [walked] = isNarrow ? [] : search.tags
  const conditions = (isNarrow ? [() => undefined] : stretchesOf(db, search)).flatMap((stretch: Stretch) => {
    const rest: Stretch = (id) => and(stretch(id), cursor ? sql`${id} < ${cursor}` : undefined)
    return walked?.map((tag) => byTag(db, search, tag, rest, limit)) ?? [bySession(db, search, rest)]
  })
  const found = await Promise.all(conditions.map((condition) => listNewestChats(db, condition, limit)))
  const distinct = new Map(found.flat().map((chat) => [chat.id, chat]))
  return [...distinct.values()].sort((a, b) => (a.id < b.id ? 1 : -1)).slice(0, limit)
}
