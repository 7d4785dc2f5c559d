import { deleteCopies, findHandoff } from '../../db/queries/handoffs.js'
import type { HandoffRow } from '../../db/rows.js'
import { MINUTE } from '../base/time.js'
import { noteReader, withNotes } from '../calls/handoff.js'
import { forgetClearText } from '../dialog/forget.js'
import { memoryOf } from '../dialog/stored-memory.js'
import { isAnonymous } from '../identity/standing.js'
import { DROP_UNDELIVERED, FORGET_CONTACTS, LAPSE_HANDOFF, moveHandoff } from '../rules/handoffs.js'
import type { Edit } from '../state/edit.js'
import type { JobHandler } from '../state/jobs.js'
import type { StaffServices } from './services.js'

async function change(
  { state }: StaffServices,
  { id, actor, session }: HandoffRow,
  decide: (edit: Edit, handoff: HandoffRow) => void
): Promise<void> {
  await state.change({ actor, session, handoffs: true }, (edit) => {
    const handoff = edit.handoffs.find((row) => row.id === id)
    if (handoff) decide(edit, handoff)
  })
}

/** A note may hold a name that its chat showed to be one only afterwards. */
async function rewriteNotes(gate: StaffServices, row: HandoffRow): Promise<void> {
  if (!row.note) return
  const memory = await memoryOf(gate, row.session)
  const notes = (await noteReader(gate, [row]))(row)
  const rewritten = notes.map((note) => gate.chatRedactor.rewrite(memory, note))
  if (rewritten.some((note, index) => note !== notes[index]))
    await change(gate, row, (edit, handoff) => edit.putHandoff(withNotes(edit, handoff, rewritten)))
}

/** Closing has deleted the handoff's copies. This removes its contact details from wherever else the chat has them. */
export async function forgetContacts(gate: StaffServices, id: string): Promise<void> {
  const row = await findHandoff(gate.db, id)
  if (!row) return
  // A message may have been delivered just as it closed.
  await deleteCopies(gate.db, row.session)
  await rewriteNotes(gate, row)
  await forgetClearText(gate, row.tenant, row.session)
}

/** Closes a visitor's handoff that nobody has taken, unless they have logged in since. */
const lapse = (gate: StaffServices, row: HandoffRow): Promise<void> =>
  change(gate, row, (edit, handoff) => {
    if (handoff.status === 'open' && isAnonymous(edit)) moveHandoff(edit, handoff, 'closed', { reason: 'lapsed' })
  })

export function handoffHandlers(gate: StaffServices): JobHandler[] {
  const handler = (kind: string, work: (row: HandoffRow) => Promise<void>): JobHandler => ({
    kind,
    source: 'handoffs',
    leaseMs: MINUTE,
    run: async ({ id }) => {
      const row = await findHandoff(gate.db, id)
      if (row) await work(row)
    }
  })
  return [
    handler(LAPSE_HANDOFF, (row) => lapse(gate, row)),
    handler(FORGET_CONTACTS, ({ id }) => forgetContacts(gate, id)),
    handler(DROP_UNDELIVERED, ({ id, session }) => deleteCopies(gate.db, session, id))
  ]
}
