import {
  and,
  type Column,
  eq,
  exists,
  gt,
  gte,
  inArray,
  isNotNull,
  isNull,
  lt,
  not,
  notInArray,
  or,
  type SQL,
  sql
} from 'drizzle-orm'
import { alias, type PgTable } from 'drizzle-orm/pg-core'
import { ACTION_STATUSES, holdsTargets, isFinal } from '../action-states.js'
import { type Database, inTransaction } from '../database.js'
import { idOf } from '../rows.js'
import { statusIn } from '../schema/columns.js'
import { idAt, lastActive } from './chats.js'
import { isAmong, isOneOf, timestamp } from './conditions.js'
import { callFunction, rowsOf } from './select.js'

// Each of these deletes at most `limit` rows, or chats, and says how many. What belongs to an actor is deleted under
// their row's lock, and raises their version: a decision that was made on the deleted rows is then made again.

export interface ChatCutoffs {
  /** For turns, calls and closed handoffs. */
  quiet: number
  actions: number
}

const some = (db: Database, table: PgTable, ...conditions: (SQL | undefined)[]): SQL =>
  exists(rowsOf(db, table, ...conditions))

const raiseVersions = ({ orm, tables: { actors } }: Database, where: SQL) =>
  orm
    .update(actors)
    .set({ version: sql`${actors.version} + 1` })
    .where(where)

const isDone = ({ tables: { handoffs } }: Database, { quiet }: ChatCutoffs): SQL =>
  and(eq(handoffs.status, 'closed'), lt(handoffs.changed, quiet)) as SQL

/** For a query over `sessions` and `dialogs`: the chat is over, and it has something left that may go. */
function isSpent(db: Database, cutoffs: ChatCutoffs): SQL | undefined {
  const { sessions, actions, handoffs } = db.tables
  const inChat = eq(actions.session, sessions.id)
  // A draft that expired while the app was off is written down late, which must not prolong its life.
  const ended = sql`case ${actions.status} when 'expired' then ${actions.created} else ${actions.changed} end`
  const isHolding = statusIn(ACTION_STATUSES.filter(holdsTargets))
  const isNeeded = or(isHolding, gt(actions.due, sql`now()`), gte(ended, timestamp(cutoffs.actions)))
  const waits = some(db, handoffs, eq(handoffs.session, sessions.id), not(isDone(db, cutoffs)))
  return and(
    lt(lastActive(db), timestamp(cutoffs.quiet)),
    not(some(db, actions, inChat, isNeeded)),
    or(some(db, actions, inChat), not(waits))
  )
}

/**
 * The chats after `cursor` that are over, with their actions, handoffs and anonymous actors. A handoff that is still
 * open keeps itself and its session's row. Returns the chats that it looked at, in order.
 */
export function purgeChats(
  db: Database,
  cutoffs: ChatCutoffs,
  cursor: string | undefined,
  limit: number
): Promise<string[]> {
  const { actors, sessions, dialogs, actions, handoffs } = db.tables
  const { id, actor, visitor } = sessions
  return inTransaction(db, async (tx) => {
    const { orm } = tx
    const spentChats = (among: SQL | undefined) =>
      orm
        .select({ id, actor })
        .from(sessions)
        .leftJoin(dialogs, eq(dialogs.session, id))
        .innerJoin(actors, eq(actors.id, actor))
        .where(and(among, isNull(actors.held), isSpent(db, cutoffs)))
    // This clause takes only names without a schema.
    const of = [alias(sessions, 'sessions'), alias(actors, 'actors')]
    const next = spentChats(and(gt(id, cursor ?? idAt(0)), lt(id, idAt(cutoffs.quiet)))).orderBy(id)
    const ids = (await next.limit(limit).for('update', { of, skipLocked: true })).map(idOf)
    if (ids.length === 0) return ids
    // Once more, now that nothing can be added: a turn or an action may have committed just before the locks.
    const spent = await spentChats(isOneOf(id, ids))
    const [doomed, owners] = [spent.map(idOf), spent.map((chat) => chat.actor)]
    await raiseVersions(tx, isOneOf(actors.id, owners))
    const theirs = orm.select({ id: actions.id }).from(actions).where(isOneOf(actions.session, doomed))
    await callFunction(tx, 'delete_actions', sql`array${theirs}`)
    await orm.delete(handoffs).where(and(isOneOf(handoffs.session, doomed), isDone(db, cutoffs)))
    const isEmpty = and(isOneOf(id, doomed), not(some(db, handoffs, eq(handoffs.session, id))))
    const visitors = (await orm.delete(sessions).where(isEmpty).returning({ visitor })).flatMap((c) => c.visitor ?? [])
    await orm.delete(actors).where(isOneOf(actors.id, visitors))
    return ids
  })
}

