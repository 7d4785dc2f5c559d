import { and, eq, getTableColumns, gt, lte, or, type SQL, sql } from 'drizzle-orm'
import type { Database } from '../database.js'
import type { JobRow } from '../rows.js'

/** As it was leased. One that was made due again meanwhile has news that this run did not see, and stays due. */
const isJob = ({ tables: { jobs } }: Database, { id, kind, due }: JobRow): SQL | undefined =>
  and(eq(jobs.id, id), eq(jobs.kind, kind), eq(jobs.due, due))

/** Takes due jobs of one kind, and hides them for a time. If this instance dies, they come due again. */
export function leaseJobs(db: Database, kind: string, now: number, until: number, limit: number): Promise<JobRow[]> {
  const { jobs } = db.tables
  const isFromFastClock = gt(jobs.scheduled, now + 60_000)
  const due = db.orm
    .select({ id: jobs.id, kind: jobs.kind })
    .from(jobs)
    .where(and(eq(jobs.kind, kind), or(lte(jobs.due, now), isFromFastClock)))
    .orderBy(jobs.due)
    .limit(limit)
    .for('update', { skipLocked: true })
  const leased = db.orm.$with('leased').as(due)
  return db.orm
    .with(leased)
    .update(jobs)
    .set({ due: until, attempts: sql`attempts + 1`, scheduled: now })
    .from(leased)
    .where(and(eq(jobs.id, leased.id), eq(jobs.kind, leased.kind)))
    .returning(getTableColumns(jobs))
}

export async function hasJob({ orm, tables: { jobs } }: Database, { id, kind }: JobRow): Promise<boolean> {
  return (await orm.$count(jobs, and(eq(jobs.id, id), eq(jobs.kind, kind)))) > 0
}

export async function postponeJob(db: Database, job: JobRow, now: number, due: number): Promise<void> {
  await db.orm.update(db.tables.jobs).set({ scheduled: now, due }).where(isJob(db, job))
}

export async function deleteJob(db: Database, job: JobRow): Promise<void> {
  await db.orm.delete(db.tables.jobs).where(isJob(db, job))
}

export async function addJob(db: Database, job: JobRow): Promise<void> {
  await db.orm.insert(db.tables.jobs).values(job)
}
