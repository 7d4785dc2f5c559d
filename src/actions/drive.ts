// The one path of every write, whether it is direct, confirmed, approved or an undo: commit a decision from `rules/`,
// and take the step that it names.
import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { isWaiting } from '../../db/action-states.js'
import { asRefusal } from '../audit/refusals.js'
import { Refusal, unavailable } from '../base/refusal.js'
import { Busy } from '../rules/holds.js'
import { abandonReservation, loseReservation } from '../rules/reservations.js'
import { type Answer, answer, type Decision, type Here, type Step } from '../rules/steps.js'
import type { Snapshot } from '../state/snapshot.js'
import type { Committed } from '../state/state.js'
import type { Tool } from '../tools/tool.js'
import { BRIEF_WAIT_MS } from './load.js'
import { dropClaimEventually } from './record-run.js'
import { callReserve } from './reserve.js'
import { run } from './run.js'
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
  const { result: step, snapshot } = await decide(gate, rows, write, decision)
  switch (step.next) {
    case 'answer':
      return { result: step, snapshot }
    case 'run':
      return { result: answer(step.actionId), snapshot: await run(gate, snapshot, write) }
    case 'reserve':
      return reserveAndGoOn(gate, snapshot, write, step)
  }
}

/** Commits a decision. While a running write is in its way, it is made again for a short while. */
async function decide(
  gate: ActionServices,
  loaded: Snapshot,
  write: Write,
  decision: Decision
): Promise<Committed<Step>> {
  const { settings, modes, startedAt } = gate
  const { tool, principal, address, operator } = write
  const { id: actor, tenant } = loaded.actor
  const giveUpAt = performance.now() + BRIEF_WAIT_MS
  for (let rows = loaded, pause = 4; ; pause = Math.min(pause * 2, MAX_PAUSE_MS)) {
    const admission =
      tool && !operator ? gate.breaker.admit({ tenant, tool: tool.name, principal, address }) : undefined
    const obstacle = gate.tasks.closing ? unavailable('closing', 'This instance is shutting down.') : admission?.refusal
    const here: Here = { settings, modes, startedAt, token: randomUUID().slice(-12), obstacle }
    try {
      const committed = await gate.state.commit(rows, (edit) => decision(edit, here))
      if (committed.result.next !== 'run') admission?.giveBack()
      return committed
    } catch (error) {
      admission?.giveBack()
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
  const reserving = { tool: write.tool as Tool, body: write.body }
  const { actionId } = reservation
  // If this commit fails, the job comes due by itself.
  const abandon = (wasRefused = false): Promise<unknown> =>
    gate.state
      .commit(rows, (edit) => abandonReservation(edit, reserving, reservation, wasRefused))
      .catch((error: unknown) => asRefusal(gate, error))
  try {
    await callReserve(gate, write, rows, reservation, abandon)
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
