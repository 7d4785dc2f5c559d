import { randomUUID } from 'node:crypto'
import { type MemoryRow, memoryReader } from '../../db/queries/chat-memories.js'
import { type Fate, type NewTurn, turnWriter } from '../../db/queries/turns.js'
import { unavailable } from '../base/refusal.js'
import type { Keyring } from '../crypto/keyring.js'
import type { Vault } from '../crypto/vault.js'
import { type ChatMemory, type ChatRedactor, createChatRedactor, type RedactorOptions } from '../redact/index.js'
import { hashed, type Value } from '../redact/values/value.js'
import type { Storage } from '../state/storage.js'
import { CHAT_LIMITS } from './stored-turn.js'

const PLACE = 'memory'
const MAX_ATTEMPTS = 100

/** What is kept for a chat while it is in use. */
export interface Remembered {
  memory: ChatMemory
  /** Parts of the keys of its latest turns. One that is sent again must not be taken for the chat's next. */
  seen: string[]
}

/** The same before and after a login. What it seals is deleted with the chat. */
export const chatVault = (keys: Keyring, session: string): Vault => keys.vault(`chat ${session}`)

export const openMemory = (
  keys: Keyring,
  { session, body }: Pick<MemoryRow, 'session' | 'body'>
): Remembered | undefined => (body === null ? undefined : chatVault(keys, session).open<Remembered>(body, PLACE))

export const sealMemory = (keys: Keyring, session: string, remembered: Remembered): string =>
  chatVault(keys, session).seal(remembered, PLACE)

const MAX_VALUES = 128
const hashFor =
  (keys: Keyring) =>
  (text: string): string =>
    keys.hash('remembered', text)

/**
 * A memory that still knows its values when they are written the same way, but from which none can be read. A birth date
 * stays as it is, since it is seldom written the same way twice.
 */
export function withValuesHashed(keys: Keyring, { revision, values, question }: ChatMemory): ChatMemory {
  const hide = (value: Value): Value =>
    'key' in value && value.type !== 'BIRTH_DATE' ? hashed(value.type, value.key, hashFor(keys)) : value
  const distinct = new Map(values.map(hide).map((value) => ['hash' in value ? value.hash : value.key, value]))
  return { revision, values: [...distinct.values()].slice(0, MAX_VALUES), ...(question && { question }) }
}

export const chatRedactorFor = (keys: Keyring, { patterns, keep }: RedactorOptions = {}): ChatRedactor =>
  createChatRedactor({ patterns, keep, hash: hashFor(keys) })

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
  readonly #last = new Map<string, Promise<unknown>>()

  constructor(private readonly storage: Storage) {
    this.load = memoryReader(storage.db)
    this.#write = turnWriter(storage.db, CHAT_LIMITS)
  }

  /** Stores the memory and the turns together. Nothing if `loaded` is out of date, or its chat is gone. */
  save({ session, version: parent }: MemoryRow, next: Remembered, turns: NewTurn[] = []): Promise<Fate[] | undefined> {
    const { keys, now } = this.storage
    const body = sealMemory(keys, session, next)
    return this.#write({ memory: { session, parent, version: randomUUID(), touched: now(), body }, turns })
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
