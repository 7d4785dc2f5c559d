import type { SessionRow } from '../../db/rows.js'
import { hashStatus } from '../tools/statuses.js'
import type { Background } from './claim.js'
import type { ReplyServices } from './services.js'
import type { Standing } from './standing.js'
import type { Deed } from './words/language.js'
import { readName } from './words/read.js'

/** Systems name their statuses in English, whatever the language of the reply. */
const STATUSES: ReadonlyMap<string, string[]> = new Map<Deed, string[]>([
  ['cancel', ['cancelled', 'canceled', 'closed']],
  ['refund', ['refunded']],
  ['return', ['returned', 'refunded']],
  ['exchange', ['exchanged']],
  ['book', ['booked', 'reserved', 'scheduled', 'confirmed']],
  ['pay', ['paid']],
  ['send', ['sent', 'shipped', 'issued']],
  ['block', ['blocked', 'frozen', 'suspended']],
  ['activate', ['active']],
  ['confirm', ['confirmed']],
  ['finish', ['processed', 'completed']]
])

export function backgroundOf({ tools, keys }: ReplyServices, session: SessionRow, { reads }: Standing): Background {
  const isWrite = (verb: string): boolean =>
    [...tools.values()].some(
      ({ name, writes }) => writes && readName(name).verbs.includes(verb) && session.tools?.includes(name) !== false
    )
  const wasReturned = (status: string): boolean =>
    session.state.statuses?.includes(hashStatus(keys, session.id, status)) === true
  return {
    isWrite,
    wasRead: (verb, word) =>
      [...(word ? [word] : []), ...(STATUSES.get(verb) ?? [])].some(wasReturned) ||
      // Nothing else that a read returned is kept, so words that follow one get the benefit of the doubt.
      reads.some((tool) => !(tools.get(tool)?.reportsStatus && isWrite(verb)))
  }
}
