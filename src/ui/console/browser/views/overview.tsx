import type { ComponentChildren, VNode } from 'preact'
import type { CallFilter, Statistics } from '../../../../contract/statistics.js'
import { api } from '../api.js'
import { duration, number, share } from '../format.js'
import { Chart, Ranking } from '../parts/chart.js'
import { atLeast, Before, callsIn, Figure, type ToCalls } from '../parts/figures.js'
import { TenantFilter } from '../parts/filters.js'
import { Empty, Page, Panel } from '../parts/layout.js'
import { Loaded, Refresh } from '../parts/load.js'
import { periodOf } from '../parts/period.js'
import { usePoll } from '../parts/poll.js'
import { Table } from '../parts/table.js'
import { Codes, Time } from '../parts/text.js'
import type { ViewProps } from '../staff.js'

const REFRESH_MS = 60_000
const BUCKET_MS = { hour: 3_600_000, day: 86_400_000 }
const BUCKETS = {
  hour: new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit' }),
  // The server's days are UTC days.
  day: new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric', timeZone: 'UTC' })
}

interface Props {
  of: Statistics
  toCalls: ToCalls
}

const Latency = ({ ms, toCalls }: { ms: number | undefined; toCalls: ToCalls }): VNode =>
  ms === undefined ? <>–</> : <a href={toCalls(atLeast(ms))}>{duration(ms)}</a>

function Totals({ of: { totals, previous }, toCalls }: Props): VNode {
  const { calls, refused, p50Ms, p95Ms } = totals
  const counted = (figure: 'calls' | 'refused' | 'confirmed'): VNode => (
    <>
      <Figure of={totals[figure]} href={toCalls({ figure })} /> <Before was={previous?.[figure]} />
    </>
  )
  const tiles: [label: string, value: VNode, context: ComponentChildren][] = [
    [
      'Tool calls',
      counted('calls'),
      [<Figure of={calls - refused} href={toCalls({ figure: 'accepted' })} />, ' accepted']
    ],
    ['Refused', counted('refused'), `${share(refused, calls)} of calls`],
    [
      'Confirmed',
      counted('confirmed'),
      ['of ', <Figure of={totals.proposed} href={toCalls({ figure: 'proposed' })} />, ' proposed']
    ],
    [
      'Median latency',
      <>
        <Latency ms={p50Ms} toCalls={toCalls} /> <Before was={previous?.p50Ms} as={duration} />
      </>,
      ['95% within ', <Latency ms={p95Ms} toCalls={toCalls} />]
    ]
  ]
  return (
    <dl class="tiles">
      {tiles.map(([label, value, context]) => (
        <div class="panel">
          <dt>{label}</dt>
          <dd>{value}</dd>
          <dd>{context}</dd>
        </div>
      ))}
    </dl>
  )
}

function Charts({ of: { from, to, series, bucket, refusals }, toCalls }: Props): VNode {
  const times = series.map(({ at }) => BUCKETS[bucket].format(new Date(at)))
  const about = `By ${bucket}. Select one to see its calls.`
  type Bucket = Statistics['series'][number]
  /** A series' values, and the calls behind each. The first and the last bucket reach beyond the period. */
  const plot = (value: (one: Bucket) => number | undefined, filter: (one: Bucket) => CallFilter) => ({
    values: series.map(value),
    links: series.map((one) => {
      const end = new Date(Math.min(Date.parse(one.at) + BUCKET_MS[bucket], Date.parse(to))).toISOString()
      return toCalls({ from: one.at < from ? from : one.at, to: end, ...filter(one) })
    })
  })
  const counted = (figure: 'refused' | 'confirmed' | 'declined' | 'expired') =>
    plot(
      (one) => one[figure],
      () => ({ figure })
    )
  const timed = (percentile: 'p50Ms' | 'p95Ms') =>
    plot(
      (one) => one[percentile],
      (one) => atLeast(one[percentile])
    )
  return (
    <div class="columns">
      <Panel title="Calls" about={about}>
        <Chart
          label={`Calls by ${bucket}`}
          kind="bars"
          times={times}
          series={[
            {
              name: 'Accepted',
              colour: 'blue',
              ...plot(
                (one) => one.calls - one.refused,
                () => ({ figure: 'accepted' })
              )
            },
            { name: 'Refused', colour: 'red', ...counted('refused') }
          ]}
        />
      </Panel>
      <Panel title="Refusals by reason" about="The gate’s code, then the rule’s own">
        {refusals.length ? (
          <Ranking of={refusals} colour="red" toCalls={(cause) => toCalls({ figure: 'refused', ...cause })} />
        ) : (
          <Empty title="Nothing was refused" />
        )}
      </Panel>
      <Panel title="Confirmations" about="What users did with the drafts that they were shown">
        <Chart
          label={`Confirmations by ${bucket}`}
          kind="bars"
          times={times}
          series={[
            { name: 'Confirmed', colour: 'green', ...counted('confirmed') },
            { name: 'Declined', colour: 'amber', ...counted('declined') },
            { name: 'Expired', colour: 'grey', ...counted('expired') }
          ]}
        />
      </Panel>
      <Panel title="Latency" about={about}>
        <Chart
          label={`Latency by ${bucket}`}
          kind="lines"
          times={times}
          format={duration}
          series={[
            { name: 'Median', colour: 'blue', ...timed('p50Ms') },
            { name: '95th percentile', colour: 'amber', ...timed('p95Ms') }
          ]}
        />
      </Panel>
    </div>
  )
}

