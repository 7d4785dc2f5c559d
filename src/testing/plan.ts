import { ensure, ensureKnown, explaining, isRecord } from '../base/checks.js'
import { type Principal, toPrincipal } from '../base/principal.js'
import type { SharedSchemas } from '../base/schema.js'
import { buildCatalogue } from '../tools/catalogue.js'
import type { ToolDefinition } from '../tools/define.js'
import { Later } from '../tools/later.js'
import type { Tool } from '../tools/tool.js'
import { anotherTenant, anotherUser, noLogin, noRole, rightRemoved } from './cases/access.js'
import {
  parametersChanged,
  previewShowsAll,
  repeatedRequest,
  targetChanged,
  unknownParameter
} from './cases/binding.js'
import { rowsOfAnotherUser } from './cases/lists.js'
import { extraOutput, manipulatedOutput } from './cases/output.js'
import { reservationReleased, runsForGuest, runsForReal } from './cases/real.js'
import { rulesTriggered } from './cases/rules.js'
import { countLimit, exampleWorks, systemDown, timeLimit } from './cases/running.js'
import { reservationTakenOver } from './cases/takeover.js'
import type { Example } from './types.js'

export interface MatrixOptions {
  tools: readonly ToolDefinition[]
  /** One example or several for every tool, by its name. */
  examples: Readonly<Record<string, Example | readonly Example[]>>
  /** `app.getSchemas()`, if a tool has a `$ref` to one of them. */
  schemas?: SharedSchemas
}

export interface PlannedCase {
  name: string
  tool: Tool
  example: Example
  otherUsers: Principal[]
  examples: Example[]
  check: CheckName
}

const REAL_CHECKS = {
  'reservation is released': reservationReleased,
  'reservation is taken over': reservationTakenOver,
  'runs for real': runsForReal,
  'runs for real as a guest': runsForGuest
}
export const CHECKS = {
  'the example works': exampleWorks,
  'every rule is triggered': rulesTriggered,
  'no login': noLogin,
  'no role': noRole,
  'object of another user': anotherUser,
  'object of another tenant': anotherTenant,
  'rows of another user': rowsOfAnotherUser,
  'unknown parameter': unknownParameter,
  'preview shows every parameter': previewShowsAll,
  'parameters changed after confirmation': parametersChanged,
  'target changed after the draft': targetChanged,
  'repeated request': repeatedRequest,
  'extra output': extraOutput,
  'manipulated output': manipulatedOutput,
  'count limit passed': countLimit,
  'time limit passed': timeLimit,
  'target system down': systemDown,
  'right removed at the last moment': rightRemoved,
  ...REAL_CHECKS
}
export type CheckName = keyof typeof CHECKS
const CHECK_NAMES = Object.keys(CHECKS) as CheckName[]

const EXAMPLE_FIELDS = [
  'as',
  'input',
  'output',
  'notOwned',
  'changed',
  'triggers',
  'unshown',
  'unforeseen',
  'runForReal',
  'skip'
]

function checkExample(tool: Tool, example: Example): Example {
  ensureKnown(example, EXAMPLE_FIELDS)
  ensureKnown(example.skip ?? {}, CHECK_NAMES, 'skip.')
  const { as, ...rest } = example as Example
  const ids = tool.rules.book?.rules.map(({ id }) => id) ?? []
  for (const id of Object.keys(rest.triggers ?? {}))
    ensure(ids.includes(id), `\`triggers.${id}\` names no rule of this tool.`)
  ensure(as || tool.risk === 'public', 'it needs `as`: the user who owns what the input names.')
  ensure(!(rest.output instanceof Later), '`output` must be what `complete` gets in the end, not `later()`.')
  return { ...rest, ...(as && { as: toPrincipal(as) }) }
}

const isSameUser = (a: Principal, b: Principal | undefined): boolean =>
  a.userId === b?.userId && a.tenantId === b.tenantId

/** Every check that applies, for every example. A tool without an example is an error: it would pass unseen. */
export function planCases({ tools, examples, schemas }: MatrixOptions): PlannedCase[] {
  const catalogue = buildCatalogue(tools, schemas)
  ensure(isRecord(examples), '`examples` must hold a valid call for each tool, by its name.')
  for (const name of Object.keys(examples)) ensure(catalogue.has(name), `\`examples.${name}\` names no tool.`)
  const cases = [...catalogue.values()].flatMap((tool) => {
    if (tool.builtIn) return []
    const given = Object.hasOwn(examples, tool.name) ? ([examples[tool.name]].flat() as Example[]) : []
    ensure(given.length > 0, `\`examples.${tool.name}\` is missing. Every tool needs a valid call.`)
    const labelOf = (index: number): string => (given.length > 1 ? `${tool.name} #${index + 1}` : tool.name)
    const checked = given.map((example, index) =>
      explaining(`the example of ${labelOf(index)}`, () => checkExample(tool, example))
    )
    return checked.flatMap((example, index) => {
      const otherUsers = checked.flatMap(({ as }) => (as && !isSameUser(as, example.as) ? [as] : []))
      const checks = CHECK_NAMES.filter((check) => {
        const { appliesTo } = CHECKS[check]
        return !appliesTo || appliesTo(tool, example, otherUsers, checked)
      })
      return checks.map((check) => ({
        name: `${labelOf(index)}: ${check}`,
        tool,
        example,
        otherUsers,
        examples: checked,
        check
      }))
    })
  })
  // Real writes change the data that the other examples rely on.
  return cases.sort((a, b) => Number(a.check in REAL_CHECKS) - Number(b.check in REAL_CHECKS))
}
