import { and, eq, gt, max, ne, type SQL, sql } from 'drizzle-orm'
import { unionAll } from 'drizzle-orm/pg-core'
import type { Database } from '../database.js'
import type { ActionRow } from '../rows.js'
import { isKnownTo, repeatedIn } from './actions.js'
import { isOneOf } from './conditions.js'

export interface ChangedAction {
  action: ActionRow
  /** Its outcome is unknown, or once was. */
  doubted: boolean
}

/** The actions that a session knows, and whose status changed after a revision, in the order of their changes. */
export function listChanged(db: Database, session: string, after: number): Promise<ChangedAction[]> {
  const { actions, handoffs } = db.tables
  const doubts = db.orm
    .select({ action: handoffs.action })
    .from(handoffs)
    .where(and(eq(handoffs.session, session), eq(handoffs.cause, 'outcome_unknown')))
  return db.orm
    .select({ action: actions, doubted: sql<boolean>`(${actions.id} in ${doubts}) is true` })
    .from(actions)
    .where(and(isKnownTo(db, session), gt(actions.revision, after)))
    .orderBy(actions.revision, actions.id)
}

/** For these sessions, the latest revision of their actions, and that of their news from staff. */
export function listRevisions(
  db: Database,
  sessions: readonly string[]
): Promise<{ session: string; revision: number | null }[]> {
  const { actions, sessions: chats, handoffEntries: entries } = db.tables
  const latest = (table: typeof actions | typeof entries, only?: SQL) =>
    db.orm
      .select({ session: table.session, revision: max(table.revision) })
      .from(table)
      .where(and(isOneOf(table.session, sessions), only))
      .groupBy(table.session)
  const repeated = db.orm
    .select({ session: chats.id, revision: max(actions.revision) })
    .from(chats)
    .innerJoin(actions, sql`${actions.id} = any(array(select ${repeatedIn(db)}))`)
    .where(isOneOf(chats.id, sessions))
    .groupBy(chats.id)
  return unionAll(latest(actions), latest(entries, ne(entries.kind, 'turn')), repeated)
}
