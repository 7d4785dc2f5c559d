import { and, between, desc, eq, gte, inArray, ne, or, type SQL, sql } from 'drizzle-orm'
import type { Database } from '../database.js'
import type { Page, PageRequest } from '../paging.js'
import type { AuditRow, NewAuditRow } from '../rows.js'
import { hasId, isOneOf, isWholeId, matching, type OpenPeriod, within } from './conditions.js'
import { callFunction, pageOf } from './select.js'

/** For a change that is made outside a decision: call it in that change's transaction, last. */
export async function appendAudit(db: Database, rows: readonly NewAuditRow[]): Promise<void> {
  await callFunction(db, 'append_audit', sql`${JSON.stringify(rows)}::text::json`)
}

type Optional = string | undefined

export interface AuditQuery extends OpenPeriod {
  /** Absent only for the command line, which reads every tenant. */
  tenant: Optional
  tool?: Optional
  event?: Optional
  decision?: Optional
  code?: Optional
  /** In lower case. */
  reason?: Optional
  /** `first` is a code or an outcome or, without `reason`, a reason. */
  result?: { first: string; reason: Optional; shadowed: boolean } | undefined
  /** These four are each an id, or its end. */
  actor?: Optional
  staff?: Optional
  sessionId?: Optional
  actionId?: Optional
}

/** Staff are the `actor` of these. */
export const STAFF_EVENTS = ['verify_audit', 'export_audit', 'by_role']

/** Never by `actor` alone, which would lead from a customer's id to their rows. */
function byStaff({ orm, tables: { audit } }: Database, staff: string): SQL | undefined {
  const isActor = hasId(audit.actor, staff)
  const asActor = and(inArray(audit.event, STAFF_EVENTS), eq(audit.decision, 'allowed'), isActor)
  // Only one row of a write says that it was made by a role. Its confirmation and its result are theirs too.
  const byRole = orm
    .select({ action: audit.action })
    .from(audit)
    .where(and(eq(audit.event, 'by_role'), isActor))
  const isWriteByRole = and(isActor, inArray(audit.action, byRole))
  return or(hasId(audit.operator, staff), hasId(audit.approver, staff), asActor, isWriteByRole)
}

/** A tool's own reason, or a limit's name, may have capitals. */
const hasReason = ({ tables: { audit } }: Database, reason: Optional): SQL | undefined =>
  reason === undefined ? undefined : sql`lower(${audit.reason}) = ${reason}`

function hasResult(db: Database, { first, reason, shadowed }: NonNullable<AuditQuery['result']>): SQL | undefined {
  const { code, outcome, decision } = db.tables.audit
  const isOutcome = and(eq(outcome, first), (shadowed ? eq : ne)(decision, 'shadowed'))
  const isFirst = shadowed ? isOutcome : or(eq(code, first), isOutcome)
  return reason === undefined
    ? or(isFirst, shadowed ? undefined : hasReason(db, first))
    : and(isFirst, hasReason(db, reason))
}

export function auditFilter(db: Database, query: AuditQuery): SQL | undefined {
  const { audit } = db.tables
  return and(
    matching(audit.tenant, query.tenant),
    within(audit.at, query),
    matching(audit.tool, query.tool),
    matching(audit.event, query.event),
    matching(audit.decision, query.decision),
    matching(audit.code, query.code),
    hasReason(db, query.reason),
    query.result && hasResult(db, query.result),
    hasId(audit.actor, query.actor),
    query.staff === undefined ? undefined : byStaff(db, query.staff),
    hasId(audit.session, query.sessionId),
    hasId(audit.action, query.actionId)
  )
}

/** The audit has no index by session or action, to keep writes cheap. Their actors lead to the same rows. */
async function actorsBehind(db: Database, { sessionId, actionId }: AuditQuery): Promise<string[]> {
  const { actions, sessions } = db.tables
  const { actor, visitor } = sessions
  const owners = db.orm.select({ actor, visitor }).from(sessions)
  let rows: Record<string, string | null>[] = []
  if (isWholeId(actionId))
    rows = await owners.innerJoin(actions, eq(actions.session, sessions.id)).where(eq(actions.id, actionId))
  else if (isWholeId(sessionId)) rows = await owners.where(eq(sessions.id, sessionId))
  return Object.values(rows[0] ?? {}).filter((id) => id !== null)
}

export async function listAudit(db: Database, query: AuditQuery, request: PageRequest): Promise<Page<AuditRow>> {
  const { audit } = db.tables
  const actors = await actorsBehind(db, query)
  const where = and(auditFilter(db, query), actors.length > 0 ? inArray(audit.actor, actors) : undefined)
  return pageOf(db, audit, where, ['seq', desc], request)
}

export interface AuditScope {
  actors: readonly string[]
  since: number
  /** Under legal hold, so that the rows of dropped partitions count too. */
  held: boolean
  sessions?: readonly string[]
  /** The first and the last `seq`. */
  stretch?: readonly [number, number]
}

function selectAuditOf(db: Database, { actors, since, held, sessions, stretch }: AuditScope) {
  const { audit, heldAudit } = db.tables
  const select = (table: typeof audit | typeof heldAudit) => {
    const isInPart = and(sessions && isOneOf(table.session, sessions), stretch && between(table.seq, ...stretch))
    const where = and(isOneOf(table.actor, actors), gte(table.at, since), isInPart)
    return db.orm.select().from(table).where(where)
  }
  // One statement, so that a row is seen once even while it moves.
  return held ? select(audit).unionAll(select(heldAudit)) : select(audit)
}

/** Oldest first. */
export const listAuditOf = async (db: Database, scope: AuditScope): Promise<AuditRow[]> =>
  (await selectAuditOf(db, scope)).sort((a, b) => a.seq - b.seq)

/** The `seq` of those rows, by chat. With them each part of an export reads only its own stretch. */
export async function listAuditPlaces(db: Database, scope: AuditScope): Promise<Map<string | null, number[]>> {
  const rows = await db.orm.execute<{ session: string | null; places: string }>(
    sql`select session, json_agg(seq)::text as places from ${selectAuditOf(db, scope)} theirs group by session`
  )
  return new Map(rows.map(({ session, places }) => [session, JSON.parse(places) as number[]]))
}
