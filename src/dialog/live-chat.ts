// The copy of a chat that keeps contact details while a person is helping.

import { findChat } from '../../db/queries/chats.js'
import { listCopies } from '../../db/queries/handoffs.js'
import type { EntryRow, HandoffRow } from '../../db/rows.js'
import { iso } from '../base/time.js'
import { invalidField } from '../base/validation.js'
import type { SpokenTurn } from '../contract/common.js'
import type { LiveChat } from '../contract/handoffs.js'
import type { Keyring } from '../crypto/keyring.js'
import type { ChatMemory, ChatTurn } from '../redact/index.js'
import { isContact, isSecret } from '../redact/values/value.js'
import type { Snapshot } from '../state/snapshot.js'
import { chatVault } from '../state/vaults.js'
import { readTurns, type Spoken } from './read-turns.js'
import type { DialogServices } from './services.js'
import { recall } from './step-turns.js'
import { memoryOf } from './stored-memory.js'

/** Redacts all but contact details. */
export const withContacts = ({ chatRedactor }: DialogServices, memory: ChatMemory, turn: ChatTurn): string =>
  chatRedactor.step(memory, turn, isContact).text

/** The customer gets what staff write as it was written, which takes storing it so. `path` is its field. */
export async function assertNoSecret(gate: DialogServices, session: string, text: string, path: string): Promise<void> {
  const { memory } = await recall(gate, await gate.chats.load(session))
  if (gate.chatRedactor.step(memory, { role: 'staff', text }, (type) => !isSecret(type)).text === text) return
  const message = 'seems to hold a card number, a password or another secret, which a chat never stores. Leave that out'
  throw invalidField(path, message)
}

type Said = Pick<EntryRow, 'session' | 'key'>

export const sealCopy = (keys: Keyring, { session, key }: Said, text: string): string =>
  chatVault(keys, session).seal(text, `copy ${key}`)
export const openCopy = (keys: Keyring, { session, key, copy }: EntryRow): string | undefined =>
  copy === null ? undefined : chatVault(keys, session).open<string>(copy, `copy ${key}`)

export const isSpoken = (role: string): role is SpokenTurn['role'] => ['user', 'assistant', 'staff'].includes(role)

/** Gives each handoff that is still not closed a copy of these turns. */
export async function keepCopies(
  gate: DialogServices,
  snapshot: Snapshot,
  said: readonly (Said & { text: string })[]
): Promise<void> {
  const entries = said.map(({ text, ...turn }) => ({ ...turn, copy: sealCopy(gate.keys, turn, text) }))
  await gate.state.commit(snapshot, (edit) => {
    for (const handoff of edit.session?.state.handoffs ?? [])
      for (const entry of entries) edit.addEntry({ ...entry, handoff, kind: 'turn' })
  })
}

/** What was said in a chat, redacted, without tool results and prompts. */
export async function readSpoken(gate: DialogServices, tenant: string, session: string): Promise<Spoken[]> {
  const chat = await findChat(gate.db, tenant, session)
  const turns = (await readTurns(gate, chat ? [chat] : [])).get(session) ?? []
  return turns.filter(({ turn }) => isSpoken(turn.role))
}

export const toSpokenTurn = ({ at, turn }: Spoken, text = turn.text): SpokenTurn => ({
  role: turn.role as SpokenTurn['role'],
  text,
  at: iso(at)
})

/** A handoff's notes and its whole chat, with contact details in what was said during the handoff. */
export async function readLiveChat(
  gate: DialogServices,
  { id, tenant, session }: HandoffRow,
  notes: string[]
): Promise<Pick<LiveChat, 'notes' | 'turns'>> {
  const spoken = await readSpoken(gate, tenant, session)
  const copies = new Map((await listCopies(gate.db, id)).map((entry) => [entry.key, entry]))
  // A later turn can show that something in a copy was part of a card number or a secret.
  const memory = await memoryOf(gate, session)
  const rewrite = (text: string, role?: string): string => gate.chatRedactor.rewrite(memory, text, role, isContact)
  const turns = spoken.map((said) => {
    const entry = copies.get(said.key ?? '')
    const copy = entry && openCopy(gate.keys, entry)
    const { role } = said.turn
    return toSpokenTurn(said, copy && role !== 'staff' ? rewrite(copy, role) : copy)
  })
  return { notes: notes.map((note) => rewrite(note)), turns }
}
