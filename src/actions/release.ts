// The job that gives a reservation up. It is committed before `reserve` is first called, and stays until its action ends.
import { hasSucceeded, isFinal, isWaiting } from '../../db/action-states.js'
import { hasJob } from '../../db/queries/jobs.js'
import type { JobRow } from '../../db/rows.js'
import { SECOND } from '../base/time.js'
import { endAttempt, openRelease, setLent } from '../rules/reservations.js'
import { answer, type Decision } from '../rules/steps.js'
import { type JobHandler, toolJob } from '../state/jobs.js'
import { invoke } from '../tools/invoke.js'
import type { Callback, Tool } from '../tools/tool.js'
import { contextOf, type Scope, scopeOf } from './consult.js'
import { drive } from './drive.js'
import { findAnyAction } from './load.js'
import type { ActionServices } from './services.js'

async function callRelease(scope: Scope): Promise<void> {
  await invoke(scope.tool.release as Callback, contextOf(scope), scope.tool.timeoutMs)
}

/** A correction that never became a draft may have taken this draft's reservation over. If it is lost, the draft ends. */
async function handBack(gate: ActionServices, tool: Tool, actionId: string, correctionId: string): Promise<void> {
  const found = await findAnyAction(gate, actionId)
  if (!found) return
  const { snapshot, action } = found
  const body = snapshot.bodyOf(action)
  const takeBack: Decision = (edit) => {
    setLent(edit, actionId, correctionId, false)
    return answer()
  }
  const decision: Decision = (edit) => {
    const draft = edit.action(actionId)
    if (!isWaiting(edit.statusOf(draft)) || !draft.facts.lentTo?.includes(correctionId)) return answer()
    const reservation = { actionId, expiresAt: draft.due as number, previousActionId: correctionId }
    return { next: 'reserve', reservation, onceReserved: takeBack }
  }
  await drive(
    gate,
    snapshot,
    { actionId, tool, body, principal: body.principal, startedAt: performance.now() },
    decision
  )
}

/** Its draft was never made, or has been erased. */
async function releaseWithoutAction(gate: ActionServices, tool: Tool, job: JobRow): Promise<void> {
  // An action that succeeded takes its job along when it is erased, perhaps just after this run began.
  if (!job.payload || !(await hasJob(gate.db, job))) return
  const { previousActionId, ...scope } = openRelease(gate.keys, job.id, job.payload)
  if (previousActionId) await handBack(gate, tool, previousActionId, job.id)
  await callRelease({ ...scope, tool, actionId: job.id })
}

async function release(gate: ActionServices, tool: Tool, job: JobRow): ReturnType<JobHandler['run']> {
  const { id, actor } = job
  // The draft may still be on its way to the database. Once its attempt has ended, it cannot arrive.
  if (actor && !(await findAnyAction(gate, id)) && (await gate.store.load({ actor })).actor)
    await gate.state.change({ actor }, (edit) => endAttempt(edit, id))
  const found = await findAnyAction(gate, id)
  if (!found) return releaseWithoutAction(gate, tool, job)
  const { snapshot, action } = found
  if (!isFinal(action.status)) return {}
  if (!hasSucceeded(action.status)) await callRelease(scopeOf(tool, action, snapshot.bodyOf(action)))
}

export const releaseHandlers = (gate: ActionServices): JobHandler[] =>
  [...gate.tools.values()]
    .filter((tool) => tool.release)
    .map((tool) => ({
      kind: toolJob('release', tool.name),
      source: 'release',
      // Handing back calls the loader and `reserve` first.
      leaseMs: 3 * tool.timeoutMs + 2 * SECOND,
      run: (job) => release(gate, tool, job)
    }))
