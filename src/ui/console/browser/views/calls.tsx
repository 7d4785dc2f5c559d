import type { VNode } from 'preact'
import type { CallEntry, Figure } from '../../../../contract/statistics.js'
import type { Values } from '../address.js'
import { api } from '../api.js'
import { duration, toLocal, words } from '../format.js'
import { Filters, MoreFilters } from '../parts/filters.js'
import { Field, PeriodFields, TenantField } from '../parts/form.js'
import { Badge, Empty, Page } from '../parts/layout.js'
import { Refresh, useLoad } from '../parts/load.js'
import { Paged } from '../parts/paged.js'
import { show } from '../parts/prompts.js'
import { RESULTS, RulesInForce } from '../parts/rules.js'
import { Table } from '../parts/table.js'
import { Codes, Time } from '../parts/text.js'
import type { Staff, ViewProps } from '../staff.js'

const FIGURES: Record<Figure, string> = {
  calls: 'Tool calls',
  accepted: 'Accepted',
  refused: 'Refused',
  proposed: 'Proposed',
  confirmed: 'Confirmed',
  declined: 'Declined',
  expired: 'Expired',
  would_run: 'Shadow: would run at once',
  would_ask: 'Shadow: would ask anybody',
  would_need_confirmation: 'Shadow: would ask the user',
  would_need_approval: 'Shadow: would need approval',
  would_refuse: 'Shadow: would be refused'
}
const ANY = ['', 'Any'] as const
const MORE = { code: 'Refusal code', reason: 'Reason, or - for none', rule: 'Rule', minMs: 'Took at least, in ms' }

/** The field has whole minutes. Rounded down, a narrower filter would lose the newest calls, which are often the point. */
const minuteAfter = (instant: string): string => new Date(Math.ceil(Date.parse(instant) / 60_000) * 60_000).toJSON()

const Fields = ({ me, filters }: { me: Staff; filters: Values }): VNode => (
  <>
    <Field label="Figure" name="figure" initial={filters.figure} options={[ANY, ...Object.entries(FIGURES)]} />
    <Field label="Tool, or - for none" name="tool" initial={filters.tool} />
    {filters.rule && (
      <Field
        label="The rule’s result"
        name="ruleResult"
        initial={filters.ruleResult}
        options={[ANY, ...Object.entries(RESULTS)]}
      />
    )}
    <PeriodFields from={toLocal(filters.from)} to={toLocal(filters.to && minuteAfter(filters.to))} />
    <TenantField me={me} initial={filters.tenantId} />
    <MoreFilters labels={MORE} filters={filters} />
  </>
)

const toolOf = ({ tool, madeUpTool, code }: CallEntry): VNode =>
  tool ? (
    <Codes code={tool} />
  ) : (
    <span>
      <Codes code={madeUpTool} /> <span class="badge">{code === 'unknown_tool' ? 'No such tool' : 'No tool'}</span>
    </span>
  )

const STEPS: Record<string, string> = { confirm: 'confirmed', decline: 'declined' }

/** A call shows what was decided. The later rows of a write show what became of it. */
const statusOf = ({ event, decision, outcome }: CallEntry): string =>
  event === 'call' ? decision : (STEPS[event] ?? outcome ?? decision)

function causeOf({ decision, code, reason, outcome, invalidFields }: CallEntry): VNode | undefined {
  const result = decision === 'shadowed' ? `would be ${outcome}` : code
  return result || reason ? <Codes code={result} reason={invalidFields?.join(', ') ?? reason} /> : undefined
}

function rulesOf(row: CallEntry): VNode | undefined {
  const named = row.rules?.map(({ id, result }) =>
    result === 'enforced' ? id : `${id} (${words(result).toLowerCase()})`
  )
  return (
    named && (
      <button class="link" onClick={() => show(`The rules of ${row.tool}`, <RulesInForce of={row} />)}>
        {named.join(', ')}
      </button>
    )
  )
}

export function Calls({ me, query }: ViewProps): VNode {
  const { cursor: _, ...filters } = query
  const calls = useLoad(() => api('GET /staff/calls', { query }), query)
  return (
    <Page
      title="Calls"
      about="The calls behind the figures, newest first. The list names no person."
      tools={<Refresh of={calls} />}
    >
      <Filters view="calls" filters={filters} reload={calls.reload}>
        <Fields me={me} filters={filters} />
      </Filters>
      <Paged from={calls} empty={<Empty title="No call matches" />}>
        {(rows) => (
          <Table
            label="Calls"
            rows={rows}
            columns={[
              ['Time', (row) => <Time at={row.at} />],
              ['Tool', toolOf],
              ['Result', (row) => <Badge>{statusOf(row)}</Badge>],
              ['Cause', causeOf, 'wide'],
              ['Rules', rulesOf],
              ['Took', (row) => duration(row.durationMs), 'number'],
              ['Audit row', (row) => row.seq, 'number']
            ]}
          />
        )}
      </Paged>
    </Page>
  )
}
