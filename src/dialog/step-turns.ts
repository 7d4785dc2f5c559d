import type { MemoryRow } from '../../db/queries/chat-memories.js'
import { mapPaced } from '../base/pacing.js'
import type { LoggedTurn } from '../contract/dialog.js'
import type { ChatMemory } from '../redact/index.js'
import { readTurns } from './read-turns.js'
import type { Redaction } from './redaction.js'
import type { DialogServices } from './services.js'
import type { Remembered } from './stored-memory.js'

/** Redacts turns one after another, each with what those before it showed. One that `isRepeat` teaches nothing. */
export async function stepTurns<T extends { turn: LoggedTurn }>(
  { chatRedactor }: Redaction,
  first: ChatMemory,
  turns: readonly T[],
  isRepeat?: (item: T) => boolean
): Promise<{ texts: Map<T, string>; memory: ChatMemory; before: Map<T, ChatMemory> }> {
  let memory = first
  const before = new Map<T, ChatMemory>()
  const texts = await mapPaced(turns, (item): [T, string] => {
    before.set(item, memory)
    const step = chatRedactor.step(memory, item.turn)
    if (!isRepeat?.(item)) memory = step.memory
    return [item, step.text]
  })
  return { texts: new Map(texts), memory, before }
}

/** A chat that goes on after an idle day still has its last question, which the next turn may answer. */
export async function recall(gate: DialogServices, loaded: MemoryRow): Promise<Remembered> {
  const { session: id, latest, body } = loaded
  const remembered = await gate.chats.open(gate, loaded)
  if (body !== null || latest === null) return remembered
  const last = (await readTurns(gate, [{ id, earliest: latest, latest, held: false }])).get(id)
  return { ...remembered, memory: (await stepTurns(gate, remembered.memory, last ?? [])).memory }
}
