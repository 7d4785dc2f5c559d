import { listDialogs } from '../../db/queries/chats.js'
import type { Period } from '../../db/queries/conditions.js'
import type { Logs } from '../audit/cutoffs.js'
import { iso } from '../base/time.js'
import { userIdsOf } from '../identity/subject.js'
import { CHATS_AT_ONCE, disguise, fitting, readTurns, type Spoken } from './read-turns.js'
import { type Redaction, scrubberFor } from './redaction.js'

export type ExportScope = Period & { tenant: string }

/** In the import's format. A host's own turn ids are left out, since they may name the user. */
function toLines(sessionId: string, turns: readonly Spoken[], { from, to }: ExportScope): string[] {
  // The import tells turns apart by number and role, so the chat's own numbers stay only if they do that.
  const places = new Set(turns.flatMap(({ turn }) => (turn.turn === undefined ? [] : `${turn.turn} ${turn.role}`)))
  return turns.flatMap(({ at, turn: { turn, role, text, model, promptHash, params, sources } }, index) => {
    if (at < from || at >= to) return []
    return JSON.stringify({
      session_id: sessionId,
      turn: places.size === turns.length ? turn : index + 1,
      role,
      text,
      ts: iso(at),
      model,
      prompt_hash: promptHash,
      params,
      sources: sources?.map(({ docId, version, updatedAt }) => ({ doc_id: docId, version, updated_at: updatedAt }))
    })
  })
}

function withoutUserId(logs: Redaction, userId: string | undefined, turns: Spoken[]): Spoken[] {
  if (userId === undefined) return turns
  const scrubber = scrubberFor(logs, [], userId)
  return turns.map((spoken) => disguise(scrubber, spoken))
}

/** The redacted turns of a period as lines of JSON, chat by chat, a batch at a time. */
export async function* exportDialogs(logs: Logs & Redaction, scope: ExportScope): AsyncGenerator<string[]> {
  for (let cursor: string | undefined; ; ) {
    const chats = fitting(await listDialogs(logs.db, scope, cursor, CHATS_AT_ONCE))
    if (chats.length === 0) return
    cursor = chats.at(-1)?.id
    const userIds = await userIdsOf(logs, chats, ({ actor }) => actor)
    // After the owners, so that an erasure between the two leaves no turn whose owner is unknown.
    const turns = await readTurns(logs, chats)
    yield chats.flatMap((chat) => toLines(chat.id, withoutUserId(logs, userIds(chat), turns.get(chat.id) ?? []), scope))
  }
}
