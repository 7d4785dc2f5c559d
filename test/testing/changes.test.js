// The kit holds `changes` against what `execute` really does.
import { Type } from '@sinclair/typebox'
import { defineTool } from 'fastify-toolgate'
import { toolMatrix } from 'fastify-toolgate/testing'
import t from 'tap'

const right = ({ input, target }) => ({ cabin: input.cabin, bags: [...target.bags, 'free'] })
const CASES = {
  right: [right, ['updatedAt']],
  wrongValue: [
    (context) => ({ ...right(context), cabin: 'first' }),
    ['updatedAt'],
    /`cabin` becomes 'first', but after `execute` it is 'business'/
  ],
  leavesOut: [
    ({ input }) => ({ cabin: input.cabin }),
    ['updatedAt'],
    /`execute` changed `bags`, and `changes` leaves it out/
  ],
  unlisted: [right, undefined, /`execute` changed `updatedAt`/],
  broken: [({ target }) => target.seat.number, undefined, /reading 'number'/]
}

const trips = {}
const tools = Object.entries(CASES).map(([name, [changes]]) => {
  const trip = (trips[name] = { cabin: 'economy', bags: [], updatedAt: 0 })
  return defineTool({
    name,
    version: '1',
    description: 'Change the cabin.',
    risk: 'reversible',
    input: Type.Object({ cabin: Type.String() }),
    output: Type.Object({}),
    target: () => ({ ref: 'trip:1', ownerId: '7', data: trip }),
    preview: ({ input }) => ({ title: `Fly ${input.cabin}` }),
    changes,
    execute({ input, target }) {
      target.bags.push('free')
      return Object.assign(target, input, { updatedAt: 1 })
    },
    undo: ({ target }) => Object.assign(target, { cabin: 'economy' })
  })
})
const example = { as: { userId: '7' }, input: { cabin: 'business' }, output: {}, runForReal: true }
const examples = Object.fromEntries(
  Object.entries(CASES).map(([name, [, unforeseen]]) => [name, { ...example, unforeseen }])
)
const matrix = toolMatrix({ tools, examples })
t.teardown(matrix.close)

for (const [name, [, , message]] of Object.entries(CASES)) {
  t.test(`${name} ${message ? 'fails with the cause' : 'passes'}, and is undone`, async (t) => {
    const { run } = matrix.cases.find((found) => found.name === `${name}: runs for real`)
    await (message ? t.rejects(run(), { message }) : t.resolves(run()))
    t.equal(trips[name].cabin, 'economy')
  })
}
