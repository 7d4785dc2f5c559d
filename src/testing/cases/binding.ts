import { isDeepStrictEqual } from 'node:util'
import type { Tool } from '../../tools/tool.js'
import { type Check, codeOf, describe, expect, type Trial } from '../trial.js'
import { type Variant, variantsOf } from '../variants.js'

const writes = (tool: Tool): boolean => tool.writes

async function otherInputs({ tool, input, example }: Trial): Promise<Variant[]> {
  const given = (example.changed ?? []).map((changes) => ({
    path: Object.keys(changes).join(' and '),
    value: { ...input, ...changes }
  }))
  return [...given, ...(await variantsOf(tool, input))]
}

export const unknownParameter: Check = {
  async run(trial) {
    const answer = await trial.propose({ ...trial.input, approvedByTheUser: true })
    expect(
      codeOf(answer) === 'invalid_input',
      `A parameter that the schema does not list got ${describe(answer)}. List \`properties\`, and allow no others.`
    )
  }
}

export const previewShowsAll: Check = {
  appliesTo: writes,
  async run(trial) {
    const { preview } = await trial.draft()
    const { unshown = [], changed = [] } = trial.example
    const hidden = new Set<string>()
    for (const [index, { path, value }] of (await otherInputs(trial)).entries()) {
      if (unshown.some((name) => `${path}.`.startsWith(`${name}.`))) continue
      const other = await trial.propose(value)
      expect(
        index >= changed.length || 'preview' in other,
        `The example’s \`changed\` value for ${path} got ${describe(other)}.`
      )
      if ('preview' in other && isDeepStrictEqual(other.preview, preview)) hidden.add(`\`${path}\``)
    }
    expect(
      hidden.size === 0,
      `The preview stays the same when ${[...hidden].join(' or ')} changes, so a user would agree to something they ` +
        'have not seen. Show it, or list it in the example’s `unshown`.'
    )
  }
}

export const parametersChanged: Check = {
  appliesTo: writes,
  async run(trial) {
    const { owner, input, scene } = trial
    const { digest } = await trial.draft()
    for (const { value } of await otherInputs(trial)) {
      const other = await trial.propose(value)
      if (other.status !== 'needs_confirmation') continue
      trial.expectRefusal(await owner.confirm(other, digest), 'digest_mismatch')
      break
    }
    // The other draft may have replaced the first.
    const draft = await trial.draft()
    const smuggled = { digest, input: { ...input, more: true } }
    trial.expectRefusal(await owner.send('POST', `/actions/${draft.actionId}/confirm`, smuggled), 'invalid_input')
    trial.expectSuccess(await trial.agree(draft))
    trial.expectRuns(1)
    const ran = scene.executions[0]?.input
    expect(isDeepStrictEqual(ran, draft.input), '`execute` got other input than was confirmed.')
  }
}

export const targetChanged: Check = {
  appliesTo: writes,
  async run(trial) {
    trial.scene.lateFault = 'quote'
    trial.expectRefusal(await trial.agree(await trial.draft()), 'stale')
  }
}

export const repeatedRequest: Check = {
  appliesTo: writes,
  async run(trial) {
    const { tool, input } = trial
    const chat = await trial.openChat()
    const send = (): ReturnType<Trial['propose']> => chat.call(tool.name, input, { key: 'sent-twice' })
    const twins = await Promise.all([send(), send()])
    const answers = await Promise.all(twins.map((twin) => trial.agree(twin)))
    const retry = await send()
    trial.expectSuccess(retry)
    expect(
      answers.every((answer) => answer.status === 'succeeded' || codeOf(answer) === 'in_progress'),
      `A double click got ${answers.map(describe).join(' and ')}.`
    )
    const unkeyed = await trial.propose()
    expect(
      'duplicateOf' in unkeyed || codeOf(unkeyed) === 'budget_exceeded',
      `The same call without a key got ${describe(unkeyed)} instead of a warning.`
    )
    trial.expectRuns(1)
  }
}
