// The audit rows behind a figure. The audit has no index by time or by tool, so the roll-ups say which hours to read.
import { and, between, desc, eq, exists, gt, gte, inArray, lt, type SQL, type SQLWrapper, sql } from 'drizzle-orm'
import type { Database } from '../database.js'
import type { AuditRow } from '../rows.js'
import { fenced, type Period, within } from './conditions.js'
import { isCounted, type Kind, sortOf } from './rollups.js'
import { rowsOf } from './select.js'

/** A filter that is absent lets everything through. The empty text stands for no tool, or no reason. */
export interface CallQuery extends Period {
  tenant: string
  kinds?: readonly Kind[] | undefined
  tool?: string | undefined
  code?: string | undefined
  reason?: string | undefined
  rule?: { id: string; words: string[] } | undefined
  minMs?: number | undefined
  /** Only rows with a lower `seq`. */
  before: number
}

const HOUR_MS = 3_600_000
/** The roll-ups round a duration by up to this share. */
const ROUNDING = 0.05

const equals = (column: SQLWrapper, value: string | undefined): SQL | undefined =>
  value === undefined ? undefined : sql`${column} = ${value}`

type Sort = Record<'tool' | 'kind' | 'code' | 'reason', SQLWrapper>

/** The same test serves an audit row and a roll-up, so a list has exactly the rows that its figure counted. */
const isOfSort = (sort: Sort, { tool, kinds, code, reason }: CallQuery): SQL | undefined =>
  and(
    equals(sort.tool, tool),
    kinds && inArray(sort.kind, [...kinds]),
    equals(sort.code, code),
    equals(sort.reason, reason)
  )

/** The rolled-up hours that may have a matching row, by their last row, newest first. */
function findLikelyHours(db: Database, query: CallQuery) {
  const { auditHours: hours, auditRollups: rollups } = db.tables
  const { tenant, tool, rule, minMs } = query
  const counts = (...where: (SQL | undefined)[]): SQL => {
    const inHour = [eq(rollups.tenant, tenant), eq(rollups.span, 'hour'), eq(rollups.start, hours.start)]
    // As a join, on tables that have not been analysed yet, it would read every roll-up for each hour.
    return exists(fenced(rowsOf(db, rollups, ...inHour, equals(rollups.tool, tool), ...where)))
  }
  return rowsOf(
    db,
    hours,
    eq(hours.tenant, tenant),
    gt(hours.start, query.from - HOUR_MS),
    lt(hours.start, query.to),
    lt(hours.firstSeq, query.before),
    counts(isOfSort(rollups, query)),
    rule && counts(eq(rollups.kind, 'rule'), eq(rollups.reason, rule.id)),
    minMs === undefined ? undefined : counts(gte(rollups.ms, Math.floor(minMs * (1 - ROUNDING))))
  )
}

/** Newest first. Call it in one snapshot, so that no row is rolled up between two of its statements. */
export async function listCalls(db: Database, query: CallQuery, limit: number): Promise<AuditRow[]> {
  const { audit, auditRollupMark } = db.tables
  const { tenant, rule, minMs } = query
  const sort = sortOf(audit)
  const matches = and(
    eq(audit.tenant, tenant),
    within(audit.at, query),
    lt(audit.seq, query.before),
    isCounted(audit),
    sql`${sort.kind} is not null`,
    isOfSort(sort, query),
    rule && sql`string_to_array(${audit.rules}, ' ') && string_to_array(${rule.words.join(' ')}, ' ')`,
    minMs === undefined ? undefined : and(gte(audit.duration, minMs), sql`${audit.decision} <> 'refused'`)
  )
  const read = (...where: (SQL | undefined)[]): Promise<AuditRow[]> =>
    rowsOf(db, audit, matches, ...where)
      .orderBy(desc(audit.seq))
      .limit(limit)

  const [mark] = await db.orm.select().from(auditRollupMark)
  let rows = await read(gt(audit.seq, mark?.seq ?? 0))
  const hours = (await findLikelyHours(db, query)).sort((a, b) => b.lastSeq - a.lastSeq)
  for (const { start, firstSeq, lastSeq } of hours) {
    // Two hours' rows interleave where they meet, so a full page is final only once no hour can reach into it.
    if ((rows[limit - 1]?.seq ?? 0) > lastSeq) break
    const more = await read(
      between(audit.seq, firstSeq, lastSeq),
      within(audit.at, { from: start, to: start + HOUR_MS })
    )
    rows = [...rows, ...more].sort((a, b) => b.seq - a.seq).slice(0, limit)
  }
  return rows
}
