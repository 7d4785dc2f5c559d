// The statuses that a read has returned. A reply that repeats one, as in "order 9 is cancelled", claims no write.

import type { SessionRow } from '../../db/rows.js'
import { type Schema, subschemas } from '../base/schema.js'
import type { Keyring } from '../crypto/keyring.js'

const STATUS_FIELD = /(?:status|state)$/i
const WORD = /\p{L}{4,}/gu
const MAX_STATUS_LENGTH = 40
const MAX_KEPT = 32

export const hasStatusField = (root: Schema): boolean =>
  subschemas(root).some((schema) => Object.keys(schema.properties ?? {}).some((key) => STATUS_FIELD.test(key)))

/** A session's state is not encrypted, so it has only these hashes, which differ from chat to chat. */
export const hashStatus = (keys: Keyring, session: string, word: string): string =>
  keys.hash('status', session, word).slice(0, 8)

function collect(value: unknown, key: string, found: Set<string>): void {
  if (typeof value === 'string') {
    if (value.length <= MAX_STATUS_LENGTH && STATUS_FIELD.test(key)) found.add(value)
  } else if (typeof value === 'object' && value !== null) {
    for (const name in value) collect((value as Record<string, unknown>)[name], name, found)
  }
}

/** Those that the chat has read so far, with those in this output. The oldest give way. */
export function withStatuses(
  { keys, session }: { keys: Keyring; session: SessionRow | undefined },
  output: unknown
): string[] {
  if (!session) return []
  const { id, state } = session
  const values = new Set<string>()
  collect(output, '', values)
  const words = [...new Set([...values].join(' ').toLowerCase().match(WORD))].slice(0, MAX_KEPT)
  const fresh = words.map((word) => hashStatus(keys, id, word))
  return [...(state.statuses ?? []).filter((hash) => !fresh.includes(hash)), ...fresh].slice(-MAX_KEPT)
}
