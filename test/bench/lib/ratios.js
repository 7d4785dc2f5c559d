// The tables that compare fastify-toolgate with the other contenders of a run.
import { BASELINE, CONTENDERS, isOurs } from '../contenders/index.js'
import { number, table } from './format.js'
import { percentile } from './load.js'
import { combine } from './measure.js'
import { distinct, settingName, settingsOf, where } from './results.js'

const COMPARISONS = [
  { against: ['dbos', 'langgraph'], name: 'the faster of DBOS and LangGraph' },
  { against: ['drizzle'], name: 'plain Drizzle' },
  { against: ['sql'], name: 'hand-tuned SQL' },
  { against: ['real-dbos'], name: 'DBOS' },
  { against: ['real-ceiling'], name: 'the unguarded transaction' }
]

const THROUGHPUT = { name: 'Flows/s', of: (result) => result.perSecond, best: Math.max }
const LATENCY = { name: 'Median latency', of: (result) => result.median, best: Math.min }
const COSTS = [
  { name: 'Node CPU/flow', of: (result) => result.cpuMicroseconds },
  { name: 'PostgreSQL CPU/flow', of: (result) => result.postgresMicroseconds },
  { name: 'Both CPUs/flow', of: (result) => result.cpuMicroseconds + result.postgresMicroseconds }
]

/** A title, and for each flow what `compare(ours, others)` says. No row unless all of those contenders ran. */
function row(results, title, setting, against, compare) {
  const ran = distinct(results, 'contender')
  const ours = ran.find(isOurs)
  if (!ours || !against.every((contender) => ran.includes(contender))) return []
  const cells = distinct(results, 'flow').map((flow) => {
    const resultOf = (contender) => where(results, { contender, flow, ...setting })[0]
    return compare(resultOf(ours), against.map(resultOf))
  })
  return [[title, ...cells]]
}

const titled = (title, results, rows) =>
  rows.length ? [`${title}\n\n${table([CONTENDERS.toolgate, ...distinct(results, 'flow')], rows)}`] : []

/** Latency where there is one connection, and throughput where there are more. */
export function ratiosToPeers(results) {
  const rows = COMPARISONS.flatMap(({ against, name }) =>
    settingsOf(results).flatMap((setting) => {
      const figure = setting.connections === 1 ? LATENCY : THROUGHPUT
      const compare = (ours, others) => `${number(figure.of(ours) / figure.best(...others.map(figure.of)), 2)}×`
      return row(results, `${figure.name} at ${settingName(setting)}, to ${name}`, setting, against, compare)
    })
  )
  return titled('Ratios', results, rows)
}

/** Each round is compared with the baseline's round next to it, which met the machine at much the same speed. */
export function ratiosToBaseline(results) {
  const byRound =
    (figure) =>
    (ours, [baseline]) => {
      const ratios = ours.rounds.map(
        (round, i) => figure.of(combine([round])) / figure.of(combine([baseline.rounds[i]]))
      )
      const [median, least, most] = [0.5, 0, 1].map((fraction) => number(percentile(ratios, fraction), 2))
      return `${median}× (${least}–${most})`
    }
  const rows = settingsOf(results).flatMap((setting) =>
    [...COSTS, THROUGHPUT, LATENCY].flatMap((figure) =>
      row(results, `${figure.name} at ${settingName(setting)}`, setting, [BASELINE], byRound(figure))
    )
  )
  return titled('Ratios to the baseline: the median of the rounds, and their range', results, rows)
}
