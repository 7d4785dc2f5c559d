// Holds a tool's `changes` against what its `execute` really does to the target.
import { inspect } from 'node:util'
import type { Target } from '../../tools/define.js'
import { invoke } from '../../tools/invoke.js'
import type { Callback } from '../../tools/tool.js'
import { expect, type Trial } from '../trial.js'

/** Each field as a text, so that it stays as it was even if `execute` changes the object itself. */
const fieldsOf = (data: unknown): Map<string, string> =>
  new Map(
    Object.entries(data ?? {}).map(([name, value]) => [
      name,
      inspect(value, { depth: null, sorted: true, breakLength: Infinity, maxArrayLength: null, maxStringLength: null })
    ])
  )

/** Call it just before the real `execute`. Resolves to the check, for when the write has succeeded. */
export async function foreseeChanges({ tool, scene, example }: Trial): Promise<() => Promise<void>> {
  const { tx, idempotencyKey, ...context } = scene.executeContext ?? {}
  const call = (callback: unknown): Promise<unknown> => invoke(callback as Callback, { ...context }, tool.timeoutMs)
  const before = fieldsOf(context.target)
  const promised = fieldsOf(await call(tool.changes))
  return async () => {
    const loaded = (await call(tool.target)) as Target<unknown> | null | undefined
    expect(loaded, 'The tool has `changes`, but its target was gone after `execute`. No draft can build on it.')
    const after = fieldsOf(loaded.data)
    for (const [name, value] of promised)
      expect(
        after.get(name) === value,
        `\`changes\` says that \`${name}\` becomes ${value}, but after \`execute\` it is ${after.get(name)}.`
      )
    for (const name of new Set([...before.keys(), ...after.keys()]))
      expect(
        promised.has(name) || before.get(name) === after.get(name) || example.unforeseen?.includes(name),
        `\`execute\` changed \`${name}\`, and \`changes\` leaves it out. Add it or, if no rule or preview reads it, list it in the example's \`unforeseen\`.`
      )
  }
}
