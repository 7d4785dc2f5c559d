import { randomUUID } from 'node:crypto'
import { fileMemory, type MemoryRow, memoryReader } from '../../db/queries/chat-memories.js'
import { type Fate, type NewTurn, turnWriter } from '../../db/queries/turns.js'
import { Refusal, unavailable } from '../base/refusal.js'
import type { Keyring } from '../crypto/keyring.js'
import { MAX_LATEST } from '../redact/chat/memory.js'
import { type ChatMemory, type ChatRedactor, createChatRedactor, type RedactorOptions } from '../redact/index.js'
import type { Storage } from '../state/storage.js'
import {
  type MemoryServices,
  openMemories,
  type Pages,
  type Remembered,
  sealPage,
  sealRow,
  unfiledValues
} from './stored-memory.js'
import { CHAT_LIMITS } from './stored-turn.js'

const MAX_ATTEMPTS = 100
const MAX_VALUES = 50_000
/** Of all chats together, on one instance. */
const MAX_CACHED_VALUES = 200_000

export const chatRedactorFor = (keys: Keyring, { patterns, keep }: RedactorOptions = {}): ChatRedactor =>
  createChatRedactor({ patterns, keep, hash: (text) => keys.hash('remembered', text) })

const sizeOf = ({ older = [], values }: ChatMemory): number => older.length + values.length

/** A full memory makes no room by forgetting. Whatever would add to it is refused instead. */
export function assertFits(before: ChatMemory, after: ChatMemory): void {
  if (sizeOf(after) <= Math.max(MAX_VALUES, sizeOf(before))) return
  const detail = 'This chat would pass its limit of 50,000 personal values to redact. Open a new chat session.'
  throw new Refusal('budget_exceeded', detail, { reason: 'dialogSize' })
}

/** Repeats `attempt` while it loses to another writer of the chat, which it says by resolving to nothing. */
export async function untilSaved<T>(attempt: (isRetry: boolean) => Promise<T | undefined>): Promise<T> {
  for (let tries = 0; tries < MAX_ATTEMPTS; tries++) {
    const result = await attempt(tries > 0)
    if (result !== undefined) return result
  }
  throw unavailable('contention', 'This chat’s records are busy.')
}

/** Each chat's memory for the redactor. It lives in the database alone, so every instance has the same. */
export class ChatMemories {
  readonly load: ReturnType<typeof memoryReader>
  readonly #write: ReturnType<typeof turnWriter>
  /** By chat, the least recently used first. */
  readonly #pages = new Map<string, Pages>()
  #cachedValues = 0
  readonly #last = new Map<string, Promise<unknown>>()

  constructor(private readonly storage: Storage) {
    this.load = memoryReader(storage.db)
    this.#write = turnWriter(storage.db, CHAT_LIMITS)
  }

  /** Reads only the pages that this instance does not have yet. */
  async open(gate: MemoryServices, loaded: MemoryRow): Promise<Remembered> {
    const [remembered] = (await openMemories(gate, [loaded], this.#pages.get(loaded.session))) as [Remembered]
    this.#uncache(loaded.session)
    if (remembered.pages.ids.length > 0) this.#pages.set(loaded.session, remembered.pages)
    this.#cachedValues += remembered.pages.values.length
    for (const session of this.#pages.keys()) {
      if (this.#cachedValues <= MAX_CACHED_VALUES) break
      this.#uncache(session)
    }
    return remembered
  }

  #uncache(session: string): void {
    this.#cachedValues -= this.#pages.get(session)?.values.length ?? 0
    this.#pages.delete(session)
  }

  /** Stores the memory and the turns together. Nothing if `loaded` is out of date, or its chat is gone. */
  async save(
    { session, version: parent }: MemoryRow,
    next: Remembered,
    turns: NewTurn[] = []
  ): Promise<Fate[] | undefined> {
    const { db, keys, now } = this.storage
    const version = randomUUID()
    const memory = { session, parent, version, touched: now(), body: sealRow(keys, session, next) }
    const fates = await this.#write({ memory, turns })
    if (fates && unfiledValues(next).length > MAX_LATEST) {
      // If this fails, the values are safe in the row, and the next writer tries again.
      await fileMemory(db, session, version, { ...sealPage(keys, session, next), turns: [] }).catch(() => false)
    }
    return fates
  }

  /** Runs one chat's work on this instance in order. Racing, each request would redact its text once for every other. */
  inOrder<T>(session: string, work: () => Promise<T>): Promise<T> {
    const result = (this.#last.get(session) ?? Promise.resolve()).then(work, work).finally(() => {
      if (this.#last.get(session) === result) this.#last.delete(session)
    })
    this.#last.set(session, result)
    return result
  }
}
