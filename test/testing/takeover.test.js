// The kit's check that `reserve` accepts its own id and `previousActionId` as the present holder.
import { Type } from '@sinclair/typebox'
import { anyone, defineTool, ToolError } from 'fastify-toolgate'
import { toolMatrix } from 'fastify-toolgate/testing'
import t from 'tap'

const OWN_ID = /must succeed when the present holder is `actionId`/
const PREVIOUS_ID = /must succeed when the present holder is `previousActionId`/
const LEFT_FREE = /must store `actionId` as the new holder, and `release` must free only/

const both = ({ actionId, previousActionId }) => [actionId, previousActionId]

/** It reads the holders from its `target`, so a target that the kit did not load anew would hide its fault. */
function room({ places = 1, own = both, moves = true, release } = {}) {
  const holders = new Set()
  const callbacks = {
    target: () => ({ ref: 'room:1', ownerId: anyone, data: { holders: [...holders] } }),
    reserve(context) {
      const { target, actionId, previousActionId } = context
      const others = target.holders.filter((holder) => !own(context).includes(holder))
      if (others.length >= places) throw new ToolError('taken', 'The room is taken.')
      if (!moves && holders.size > 0) return
      holders.delete(previousActionId)
      holders.add(actionId)
    },
    release: ({ actionId }) => (release ? release(holders) : holders.delete(actionId))
  }
  return { holders, callbacks }
}

const ROOMS = {
  single: [room()],
  shared: [room({ places: 3 })],
  onlyWhenFree: [room({ own: () => [] }), OWN_ID],
  ignoresOwnId: [room({ own: ({ previousActionId }) => [previousActionId] }), OWN_ID],
  ignoresOwnIdInCorrection: [room({ own: ({ actionId, previousActionId }) => [previousActionId ?? actionId] }), OWN_ID],
  ignoresPreviousId: [room({ own: ({ actionId }) => [actionId] }), PREVIOUS_ID],
  keepsOldHolder: [room({ moves: false }), LEFT_FREE],
  releasesAnybody: [room({ release: (holders) => holders.clear() }), LEFT_FREE]
}

const tools = Object.entries(ROOMS).map(([name, [{ callbacks }]]) =>
  defineTool({
    name,
    version: '1',
    description: 'Book the room.',
    risk: 'critical',
    input: Type.Object({}),
    output: Type.Object({}),
    preview: () => ({ title: 'Book the room' }),
    execute: () => ({}),
    ...callbacks
  })
)
const example = { as: { userId: '7' }, output: {}, runForReal: true }
const matrix = toolMatrix({ tools, examples: Object.fromEntries(tools.map(({ name }) => [name, example])) })
t.teardown(matrix.close)

for (const [name, [{ holders }, message]] of Object.entries(ROOMS)) {
  t.test(`${name} ${message ? 'fails with the remedy' : 'passes'}, and nothing stays reserved`, async (t) => {
    const { run } = matrix.cases.find((found) => found.name === `${name}: reservation is taken over`)
    await (message ? t.rejects(run(), { message }) : t.resolves(run()))
    t.equal(holders.size, 0)
  })
}
