// A reservation is a tool's own hold on something while a draft waits. Its release is a job that commits before
// `reserve` is first called, and that stays until the action has ended, so no crash can leave a reservation behind.
import { hasSucceeded, isFinal } from '../../db/action-states.js'
import { hasJob } from '../../db/queries/jobs.js'
import type { ActionRow } from '../../db/rows.js'
import { asRefusal } from '../audit/refusals.js'
import { Refusal } from '../base/refusal.js'
import { SECOND } from '../base/time.js'
import { lapse } from '../rules/status.js'
import type { Edit } from '../state/edit.js'
import { type JobHandler, toolJob } from '../state/jobs.js'
import type { Snapshot } from '../state/snapshot.js'
import { invoke, TimedOut } from '../tools/invoke.js'
import type { Callback, Tool } from '../tools/tool.js'
import { contextOf, loadOwnTarget, type Scope, type Subject, scopeOf, toToolRefusal } from './consult.js'
import { findAnyAction } from './load.js'
import type { ActionServices } from './services.js'

/** Not the user's own key: a reservation is released even after their erasure. */
const SALT = 'release'

/** The longest from a release job to its draft. Within it, `reserve` and `release` may be called four times in all. */
export const reservingMs = (tool: Tool): number => 4 * tool.timeoutMs + SECOND

export function planRelease(
  edit: Edit,
  { tool, input, principal, tenant, locale }: Scope,
  id: string,
  inMs = reservingMs(tool)
): void {
  const payload = { sealed: edit.keys.vault(SALT).seal({ input, principal, tenant, locale }, id) }
  edit.addJob(toolJob('release', tool.name), id, { payload, due: edit.now + inMs })
}

/** Has the job look at the action again, now. If this fails, the job comes due by itself. */
export async function reviewReservation(
  gate: ActionServices,
  snapshot: Snapshot,
  scope: Scope,
  id: string
): Promise<void> {
  const review = (edit: Edit): void => planRelease(edit, scope, id, 0)
  await gate.state.commit(snapshot, review).catch((error: unknown) => asRefusal(gate, error))
}

interface Reservation {
  actionId: string
  expiresAt: number
  /** The draft whose reservation this one takes over. */
  previousActionId?: string | undefined
}

/** Throws a refusal if the tool says no, or fails. */
export async function reserve(
  gate: ActionServices,
  snapshot: Snapshot,
  subject: Subject,
  reservation: Reservation
): Promise<void> {
  const { tool } = subject
  const context = { ...contextOf(subject), ...reservation, expiresAt: new Date(reservation.expiresAt) }
  try {
    await invoke(tool.reserve as Callback, context, tool.timeoutMs)
  } catch (error) {
    // It may still reserve, after the release that its failure leads to.
    const review = (): Promise<void> => reviewReservation(gate, snapshot, subject, reservation.actionId)
    if (error instanceof TimedOut) error.late.then(review, review)
    throw toToolRefusal(gate, tool, 'reserve', error)
  }
}

/** A reservation has to last the wait for approval too. If the tool can no longer keep it, the draft is stale. */
export async function prolongReservation(
  gate: ActionServices,
  snapshot: Snapshot,
  draft: ActionRow,
  tool: Tool,
  expiresAt: number
): Promise<Snapshot> {
  const scope = scopeOf(tool, draft, snapshot.bodyOf(draft))
  try {
    await reserve(gate, snapshot, await loadOwnTarget(gate, scope), { actionId: draft.id, expiresAt })
    return snapshot
  } catch (error) {
    if (!(error instanceof Refusal) || error.isFree) throw error
    const { snapshot: after } = await gate.state.commit(snapshot, (edit) => {
      const action = edit.action(draft.id)
      if (action.status === 'needs_confirmation') lapse(edit, action, 'stale', 'reservation_lost')
    })
    return after
  } finally {
    // The draft may have ended, and been released, while this ran.
    await reviewReservation(gate, snapshot, scope, draft.id)
  }
}

export const release = (scope: Scope): Promise<unknown> =>
  invoke(scope.tool.release as Callback, contextOf(scope), scope.tool.timeoutMs)

export function releaseHandlers(gate: ActionServices): JobHandler[] {
  const handlerFor = (tool: Tool): JobHandler => ({
    kind: toolJob('release', tool.name),
    source: 'release',
    leaseMs: tool.timeoutMs + 2 * SECOND,
    async run(job) {
      const { id, actor, payload } = job
      // The draft may still be on its way to the database. After a new version, it finds that its time is up.
      if (actor && !(await findAnyAction(gate, id))) await outdate(gate, actor)
      const found = await findAnyAction(gate, id)
      if (!found) {
        // An action that succeeded takes its job along when it is erased, perhaps just after this run began.
        if (!(await hasJob(gate.db, job))) return undefined
        const scope = payload && gate.keys.vault(SALT).open<Scope>((payload as { sealed: string }).sealed, id)
        if (scope) await release({ ...(scope as Scope), tool, actionId: id })
        return undefined
      }
      const { snapshot, action } = found
      if (!isFinal(action.status)) return {}
      if (!hasSucceeded(action.status)) await release(scopeOf(tool, action, snapshot.bodyOf(action)))
    }
  })
  return [...gate.tools.values()].filter((tool) => tool.release).map(handlerFor)
}

async function outdate({ state, store }: ActionServices, actor: string): Promise<void> {
  if ((await store.load({ actor })).actor) await state.change({ actor }, (edit) => edit.updateActor({}))
}