function ByTool({ of: { tools, withoutTool }, toCalls }: Props): VNode {
  const rows = withoutTool.calls ? [...tools, { tool: '-', ...withoutTool }] : tools
  type Row = (typeof rows)[number]
  const counted = (figure: 'calls' | 'refused') => (row: Row) => (
    <span>
      <Figure of={row[figure]} href={toCalls({ tool: row.tool, figure })} />
      {figure === 'refused' && ` (${share(row.refused, row.calls)})`} <Before was={row.previous?.[figure]} />
    </span>
  )
  const timed = (percentile: 'p50Ms' | 'p95Ms') => (row: Row) => (
    <span>
      <Latency ms={row[percentile]} toCalls={(filter) => toCalls({ tool: row.tool, ...filter })} />{' '}
      <Before was={row.previous?.[percentile]} as={duration} />
    </span>
  )
  return (
    <Table
      label="Calls by tool"
      rows={rows}
      columns={[
        ['Tool', ({ tool }) => (tool === '-' ? 'No tool, such as a made-up name' : <Codes code={tool} />), 'wide'],
        ['Calls', counted('calls'), 'number'],
        ['Refused', counted('refused'), 'number'],
        ['Median', timed('p50Ms'), 'number'],
        ['95th percentile', timed('p95Ms'), 'number']
      ]}
    />
  )
}

function Figures({ from, tenantId }: { from: () => string; tenantId: string | undefined }): VNode {
  const statistics = usePoll(() => api('GET /staff/statistics', { query: { from: from(), tenantId } }), REFRESH_MS)
  return (
    <Loaded from={statistics}>
      {(data) => {
        const shown = { of: data, toCalls: callsIn(data, tenantId) }
        const earlier = data.previous?.calls
        return (
          <>
            <div class="age">
              <p>
                As of <Time at={data.to} />, and refreshed every minute.
                {data.previous && ' “Was” gives the period before this one.'}
              </p>
              <Refresh of={statistics} />
            </div>
            {data.totals.calls ? (
              <>
                <Totals {...shown} />
                <Charts {...shown} />
                <ByTool {...shown} />
              </>
            ) : (
              <Empty title="No calls in this period">
                {earlier
                  ? `The period before had ${number(earlier)}.`
                  : 'Figures appear here once a chat calls a tool.'}
              </Empty>
            )}
          </>
        )
      }}
    </Loaded>
  )
}

export function Overview({ me, query }: ViewProps): VNode {
  const period = periodOf(query, '1')
  const { tenantId } = query
  return (
    <Page title="Overview" about="What the model asked for, and what the gate decided." tools={period.tabs}>
      <TenantFilter me={me} tenantId={tenantId} />
      <Figures key={`${period.days} ${tenantId}`} from={period.from} tenantId={tenantId} />
    </Page>
  )
}