/** The key of an unfinished action stays, because a retry must still find that action. */
export async function purgeKeys(db: Database, before: number, limit: number): Promise<number> {
  const { orm, tables } = db
  const { actors, actions, idempotencyKeys: keys } = tables
  const isUnfinished = statusIn(ACTION_STATUSES.filter((status) => !isFinal(status)))
  const isOld = and(lt(keys.created, before), not(some(db, actions, eq(actions.id, keys.action), isUnfinished)))
  const old = orm.$with('old').as(orm.select({ actor: keys.actor, key: keys.key }).from(keys).where(isOld).limit(limit))
  const isOwner = inArray(actors.id, orm.select({ actor: old.actor }).from(old))
  const free = orm.select({ id: actors.id }).from(actors).where(isOwner).for('no key update', { skipLocked: true })
  const owners = orm.$with('owners').as(raiseVersions(db, isAmong(actors.id, free)).returning({ id: actors.id }))
  const doomed = orm
    .select()
    .from(old)
    .where(inArray(old.actor, orm.select().from(owners)))
  const isDoomed = and(inArray(sql`(${keys.actor}, ${keys.key})`, doomed), lt(keys.created, before))
  return (await orm.with(old, owners).delete(keys).where(isDoomed)).count
}

/** Undelivered events, and jobs that have outlived their action because no instance has their tool. */
export async function purgeJobs(db: Database, before: number, limit: number): Promise<number> {
  const { jobs } = db.tables
  const isOld = and(eq(jobs.kind, 'event'), lt(sql`(${jobs.payload} ->> 'at')::timestamptz`, timestamp(before)))
  const isLeftOver = and(isNull(jobs.actor), lt(jobs.due, before))
  const old = db.orm.select({ id: jobs.id }).from(jobs).where(or(isOld, isLeftOver)).limit(limit)
  return (await db.orm.delete(jobs).where(isAmong(jobs.id, old))).count
}

/** Actors that nothing leads to: erased ones, and anonymous ones whose session never opened. */
export async function purgeActors(db: Database, before: number, limit: number): Promise<number> {
  const { actors, subjects, sessions } = db.tables
  const { id, created, held, revoked } = actors
  const links = [subjects.actor, sessions.actor, sessions.visitor].map((link) => some(db, link.table, eq(link, id)))
  const isLoose = and(lt(created, before), isNull(held), isNull(revoked), ...links.map(not))
  const loose = db.orm.select({ id }).from(actors).where(isLoose).limit(limit).for('update', { skipLocked: true })
  return (await db.orm.delete(actors).where(isAmong(id, loose))).count
}

/** The contact details of handoffs that nobody has closed. */
export async function purgeCopies(db: Database, before: number, limit: number): Promise<number> {
  const { handoffs, handoffEntries: entries } = db.tables
  const clear = async (table: typeof handoffs | typeof entries, time: Column): Promise<number> => {
    const isOld = and(isNotNull(table.copy), lt(time, before))
    const old = db.orm.select({ ctid: sql`ctid` }).from(table).where(isOld).limit(limit)
    return (await db.orm.update(table).set({ copy: null }).where(isAmong(sql`ctid`, old))).count
  }
  return Math.max(await clear(handoffs, handoffs.created), await clear(entries, entries.at))
}

/** Turns that were kept for a hold which has been released. */
export function purgeReleasedTurns(db: Database, before: number, limit: number): Promise<number> {
  const { actors, sessions, heldTurns } = db.tables
  return inTransaction(db, async (tx) => {
    const { orm } = tx
    await callFunction(tx, 'lock_holds')
    const isHeld = and(eq(actors.id, sessions.actor), isNotNull(actors.held))
    const held = orm.select({ id: sessions.id }).from(sessions).innerJoin(actors, isHeld)
    const isReleased = and(lt(heldTurns.at, before), notInArray(heldTurns.session, held))
    const released = orm.select({ ctid: sql`ctid` }).from(heldTurns).where(isReleased).limit(limit)
    return (await orm.delete(heldTurns).where(isAmong(sql`ctid`, released))).count
  })
}

/** The access log, and audit rows that were kept for a hold which has been released. */
export const purgeRecords = (db: Database, before: number, limit: number): Promise<number> =>
  callFunction(db, 'purge_records', timestamp(before), limit)
