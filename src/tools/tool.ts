import { createHash } from 'node:crypto'
import { explaining } from '../base/checks.js'
import { type Schema, type SharedSchemas, subschemas } from '../base/schema.js'
import type { Risk } from '../contract/common.js'
import { checkDefinition } from './check-definition.js'
import { type CopiesExample, exampleDetector } from './copied-example.js'
import { type AnyRule, type ToolDefinition, type ToolFields, type ToolLimits, UNTRUSTED } from './define.js'
import { canonical } from './input.js'
import { OutputFilter } from './output.js'
import { inputReader, type ReadInput } from './read-input.js'
import { compileRules, describeForModel, kindOf, type ToolRules } from './rules.js'
import { prepareInput, prepareOutput } from './schemas.js'
import { hasStatusField } from './statuses.js'

/** A team's callback. Its context was typed by `defineTool`; what it returns is checked, never trusted. */
export type Callback = (context: never) => unknown

type Fields = ToolFields<Risk, object, object, unknown, unknown, unknown, unknown, unknown, boolean>
type Untyped<Field> = Field extends Callback ? Callback : Field

/** The four kinds of definition as one shape. */
export type Definition = { [Name in keyof Fields]: Name extends 'rules' ? readonly AnyRule[] : Untyped<Fields[Name]> }

/** A checked definition, with its defaults and closed schemas. */
export interface Tool extends Omit<Definition, 'rules' | 'authorize' | 'confirm' | 'stepUp' | 'approval'> {
  /** For the model: the team's description, and the rules that it may know. */
  description: string
  ownDescription: string
  rules: ToolRules
  input: Schema
  output: Schema
  policyVersion: string
  /** The team has set `policyVersion` itself. */
  namesPolicy: boolean
  /** One of the gate's own. Every chat has it, in every mode and past its budget, and it stands for no target system. */
  builtIn: boolean
  limits: ToolLimits
  timeoutMs: number
  undoWindowSeconds: number
  writes: boolean
  /** Its output schema marks something `untrusted`. */
  taints: boolean
  /** Absent unless it is a write whose input schema has a free-text example. */
  copiesExample: CopiesExample | undefined
  /** Its output has a field such as `status`. */
  reportsStatus: boolean
  readInput: ReadInput
  filter: OutputFilter
}

export const isWrite = ({ risk }: { risk: Risk }): boolean => risk === 'reversible' || risk === 'critical'

function hashPolicy(
  { risk, roles, limits, authorize, confirm, stepUp, approval, cost, rules = [] }: Definition,
  input: Schema,
  { book }: ToolRules
): string {
  const code = [authorize, confirm, stepUp, approval, cost, ...rules.map((rule) => rule[kindOf(rule)])].map(String)
  return createHash('sha256')
    .update(canonical([risk, roles, limits, code, input, ...(book ? [book.id] : [])]))
    .digest('hex')
    .slice(0, 12)
}

export function compileTool(given: ToolDefinition, shared: SharedSchemas = {}, builtIn = false): Tool {
  const definition = given as Definition
  return explaining(`tool "${definition?.name}"`, () => {
    checkDefinition(definition)
    const input = explaining('`input`', () => prepareInput(definition.input, shared))
    const output = explaining('`output`', () => prepareOutput(definition.output, shared))
    const timeoutMs = definition.timeoutMs ?? 10_000
    const rules = compileRules(definition)
    return {
      ...definition,
      description: describeForModel(definition.description, rules),
      ownDescription: definition.description,
      rules,
      input: input.told,
      output: output.told,
      policyVersion: definition.policyVersion ?? hashPolicy(definition, input.hashed, rules),
      namesPolicy: definition.policyVersion !== undefined,
      builtIn,
      limits: definition.limits ?? {},
      timeoutMs,
      undoWindowSeconds: definition.undoWindowSeconds ?? 86_400,
      writes: isWrite(definition),
      taints: subschemas(output.told).some((schema) => schema[UNTRUSTED]),
      copiesExample: isWrite(definition) ? exampleDetector(input.told) : undefined,
      reportsStatus: hasStatusField(output.told),
      readInput: inputReader(input, timeoutMs),
      filter: new OutputFilter(output)
    }
  })
}
