import { addPage, replaceTurns } from '../../../db/queries/chat-memories.js'
import type { ImportedChat } from '../../../db/queries/imports.js'
import type { NewTurn } from '../../../db/queries/turns.js'
import type { Logs } from '../../audit/cutoffs.js'
import { personIn } from '../../base/principal.js'
import { Refusal } from '../../base/refusal.js'
import type { ChatMemory } from '../../redact/index.js'
import { inOrder, rewriteStored, type Spoken, type Stored } from '../read-turns.js'
import { knownValues, loginFacts, type Redaction, scrubberFor } from '../redaction.js'
import { stepTurns } from '../step-turns.js'
import { NO_PAGES, openMemories, sealPage } from '../stored-memory.js'
import { redactTurn, rewriteTurn, sealTurn, type TurnTexts } from '../stored-turn.js'
import { teachTool } from './clues.js'
import type { DialogRecord, Place, Report, Result } from './record.js'
import { findTwins, identityOf, isNamed, isRedactionOf } from './twins.js'

/** Of what a file says about one chat's customer. Each label is searched for these; the memory has them all. */
const MAX_KNOWN = 128

/** A redacted turn that is yet to be stored. */
export interface Pending {
  place: Place
  row: NewTurn
}

function differing({ turn }: DialogRecord): Result {
  const name = turn.id === undefined ? `turn ${turn.turn} by this role` : 'this id'
  return { skipped: `its chat already has other text as ${name}. To keep both, give it an id of its own` }
}

function asSkipped(error: unknown): Result {
  if (error instanceof Refusal) return { skipped: error.message.replace(/\.$/, '') }
  throw error
}

/** The order of records that share a time. Some exports list the newest message first, which their ids or times show. */
function inSendingOrder(records: DialogRecord[]): DialogRecord[] {
  const areCounted = records.every(({ turn }) => /^\d{1,15}$/.test(turn.id ?? ''))
  if (areCounted) return records.toSorted((a, b) => Number(a.turn.id) - Number(b.turn.id))
  const steps = records.slice(1).map(({ at }, index) => at - (records[index] as DialogRecord).at)
  const isNewestFirst = steps.some((step) => step < 0) && !steps.some((step) => step > 0)
  if (!isNewestFirst) return records
  return records.toSorted(({ place: a }, { place: b }) => b.line - a.line || (b.item ?? 0) - (a.item ?? 0))
}

type Said = Spoken & { record?: DialogRecord }

/** Tools' data is learnt where it stands, as in a live chat. */
async function stepChat(
  importer: Redaction,
  first: ChatMemory,
  whole: Said[]
): Promise<{ texts: [Said, TurnTexts][]; memory: ChatMemory }> {
  const starts = whole.flatMap(({ record }, index) => (index === 0 || record?.tools.length ? index : []))
  const texts: [Said, TurnTexts][] = []
  let memory = first
  for (const [index, start] of starts.entries()) {
    for (const data of whole[start]?.record?.tools ?? []) memory = teachTool(importer.chatRedactor, memory, data)
    const stepped = await stepTurns(importer, memory, whole.slice(start, starts[index + 1]))
    for (const text of stepped.texts) texts.push(text)
    memory = stepped.memory
  }
  return { texts, memory }
}

/**
 * Redacts one chat's records as a whole, as the gate would, and rewrites what an earlier import `stored` of it. It gives
 * the rows to store, in the chat's order, and reports each record that has none.
 */
export async function redactRecords(
  importer: Logs & Redaction,
  { tenant, chat, stored }: { tenant: string; chat: ImportedChat; stored: Stored[] },
  records: DialogRecord[],
  report: Report
): Promise<Pending[]> {
  const { keys, chatRedactor } = importer
  const { id: session, visitor: actor } = chat
  const userId = records.find((record) => record.userId !== undefined)?.userId
  const principal = userId === undefined ? undefined : personIn(tenant, userId)
  const profile = await knownValues(importer, principal).catch(asSkipped)
  if (!Array.isArray(profile)) {
    for (const { place } of records) report(place, profile)
    return []
  }
  const customer = new Map(records.flatMap((record) => record.known.map((known) => [JSON.stringify(known), known])))
  const known = [...profile, ...[...customer.values()].slice(0, MAX_KNOWN)]
  const scrubber = scrubberFor(importer, known, userId)

  const keyed = new Map<string, DialogRecord>()
  for (const record of inSendingOrder(records)) {
    const key = keys.hash('imported turn', session, identityOf(record))
    const first = keyed.get(key)
    if (first) report(record.place, first.turn.text === record.turn.text ? 'duplicate' : differing(record))
    // A repeated turn may carry a call that the first does not.
    keyed.set(key, first ? { ...first, tools: first.tools.concat(record.tools) } : record)
  }
  const twins = findTwins(keyed, stored)
  const claimed = new Set(twins.values())
  const whole = inOrder<Said>([
    ...stored.filter((spoken) => !claimed.has(spoken)).map(({ at, turn }) => ({ at, turn, seq: -1 })),
    ...[...keyed].map(([key, record], seq) => ({ at: record.at, turn: record.turn, seq, key, record }))
  ])
  // An earlier file may have shown values that this one only repeats.
  const [earlier] = stored.length > 0 ? await openMemories(importer, [{ session, body: null }]) : []
  const { texts, memory } = await stepChat(
    importer,
    chatRedactor.teach(
      earlier?.memory ?? chatRedactor.empty,
      loginFacts(principal, [...profile, ...customer.values()])
    ),
    whole
  )

  const vault = keys.vault(chat.salt)
  async function toRow(record: DialogRecord, key: string, stepped: TurnTexts): Promise<NewTurn | Result> {
    const twin = twins.get(record)?.turn
    if (twin && (!isNamed(record) || twin.role === 'system' || isRedactionOf(twin.text, record.turn.text)))
      return 'duplicate'
    const turn = rewriteTurn(importer, memory, await redactTurn(scrubber, record.turn, stepped))
    if (twin) return twin.text === turn.text ? 'duplicate' : differing(record)
    return sealTurn(keys, turn, { session, tenant, actor, key, vault, at: record.at })
  }
  const pending: Pending[] = []
  for (const [{ record, key }, stepped] of texts) {
    if (!record || !key) continue
    const row = await toRow(record, key, stepped).catch(asSkipped)
    if (typeof row === 'object' && 'body' in row) pending.push({ place: record.place, row })
    else report(record.place, row)
  }
  const { page } = sealPage(keys, session, { memory, seen: [], pages: earlier?.pages ?? NO_PAGES })
  if (page) await addPage(importer.db, page)
  await replaceTurns(importer.db, session, await rewriteStored(importer, tenant, memory, stored))
  return pending
}
