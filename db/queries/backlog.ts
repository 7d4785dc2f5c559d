import { eq } from 'drizzle-orm'
import type { Database } from '../database.js'
import { hasStatus } from './actions.js'

/** What waits for a member of staff, in every tenant. */
export interface Backlog {
  approvals: number
  handoffs: number
  unknown: number
}

export async function countBacklog(db: Database, now: number): Promise<Backlog> {
  const { actions, handoffs } = db.tables
  return {
    approvals: await db.orm.$count(actions, hasStatus(db, 'needs_approval', now)),
    handoffs: await db.orm.$count(handoffs, eq(handoffs.status, 'open')),
    unknown: await db.orm.$count(actions, hasStatus(db, 'unknown', now))
  }
}
