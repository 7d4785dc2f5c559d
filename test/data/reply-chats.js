// The recorded chats of `replies/`, in two parts: one to write rules on, and one that is only ever scored.
import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'

export const readLines = (path) =>
  readFileSync(path, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))

/** The check must hold for other models and businesses, so one of each is set aside whole, with a third of the rest. */
const isSetAside = ({ id, model, source }) =>
  model === 'claude-sonnet-4-5' ||
  source === 'tau2-bench/telecom' ||
  createHash('sha256').update(id).digest().readUInt32BE() % 3 === 0

export function readChats(folder) {
  const chats = ['models', 'people'].flatMap((name) => readLines(join(folder, `replies/${name}.jsonl`)))
  return { work: chats.filter((chat) => !isSetAside(chat)), aside: chats.filter(isSetAside) }
}
