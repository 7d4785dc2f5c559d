import { dialogCutoff } from '../../audit/cutoffs.js'
import { groupBy } from '../../base/groups.js'
import { HOUR, iso } from '../../base/time.js'
import { gatherClues } from './clues.js'
import { readDocuments } from './documents.js'
import { fault } from './fields.js'
import { readLines } from './lines.js'
import { messagesIn } from './messages.js'
import { type Clues, type RecordOptions, type Report, readMessage } from './record.js'
import { grouped } from './spool.js'
import { type Batch, type Importer, storeChats } from './store.js'

const BATCH_TURNS = 1000
/** Clocks differ a little. A wrong time zone differs by at least this. */
const CLOCK_SLACK_MS = HOUR / 4

export interface ImportOptions extends Omit<RecordOptions, 'admit'> {
  tenant: string
  report: Report
}

const chatOf = ({ sessionId }: Clues): string => sessionId

function admit(importer: Importer, at: number): number {
  const now = importer.now()
  if (at > now + CLOCK_SLACK_MS) throw fault(`ts ${iso(at)} is in the future. Check its time zone`)
  if (at < dialogCutoff(importer))
    throw fault(`ts ${iso(at)} is past the retention of ${importer.settings.retention.dialogDays} days`)
  return Math.min(at, now)
}

async function* readRecords(
  importer: Importer,
  input: AsyncIterable<Buffer>,
  options: ImportOptions
): AsyncGenerator<Clues> {
  const reading: RecordOptions = { ...options, admit: (at) => admit(importer, at) }
  for await (const document of readDocuments(readLines(input))) {
    const { line } = document
    if (document.fault !== undefined) {
      options.report({ line }, { skipped: document.fault })
      continue
    }
    let item = 0
    for (const message of messagesIn(document.value, options)) {
      item++
      const isWhole =
        typeof message === 'string' ? typeof document.value !== 'object' : message.given === document.value
      const place = isWhole ? { line } : { line, item }
      for (const read of typeof message === 'string' ? [{ skipped: message }] : readMessage(message, place, reading)) {
        if (typeof read === 'object' && 'sessionId' in read) yield read
        else options.report(place, read)
      }
    }
  }
}

/** Whole chats, about a batch of turns at a time. */
function* batchesOf(items: Clues[]): Generator<Batch> {
  let batch: Batch = new Map()
  let turns = 0
  for (const [sessionId, own] of groupBy(items, chatOf)) {
    const chat = gatherClues(own)
    if (chat.length === 0) continue
    batch.set(sessionId, chat)
    turns += chat.length
    if (turns < BATCH_TURNS) continue
    yield batch
    batch = new Map()
    turns = 0
  }
  if (turns > 0) yield batch
}

/** Reads the whole input before it stores any, because a chat is redacted as a whole and its turns may be anywhere. */
export async function importDialogs(
  importer: Importer,
  input: AsyncIterable<Buffer>,
  options: ImportOptions
): Promise<void> {
  for await (const part of grouped(importer.keys, readRecords(importer, input, options), chatOf)) {
    for (const batch of batchesOf(part)) await storeChats(importer, options.tenant, batch, options.report)
  }
}
