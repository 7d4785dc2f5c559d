// Results are `{ contender, flow, connections, delayMs, rounds, ...figures }`, with the figures of `combine`.
import { plural } from './format.js'

export const distinct = (results, field) => [...new Set(results.map((result) => result[field]))]
export const where = (results, wanted) =>
  results.filter((result) => Object.entries(wanted).every(([field, value]) => result[field] === value))

/** A setting is `{ connections, delayMs }`. Every contender runs every flow in each. */
export const settingsOf = (results) =>
  where(results, { contender: results[0].contender, flow: results[0].flow }).map(({ connections, delayMs }) => ({
    connections,
    delayMs
  }))

export const settingName = ({ connections, delayMs }) =>
  plural(connections, 'connection') + (delayMs ? ` with ${delayMs} ms added` : '')
