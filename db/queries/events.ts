import { eq, sql } from 'drizzle-orm'
import type { Database } from '../database.js'

export interface LeasedEvent {
  id: string
  payload: unknown
  attempts: number
}

/** Takes due events and hides them from other instances for a while. If this one dies, they come due again. */
export function leaseEvents(db: Database, limit: number, seconds: number): Promise<LeasedEvent[]> {
  const { events } = db.tables
  return db.orm
    .update(events)
    .set({ due: sql`now() + make_interval(secs => ${seconds})`, attempts: sql`attempts + 1` })
    .where(
      sql`id = any(array(select id from ${events} where due <= now() order by due limit ${limit} for update skip locked))`
    )
    .returning()
}

export async function postponeEvent(db: Database, id: string, seconds: number): Promise<void> {
  const { events } = db.tables
  await db.orm
    .update(events)
    .set({ due: sql`now() + make_interval(secs => ${seconds})` })
    .where(eq(events.id, id))
}

export async function deleteEvent(db: Database, id: string): Promise<void> {
  await db.orm.delete(db.tables.events).where(eq(db.tables.events.id, id))
}

export async function addEvent(db: Database, payload: { id: string }): Promise<void> {
  await db.orm.insert(db.tables.events).values({ id: payload.id, payload, due: sql`now()` })
}
