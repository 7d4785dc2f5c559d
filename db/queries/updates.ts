import { and, eq, gt, max, sql } from 'drizzle-orm'
import type { Database } from '../database.js'
import type { ActionRow } from '../rows.js'

export interface ChangedAction {
  action: ActionRow
  /** Its outcome is unknown, or once was. */
  doubted: boolean
}

/** A session's actions whose status changed after a revision, in the order of their changes. */
export function listChanged(db: Database, session: string, after: number): Promise<ChangedAction[]> {
  const { actions, handoffs } = db.tables
  const doubts = db.orm
    .select({ action: handoffs.action })
    .from(handoffs)
    .where(and(eq(handoffs.session, session), eq(handoffs.cause, 'outcome_unknown')))
  return db.orm
    .select({ action: actions, doubted: sql<boolean>`(${actions.id} in ${doubts}) is true` })
    .from(actions)
    .where(and(eq(actions.session, session), gt(actions.revision, after)))
    .orderBy(actions.revision, actions.id)
}

/** The latest revision of each of these sessions that has an action. */
export function listRevisions(
  db: Database,
  sessions: readonly string[]
): Promise<{ session: string; revision: number | null }[]> {
  const { actions } = db.tables
  return db.orm
    .select({ session: actions.session, revision: max(actions.revision) })
    .from(actions)
    .where(sql`${actions.session} = any(${`{${sessions.join(',')}}`}::text::uuid[])`)
    .groupBy(actions.session)
}
