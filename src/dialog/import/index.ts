import { dialogCutoff } from '../../audit/cutoffs.js'
import { groupBy } from '../../base/groups.js'
import { Refusal } from '../../base/refusal.js'
import { HOUR, iso } from '../../base/time.js'
import { readDocuments } from './documents.js'
import { readLines } from './lines.js'
import { type Message, messagesIn } from './messages.js'
import { type DialogRecord, type Place, type RecordOptions, type Report, type Result, readRecord } from './record.js'
import { grouped } from './spool.js'
import { type Batch, type Importer, storeChats } from './store.js'

const BATCH_TURNS = 1000
/** Clocks differ a little. A wrong time zone differs by at least this. */
const CLOCK_SLACK_MS = HOUR / 4

export interface ImportOptions extends RecordOptions {
  tenant: string
  report: Report
}

const chatOf = ({ sessionId }: DialogRecord): string => sessionId

function toRecord(importer: Importer, message: Message, place: Place, options: RecordOptions): DialogRecord | Result {
  try {
    const record = readRecord(message, place, options)
    if ('omitted' in record) return record
    const now = importer.now()
    if (record.at > now + CLOCK_SLACK_MS)
      return { skipped: `ts ${iso(record.at)} is in the future. Check its time zone` }
    if (record.at < dialogCutoff(importer))
      return { skipped: `ts ${iso(record.at)} is past the retention of ${importer.settings.retention.dialogDays} days` }
    return { ...record, at: Math.min(record.at, now) }
  } catch (error) {
    if (error instanceof Refusal) return { skipped: error.message }
    throw error
  }
}

async function* readRecords(
  importer: Importer,
  input: AsyncIterable<Buffer>,
  options: ImportOptions
): AsyncGenerator<DialogRecord> {
  for await (const document of readDocuments(readLines(input))) {
    const { line } = document
    if (document.fault !== undefined) {
      options.report({ line }, { skipped: document.fault })
      continue
    }
    let item = 0
    for (const message of messagesIn(document.value, options.fields ?? {})) {
      item++
      const isWhole =
        typeof message === 'string' ? typeof document.value !== 'object' : message.given === document.value
      const place = isWhole ? { line } : { line, item }
      const record = typeof message === 'string' ? { skipped: message } : toRecord(importer, message, place, options)
      if (typeof record === 'object' && 'turn' in record) yield record
      else options.report(place, record)
    }
  }
}

/** Whole chats, about a batch of turns at a time. */
function* batchesOf(records: DialogRecord[]): Generator<Batch> {
  let batch: Batch = new Map()
  let turns = 0
  for (const [sessionId, chat] of groupBy(records, chatOf)) {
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
