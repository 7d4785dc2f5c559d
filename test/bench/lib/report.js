import { CONTENDERS } from '../contenders/index.js'
import { FLOWS } from './flows.js'
import { number, table } from './format.js'
import { ratiosToBaseline, ratiosToPeers } from './ratios.js'
import { distinct, settingName, settingsOf, where } from './results.js'

const COLUMNS = {
  '': (result) => CONTENDERS[result.contender],
  'flows/s': (result) => number(result.perSecond),
  'range of rounds': (result) => `${number(result.slowest)}–${number(result.fastest)}`,
  'median ms': (result) => number(result.median, 2),
  'p99 ms': (result) => number(result.p99, 2),
  'commits/flow': (result) => number(result.commits, 2),
  'WAL bytes/flow': (result) => number(result.walBytes),
  'Node CPU µs/flow': (result) => number(result.cpuMicroseconds),
  'PostgreSQL CPU µs/flow': (result) => number(result.postgresMicroseconds)
}

const figures = (results) =>
  table(
    Object.keys(COLUMNS),
    results.map((result) => Object.values(COLUMNS).map((cell) => cell(result)))
  )

export function report(results) {
  const tables = settingsOf(results).flatMap((setting) =>
    distinct(results, 'flow').map(
      (flow) => `${FLOWS[flow].label}, ${settingName(setting)}\n\n${figures(where(results, { flow, ...setting }))}`
    )
  )
  return [...tables, ...ratiosToPeers(results), ...ratiosToBaseline(results)].join('\n\n')
}
