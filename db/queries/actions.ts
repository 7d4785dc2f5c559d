import {
  and,
  arrayOverlaps,
  asc,
  desc,
  eq,
  gt,
  gte,
  inArray,
  isNull,
  lt,
  lte,
  ne,
  or,
  type SQL,
  type SQLWrapper,
  sql
} from 'drizzle-orm'
import { alias } from 'drizzle-orm/pg-core'
import { ACTION_STATES, ACTION_STATUSES, type ActionStatus, isTimed } from '../action-states.js'
import type { Database } from '../database.js'
import { type Page, type PageRequest, readPage } from '../paging.js'
import type { ActionRow } from '../rows.js'
import { statusIn } from '../schema/columns.js'
import { isOneOf, matching, type Period, within } from './conditions.js'
import { pageOf, rowsOf, valuesOf } from './select.js'

/** The status as it reads at `now`: expiry needs no sweeper. */
export function hasStatus(db: Database, status: ActionStatus, now: number): SQL | undefined {
  const { due } = db.tables.actions
  const earlier = ACTION_STATUSES.filter((other) => ACTION_STATES[other].overdue === status)
  return or(
    and(statusIn([status]), isTimed(status) ? gt(due, now) : undefined),
    earlier.length > 0 ? and(statusIn(earlier), lte(due, now)) : undefined
  )
}

/** A step of a plan may only be waiting for the approval of another. */
const lacksApproval = sql`facts -> 'approval' is not null and facts -> 'approver' is null`

/** The ids of the actions that a session has repeated, one in each row. */
export const repeatedIn = ({ tables: { sessions } }: Database): SQL =>
  sql`json_array_elements_text(${sessions.state} -> 'repeated')::uuid`

/** The actions that a session has proposed or repeated. */
export function isKnownTo(db: Database, session: string): SQL | undefined {
  const { actions, sessions } = db.tables
  const repeated = db.orm
    .select({ id: repeatedIn(db) })
    .from(sessions)
    .where(eq(sessions.id, session))
  return or(eq(actions.session, session), sql`${actions.id} = any(array${repeated})`)
}

interface ActionQuery {
  /** Absent: every tenant. */
  tenant?: string | undefined
  actor?: string
  session?: string | undefined
  status: ActionStatus | undefined
  now: number
}

/** One actor's newest first. Without an actor it is a queue for staff, oldest first. */
export function listActionRows(db: Database, query: ActionQuery, request: PageRequest): Promise<Page<ActionRow>> {
  const { actions } = db.tables
  const where = and(
    matching(actions.tenant, query.tenant),
    matching(actions.actor, query.actor),
    query.session ? isKnownTo(db, query.session) : undefined,
    query.status && hasStatus(db, query.status, query.now),
    !query.actor && query.status === 'needs_approval' ? lacksApproval : undefined
  )
  return pageOf(db, actions, where, ['id', query.actor ? desc : asc], request)
}

export function listOverdue(db: Database, now: number, limit: number): Promise<{ id: string; actor: string }[]> {
  const { id, actor, due } = db.tables.actions
  return db.orm.select({ id, actor }).from(db.tables.actions).where(lte(due, now)).orderBy(due).limit(limit)
}

/** An action's place in the order of successes. */
const successOf = ({ orm, tables: { actions } }: Database, id: string): SQLWrapper =>
  orm.select({ success: actions.success }).from(actions).where(eq(actions.id, id))

/** The writes that succeeded and still stand, the latest first. */
function listStanding(db: Database, limit: number, ...where: (SQL | undefined)[]): Promise<ActionRow[]> {
  const { actions } = db.tables
  const standing = rowsOf(db, actions, statusIn(['succeeded']), isNull(actions.undoes), ...where)
  return standing.orderBy(desc(actions.success)).limit(limit)
}

/** Those on any of `targets` that succeeded after this action. */
export function listLaterWrites(db: Database, id: string, targets: string[], limit: number): Promise<ActionRow[]> {
  const { actions } = db.tables
  const isOnThem = or(inArray(actions.target, targets), arrayOverlaps(actions.locks, targets))
  return listStanding(db, limit, isOnThem, gt(actions.success, successOf(db, id)))
}

type RollbackScope = Period & { tenant: string; tool: string }

/** Those of one tool that succeeded in a period. */
export function listSucceeded(db: Database, scope: RollbackScope, request: PageRequest): Promise<Page<ActionRow>> {
  const { tenant, tool, changed, success } = db.tables.actions
  const where = and(eq(tenant, scope.tenant), eq(tool, scope.tool), within(changed, scope))
  const rest = request.cursor ? lt(success, successOf(db, request.cursor)) : undefined
  return readPage(request, 'id', (limit) => listStanding(db, limit, where, rest))
}

/** Those of these actions that are the tool's in the tenant, the latest success first. */
export function listNamed(db: Database, tenant: string, tool: string, ids: string[]): Promise<ActionRow[]> {
  const { actions } = db.tables
  const named = rowsOf(db, actions, eq(actions.tenant, tenant), eq(actions.tool, tool), isOneOf(actions.id, ids))
  return named.orderBy(desc(actions.success))
}

/** For each of these actions, the latest write on one of its targets that has succeeded since it was drafted. */
export async function findLatestWrites(db: Database, ids: readonly string[]): Promise<Map<string, string | null>> {
  const { actions } = db.tables
  const waiting = alias(actions, 'waiting')
  const targets = sql`(${waiting.target} || ${waiting.locks})`
  const isOnThem = sql`(${actions.target} = any(${targets}) or ${actions.locks} && ${targets})`
  const latest = db.orm
    .select({ id: actions.id })
    .from(actions)
    .where(and(isOnThem, statusIn(['succeeded']), gte(actions.changed, waiting.created)))
    .orderBy(desc(actions.success))
    .limit(1)
  const rows = await db.orm
    .select({ id: waiting.id, write: sql<string | null>`${latest}` })
    .from(waiting)
    .where(isOneOf(waiting.id, ids))
  return new Map(rows.map(({ id, write }) => [id, write]))
}

/** The other actions on an action's target, newest first: all of its own user's, and anybody's that stand. */
export function listOnTarget(db: Database, { id, actor, target }: ActionRow, limit: number): Promise<ActionRow[]> {
  const { actions } = db.tables
  const isKnown = or(eq(actions.actor, actor), statusIn(['succeeded']))
  const others = rowsOf(db, actions, eq(actions.target, target), isKnown, ne(actions.id, id))
  return others.orderBy(desc(actions.id)).limit(limit)
}

export const listActionsById = (db: Database, ids: readonly string[]): Promise<ActionRow[]> =>
  rowsOf(db, db.tables.actions, isOneOf(db.tables.actions.id, ids)).orderBy(db.tables.actions.id)

/** The chats' own actions, and those of `ids` that are their user's. */
export function listChatActions(
  db: Database,
  actor: string,
  sessions: string[],
  ids: string[] = []
): Promise<ActionRow[]> {
  const { actions } = db.tables
  const isWanted = or(isOneOf(actions.session, sessions), isOneOf(actions.id, ids))
  return rowsOf(db, actions, eq(actions.actor, actor), isWanted).orderBy(actions.id)
}

export function listActionIdsOf(db: Database, owner: string): Promise<string[]> {
  const { id, actor } = db.tables.actions
  return valuesOf(db, db.orm.select({ id }).from(db.tables.actions).where(eq(actor, owner)).orderBy(id))
}

/** Every action that holds a target. */
export const listHolders = (db: Database): Promise<string[]> =>
  valuesOf(db, db.orm.selectDistinct({ id: db.tables.holds.action }).from(db.tables.holds))
