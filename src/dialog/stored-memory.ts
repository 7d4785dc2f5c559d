// A chat's memory is a row, which each turn replaces, and pages, which never change. Values move from the row to a page
// when there are many and when the chat falls idle, so the row stays small and no value is ever dropped.

import { randomUUID } from 'node:crypto'
import { type Filing, findMemories, listPages, type MemoryRow } from '../../db/queries/chat-memories.js'
import { groupBy } from '../base/groups.js'
import { mapPaced } from '../base/pacing.js'
import { type Refusal, unavailable } from '../base/refusal.js'
import type { Keyring } from '../crypto/keyring.js'
import type { ChatMemory } from '../redact/index.js'
import type { Value } from '../redact/values/value.js'
import type { Storage } from '../state/storage.js'
import { chatVault } from '../state/vaults.js'
import type { Redaction } from './redaction.js'

const ROW = 'memory'
const placeOf = (page: string): string => `memory page ${page}`

export type MemoryServices = Pick<Storage, 'db' | 'keys'> & Pick<Redaction, 'chatRedactor' | 'report'>

export const unreadableMemory = (): Refusal =>
  unavailable('redaction_failed', 'This chat’s memory cannot be read, so its text cannot be redacted.')

/** Some pages of one chat, opened. */
export interface Pages {
  ids: readonly string[]
  values: readonly Value[]
}

export const NO_PAGES: Pages = { ids: [], values: [] }

/** A chat's whole memory. */
export interface Remembered {
  /** Its older values begin with those of `pages`. */
  memory: ChatMemory
  /** Parts of the keys of its latest turns. One that is sent again must not be taken for the chat's next. */
  seen: string[]
  pages: Pages
}

/** What a row holds. Only the values that no page has are in its `memory`. A row from 0.2.0 names no pages. */
type Body = Pick<Remembered, 'memory' | 'seen'> & { pages?: readonly string[] }

export const unfiledValues = ({ memory, pages }: Remembered): Value[] =>
  (memory.older ?? []).slice(pages.values.length).concat(memory.values)

function sealBody(keys: Keyring, session: string, from: Remembered, values: Value[], pages: readonly string[]): string {
  const body: Body = { memory: { ...from.memory, older: undefined, values }, seen: from.seen, pages }
  return chatVault(keys, session).seal(body, ROW)
}

export const sealRow = (keys: Keyring, session: string, remembered: Remembered): string =>
  sealBody(keys, session, remembered, unfiledValues(remembered), remembered.pages.ids)

/** A new page with the values of a row, and the row without them. */
export function sealPage(keys: Keyring, session: string, remembered: Remembered): Omit<Filing, 'turns'> {
  const [id, values] = [randomUUID(), unfiledValues(remembered)]
  if (values.length === 0) return { page: undefined, body: sealRow(keys, session, remembered) }
  return {
    page: { session, id, body: chatVault(keys, session).seal(values, placeOf(id)) },
    body: sealBody(keys, session, remembered, [], [...remembered.pages.ids, id])
  }
}

function openPart<T>(keys: Keyring, session: string, sealed: string, place: string): T {
  try {
    return chatVault(keys, session).open<T>(sealed, place)
  } catch {
    throw unreadableMemory()
  }
}

/** The memory of each row's chat. `opened` may have pages from an earlier reading, which are then not read again. */
export async function openMemories(
  { db, keys, chatRedactor }: MemoryServices,
  rows: readonly Pick<MemoryRow, 'session' | 'body'>[],
  opened?: Pages
): Promise<Remembered[]> {
  const chats = rows.map(({ session, body: sealed }) => {
    const body = sealed === null ? undefined : openPart<Body>(keys, session, sealed, ROW)
    // A database that was restored from a backup may no longer have them.
    const named = new Set(body?.pages)
    const kept = opened?.ids.every((id) => named.has(id)) ? opened : NO_PAGES
    return { session, body, kept, isWhole: kept.ids.length === body?.pages?.length }
  })
  const lacking = chats.filter(({ isWhole }) => !isWhole)
  const [sessions, except] = [lacking.map(({ session }) => session), lacking.flatMap(({ kept }) => kept.ids)]
  const found = groupBy(lacking.length > 0 ? await listPages(db, sessions, except) : [], ({ session }) => session)
  return mapPaced(chats, ({ session, body, kept }) => {
    const read = found.get(session) ?? []
    const values = read.flatMap(({ id, body }) => openPart<Value[]>(keys, session, body, placeOf(id)))
    const pages =
      read.length === 0 ? kept : { ids: [...kept.ids, ...read.map(({ id }) => id)], values: kept.values.concat(values) }
    if (pages.ids.length < (body?.pages?.length ?? 0)) throw unreadableMemory()
    // Teaching nothing brings a memory to today's format.
    const memory = chatRedactor.teach(body?.memory ?? chatRedactor.empty, {})
    return { memory: pages.ids.length > 0 ? { ...memory, older: pages.values } : memory, seen: body?.seen ?? [], pages }
  })
}

/** For those who only read. */
export async function memoryOf(gate: MemoryServices, session: string): Promise<ChatMemory> {
  const [{ memory }] = (await openMemories(gate, await findMemories(gate.db, [session]))) as [Remembered]
  return memory
}

/** By chat. One that is damaged is reported and left out, so that a list can still show the others. */
export async function memoriesOf(gate: MemoryServices, sessions: readonly string[]): Promise<Map<string, ChatMemory>> {
  const rows = sessions.length > 0 ? await findMemories(gate.db, [...new Set(sessions)]) : []
  const open = async (some: MemoryRow[]): Promise<[string, ChatMemory][]> =>
    (await openMemories(gate, some)).map(({ memory }, index) => [some[index]?.session as string, memory])
  const openAlone = (row: MemoryRow): Promise<[string, ChatMemory][]> =>
    open([row]).catch((error: unknown) => {
      gate.report(error, 'dialog')
      return []
    })
  return new Map(await open(rows).catch(async () => (await mapPaced(rows, openAlone)).flat()))
}
