import { listPreviewCopies } from '../../db/queries/chat-memories.js'
import type { ActionRow } from '../../db/rows.js'
import type { Preview } from '../contract/actions.js'
import type { ChatMemory } from '../redact/index.js'
import { openBody } from '../state/action-body.js'
import { chatVault, openEach } from '../state/vaults.js'
import { fieldFacts, loginFacts, rewriteValue, type Scrubber } from './redaction.js'
import type { DialogServices } from './services.js'
import { memoriesOf, unreadableMemory } from './stored-memory.js'

export interface Previewed {
  row: ActionRow
  preview: Preview
  /** What its chat and the action itself have shown. */
  memory: ChatMemory
}

const placeOf = (action: string): string => `preview ${action}`
/** An undo shows the preview of its original. */
const shownBy = ({ id, undoes }: ActionRow): string => undoes ?? id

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
export async function withPreviews(gate: DialogServices, rows: ActionRow[], scrubber: Scrubber): Promise<Previewed[]> {
  if (rows.length === 0) return []
  const { db, keys, chatRedactor } = gate
  const memories = await memoriesOf(
    gate,
    rows.map(({ session }) => session)
  )
  const copies = new Map((await listPreviewCopies(db, rows.map(shownBy))).map(({ action, body }) => [action, body]))
  return openEach(gate, rows, async (row, vault) => {
    const body = openBody(vault, row)
    const copy = copies.get(shownBy(row))
    const shown = copy ? chatVault(keys, row.session).open<Preview>(copy, placeOf(shownBy(row))) : body.preview
    const redacted = await redactPreview(scrubber, shown)
    const stored = memories.get(row.session)
    if (!stored) throw unreadableMemory()
    const ofChat = chatRedactor.teach(stored, loginFacts(body.principal))
    const memory = chatRedactor.teach(ofChat, fieldFacts(gate.tools.get(row.tool), 'input', body.input))
    return { row, preview: rewriteValue(gate, memory, redacted), memory }
  })
}
