import { and, desc, getTableColumns, gt, lt, lte, sql } from 'drizzle-orm'
import type { Database } from '../database.js'
import type { Tables } from '../schema/index.js'
import { timestamp } from './rollups.js'
import { readingAudit, settledSeq } from './settled-audit.js'

export type Seal = Tables['auditSeals']['$inferSelect']
export type SealHeader = Omit<Seal, 'listing'>
export type Horizon = Tables['auditHorizon']['$inferSelect']
export type SealDraft = Pick<Seal, 'through' | 'newest' | 'listing'>

/** An audit row as a seal knows it. */
export interface Listed {
  seq: number
  /** Days since 1970. */
  day: number
  /** The first 8 bytes of its `mac`, in hex. */
  print: string
}

const ENTRY_BYTES = 12
/** A page of seals is closed once it lists about this many bytes. */
const PAGE_BYTES = 1_000_000

export const printOf = (mac: string): string => mac.slice(0, 8) + mac.slice(9, 13) + mac.slice(14, 18)

/**
 * Lists up to `size` settled rows after `after`, as JSON: `[tenant, day, entries][]`. The entries are in base64, each
 * the row's distance from `through` and its print. The rows themselves never leave the database.
 */
export function draftSeal(db: Database, after: number, size: number): Promise<SealDraft | undefined> {
  return readingAudit(db, 'read committed', async (tx) => {
    const through = await settledSeq(tx, after, size)
    if (through === undefined) return undefined
    const [row] = await tx.orm.execute<{ listing: string | null; newest: number }>(sql`
      select json_agg(json_build_array(tenant, day, encode(entries, 'base64')))::text as listing,
        floor(date_part('epoch', max(newest)) * 1000) as newest
      from (
        select tenant, floor(date_part('epoch', at) / 86400) as day, max(at) as newest,
          string_agg(int4send((${through} - seq)::int) || substr(uuid_send(mac), 1, 8), '') as entries
        from ${db.tables.audit} where seq > ${after} and seq <= ${through}::bigint group by 1, 2
      ) groups`)
    return row?.listing ? { through, newest: row.newest, listing: row.listing } : undefined
  })
}

/** The rows that a seal lists, in order: one tenant's, or all. */
export function listedIn({ listing, through }: Seal, tenant: string | undefined): Listed[] {
  const rows: Listed[] = []
  for (const [owner, day, entries] of JSON.parse(listing) as [string, number, string][]) {
    if (tenant !== undefined && owner !== tenant) continue
    const bytes = Buffer.from(entries, 'base64')
    for (let at = 0; at < bytes.length; at += ENTRY_BYTES) {
      rows.push({ seq: through - bytes.readInt32BE(at), day, print: bytes.toString('hex', at + 4, at + ENTRY_BYTES) })
    }
  }
  return rows.sort((a, b) => a.seq - b.seq)
}

/** False if another instance took that number first. */
export async function addSeal(db: Database, seal: Seal): Promise<boolean> {
  const { auditSeals } = db.tables
  const added = await db.orm.insert(auditSeals).values(seal).onConflictDoNothing().returning({ mac: auditSeals.mac })
  return added.length > 0
}

/** Newest first. With `olderThan`, only from among the seals up to which every row is older than that. */
export function lastSeals(db: Database, limit: number, olderThan?: number): Promise<SealHeader[]> {
  const { auditSeals } = db.tables
  const { listing, ...header } = getTableColumns(auditSeals)
  const isOld = (time: number) =>
    sql`number < all (select number from ${auditSeals} where newest >= ${timestamp(time)} order by number limit 1)`
  return db.orm
    .select(header)
    .from(auditSeals)
    .where(olderThan === undefined ? undefined : isOld(olderThan))
    .orderBy(desc(auditSeals.number))
    .limit(limit)
}

/** The seals up to number `last`, in order, a page in memory at a time. */
export async function* streamSeals(db: Database, last: number): AsyncGenerator<Seal> {
  const { auditSeals } = db.tables
  const { number } = auditSeals
  for (let after = 0; after < last; ) {
    const pageEnd = sql`(
      select max(number) from (
        select number, sum(octet_length(listing)) over (order by number) - octet_length(listing) as bytes_before
        from ${auditSeals} where number > ${after} order by number limit 1000
      ) page where bytes_before < ${PAGE_BYTES})`
    const page = await db.orm
      .select()
      .from(auditSeals)
      .where(and(gt(number, after), lte(number, pageEnd), lte(number, last)))
      .orderBy(number)
    yield* page
    after = Math.max(after + 1, page.at(-1)?.number ?? last)
  }
}

export const readHorizons = (db: Database): Promise<Horizon[]> =>
  db.orm.select().from(db.tables.auditHorizon).orderBy(desc(db.tables.auditHorizon.before))

/** Until the transaction ends. Readers do not wait for it. */
export async function lockHorizon(db: Database): Promise<void> {
  await db.orm.execute(sql`lock table ${db.tables.auditHorizon} in exclusive mode`)
}

/** Also deletes the seals that the new horizon does without. */
export async function replaceHorizon(db: Database, horizon: Horizon): Promise<void> {
  const { auditHorizon, auditSeals } = db.tables
  await db.orm.delete(auditHorizon)
  await db.orm.insert(auditHorizon).values(horizon)
  await db.orm.delete(auditSeals).where(lt(auditSeals.number, horizon.firstSeal))
}
