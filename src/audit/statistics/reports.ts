import type { Period } from '../../../db/queries/conditions.js'
import type { Tallies } from '../../../db/queries/tallies.js'
import { DAY, iso } from '../../base/time.js'
import type { ShadowReport, Statistics } from '../../contract/statistics.js'
import { auditCutoff } from '../cutoffs.js'
import type { AuditServices } from '../services.js'
import { Figures } from './figures.js'
import { type AskedPeriod, floorTo, SPAN_MS, tally } from './tallies.js'

interface Grouped {
  all: Figures
  /** The busiest first. */
  tools: Map<string, Figures>
  withoutTool: Figures
}

function byTool(tallies: Tallies): Grouped {
  const [all, withoutTool] = [new Figures(), new Figures()]
  const tools = new Map<string, Figures>()
  for (const [tool, kind, code, reason, ms, count] of tallies.byTool) {
    const own = tool ? (tools.get(tool) ?? new Figures()) : withoutTool
    if (tool) tools.set(tool, own)
    for (const figures of [all, own]) {
      figures.add(kind, ms, count)
      figures.addCause(kind, code, reason, count)
    }
  }
  const sorted = [...tools].sort(([a, x], [b, y]) => y.count('calls') - x.count('calls') || a.localeCompare(b))
  return { all, withoutTool, tools: new Map(sorted) }
}

/** Nothing if retention has cut into that period, since a part of it would pass for a quiet whole. */
async function tallyBefore(gate: AuditServices, tenant: string, { from, to }: Period): Promise<Grouped | undefined> {
  const start = from - (to - from)
  if (start >= from || start <= auditCutoff(gate)) return undefined
  return byTool(await tally(gate, tenant, { from: iso(start), to: iso(from) }, DAY))
}

export async function readStatistics(gate: AuditServices, tenant: string, asked: AskedPeriod): Promise<Statistics> {
  const tallies = await tally(gate, tenant, asked, DAY)
  const { from, to, bucket } = tallies
  const series = new Map<number, Figures>()
  for (let at = floorTo(from, SPAN_MS[bucket]); at < to; at += SPAN_MS[bucket]) series.set(at, new Figures())
  for (const [start, kind, ms, count] of tallies.byTime) series.get(start)?.add(kind, ms, count)
  const { all, tools, withoutTool } = byTool(tallies)
  const before = await tallyBefore(gate, tenant, tallies)
  const beside = (figures: Figures, earlier = new Figures()): Statistics['withoutTool'] => ({
    ...figures.calls(),
    ...(before && { previous: earlier.calls() })
  })
  const earlierRefusals = before?.all.causes('refused')
  const timesBefore = ({ code, reason }: Statistics['refusals'][number]): number =>
    earlierRefusals?.find((earlier) => earlier.code === code && earlier.reason === reason)?.count ?? 0
  return {
    from: iso(from),
    to: iso(to),
    bucket,
    totals: all.totals(),
    ...(before && { previous: before.all.totals() }),
    series: [...series].map(([at, figures]) => ({ at: iso(at), ...figures.totals() })),
    tools: [...tools].map(([tool, figures]) => ({ tool, ...beside(figures, before?.tools.get(tool)) })),
    withoutTool: beside(withoutTool, before?.withoutTool),
    refusals: all.causes('refused').map((cause) => ({ ...cause, ...(before && { previous: timesBefore(cause) }) })),
    rules: [...tools].flatMap(([tool, figures]) => figures.rules().map((rule) => ({ tool, ...rule })))
  }
}

export async function readShadowReport(gate: AuditServices, tenant: string, asked: AskedPeriod): Promise<ShadowReport> {
  const tallies = await tally(gate, tenant, asked, 7 * DAY)
  const { tools } = byTool({ ...tallies, byTool: tallies.byTool.filter(([, kind]) => kind.startsWith('shadow_')) })
  return {
    items: [...tools].map(([tool, figures]) => ({
      tool,
      reserves: gate.tools.get(tool)?.reserve !== undefined,
      allowed: figures.count('would_run'),
      needsConfirmation: figures.count('would_need_confirmation'),
      needsApproval: figures.count('would_need_approval'),
      refused: figures.count('would_refuse'),
      confirmationReasons: figures.causes('asked').map(({ reason = '', count }) => ({ reason, count })),
      refusals: figures.causes('shadow_refused')
    }))
  }
}
