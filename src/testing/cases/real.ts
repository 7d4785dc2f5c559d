// The only checks that change a team's data. Each needs `runForReal`.
import { isDeepStrictEqual } from 'node:util'
import { Later } from '../../tools/later.js'
import { type Answer, type Check, codeOf, describe, expect, type Trial } from '../trial.js'
import { foreseeChanges } from './changes.js'
import { expectValidOutput } from './running.js'

async function declineAndRelease(trial: Trial): Promise<() => Promise<unknown>> {
  const draft = await trial.draft()
  await trial.owner.decline(draft)
  const again = await trial.scene.reservations.get(draft.actionId)?.released(trial.tool.timeoutMs)
  expect(again, 'The draft reserved nothing.')
  return again
}

export const reservationReleased: Check = {
  appliesTo: ({ reserve }, { runForReal }) => reserve && runForReal,
  async run(trial) {
    const { scene } = trial
    scene.real = true
    const releaseAgain = await declineAndRelease(trial)
    await releaseAgain().catch((error: unknown) => {
      scene.errors.push(error)
      throw new Error('`release` threw when nothing was reserved. It is called at least once, and must cope with that.')
    })
    await declineAndRelease(trial).catch((error: Error) => {
      throw new Error(`\`release\` must give the reservation back. After it: ${error.message}`)
    })
  }
}

async function runAndUndo(trial: Trial): Promise<void> {
  const { tool, scene } = trial
  let repeats = true
  let isDeferred = false
  let checkChanges: (() => Promise<void>) | undefined
  const kept = (output: unknown): unknown => (output instanceof Later ? output : tool.filter.declared(output))
  scene.real = true
  scene.alwaysConfirm = Boolean(tool.reserve)
  scene.instead = async (usual) => {
    // If `changes` throws, that is told afterwards, and not taken for a failure of `execute`.
    if (tool.changes) checkChanges = await foreseeChanges(trial).catch((error: Error) => () => Promise.reject(error))
    const output = await usual()
    isDeferred = output instanceof Later
    if (!tool.idempotent) return output
    const first = kept(output)
    const again = await (async () => kept(await usual()))().catch((error: unknown) => error)
    repeats = isDeepStrictEqual(again, first)
    return first
  }
  const answer = await trial.complete()
  if (!isDeferred) {
    // The next case would find it taken.
    if (answer.status === 'refused' && answer.effect !== 'unknown')
      await Promise.allSettled(
        [...scene.reservations.values()].map((reservation) => reservation.released(tool.timeoutMs))
      )
    trial.expectSuccess(answer)
    await expectValidOutput(trial, answer)
  }
  expect(repeats, 'The tool says `idempotent`, but a second call with the same key gave another result.')
  // Its webhook goes to the team's own gate, so here it never ends.
  if (isDeferred) return expect(answer.status === 'accepted', `\`later()\` got ${describe(answer)}.`)
  try {
    await checkChanges?.()
  } finally {
    if (tool.undo) await undo(trial, answer)
  }
}

async function undo(trial: Trial, answer: Answer): Promise<void> {
  const undone = await trial.owner.undo(answer)
  expect(
    undone.status === 'undone' || (trial.scene.undoResult instanceof Later && codeOf(undone) === 'in_progress'),
    `Undoing it got ${describe(undone)}.`
  )
}

export const runsForReal: Check = {
  appliesTo: ({ writes }, { runForReal }) => writes && runForReal,
  run: runAndUndo
}

export const runsForGuest: Check = {
  appliesTo: ({ guests }, { runForReal }) => guests && runForReal,
  async run(trial) {
    await trial.becomeGuest()
    await runAndUndo(trial).catch((error: Error) => {
      throw new Error(`${error.message} A tool with \`guests\` must cope with no \`principal\`.`)
    })
  }
}
