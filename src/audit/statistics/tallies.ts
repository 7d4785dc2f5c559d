import type { Period } from '../../../db/queries/conditions.js'
import { findHours, type HourRow, rollUp, type Span } from '../../../db/queries/rollups.js'
import { readingAudit } from '../../../db/queries/settled-audit.js'
import { readTallies, type Sources, type Tallies } from '../../../db/queries/tallies.js'
import { Refusal } from '../../base/refusal.js'
import { DAY, HOUR, parseTime } from '../../base/time.js'
import type { Storage } from '../../state/storage.js'
import { auditCutoff } from '../cutoffs.js'
import type { AuditServices } from '../services.js'

export const SPAN_MS = { hour: HOUR, day: DAY } as const
const LONGEST_HOURLY_PERIOD = 3 * DAY
const ROWS_A_PASS = 100_000

export const floorTo = (time: number, step: number): number => Math.floor(time / step) * step

export interface AskedPeriod {
  from?: string
  to?: string
}

export const rollUpAudit = ({ db }: Storage): Promise<boolean> => rollUp(db, ROWS_A_PASS)

/** The asked period, without what lies in the future or past retention. */
export function resolvePeriod(
  time: number,
  cutoff: number,
  asked: AskedPeriod,
  usualLength: number
): Period & { bucket: Span } {
  const now = time + 1
  const end = asked.to ? parseTime(asked.to) : Number.POSITIVE_INFINITY
  const start = asked.from ? parseTime(asked.from) : Math.min(end, now) - usualLength
  if (start >= end) throw new Refusal('invalid_input', '`from` must be earlier than `to`.')
  const from = Math.max(start, cutoff + 1)
  const to = Math.max(from, Math.min(end, now))
  return { from, to, bucket: to - from > LONGEST_HOURLY_PERIOD ? 'day' : 'hour' }
}

/** Whole days and hours come from the roll-ups. Only an hour with rows on both sides of an end is read row by row. */
function chooseSources({ from, to, bucket }: Period & { bucket: Span }, endHours: HourRow[]): Sources {
  const hours = { from: floorTo(from, HOUR), to: floorTo(to - 1, HOUR) + HOUR }
  const stretches: Sources['stretches'] = []
  for (const { start, oldest, newest, firstSeq, lastSeq } of endHours) {
    if (oldest < from) hours.from = start + HOUR
    if (newest >= to) hours.to = start
    const isCut = (oldest < from || newest >= to) && newest >= from && oldest < to
    if (isCut) stretches.push({ from: Math.max(from, start), to: Math.min(to, start + HOUR), firstSeq, lastSeq })
  }
  const days = { from: floorTo(hours.from + DAY - 1, DAY), to: floorTo(hours.to, DAY) }
  if (bucket === 'hour' || days.from >= days.to) return { stretches, rollups: [{ span: 'hour', ...hours }] }
  return {
    stretches,
    rollups: [
      { span: 'hour', from: hours.from, to: days.from },
      { span: 'day', ...days },
      { span: 'hour', from: days.to, to: hours.to }
    ]
  }
}

/** Exact counts of a tenant's audit rows in a period, the very newest included. */
export function tally(
  gate: AuditServices,
  tenant: string,
  asked: AskedPeriod,
  usualLength: number
): Promise<Tallies & Period & { bucket: Span }> {
  const period = resolvePeriod(gate.now(), auditCutoff(gate), asked, usualLength)
  return readingAudit(gate.db, 'repeatable read', async (tx) => {
    const endHours = await findHours(tx, tenant, [floorTo(period.from, HOUR), floorTo(period.to - 1, HOUR)])
    return { ...period, ...(await readTallies(tx, tenant, period, chooseSources(period, endHours))) }
  })
}
