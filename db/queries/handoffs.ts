import { and, eq, gt, inArray } from 'drizzle-orm'
import type { Database } from '../database.js'
import type { HandoffRow, HandoffStatus } from '../rows.js'
import type { Paging } from './paging.js'

export function listHandoffs(
  db: Database,
  tenant: string,
  statuses: HandoffStatus[],
  { cursor, limit }: Paging
): Promise<HandoffRow[]> {
  const { handoffs } = db.tables
  return db.orm
    .select()
    .from(handoffs)
    .where(
      and(eq(handoffs.tenant, tenant), inArray(handoffs.status, statuses), cursor ? gt(handoffs.id, cursor) : undefined)
    )
    .orderBy(handoffs.id)
    .limit(limit)
}
