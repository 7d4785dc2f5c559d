import { targetsOf } from '../../db/rows.js'
import { scopeOf } from '../actions/consult.js'
import { toAnswer } from '../actions/present.js'
import { release, reserve, reservingMs, reviewReservation } from '../actions/reservations.js'
import { claimAndRun } from '../actions/run.js'
import { timeOrderedId } from '../base/ids.js'
import type { Refusal } from '../base/refusal.js'
import { SECOND } from '../base/time.js'
import { takeAllowance } from '../identity/limiter.js'
import type { Call } from './call.js'
import { type Decided, decideWrite, type Write } from './decide-write.js'
import { targetOf } from './policy.js'
import { answerAgain } from './replay.js'

async function commit(write: Omit<Write, 'running' | 'duration'>): Promise<Decided> {
  const { call, id, body } = write
  const { gate, agent, tool, startedAt, span } = call
  const timed = {
    ...write,
    running: gate.reading.uncounted(agent),
    duration: Math.round(performance.now() - startedAt)
  }
  const plan = { actionId: id, tool, body, principal: body.principal, address: agent.address, startedAt, span }
  const { result, snapshot } = await claimAndRun(
    gate,
    call.snapshot.widen({ targets: targetsOf(write) }),
    plan,
    (edit, claim) => decideWrite(timed, edit, claim)
  )
  call.snapshot = snapshot
  return result
}

/** A correction takes over the reservation of the draft that it corrects. If it fails, that draft keeps its own. */
async function reserveInPlace(
  { gate, tool, snapshot, subject }: Write['call'],
  actionId: string,
  expiresAt: number
): Promise<void> {
  const previous = snapshot.find(subject.actionId ?? null)
  try {
    return await reserve(gate, snapshot, subject, { actionId, expiresAt, previousActionId: previous?.id })
  } catch (error) {
    if (!previous?.facts.reserved || (error as Refusal).code !== 'tool_failed') throw error
    // A tool that does not look at `previousActionId` has taken that reservation for a rival's.
    const earlier = { ...subject, ...scopeOf(tool, previous, snapshot.bodyOf(previous)) }
    await release(earlier).catch((failure: unknown) => gate.report(failure, 'release', tool.name))
    await reserve(gate, snapshot, subject, { actionId, expiresAt }).catch(async (again: unknown) => {
      await reserve(gate, snapshot, earlier, { actionId: previous.id, expiresAt: previous.due ?? 0 }).catch(() => {})
      await reviewReservation(gate, snapshot, earlier, previous.id)
      throw again
    })
  }
}

async function reserveAndCommit(write: Omit<Write, 'running' | 'duration'>, plannedAt: number): Promise<Decided> {
  const { call, id } = write
  const { gate, tool, subject } = call
  const expiresAt = gate.now() + Math.ceil(gate.settings.confirmationTtlSeconds * SECOND)
  let decided: Decided | undefined
  try {
    await reserveInPlace(call, id, expiresAt)
    decided = await commit({ ...write, reserved: { expiresAt, decideBy: plannedAt + reservingMs(tool) } })
    return decided
  } finally {
    if (decided !== 'made') await reviewReservation(gate, call.snapshot, subject, id)
  }
}

/** Makes a write into a draft, or claims and runs it if it needs nobody's agreement. */
export async function propose(given: Call): Promise<void> {
  const call = given as Write['call']
  const { gate, agent, input, cost, proposal } = call
  const { ref, locks, locale, principal } = call.subject
  if (agent.address) await takeAllowance(gate, 'addressWritesPerHour', agent.address)
  const now = gate.now()
  const write = {
    call,
    id: timeOrderedId(now),
    target: targetOf(call, ref),
    locks: locks?.map((lock) => targetOf(call, lock)) ?? null,
    body: {
      input,
      ref: ref as string,
      locks,
      locale,
      principal,
      cost,
      preview: proposal.preview,
      quote: proposal.quote
    }
  }
  let decided = await commit(write)
  if (decided === 'reserve') decided = await gate.tasks.track(reserveAndCommit(write, now))
  const { snapshot } = call
  if (typeof decided === 'object') call.answer = await answerAgain(call, snapshot, decided)
  else if (decided === 'shadowed') call.answer = { status: 'shadowed' }
  else call.answer = toAnswer(snapshot.vault, snapshot.action(write.id), gate.now())
}
