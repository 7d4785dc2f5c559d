import { statusAt } from '../../db/action-states.js'
import type { Page } from '../../db/paging.js'
import { findOwner } from '../../db/queries/actors.js'
import { findChat } from '../../db/queries/chats.js'
import { findHandoff, listHandoffRows } from '../../db/queries/handoffs.js'
import type { HandoffRow } from '../../db/rows.js'
import { notFound, present, Refusal } from '../base/refusal.js'
import { noteReader, toHandoff } from '../calls/handoff.js'
import type {
  ClosedHandoff,
  CloseRequest,
  Handoff,
  HandoffFilter,
  HandoffState,
  TakenHandoff,
  TakeRequest
} from '../contract/handoffs.js'
import { memoriesOf } from '../dialog/stored-memory.js'
import type { Staff } from '../identity/access.js'
import { userIdsOf } from '../identity/subject.js'
import { activeHandoffs, moveHandoff } from '../rules/handoffs.js'
import type { Edit } from '../state/edit.js'
import type { Rows, Snapshot } from '../state/snapshot.js'
import type { Decide } from '../state/state.js'
import { forgetContacts } from './handoff-jobs.js'
import type { StaffServices } from './services.js'

/** One tenant's handoffs, as its staff see them. */
export async function toStaffHandoffs(gate: StaffServices, rows: readonly HandoffRow[]): Promise<Handoff[]> {
  const notesOf = await noteReader(gate, rows)
  const memories = await memoriesOf(
    gate,
    rows.flatMap(({ note, session }) => (note ? session : []))
  )
  // A note may hold a name that its chat showed to be one only afterwards.
  const noteOf = (row: HandoffRow): string => {
    const memory = memories.get(row.session)
    if (!memory) return ''
    return notesOf(row)
      .map((note) => gate.chatRedactor.rewrite(memory, note))
      .join('\n\n')
  }
  // A visitor's closed handoff may have been taken in the tenant that they were in before they logged in.
  const takers = await userIdsOf(gate, rows, ({ taker }) => taker, rows[0]?.tenant)
  return rows.map((row) => ({
    ...toHandoff(row),
    requester: row.actor,
    ...present({
      takenBy: row.taker,
      takenByUserId: takers(row),
      note: noteOf(row) || undefined
    })
  }))
}

const toStaffHandoff = async (gate: StaffServices, row: HandoffRow): Promise<Handoff> =>
  (await toStaffHandoffs(gate, [row]))[0] as Handoff

export async function listHandoffs(gate: StaffServices, staff: Staff, filter: HandoffFilter): Promise<Page<Handoff>> {
  const page = await listHandoffRows(gate.db, staff.tenant, filter)
  return { ...page, items: await toStaffHandoffs(gate, page.items) }
}

/** The rows of a handoff's chat, if it is of the staff member's tenant. */
export async function loadHandoff(gate: StaffServices, staff: Staff, id: string): Promise<Snapshot> {
  const row = await findHandoff(gate.db, id)
  if (row?.tenant !== staff.tenant) throw notFound('handoff')
  return gate.state.load({ actor: row.actor, session: row.session, action: row.action ?? undefined, handoffs: true })
}

export function requireHandoff({ handoffs }: Rows, id: string): HandoffRow {
  const handoff = handoffs.find((row) => row.id === id)
  if (!handoff) throw notFound('handoff')
  return handoff
}

export async function getHandoff(gate: StaffServices, staff: Staff, id: string): Promise<HandoffState> {
  const snapshot = await loadHandoff(gate, staff, id)
  const handoff = requireHandoff(snapshot, id)
  const { halted = false, closed = false } = snapshot.session?.state ?? {}
  const action = snapshot.find(handoff.action)
  return {
    ...(await toStaffHandoff(gate, handoff)),
    turns: (await findChat(gate.db, staff.tenant, handoff.session))?.turns ?? 0,
    halted,
    chatClosed: closed,
    ...(action && { actionStatus: statusAt(action, gate.now()) })
  }
}

export const alreadyClosed = (): Refusal =>
  new Refusal('not_pending', 'This handoff is already closed.', { reason: 'closed' })

/** Makes a decision on a handoff, unless a colleague has it and the staff member has not said to override that. */
async function decideOn<Result>(
  gate: StaffServices,
  staff: Staff,
  id: string,
  force: boolean | undefined,
  decide: (edit: Edit, handoff: HandoffRow) => Result
): Promise<{ handoff: Handoff; result: Result }> {
  const unlessTaken: Decide<{ result: Result } | undefined> = (edit) => {
    const handoff = requireHandoff(edit, id)
    const isColleagues = handoff.status === 'taken' && handoff.taker !== staff.actor
    return isColleagues && !force ? undefined : { result: decide(edit, handoff) }
  }
  const { result: decided, snapshot } = await gate.state.commit(await loadHandoff(gate, staff, id), unlessTaken)
  const handoff = await toStaffHandoff(gate, requireHandoff(snapshot, id))
  if (decided) return { handoff, ...decided }
  const detail = `This handoff is already taken, by ${handoff.takenByUserId ?? 'a colleague'}.`
  throw new Refusal('not_pending', detail, { reason: 'taken_by_colleague' }).audited({ session: handoff.sessionId })
}

export async function takeHandoff(
  gate: StaffServices,
  staff: Staff,
  id: string,
  { force }: TakeRequest
): Promise<TakenHandoff> {
  const { handoff, result: changed } = await decideOn(gate, staff, id, force, (edit, row) => {
    if (row.status === 'closed') throw alreadyClosed()
    if (row.taker === staff.actor) return false
    moveHandoff(edit, row, 'taken', { operator: staff.actor })
    return true
  })
  return { ...handoff, changed }
}

/** False if the chat was not halted, or is over. */
function resume(edit: Edit, staff: Staff): boolean {
  if (!edit.session?.state.halted || edit.session.state.closed) return false
  edit.updateSession({ halted: undefined, repeat: undefined, refusals: undefined })
  edit.audit({ event: 'resume', decision: 'allowed', operator: staff.actor })
  return true
}

export async function closeHandoff(
  gate: StaffServices,
  staff: Staff,
  id: string,
  request: CloseRequest
): Promise<ClosedHandoff> {
  const { handoff, result } = await decideOn(gate, staff, id, request.force, (edit, row) => {
    if (row.status === 'closed') return { changed: false, resumed: false }
    moveHandoff(edit, row, 'closed', { operator: staff.actor })
    const endsHalt = row.cause === 'session_halted' || activeHandoffs(edit).length === 0
    return { changed: true, resumed: endsHalt && request.resume !== false && resume(edit, staff) }
  })
  // It is closed whatever happens here, and a job does the same.
  if (result.changed) await forgetContacts(gate, id).catch((error: unknown) => gate.report(error, 'handoffs'))
  return { ...handoff, ...result }
}

/** False if it was not halted. */
export async function resumeHalted(gate: StaffServices, staff: Staff, id: string): Promise<boolean> {
  const owner = await findOwner(gate.db, 'sessions', id)
  if (owner?.tenant !== staff.tenant) throw notFound('chat session')
  return gate.state.change({ actor: owner.actor, session: id }, (edit) => {
    if (!edit.session || edit.session.state.closed) throw notFound('open chat session')
    return resume(edit, staff)
  })
}
