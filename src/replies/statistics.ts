import { countReplies } from '../../db/queries/replies.js'
import { dialogCutoff } from '../audit/cutoffs.js'
import { type AskedPeriod, resolvePeriod } from '../audit/statistics/tallies.js'
import { present } from '../base/refusal.js'
import { DAY, iso } from '../base/time.js'
import type { ReplyStatistics } from '../contract/replies.js'
import type { ReplyServices } from './services.js'

const MAX_ITEMS = 100

export async function readReplyStatistics(
  gate: ReplyServices,
  tenant: string,
  asked: AskedPeriod
): Promise<ReplyStatistics> {
  const { from, to } = resolvePeriod(gate.now(), dialogCutoff(gate), asked, DAY)
  const rows = await countReplies(gate.db, tenant, { from, to })
  const sum = (figure: keyof ReplyStatistics['totals']): number => rows.reduce((total, row) => total + row[figure], 0)
  return {
    from: iso(from),
    to: iso(to),
    totals: { replies: sum('replies'), contradicted: sum('contradicted'), unbacked: sum('unbacked') },
    items: rows
      .slice(0, MAX_ITEMS)
      .map(({ model, promptHash, ...counts }) => ({ ...present({ model, promptHash }), ...counts }))
  }
}
