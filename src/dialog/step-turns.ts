import type { MemoryRow } from '../../db/queries/chat-memories.js'
import { mapPaced } from '../base/pacing.js'
import { present } from '../base/refusal.js'
import type { LoggedTurn } from '../contract/dialog.js'
import type { ChatMemory, ChatRedactor } from '../redact/index.js'
import { readTurns } from './read-turns.js'
import type { Redaction } from './redaction.js'
import type { DialogServices } from './services.js'
import type { Remembered } from './stored-memory.js'
import type { TurnTexts } from './stored-turn.js'

/** The user's next turn answers `text`, so only that one's question is remembered. */
function stepTurn(
  redactor: ChatRedactor,
  first: ChatMemory,
  turn: LoggedTurn
): { texts: TurnTexts; memory: ChatMemory } {
  const { role, notice, withheld } = turn
  const hidden = withheld ? redactor.step(first, { role, text: withheld }) : undefined
  const taught = hidden ? { ...hidden.memory, question: first.question, tail: first.tail } : first
  const { text, memory } = redactor.step(taught, turn)
  const noticed = notice ? redactor.step(memory, { role, text: notice }) : undefined
  return { texts: { text, ...present({ notice: noticed?.text, withheld: hidden?.text }) }, memory }
}

/** Redacts turns one after another, each with what those before it showed. One that `isRepeat` teaches nothing. */
export async function stepTurns<T extends { turn: LoggedTurn }>(
  { chatRedactor }: Redaction,
  first: ChatMemory,
  turns: readonly T[],
  isRepeat?: (item: T) => boolean
): Promise<{ texts: Map<T, TurnTexts>; memory: ChatMemory; before: Map<T, ChatMemory> }> {
  let memory = first
  const before = new Map<T, ChatMemory>()
  const texts = await mapPaced(turns, (item): [T, TurnTexts] => {
    before.set(item, memory)
    const step = stepTurn(chatRedactor, memory, item.turn)
    if (!isRepeat?.(item)) memory = step.memory
    return [item, step.texts]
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
