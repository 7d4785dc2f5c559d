import { fileMemory, findMemories, listIdle } from '../../db/queries/chat-memories.js'
import { findChat } from '../../db/queries/chats.js'
import { listTurns } from '../../db/queries/turns.js'
import { DAY } from '../base/time.js'
import { untilSaved } from './chat-memories.js'
import { openTurns, rewriteStored } from './read-turns.js'
import type { DialogServices } from './services.js'
import { openMemories, type Remembered, sealPage } from './stored-memory.js'

const CHATS_AT_ONCE = 100

/** Rewrites a chat's stored turns, and moves its memory's values to a page. False if the chat has gone on meanwhile. */
async function forget(gate: DialogServices, tenant: string, session: string, row: 'keep' | 'delete'): Promise<boolean> {
  const { db, keys } = gate
  const [loaded] = await findMemories(db, [session])
  const chat = await findChat(db, tenant, session)
  if (!loaded?.version || !chat) return true
  const [remembered] = (await openMemories(gate, [loaded])) as [Remembered]
  // Every turn that is still stored, served or not: a hold or a longer retention could bring it back.
  const stored = await openTurns(gate, await listTurns(db, [{ ...chat, held: true }], 0))
  const turns = await rewriteStored(gate, tenant, remembered.memory, stored)
  // These are words in the clear, and some may have turned out to be names.
  const memory = { ...remembered.memory, things: undefined, suspects: undefined }
  const { page, body } = sealPage(keys, session, { ...remembered, memory })
  return fileMemory(db, session, loaded.version, { page, turns, body: row === 'keep' ? body : undefined })
}

/** Leaves no name or contact detail that could be read back, in a chat's stored turns or in its memory. */
export const forgetClearText = (gate: DialogServices, tenant: string, session: string): Promise<unknown> =>
  gate.chats.inOrder(session, () => untilSaved(async () => (await forget(gate, tenant, session, 'keep')) || undefined))

/**
 * While a chat is in use, its turns are rewritten with its memory as they are read, so logging never goes back over the
 * chat. This makes that permanent for chats that have been idle for a day. Their memory's pages stay, in case they go on.
 * Each call does a batch, and says whether there may be more.
 */
export function forgetIdleChats(gate: DialogServices, now: number): () => Promise<boolean> {
  let cursor: string | undefined
  return async () => {
    const idle = await listIdle(gate.db, now - DAY, cursor, CHATS_AT_ONCE)
    for (const { tenant, session } of idle) {
      if (gate.tasks.closing) break
      // One damaged chat must not keep the others' memories past their time.
      await forget(gate, tenant, session, 'delete').catch((error: unknown) => gate.report(error, 'retention'))
    }
    cursor = idle.at(-1)?.session
    return idle.length === CHATS_AT_ONCE
  }
}
