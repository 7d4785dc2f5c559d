import type { HandoffRow, SessionRow } from '../../db/rows.js'
import type { ActionServices } from '../actions/services.js'
import type { Principal } from '../base/principal.js'
import { notFound, present, Refusal } from '../base/refusal.js'
import { iso } from '../base/time.js'
import { invalidField } from '../base/validation.js'
import type { Handoff, HandoffCause } from '../contract/handoffs.js'
import type { Keyring } from '../crypto/keyring.js'
import { takeAllowance } from '../identity/limiter.js'
import { assertNotRevoked, assertSessionOpen } from '../identity/standing.js'
import type { Agent } from '../identity/tokens.js'
import { activeHandoffs, openHandoff } from '../rules/handoffs.js'
import type { Edit } from '../state/edit.js'
import type { Rows, Snapshot } from '../state/snapshot.js'
import type { Storage } from '../state/storage.js'
import { chatVault, vaultsOf } from '../state/vaults.js'

/** One of the two. */
interface Asker {
  agent?: Agent | undefined
  principal?: Principal | undefined
}

const MAX_NOTES = 20

/** As the one who asked sees it. */
export const toHandoff = (row: HandoffRow): Handoff => ({
  handoffId: row.id,
  status: row.status,
  cause: row.cause as HandoffCause,
  sessionId: row.session,
  createdAt: iso(row.created),
  updatedAt: iso(row.changed),
  ...present({ actionId: row.action })
})

export type NoteReader = (row: HandoffRow) => string[]

/** Opens the redacted notes of these handoffs, also as they stand later. */
export async function noteReader(
  storage: Storage,
  rows: readonly Pick<HandoffRow, 'actor' | 'sealer'>[]
): Promise<NoteReader> {
  const vaults = await vaultsOf(storage, [...rows, ...rows.map(({ sealer }) => ({ actor: sealer }))])
  return ({ id, actor, sealer, note }) => {
    const vault = vaults.get(sealer ?? actor)
    return vault && note ? [vault.open<string | string[]>(note, `note ${id}`)].flat() : []
  }
}

export const withNotes = (edit: Edit, handoff: HandoffRow, notes: string[]): HandoffRow => ({
  ...handoff,
  sealer: null,
  note: edit.vault.seal(notes, `note ${handoff.id}`)
})

/** Its notes with their contact details, if it has a copy. */
export const copiedNotes = (keys: Keyring, { id, session, copy }: HandoffRow): string[] | undefined =>
  copy === null ? undefined : chatVault(keys, session).open<string[]>(copy, `notes ${id}`)

function addNote(
  edit: Edit,
  handoff: HandoffRow,
  earlier: string[],
  note: { redacted: string; copy: string }
): HandoffRow {
  const copies = copiedNotes(edit.keys, handoff) ?? earlier
  if (copies.includes(note.copy)) return handoff
  if (earlier.length >= MAX_NOTES) {
    const detail = `A person has been asked already. The note was not added: a handoff holds ${MAX_NOTES}.`
    throw new Refusal('budget_exceeded', detail, { reason: 'handoffNotes' })
  }
  return edit.putHandoff({
    ...withNotes(edit, handoff, [...earlier, note.redacted]),
    copy: chatVault(edit.keys, handoff.session).seal([...copies, note.copy], `notes ${handoff.id}`),
    changed: edit.now
  })
}

async function loadSessionOf(
  gate: ActionServices,
  { agent, principal }: Asker,
  session: string | undefined
): Promise<Snapshot> {
  if (agent) {
    const snapshot = await gate.state.load({ actor: agent.actor, session: agent.sessionId, handoffs: true })
    assertSessionOpen(snapshot)
    return snapshot
  }
  if (!session) throw invalidField('/sessionId', 'is required')
  const snapshot = principal && (await gate.people.loadIfKnown(principal, { session, handoffs: true }))
  if (!snapshot?.session) throw notFound('chat session')
  assertNotRevoked(snapshot)
  return snapshot
}

/** The handoff that a further request joins: the one that somebody is on, or else the one asked for before. */
function joinable(rows: Rows): HandoffRow | undefined {
  const active = activeHandoffs(rows)
  return active.find(({ status }) => status === 'taken') ?? active.find(({ cause }) => cause === 'requested')
}

export async function requestHandoff(
  gate: ActionServices,
  asker: Asker,
  { sessionId, reason }: { sessionId?: string; reason?: string | undefined }
): Promise<Handoff> {
  const { agent, principal = agent?.principal } = asker
  const snapshot = await loadSessionOf(gate, asker, sessionId)
  const { id: session, actor, visitor } = snapshot.session as SessionRow
  if (agent?.address && !joinable(snapshot)) await takeAllowance(gate, 'addressHandoffsPerHour', agent.address)
  // Reaching a person matters more than the note: if it cannot be redacted, it is left out.
  const note = reason ? await gate.listener.redactNote(session, principal, reason).catch(() => undefined) : undefined
  const notesOf = note && (await noteReader(gate, [{ actor, sealer: visitor }]))
  const { result } = await gate.state.commit(snapshot, (edit) => {
    if (!edit.session) throw notFound('chat session')
    const handoff = joinable(edit) ?? openHandoff(edit, { cause: 'requested', session })
    return note && notesOf ? addNote(edit, handoff, notesOf(handoff), note) : handoff
  })
  return toHandoff(result)
}
