import { findMemories, listPreviewCopies, type PreviewCopy } from '../../db/queries/chat-memories.js'
import { type ActionRow, idOf } from '../../db/rows.js'
import type { Logs } from '../audit/cutoffs.js'
import type { Preview } from '../contract/actions.js'
import { openBody } from '../state/action-body.js'
import { openEach } from '../state/vaults.js'
import { chatVault, openMemory } from './chat-memories.js'
import { loginFacts, type Redaction, rewriteValue, type Scrubber, scrubberFor } from './redaction.js'

export interface Previewed {
  row: ActionRow
  preview: Preview
  /** Whether it took the chat's memory to hide some of it. */
  rewritten: boolean
}

const placeOf = (action: string): string => `preview ${action}`

/** A detail's label is context for its value: "Diagnosis" gives it away, "Order" protects it. */
export async function redactPreview(scrubber: Scrubber, { details, ...words }: Preview): Promise<Preview> {
  const lines: Preview['details'] = []
  for (const detail of details) {
    const [line] = Object.entries(await scrubber.value({ [detail.label]: detail.value }, 'user'))
    const [label, value] = line as [string, string]
    lines.push({ label, value })
  }
  return { ...(await scrubber.value(words, 'user')), details: lines }
}

/** Each action with its preview as staff may read it. Those whose key has just been erased are left out. */
export async function withPreviews(
  gate: Logs & Redaction,
  rows: ActionRow[],
  scrubber: Scrubber
): Promise<Previewed[]> {
  if (rows.length === 0) return []
  const { db, keys, chatRedactor } = gate
  // In this order, because the copies are stored as the memory goes.
  const loaded = await findMemories(db, [...new Set(rows.map(({ session }) => session))])
  const copies = new Map((await listPreviewCopies(db, rows.map(idOf))).map(({ action, body }) => [action, body]))
  const memories = new Map(loaded.map((row) => [row.session, openMemory(keys, row)?.memory]))
  return openEach(gate, rows, async (row, vault) => {
    const body = openBody(vault, row)
    const copy = copies.get(row.id)
    const shown = copy ? chatVault(keys, row.session).open<Preview>(copy, placeOf(row.id)) : body.preview
    const redacted = await redactPreview(scrubber, shown)
    const memory = chatRedactor.teach(memories.get(row.session) ?? chatRedactor.empty, loginFacts(body.principal))
    const preview = rewriteValue(gate, memory, redacted)
    return { row, preview, rewritten: JSON.stringify(preview) !== JSON.stringify(redacted) }
  })
}

/** What must be stored so that previews read the same once their chat's memory is gone. */
export async function copyPreviews(gate: Logs & Redaction, rows: ActionRow[]): Promise<PreviewCopy[]> {
  // Without the host's callbacks, which run at each reading anyway.
  const builtIn = scrubberFor({ ...gate, settings: {} }, [])
  return (await withPreviews(gate, rows, builtIn))
    .filter(({ rewritten }) => rewritten)
    .map(({ row, preview }) => ({
      action: row.id,
      body: chatVault(gate.keys, row.session).seal(preview, placeOf(row.id))
    }))
}
