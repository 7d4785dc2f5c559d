import { and, count, eq, gt, inArray, lt, lte, max, min, type SQL, type SQLWrapper, sql } from 'drizzle-orm'
import type { Database } from '../database.js'
import type { Tables } from '../schema/index.js'
import { rowsOf } from './select.js'
import { readingAudit, settledSeq } from './settled-audit.js'

export type Span = 'hour' | 'day'
export type HourRow = Tables['auditHours']['$inferSelect']

/**
 * What an audit row counts as. `timed` adds only a duration: a write's result, or in the roll-ups any row's.
 * A row also counts as `rule` for each rule that applied to it, with the rule's id as its reason and the result as its code.
 */
export type Kind =
  | 'accepted'
  | 'refused'
  | 'proposed'
  | 'confirmed'
  | 'declined'
  | 'expired'
  | 'timed'
  | 'rule'
  | `shadow_${'running' | 'needs_confirmation' | 'needs_approval' | 'refused'}`

/** The `ms` of rows that have no duration. */
export const UNTIMED = -1

const COUNTED_EVENTS = ['call', 'confirm', 'decline', 'lapse', 'result']

const kindOf = ({ event, decision, mode, outcome, duration }: Tables['audit']): SQL => sql`case
  when ${event} = 'call' then case
    when ${decision} = 'refused' then case when ${mode} = 'shadow' then 'shadow_refused' else 'refused' end
    when ${decision} = 'pending' then 'proposed'
    when ${decision} = 'shadowed' then 'shadow_' || ${outcome}
    else 'accepted' end
  when ${event} = 'confirm' and ${decision} in ('allowed', 'pending') then 'confirmed'
  when ${event} = 'decline' and ${decision} = 'allowed' then 'declined'
  when ${event} = 'lapse' and ${outcome} = 'expired' then 'expired'
  when ${event} = 'result' and ${duration} is not null then 'timed' end`

/** Eight steps to each doubling, so that a percentile is within about 5% and the steps stay few. */
const stepOf = ({ duration, decision }: Tables['audit']): SQL => sql`case
  when ${duration} is null or ${duration} < 0 or ${decision} = 'refused' then ${sql.raw(String(UNTIMED))}
  when ${duration} <= 16 then ${duration}
  else least(round(2 ^ (round(ln(${duration}::float8) / ln(2::float8) * 8) / 8)), 1e9)::int end`

export const isCounted = ({ event }: Tables['audit']): SQL => inArray(event, COUNTED_EVENTS)

/** What sets one roll-up apart from another, for an audit row. */
export const sortOf = (audit: Tables['audit']): Record<'tool' | 'kind' | 'code' | 'reason', SQL> => ({
  tool: sql`coalesce(${audit.tool}, '')`,
  kind: kindOf(audit),
  code: sql`coalesce(case when ${audit.decision} = 'refused' then ${audit.code} end, '')`,
  reason: sql`coalesce(case when ${audit.decision} in ('refused', 'shadowed') then ${audit.reason} end, '')`
})

/** The counts of kind `rule`, from a relation named `counted` that `countRows` has filled. */
export const RULE_COUNTS = sql`
  select tenant, start, tool, 'rule' as kind, coalesce(nullif(split_part(word, ':', 2), ''), 'enforced') as code,
    split_part(word, ':', 1) as reason, ${sql.raw(String(UNTIMED))} as ms, count
  from counted, unnest(string_to_array(rules, ' ')) word where rules is not null`

export const startOf = (span: Span, time: SQLWrapper): SQL =>
  sql`date_bin(${sql.raw(`'1 ${span}'`)}, ${time}, timestamptz 'epoch')`

/** Counts the audit rows that match, by hour and by sort. */
export function countRows(db: Database, where: SQL | undefined): SQLWrapper {
  const { audit } = db.tables
  const { at, seq } = audit
  const { tool, kind, code, reason } = sortOf(audit)
  return db.orm
    .select({
      tenant: audit.tenant,
      start: startOf('hour', at).as('start'),
      tool: tool.as('tool'),
      kind: kind.as('kind'),
      code: code.as('code'),
      reason: reason.as('reason'),
      ms: stepOf(audit).as('ms'),
      rules: audit.rules,
      count: count().as('count'),
      oldest: min(at).as('oldest'),
      newest: max(at).as('newest'),
      firstSeq: min(seq).as('first_seq'),
      lastSeq: max(seq).as('last_seq')
    })
    .from(audit)
    .where(and(where, isCounted(audit)))
    .groupBy(sql`1, 2, 3, 4, 5, 6, 7, 8`)
}

/** Adds up to `size` more audit rows to the roll-ups, unless another instance is at it. True if more may be waiting. */
export function rollUp(db: Database, size: number): Promise<boolean> {
  const { audit, auditRollups, auditHours, auditRollupMark } = db.tables
  return readingAudit(db, 'read committed', async (tx) => {
    const [mark] = await tx.orm.select().from(auditRollupMark).for('update', { skipLocked: true })
    const through = mark && (await settledSeq(tx, mark.seq, size))
    if (!mark || through === undefined) return false
    const fresh = countRows(db, and(gt(audit.seq, mark.seq), lte(audit.seq, through)))
    // Durations are counted apart from kinds, so that the number of roll-ups is their sum and not their product.
    await tx.orm.execute(sql`
      with counted as (select * from ${fresh} c where kind is not null),
      hours as (
        insert into ${auditHours} as old
        select tenant, start, min(oldest), max(newest), min(first_seq), max(last_seq) from counted group by 1, 2
        on conflict (tenant, start) do update set last_seq = excluded.last_seq,
          oldest = least(old.oldest, excluded.oldest), newest = greatest(old.newest, excluded.newest)
      ),
      apart as (
        select tenant, start, tool, kind, code, reason, ${UNTIMED}::int as ms, count from counted where kind <> 'timed'
        union all
        select tenant, start, tool, 'timed', '', '', ms, count from counted where ms <> ${UNTIMED}
        union all ${RULE_COUNTS}
      )
      insert into ${auditRollups} as old
      select tenant, span, span_start, tool, kind, code, reason, ms, sum(count)
      from apart, lateral (values ('hour', start), ('day', ${startOf('day', sql`start`)})) spans(span, span_start)
      group by 1, 2, 3, 4, 5, 6, 7, 8 order by 1, 2, 3
      on conflict (tenant, span, start, tool, kind, code, reason, ms) do update set count = old.count + excluded.count`)
    await tx.orm.update(auditRollupMark).set({ seq: through })
    return through - mark.seq >= size
  })
}

export function findHours(db: Database, tenant: string, starts: number[]): Promise<HourRow[]> {
  const { auditHours } = db.tables
  return rowsOf(db, auditHours, eq(auditHours.tenant, tenant), inArray(auditHours.start, starts))
}

/** `before` is the start of a day. */
export async function pruneRollups(db: Database, before: number): Promise<void> {
  for (const table of [db.tables.auditRollups, db.tables.auditHours]) {
    await db.orm.delete(table).where(lt(table.start, before))
  }
}
