import type { VNode } from 'preact'
import type { Figure as FigureName } from '../../../../contract/statistics.js'
import { api } from '../api.js'
import { count } from '../format.js'
import { Ranking } from '../parts/chart.js'
import { callsIn, Figure } from '../parts/figures.js'
import { TenantFilter } from '../parts/filters.js'
import { Empty, Facts, Note, Page, Panel } from '../parts/layout.js'
import { useLoad } from '../parts/load.js'
import { Paged } from '../parts/paged.js'
import { periodOf } from '../parts/period.js'
import type { ViewProps } from '../staff.js'

export function Shadow({ me, query }: ViewProps): VNode {
  const period = periodOf(query, '7')
  const { tenantId } = query
  const report = useLoad(
    () => api('GET /staff/shadow', { query: { from: period.from(), tenantId } }),
    [period.days, tenantId]
  )
  const toCalls = callsIn({ from: period.from() }, tenantId)
  const empty = (
    <Empty title="No shadowed writes in this period">
      Put a tool in shadow mode to see what it would do before it goes live.
    </Empty>
  )
  return (
    <Page
      title="Shadow report"
      about="What writes in shadow mode would have led to. None of them ran."
      tools={period.tabs}
    >
      <TenantFilter me={me} tenantId={tenantId} />
      <Paged from={report} empty={empty}>
        {(items) =>
          items.map((item) => {
            const parts = [
              ['Would run at once', 'green', item.allowed, 'would_run'],
              ['Would ask the user', 'blue', item.needsConfirmation, 'would_need_confirmation'],
              ['Would need approval', 'amber', item.needsApproval, 'would_need_approval'],
              ['Would be refused', 'red', item.refused, 'would_refuse']
            ] as const
            const callsOf =
              (figure: FigureName) =>
              (cause = {}) =>
                toCalls({ tool: item.tool, figure, ...cause })
            const total = parts.reduce((sum, [, , value]) => sum + value, 0)
            return (
              <Panel title={item.tool} about={count(total, 'shadowed call')}>
                <div class="split" aria-hidden="true">
                  {parts.map(([, colour, value]) => value > 0 && <i class={colour} style={{ flexGrow: value }} />)}
                </div>
                <Facts
                  inline
                  of={parts.map(([label, colour, value, figure]) => [
                    <span class={`key ${colour}`}>{label}</span>,
                    <b class="figure">
                      <Figure of={value} href={callsOf(figure)()} />
                    </b>
                  ])}
                />
                {item.reserves && (
                  <Note tone="warn">
                    This tool reserves something for each draft, and shadow mode reserves nothing. Live, some of the
                    calls that would ask may be refused instead, as when a slot is taken.
                  </Note>
                )}
                <div class="columns">
                  {item.confirmationReasons.length > 0 && (
                    <div>
                      <h3>Why it would ask</h3>
                      <Ranking of={item.confirmationReasons} colour="blue" toCalls={callsOf('would_ask')} />
                    </div>
                  )}
                  {item.refusals.length > 0 && (
                    <div>
                      <h3>Why it would refuse</h3>
                      <Ranking of={item.refusals} colour="red" toCalls={callsOf('would_refuse')} />
                    </div>
                  )}
                </div>
              </Panel>
            )
          })
        }
      </Paged>
    </Page>
  )
}
