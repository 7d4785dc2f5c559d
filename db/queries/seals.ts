import { and, desc, eq, getTableColumns, gt, gte, lt, lte, max, type SQL, sql } from 'drizzle-orm'
import type { Database } from '../database.js'
import type { Tables } from '../schema/index.js'
import { rowsOf } from './select.js'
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
    const { audit } = db.tables
    const day = sql<number>`floor(date_part('epoch', ${audit.at}) / 86400)`
    const entry = sql`int4send((${through} - ${audit.seq})::int) || substr(uuid_send(${audit.mac}), 1, 8)`
    const entries = sql<string>`encode(string_agg(${entry}, ''), 'base64')`
    const groups = await tx.orm
      .select({ tenant: audit.tenant, day, entries, newest: max(audit.at) })
      .from(audit)
      .where(and(gt(audit.seq, after), lte(audit.seq, through)))
      .groupBy(audit.tenant, day)
    if (groups.length === 0) return undefined
    const listing = JSON.stringify(groups.map(({ tenant, day, entries }) => [tenant, day, entries]))
    // A row that was tampered with may have a time that is no number.
    return { through, listing, newest: Math.max(...groups.map(({ newest }) => newest || 0)) }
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

function headers(db: Database, where: SQL | undefined, limit: number): Promise<SealHeader[]> {
  const { listing, ...header } = getTableColumns(db.tables.auditSeals)
  return db.orm.select(header).from(db.tables.auditSeals).where(where).orderBy(desc(header.number)).limit(limit)
}

export const findSeal = async (db: Database, number: number): Promise<SealHeader | undefined> =>
  (await headers(db, eq(db.tables.auditSeals.number, number), 1))[0]

/** Newest first. With `olderThan`, only from among the seals up to which every row is older than that. */
export function lastSeals(db: Database, limit: number, olderThan?: number): Promise<SealHeader[]> {
  if (olderThan === undefined) return headers(db, undefined, limit)
  const { auditSeals } = db.tables
  const { number, newest } = auditSeals
  const firstYoung = db.orm.select({ number }).from(auditSeals).where(gte(newest, olderThan)).orderBy(number).limit(1)
  return headers(db, sql`${number} < all ${firstYoung}`, limit)
}

/** The seals up to number `last`, in order, a page in memory at a time. */
export async function* streamSeals(db: Database, last: number): AsyncGenerator<Seal> {
  const { auditSeals } = db.tables
  const { number, listing } = auditSeals
  const before = sql`sum(octet_length(${listing})) over (order by ${number}) - octet_length(${listing})`.as('bytes')
  for (let after = 0; after < last; ) {
    const rest = and(gt(number, after), lte(number, last))
    const next = db.orm.select({ number, before }).from(auditSeals).where(rest).orderBy(number).limit(1000).as('next')
    const end = db.orm
      .select({ number: max(next.number) })
      .from(next)
      .where(lt(next.before, PAGE_BYTES))
    const page = await rowsOf(db, auditSeals, rest, lte(number, end)).orderBy(number)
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
