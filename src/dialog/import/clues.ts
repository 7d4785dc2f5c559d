import type { ChatMemory, ChatRedactor } from '../../redact/index.js'
import { type Clues, type DialogRecord, isTurn } from './record.js'

/** Characters of one call or result. A file's may be far longer than any that the gate would pass. */
const MAX_TAUGHT = 1024 * 1024

function withClues(record: DialogRecord, clues: Clues[]): DialogRecord {
  if (clues.length === 0) return record
  const all = [...clues, record]
  return { ...record, known: all.flatMap(({ known }) => known), tools: all.flatMap(({ tools }) => tools) }
}

/** A chat's records. What a message without one shows goes to the next record, or else to the last. */
export function gatherClues(all: Clues[]): DialogRecord[] {
  const isKnown = all.some(({ userId }) => userId !== undefined)
  const chat = isKnown ? all : all.map((item) => ({ ...item, userId: item.guess }))
  const records: DialogRecord[] = []
  const waiting: Clues[] = []
  for (const item of chat) {
    if (isTurn(item)) records.push(withClues(item, waiting.splice(0)))
    else waiting.push(item)
  }
  const last = records.pop()
  if (!last) return []
  const isAnonymous = [...records, last].every(({ userId }) => userId === undefined)
  const { userId } = (isAnonymous && chat.find((item) => item.userId !== undefined)) || last
  return [...records, { ...withClues(last, waiting), userId }]
}

/** Learns a tool's input or output as the gate does. */
export function teachTool(chatRedactor: ChatRedactor, memory: ChatMemory, data: string): ChatMemory {
  const text = data.slice(0, MAX_TAUGHT)
  try {
    return chatRedactor.teach(memory, { fields: JSON.parse(text) })
  } catch {
    // JSON that is cut short still has fields.
    return chatRedactor.teach(memory, { fields: text })
  }
}
