import {
  addImportedChats,
  bindImportedChats,
  findImportedChats,
  findSessionIds,
  type ImportedChat
} from '../../../db/queries/imports.js'
import { appendTurns, listTurns } from '../../../db/queries/turns.js'
import type { Logs } from '../../audit/cutoffs.js'
import { groupBy } from '../../base/groups.js'
import { isUuid, timeOrderedId } from '../../base/ids.js'
import { personIn } from '../../base/principal.js'
import { newActor, type Pseudonyms } from '../../identity/people.js'
import { fitting, openTurns } from '../read-turns.js'
import type { Redaction } from '../redaction.js'
import { importedKey } from '../search.js'
import { CHAT_IS_FULL, CHAT_LIMITS } from '../stored-turn.js'
import { type Pending, redactRecords } from './chat.js'
import type { DialogRecord, Report } from './record.js'

export type Importer = Logs & Redaction & { people: Pseudonyms }

/** The records of whole chats, by their `session_id`. */
export type Batch = Map<string, DialogRecord[]>

const TURNS_AT_ONCE = 1000
const SKIPPED = {
  ours: { skipped: 'its session_id is that of a chat which this log already has' },
  stranger: { skipped: 'an earlier line gives its session_id another user_id' },
  gone: { skipped: 'its chat was erased or expired during the import' },
  full: { skipped: CHAT_IS_FULL }
}

/** The chats of a batch by their `session_id`, made where they are new. */
async function openChats({ db, keys }: Importer, tenant: string, batch: Batch): Promise<Map<string, ImportedChat>> {
  const ids = new Map([...batch.keys()].map((id) => [importedKey(keys, tenant, id), id]))
  const found = await findImportedChats(db, [...ids.keys()])
  const missing = new Map(ids)
  for (const { imported } of found) missing.delete(imported)
  if (missing.size > 0) {
    const chats = [...missing].map(([imported, sessionId]) => {
      const created = (batch.get(sessionId) ?? []).reduce((first, { at }) => Math.min(first, at), Infinity)
      const { id: visitor, salt } = newActor(tenant)
      return { imported, created, id: timeOrderedId(created), visitor, salt }
    })
    await addImportedChats(db, tenant, chats)
    found.push(...(await findImportedChats(db, [...missing.keys()])))
  }
  return new Map(found.map((chat) => [ids.get(chat.imported) as string, chat]))
}

/** Gives each chat to the first user that a record names, and returns each chat's records that name no other. */
async function bindUsers(
  { db, people }: Importer,
  tenant: string,
  batch: Batch,
  chats: Map<string, ImportedChat>,
  report: Report
): Promise<Map<ImportedChat, DialogRecord[]>> {
  const own: DialogRecord[] = []
  const owners: { id: string; actor: string }[] = []
  for (const record of [...batch.values()].flat()) {
    const { sessionId, userId, place } = record
    const chat = chats.get(sessionId)
    if (!chat) {
      report(place, SKIPPED.gone)
      continue
    }
    const actor = userId === undefined ? chat.actor : await people.actorOf(personIn(tenant, userId))
    if (actor !== chat.actor && chat.actor === chat.visitor) {
      chat.actor = actor
      owners.push({ id: chat.id, actor })
    }
    if (actor === chat.actor) own.push(record)
    else report(place, SKIPPED.stranger)
  }
  if (owners.length > 0) await bindImportedChats(db, owners)
  return groupBy(own, ({ sessionId }) => chats.get(sessionId) as ImportedChat)
}

async function append({ db }: Importer, pending: Pending[], report: Report): Promise<void> {
  while (pending.length > 0) {
    const sizes = pending.slice(0, TURNS_AT_ONCE).map(({ row }) => ({ bytes: row.body.length }))
    const some = pending.splice(0, fitting(sizes).length)
    const rows = some.map(({ row }) => row)
    const fates = await appendTurns(db, rows, CHAT_LIMITS)
    for (const [index, { place }] of some.entries()) {
      const fate = fates[index] ?? 'gone'
      report(place, fate === 'full' || fate === 'gone' ? SKIPPED[fate] : fate)
    }
  }
}

/** Redacts and stores whole chats. */
export async function storeChats(importer: Importer, tenant: string, batch: Batch, report: Report): Promise<void> {
  const { db } = importer
  // An export names chats by this log's own ids.
  const likeOurs = [...batch.keys()].filter(isUuid)
  for (const sessionId of likeOurs.length > 0 ? await findSessionIds(db, tenant, likeOurs) : []) {
    for (const { place } of batch.get(sessionId) ?? []) report(place, SKIPPED.ours)
    batch.delete(sessionId)
  }
  const chats = await bindUsers(importer, tenant, batch, await openChats(importer, tenant, batch), report)
  const begun = [...chats.keys()].filter(({ earliest }) => earliest !== null)
  const stored = begun.length > 0 ? await openTurns(importer, await listTurns(db, begun, 0)) : []
  const earlier = groupBy(stored, ({ session }) => session)
  const pending: Pending[][] = []
  for (const [chat, records] of chats)
    pending.push(await redactRecords(importer, { tenant, chat, stored: earlier.get(chat.id) ?? [] }, records, report))
  await append(importer, pending.flat(), report)
}
