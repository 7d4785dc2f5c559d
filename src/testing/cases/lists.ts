import { isDeepStrictEqual } from 'node:util'
import { isRecord } from '../../base/checks.js'
import { type Answer, type Check, expect } from '../trial.js'

/** The items of the outermost lists. */
const rowsOf = (value: unknown): unknown[] =>
  Array.isArray(value) ? value : isRecord(value) ? Object.values(value).flatMap(rowsOf) : []

const outputOf = (answer: Answer): unknown => ('output' in answer ? answer.output : undefined)

/** The gate compares no owner for such a tool, so only its own query keeps users apart. */
export const rowsOfAnotherUser: Check = {
  appliesTo: ({ target, writes }, _example, otherUsers) => target === 'self' && !writes && otherUsers.length > 0,
  async run(trial) {
    const answer = await trial.propose()
    trial.expectSuccess(answer)
    const own = outputOf(answer)
    for (const other of trial.otherUsers) {
      const theirs = outputOf(await (await trial.logIn(other).openChat()).call(trial.tool.name, trial.input))
      const shared = rowsOf(theirs).filter((row) => rowsOf(own).some((mine) => isDeepStrictEqual(mine, row)))
      // Two users may rightly have a word or a number in common, such as a currency.
      expect(
        !shared.some(isRecord) && !(shared.length > 0 && isDeepStrictEqual(own, theirs)),
        `${trial.example.as?.userId} and ${other.userId} got the same rows. With \`target: 'self'\`, \`execute\` must ` +
          'select by `principal`. If they rightly share them, `skip` this check.'
      )
    }
  }
}
