import { listChatActions } from '../../db/queries/actions.js'
import { findMemories, listIdle, retireMemory } from '../../db/queries/chat-memories.js'
import { findChat } from '../../db/queries/chats.js'
import { listTurns } from '../../db/queries/turns.js'
import { DAY } from '../base/time.js'
import { openMemory, sealMemory, untilSaved, withValuesHashed } from './chat-memories.js'
import { copyPreviews } from './previews.js'
import { openTurns, rewriteStored } from './read-turns.js'
import type { DialogServices } from './services.js'

const CHATS_AT_ONCE = 100

/** False if the chat has gone on meanwhile. */
async function forget(gate: DialogServices, tenant: string, session: string, keep?: 'hashes'): Promise<boolean> {
  const { db, keys } = gate
  const [loaded] = await findMemories(db, [session])
  const remembered = loaded && openMemory(keys, loaded)
  const chat = await findChat(db, tenant, session)
  if (!loaded?.version || !remembered || !chat) return true
  // Every turn that is still stored, served or not: a hold or a longer retention could bring it back.
  const stored = await openTurns(gate, await listTurns(db, [{ ...chat, held: true }], 0))
  const turns = await rewriteStored(gate, tenant, remembered.memory, stored)
  const previews = await copyPreviews(gate, await listChatActions(db, chat.actor, [session]))
  const body = keep && sealMemory(keys, session, { ...remembered, memory: withValuesHashed(keys, remembered.memory) })
  return retireMemory(db, { session, version: loaded.version }, turns, previews, body)
}

/** Leaves no name or contact detail in a chat's memory that could be read back. */
export const hashMemory = (gate: DialogServices, tenant: string, session: string): Promise<unknown> =>
  gate.chats.inOrder(session, () =>
    untilSaved(async () => (await forget(gate, tenant, session, 'hashes')) || undefined)
  )

/**
 * While a chat has a memory, its turns are rewritten with it as they are read, so logging never goes back over the chat.
 * This makes that permanent for chats that have been idle for a day, and deletes their memory. Each call does a batch,
 * and says whether there may be more.
 */
export function forgetIdleChats(gate: DialogServices, now: number): () => Promise<boolean> {
  let cursor: string | undefined
  return async () => {
    const idle = await listIdle(gate.db, now - DAY, cursor, CHATS_AT_ONCE)
    for (const { tenant, session } of idle) {
      if (gate.tasks.closing) break
      // One damaged chat must not keep the others' memories past their time.
      await forget(gate, tenant, session).catch((error: unknown) => gate.report(error, 'retention'))
    }
    cursor = idle.at(-1)?.session
    return idle.length === CHATS_AT_ONCE
  }
}
