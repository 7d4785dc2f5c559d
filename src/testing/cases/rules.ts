import type { Tool } from '../../tools/tool.js'
import { type Check, describe, expect } from '../trial.js'
import type { Example } from '../types.js'

const idsOf = ({ rules }: Tool): string[] => rules.book?.rules.map(({ id }) => id) ?? []

/** A rule that never applies may be misspelt, or hidden behind an earlier one, and no other check would notice. */
export const rulesTriggered: Check = {
  appliesTo: (tool, example, _otherUsers, [first]) => tool.rules.book && example === first,
  async run(trial) {
    const { tool, scene } = trial
    const covered = new Set<string>()
    async function propose({ as, input }: Example, changes?: object): ReturnType<typeof trial.propose> {
      scene.startOver()
      scene.triggered.clear()
      const chat = await trial.logIn(as).openChat(as ? {} : { anonymous: true })
      const answer = await chat.call(tool.name, { ...input, ...changes })
      for (const id of scene.triggered) covered.add(id)
      return answer
    }
    for (const example of trial.examples) {
      await propose(example)
      if (tool.guests) await propose({ input: example.input ?? {} })
      for (const [id, changes] of Object.entries(example.triggers ?? {})) {
        if (typeof changes === 'string') covered.add(id)
        else {
          const answer = await propose(example, changes)
          expect(
            scene.triggered.has(id),
            `\`triggers.${id}\` did not trigger that rule. The answer was ${describe(answer)}.`
          )
        }
      }
    }
    const missed = idsOf(tool).filter((id) => !covered.has(id))
    expect(
      missed.length === 0,
      `No example triggers ${missed.map((id) => `"${id}"`).join(', ')}. In \`triggers\`, give each the changes to ` +
        'the input that do, or the reason why none can.'
    )
  }
}
