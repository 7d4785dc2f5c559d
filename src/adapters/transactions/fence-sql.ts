import { installFence } from '../../../db/fence-schema.js'
import { ensure } from '../../base/checks.js'

/**
 * The SQL that the gate runs on first use of a `transaction`, for a team whose app may not create anything. It can be
 * run again, and keeps every row. `name` is the plugin's option of that name.
 */
export function fenceSql(name = 'toolgate'): string {
  ensure(typeof name === 'string' && /^\w+$/.test(name), 'fenceSql: give it the `name` of the plugin, or nothing.')
  return `${installFence(name)};\n`
}
