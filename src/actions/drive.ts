// The one path of every write, whether it is direct, confirmed, approved, an undo or a step of a plan: commit a
// decision from `rules/`, and take the step that it names.
import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { isWaiting } from '../../db/action-states.js'
import type { ActionRow } from '../../db/rows.js'
import { asRefusal } from '../audit/refusals.js'
import { Refusal, unavailable } from '../base/refusal.js'
import { Busy } from '../rules/holds.js'
import { abandonReservation, loseReservation } from '../rules/reservations.js'
import { type Answer, answer, type Decision, type Here, type Step } from '../rules/steps.js'
import type { Snapshot } from '../state/snapshot.js'
import type { Committed } from '../state/state.js'
import type { Admission } from '../tools/breaker.js'
import type { Tool } from '../tools/tool.js'
import { BRIEF_WAIT_MS, writeOf } from './load.js'
import type { CommitEnding } from './record.js'
import { dropClaimEventually } from './record-run.js'
import { callReserve } from './reserve.js'
import { findUnfit, run } from './run.js'
import type { ActionServices } from './services.js'
import type { Write } from './write.js'

const MAX_PAUSE_MS = 60

/** Resolves to the last step, which is always an answer, and the rows as they then stand. */
export function drive(
  gate: ActionServices,
  rows: Snapshot,
  write: Write,
  decision: Decision
): Promise<Committed<Answer>> {
  return gate.tasks.track(takeSteps(gate, rows, write, decision))
}

async function takeSteps(
  gate: ActionServices,
  rows: Snapshot,
  write: Write,
  decision: Decision
): Promise<Committed<Answer>> {
  return takeStep(gate, await decide(gate, rows, write, decision), write)
}

async function takeStep(
  gate: ActionServices,
  { result: step, snapshot }: Committed<Step>,
  write: Write
): Promise<Committed<Answer>> {
  switch (step.next) {
    case 'answer':
      return { result: step, snapshot }
    case 'run': {
      const writes = step.actionIds.map((id) => writeFor(gate, snapshot, write, id))
      if (step.afterwards) return runAndGoOn(gate, snapshot, writes, write, step.afterwards)
      return { result: answer(step.actionIds[0]), snapshot: await run(gate, snapshot, writes) }
    }
    case 'check': {
      const writes = step.actionIds.map((id) => writeFor(gate, snapshot, write, id))
      const unfit = await findUnfit(gate, snapshot, writes)
      return takeSteps(gate, snapshot, write, step.onceChecked(unfit)).catch(rejectAsUnderWay(gate))
    }
    case 'reserve':
      return reserveAndGoOn(gate, snapshot, write, step)
  }
}

/** One commit records a step's ending and claims the next step. If the first claim was lost, the plan's job goes on. */
async function runAndGoOn(
  gate: ActionServices,
  rows: Snapshot,
  writes: readonly Write[],
  write: Write,
  afterwards: Decision
): Promise<Committed<Answer>> {
  let next: Step = answer()
  const commit: CommitEnding = async (latest, record) => {
    let ended: ActionRow | undefined
    const { result, snapshot } = await decide(gate, latest, write, (edit, here) => {
      ended = record(edit)
      return ended ? afterwards(edit, here) : answer()
    })
    next = result
    return { result: ended, snapshot }
  }
  const snapshot = await run(gate, rows, writes, commit)
  return takeStep(gate, { result: next, snapshot }, write)
}

/** The write itself, or another step of its plan. */
function writeFor(gate: ActionServices, rows: Snapshot, write: Write, actionId: string): Write {
  const action = actionId === write.actionId ? undefined : rows.find(actionId)
  return action ? writeOf(gate, rows, action, write.owner) : write
}

/** A plan that may have started goes on by itself, so no failure of its request may say that nothing happened. */
const rejectAsUnderWay =
  (gate: ActionServices) =>
  (error: unknown): never => {
    if (asRefusal(gate, error).code === 'outcome_unknown') throw error
    const detail =
      'The gate lost touch with its records, and this plan may be going on. Send the same request again to learn how it stands.'
    throw new Refusal('outcome_unknown', detail).audited()
  }

/** For a decision that may start a plan. A refusal is certain, but a commit that was not answered may have gone through. */
export const unlessLost = <T>(gate: ActionServices, driving: Promise<T>): Promise<T> =>
  driving.catch((error: unknown) => (error instanceof Refusal ? Promise.reject(error) : rejectAsUnderWay(gate)(error)))

/** Commits a decision. While a running write is in its way, it is made again for a short while. */
async function decide(
  gate: ActionServices,
  loaded: Snapshot,
  write: Write,
  decision: Decision
): Promise<Committed<Step>> {
  const { settings, modes, tools, startedAt } = gate
  const { principal, address, operator } = write
  const { id: actor, tenant } = loaded.actor
  const giveUpAt = performance.now() + BRIEF_WAIT_MS
  for (let rows = loaded, pause = 4; ; pause = Math.min(pause * 2, MAX_PAUSE_MS)) {
    // The breaker is asked once for each tool, since asking may take its one probe.
    const admissions = new Map<Tool, Admission>()
    const obstacleTo = (tool: Tool): Refusal | undefined => {
      if (gate.tasks.closing) return unavailable('closing', 'This instance is shutting down.')
      if (!operator && !admissions.has(tool))
        admissions.set(tool, gate.breaker.admit({ tenant, tool: tool.name, principal, address }))
      return admissions.get(tool)?.refusal
    }
    const giveBack = (): void => admissions.forEach((admission) => admission.giveBack())
    const here: Here = { settings, modes, tools, startedAt, token: randomUUID().slice(-12), obstacleTo }
    try {
      const committed = await gate.state.commit(rows, (edit) => decision(edit, here))
      if (committed.result.next !== 'run') giveBack()
      return committed
    } catch (error) {
      giveBack()
      if (!(error instanceof Refusal)) dropClaimEventually(gate, actor, write.actionId, here.token)
      if (!(error instanceof Busy) || performance.now() >= giveUpAt) throw error
    }
    await sleep(pause * (0.5 + Math.random()))
    rows = await gate.state.load(rows.request)
  }
}

/** Unless a waiting action comes of it, the reservation is left to its release job, however this ends. */
async function reserveAndGoOn(
  gate: ActionServices,
  rows: Snapshot,
  write: Write,
  { reservation, onceReserved }: Step & { next: 'reserve' }
): Promise<Committed<Answer>> {
  const { actionId } = reservation
  const reserved = write.subject ? write : writeFor(gate, rows, write, actionId)
  const reserving = { tool: reserved.tool as Tool, body: reserved.body }
  // If this commit fails, the job comes due by itself.
  const abandon = (wasRefused = false): Promise<unknown> =>
    gate.state
      .commit(rows, (edit) => abandonReservation(edit, reserving, reservation, { request: write.actionId, wasRefused }))
      .catch((error: unknown) => asRefusal(gate, error))
  try {
    await callReserve(gate, reserved, rows, reservation, abandon)
  } catch (error) {
    const wasRefused = error instanceof Refusal && !error.isFree
    await abandon(wasRefused)
    const isRenewal = rows.find(actionId) !== undefined
    if (!wasRefused || !isRenewal) throw error
    const { snapshot } = await gate.state.commit(rows, (edit) => loseReservation(edit, actionId))
    return { result: answer(actionId), snapshot }
  }
  let done: Committed<Answer> | undefined
  try {
    done = await takeSteps(gate, rows, write, onceReserved)
    return done
  } finally {
    const action = done?.snapshot.find(actionId)
    if (!action || !isWaiting(action.status)) await abandon()
  }
}
