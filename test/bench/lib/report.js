// Results are `{ contender, flow, connections, ...figures }`, with the figures of `combine`.
import { CONTENDERS } from '../contenders/index.js'
import { FLOWS } from './flows.js'
import { number, plural, table } from './format.js'

const PEERS = ['dbos', 'langgraph']
const TARGETS = [
  { against: PEERS, name: 'the faster of DBOS and LangGraph', atLeast: 10 },
  { against: ['drizzle'], name: 'plain Drizzle', atLeast: 4 },
  { against: ['sql'], name: 'hand-tuned SQL', atLeast: 1 }
]

export const distinct = (results, field) => [...new Set(results.map((result) => result[field]))]
export const where = (results, wanted) =>
  results.filter((result) => Object.entries(wanted).every(([field, value]) => result[field] === value))

const figures = (results) =>
  table(
    ['', 'flows/s', 'range of rounds', 'median ms', 'p99 ms', 'commits/flow', 'WAL bytes/flow', 'server CPU µs/flow'],
    results.map((result) => [
      CONTENDERS[result.contender],
      number(result.perSecond),
      `${number(result.slowest)}–${number(result.fastest)}`,
      number(result.median, 2),
      number(result.p99, 2),
      number(result.commits, 2),
      number(result.walBytes),
      number(result.cpuMicroseconds)
    ])
  )

/** One row for each target that this run has the contenders for. */
function ratios(results) {
  const flows = distinct(results, 'flow')
  const most = Math.max(...distinct(results, 'connections'))

  function row(title, { against, connections, field, best, isMet }) {
    const ran = distinct(where(results, { connections }), 'contender')
    if (!['toolgate', ...against].every((contender) => ran.includes(contender))) return []
    const cells = flows.map((flow) => {
      const figure = (contender) => where(results, { contender, flow, connections })[0][field]
      const ratio = figure('toolgate') / best(...against.map(figure))
      return `${isMet(ratio) ? '' : '(missed) '}${number(ratio, 2)}×`
    })
    return [[title, ...cells]]
  }

  const rows = [
    ...TARGETS.flatMap(({ against, name, atLeast }) =>
      row(`Flows/s at ${plural(most, 'connection')}, to ${name} (at least ${atLeast}×)`, {
        against,
        connections: most,
        field: 'perSecond',
        best: Math.max,
        isMet: (ratio) => ratio >= atLeast
      })
    ),
    ...row('Median latency at 1 connection, to the faster of DBOS and LangGraph (at most 0.33×)', {
      against: PEERS,
      connections: 1,
      field: 'median',
      best: Math.min,
      isMet: (ratio) => ratio <= 1 / 3
    })
  ]
  return rows.length ? [`Ratios\n\n${table([CONTENDERS.toolgate, ...flows], rows)}`] : []
}

export function report(results) {
  const tables = distinct(results, 'connections').flatMap((connections) =>
    distinct(results, 'flow').map(
      (flow) =>
        `${FLOWS[flow].label}, ${plural(connections, 'connection')}\n\n${figures(where(results, { flow, connections }))}`
    )
  )
  return [...tables, ...ratios(results)].join('\n\n')
}
