// The check that a reservation passes from one action to another. It calls the tool's own callbacks, not the gate.
import { randomUUID } from 'node:crypto'
import type { Target } from '../../tools/define.js'
import { copy } from '../../tools/input.js'
import { invoke } from '../../tools/invoke.js'
import type { Callback } from '../../tools/tool.js'
import { type Check, expect, type Trial } from '../trial.js'

const OWN_ID =
  '`reserve` refused the action that already holds the reservation. A retry calls it again with the same `actionId`, so it must succeed when the present holder is `actionId`.'
const PREVIOUS_ID =
  '`reserve` refused to take a reservation over from `previousActionId`. A corrected draft needs that, so it must succeed when the present holder is `previousActionId`, and store `actionId` as the new holder.'
const LEFT_FREE =
  'After a takeover, releasing the earlier action let a rival reserve. `reserve` must store `actionId` as the new holder, and `release` must free only what its own `actionId` holds.'

interface Callbacks {
  reserve(actionId: string, previousActionId?: string): Promise<void>
  release(actionId: string): Promise<unknown>
}

/** The tool's `reserve` and `release` for the example, which can be called in the name of any action. */
async function callbacksOf(trial: Trial): Promise<Callbacks> {
  const { tool, scene } = trial
  // This draft reserves nothing. It shows the context that the tool is given.
  await trial.draft()
  expect(scene.reserveContext, 'The draft did not call `reserve`.')
  const { target: drafted, expiresAt, input, ...usual } = scene.reserveContext
  const call = (callback: unknown, context: object): Promise<unknown> =>
    invoke(callback as Callback, { ...usual, input: copy(input), ...context }, tool.timeoutMs)

  /** Loaded anew each time, because `reserve` may read the present holder from it. */
  async function loadTarget(actionId: string): Promise<unknown> {
    if (typeof tool.target !== 'function') return drafted
    const loaded = (await call(tool.target, { actionId })) as Target<unknown> | null | undefined
    expect(loaded, '`target` found nothing while it was reserved.')
    return loaded.data
  }

  return {
    async reserve(actionId, previousActionId) {
      const target = await loadTarget(previousActionId ?? actionId)
      await call(tool.reserve, { target, expiresAt, actionId, previousActionId })
    },
    release: (actionId) => call(tool.release, { actionId })
  }
}

export const reservationTakenOver: Check = {
  appliesTo: ({ reserve }, { runForReal }) => reserve && runForReal,
  async run(trial) {
    const tool = await callbacksOf(trial)
    const [first, lost, correction, rival] = [randomUUID(), randomUUID(), randomUUID(), randomUUID()]
    const mustReserve = (otherwise: string, actionId: string, previousActionId?: string): Promise<void> =>
      tool.reserve(actionId, previousActionId).catch((error: unknown) => {
        trial.scene.errors.push(error)
        throw new Error(otherwise)
      })
    const keepsRivalOut = (): Promise<boolean> =>
      tool.reserve(rival).then(
        () => tool.release(rival).then(() => false),
        () => true
      )

    try {
      await mustReserve('`reserve` refused the example, which must name something that is free.', first)
      await mustReserve(OWN_ID, first)
      // Where there is room for several, as in a class, a rival's success shows nothing.
      const isExclusive = await keepsRivalOut()

      // A correction is lost, and hands the reservation back.
      await mustReserve(PREVIOUS_ID, lost, first)
      await mustReserve(PREVIOUS_ID, first, lost)
      await tool.release(lost)

      // A correction that is sent twice stands, and the draft that it replaces is released.
      await mustReserve(PREVIOUS_ID, correction, first)
      await mustReserve(OWN_ID, correction, first)
      await tool.release(first)
      expect(!isExclusive || (await keepsRivalOut()), LEFT_FREE)
    } finally {
      // The next case would find it taken. A `release` that throws fails a check of its own.
      for (const actionId of [first, lost, correction]) await tool.release(actionId).catch(() => {})
    }
  }
}
