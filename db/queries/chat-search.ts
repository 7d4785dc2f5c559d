import { and, asc, between, desc, eq, exists, gte, lt, or, type SQL, type SQLWrapper, sql } from 'drizzle-orm'
import { alias } from 'drizzle-orm/pg-core'
import type { Database } from '../database.js'
import { type Chat, idAt, isHeld, isUsed, lastActive, listNewestChats } from './chats.js'
import { fenced, isAmong, isOneOf, matching, timestamp, uuids } from './conditions.js'
import { rowsOf } from './select.js'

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
  cursor: string | undefined
}

/** Narrows the walk to some ids. */
type Stretch = (id: SQLWrapper) => SQL | undefined
type Lifetime = Record<'earliest' | 'latest', SQLWrapper>

const overlaps = ({ from, to }: ChatSearch, { earliest, latest }: Lifetime): SQL | undefined =>
  and(
    from === undefined ? undefined : gte(latest, timestamp(from)),
    to === undefined ? undefined : lt(earliest, timestamp(to))
  )

const inPeriod = (db: Database, search: ChatSearch, lifetime: Lifetime): SQL | undefined =>
  and(overlaps(search, lifetime), or(gte(lifetime.latest, timestamp(search.cutoff)), isHeld(db)))

/** For a query over `sessions`. */
function uses(db: Database, search: ChatSearch, tags: readonly string[]): SQL {
  const used = alias(db.tables.dialogTags, 'used')
  const matches = and(isOneOf(used.tag, tags), eq(used.session, db.tables.sessions.id), inPeriod(db, search, used))
  return exists(fenced(rowsOf(db, used, matches)))
}

/** Leaves out the ids before the first, and after the last, chat with one of these tags. */
function whileInUse(db: Database, tags: readonly string[], id: SQLWrapper): SQL {
  const { dialogTags } = db.tables
  const { session, tag } = dialogTags
  const end = (order: typeof asc): SQL => {
    const ofTag = db.orm.select({ session }).from(dialogTags).where(eq(tag, sql`wanted`)).orderBy(order(session))
    return sql`(select ${ofTag.limit(1)} from unnest(${uuids(tags)}) wanted order by ${order(sql`1`)} nulls last limit 1)`
  }
  return between(id, end(asc), end(desc))
}

function byTag(db: Database, search: ChatSearch, tag: string, stretch: Stretch, limit: number): SQL {
  const { sessions } = db.tables
  const walked = alias(db.tables.dialogTags, 'walked')
  const others = search.tags.slice(1)
  const id = walked.session
  const matches = and(
    eq(sessions.id, id),
    eq(sessions.tenant, search.tenant),
    inPeriod(db, search, walked),
    ...others.map((tags) => uses(db, search, tags))
  )
  const bounds = and(eq(walked.tag, tag), stretch(id), ...others.map((tags) => whileInUse(db, tags, id)))
  const found = and(bounds, exists(fenced(rowsOf(db, sessions, matches))))
  return isAmong(sessions.id, db.orm.select({ id }).from(walked).where(found).orderBy(desc(id)).limit(limit))
}

function bySession(db: Database, search: ChatSearch, stretch: Stretch): SQL | undefined {
  const { sessions, dialogs } = db.tables
  return and(
    eq(sessions.tenant, search.tenant),
    matching(sessions.actor, search.actor),
    matching(dialogs.imported, search.imported),
    // A page often opens a chat that nobody uses. Only somebody who looks for one user's chats wants those.
    search.actor === undefined ? isUsed(db) : undefined,
    stretch(sessions.id),
    inPeriod(db, search, { earliest: sql`least(${sessions.created}, ${dialogs.earliest})`, latest: lastActive(db) }),
    ...search.tags.map((tags) => uses(db, search, tags))
  )
}

/** Nearly every chat of a period has an id from about then. The few that do not have an index of their own. */
function stretchesOf(db: Database, search: ChatSearch): Stretch[] {
  const { from, to } = search
  const around: Stretch = (id) =>
    and(
      from === undefined ? undefined : gte(id, idAt(from - REACH_MS)),
      to === undefined ? undefined : lt(id, idAt(to + REACH_MS))
    )
  if (from === undefined && to === undefined) return [around]
  const far = alias(db.tables.dialogs, 'far')
  const isLengthy = and(far.lengthy, overlaps(search, far))
  return [around, (id) => isAmong(id, db.orm.select({ id: far.session }).from(far).where(isLengthy))]
}

/** Newest first. */
export async function searchChats(db: Database, search: ChatSearch, limit: number): Promise<Chat[]> {
  const isNarrow = search.actor !== undefined || search.imported !== undefined
  const [walked] = isNarrow ? [] : search.tags
  const conditions = (isNarrow ? [() => undefined] : stretchesOf(db, search)).flatMap((stretch: Stretch) => {
    const rest: Stretch = (id) => and(stretch(id), search.cursor ? lt(id, search.cursor) : undefined)
    return walked?.map((tag) => byTag(db, search, tag, rest, limit)) ?? [bySession(db, search, rest)]
  })
  const found = await Promise.all(conditions.map((condition) => listNewestChats(db, condition, limit)))
  const distinct = new Map(found.flat().map((chat) => [chat.id, chat]))
  return [...distinct.values()].sort((a, b) => (a.id < b.id ? 1 : -1)).slice(0, limit)
}
