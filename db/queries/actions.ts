import { and, desc, eq, gt, gte, inArray, isNull, lt, lte, or, type SQL, sql } from 'drizzle-orm'
import { alias } from 'drizzle-orm/pg-core'
import type { Database } from '../database.js'
import type { ActionRow, ActionStatus } from '../rows.js'
import { matching, type Paging } from './paging.js'

// Spelled as in the partial indexes, which the planner can only match to constants.
export const IS_WAITING = sql`status in ('needs_confirmation', 'needs_approval')`
export const IS_HOLDING = sql`status in ('running', 'unknown')`

/** The status as it reads at `now`: expiry needs no sweeper. */
function hasStatus(db: Database, status: ActionStatus, now: number): SQL | undefined {
  const { status: stored, due } = db.tables.actions
  const overdue = (statuses: ActionStatus[]): SQL | undefined => and(inArray(stored, statuses), lte(due, now))
  switch (status) {
    case 'expired':
      return or(eq(stored, status), overdue(['needs_confirmation', 'needs_approval']))
    case 'unknown':
      return and(IS_HOLDING, or(eq(stored, status), overdue(['running'])))
    case 'needs_confirmation':
    case 'needs_approval':
      return and(IS_WAITING, eq(stored, status), gt(due, now))
    case 'running':
      return and(IS_HOLDING, eq(stored, status), gt(due, now))
    default:
      return eq(stored, status)
  }
}

export function listOwnActions(
  db: Database,
  filter: { actor: string; session: string | undefined; status: ActionStatus | undefined; now: number },
  { cursor, limit }: Paging
): Promise<ActionRow[]> {
  const { actions } = db.tables
  return db.orm
    .select()
    .from(actions)
    .where(
      and(
        eq(actions.actor, filter.actor),
        matching(actions.session, filter.session),
        filter.status && hasStatus(db, filter.status, filter.now),
        cursor ? lt(actions.id, cursor) : undefined
      )
    )
    .orderBy(desc(actions.id))
    .limit(limit)
}

/** A queue for staff, oldest first. No tenant means all of them. */
export function listQueue(
  db: Database,
  filter: { tenant: string | undefined; status: 'needs_approval' | 'unknown'; now: number },
  { cursor, limit }: Paging
): Promise<ActionRow[]> {
  const { actions } = db.tables
  return db.orm
    .select()
    .from(actions)
    .where(
      and(
        hasStatus(db, filter.status, filter.now),
        matching(actions.tenant, filter.tenant),
        cursor ? gt(actions.id, cursor) : undefined
      )
    )
    .orderBy(actions.id)
    .limit(limit)
}

export function listDue(
  db: Database,
  statuses: ActionStatus[],
  limit: number
): Promise<{ id: string; actor: string }[]> {
  const { actions } = db.tables
  const among = (index: SQL) =>
    db.orm
      .select({ id: actions.id, actor: actions.actor, due: actions.due })
      .from(actions)
      .where(and(index, inArray(actions.status, statuses), lte(actions.due, sql`now()`)))
  return among(IS_WAITING).unionAll(among(IS_HOLDING)).orderBy(actions.due).limit(limit)
}

/** The writes on this action's target that succeeded after it and still stand, newest first. */
export async function listLaterWrites(db: Database, id: string, limit: number): Promise<ActionRow[]> {
  const { actions } = db.tables
  const earlier = alias(actions, 'earlier')
  const rows = await db.orm
    .select({ later: actions })
    .from(earlier)
    .innerJoin(actions, and(eq(actions.target, earlier.target), gt(actions.success, earlier.success)))
    .where(and(eq(earlier.id, id), sql`${actions.status} = 'succeeded'`, isNull(actions.undoes)))
    .orderBy(desc(actions.success))
    .limit(limit)
  return rows.map(({ later }) => later)
}

export interface RollbackScope {
  tenant: string
  tool: string
  from: number
  to: number
}

/** A tool's standing writes that succeeded in a period, the latest success first. */
export function listSucceeded(db: Database, scope: RollbackScope, { cursor, limit }: Paging): Promise<ActionRow[]> {
  const { actions } = db.tables
  return db.orm
    .select()
    .from(actions)
    .where(
      and(
        eq(actions.tenant, scope.tenant),
        eq(actions.tool, scope.tool),
        eq(actions.status, 'succeeded'),
        isNull(actions.undoes),
        gte(actions.changed, scope.from),
        lt(actions.changed, scope.to),
        cursor ? sql`success < (select success from ${actions} where id = ${cursor})` : undefined
      )
    )
    .orderBy(desc(actions.success))
    .limit(limit)
}
