// Ajv's errors as faults that a model can act on.
import type { ErrorObject } from 'ajv/dist/2020.js'
import { PATTERN_FAULTS } from '../contract/common.js'
import type { Fault } from '../contract/problem.js'
import { mapSubschemas, type Schema } from './schema.js'
import { type Tag, tagOf, takes } from './schema-facts.js'
import { hasOffset, takesOnlyUtc, WITHOUT_ZONE } from './times.js'

export const MAX_FAULTS = 20
export const MAX_STEP_LENGTH = 100

export const pointerStep = (key: unknown): string =>
  `/${String(key).slice(0, MAX_STEP_LENGTH).replaceAll('~', '~0').replaceAll('/', '~1')}`

// oxlint-disable-next-line unicorn/no-thenable -- a keyword of JSON Schema
const when = (condition: Schema, rule: Schema): Schema => ({ if: condition, then: rule })

function byTag({ name, values }: Tag, branches: Schema[]): Schema[] {
  const tagged = (allowed: unknown): Schema => ({ required: [name], properties: { [name]: { enum: allowed } } })
  return [tagged(values.flat()), ...branches.map((branch, index) => when(tagged(values[index]), branch))]
}

/**
 * The same rules, with each union of objects turned into conditions. A union reports the faults of every branch, and a
 * condition only those of the branch that was meant.
 */
export function byBranch(given: Schema, root = given): Schema {
  const schema = mapSubschemas(given, (child) => byBranch(child, root))
  const keyword = given.anyOf ? 'anyOf' : 'oneOf'
  const isObject = (given[keyword] ?? []).map((branch) => takes(branch, 'object', root))
  const objectsIn = (union: Schema): Schema[] => (union[keyword] ?? []).filter((_, index) => isObject[index])
  const objects = objectsIn(schema)
  const tag = tagOf(objectsIn(given), root)
  if (objects.length !== 1 && !tag) return schema
  const forObjects = tag ? byTag(tag, objects) : objects
  const { [keyword]: branches, ...rest } = schema
  // For any other value, a branch that is only for objects has nothing to say but its type.
  const others = (branches as Schema[]).map((branch, index) =>
    isObject[index] && branch.type === 'object' ? { type: 'object' } : branch
  )
  const condition = { ...when({ type: 'object' }, { allOf: forObjects }), else: { [keyword]: others } }
  return { ...rest, allOf: [...(schema.allOf ?? []), condition] }
}

/** What to write in place of a time that breaks its schema's format or pattern. */
function timeAdvice(schema: Schema, data: unknown): string | undefined {
  const lacksZone = WITHOUT_ZONE.test(data as string)
  if (takesOnlyUtc(schema)) {
    if (lacksZone || hasOffset(data)) return 'must be converted to UTC, with Z after its seconds'
    return 'must be a real time in UTC, as YYYY-MM-DDThh:mm:ssZ'
  }
  if (schema.format !== 'date-time' || !lacksZone) return undefined
  return 'must have a time zone after its seconds: Z for UTC, or an offset such as +01:00'
}

function toFault({ instancePath, keyword, params, data, parentSchema, message = 'is not valid' }: ErrorObject): Fault {
  const path = instancePath.slice(0, 500)
  const extra: unknown = params.additionalProperty ?? params.unevaluatedProperty
  if (extra !== undefined) return { path: path + pointerStep(extra), message: 'is not a known field' }
  if (keyword === 'required') return { path: path + pointerStep(params.missingProperty), message: 'is required' }
  if (keyword === 'enum') return { path, message: `must be one of ${JSON.stringify(params.allowedValues)}` }
  if (keyword === 'const') return { path, message: `must be ${JSON.stringify(params.allowedValue)}` }
  if (keyword === 'pattern' && Object.hasOwn(PATTERN_FAULTS, params.pattern))
    return { path, message: PATTERN_FAULTS[params.pattern] as string }
  const advice = (keyword === 'format' || keyword === 'pattern') && timeAdvice(parentSchema as Schema, data)
  return { path, message: advice || message }
}

/** One fault per path. The branches of a union read as alternatives. */
export function toFaults(errors: readonly ErrorObject[]): Fault[] {
  const byPath = new Map<string, string>()
  // The error of a condition only repeats that its rule has failed.
  for (const error of errors.slice(0, MAX_FAULTS * 10).filter(({ keyword }) => keyword !== 'if')) {
    const { path, message } = toFault(error)
    const earlier = byPath.get(path)
    if (earlier === undefined) byPath.set(path, message)
    else if (!earlier.includes(message) && !['anyOf', 'oneOf'].includes(error.keyword)) {
      byPath.set(path, `${earlier}${/\/(anyOf|oneOf)\//.test(error.schemaPath) ? ', or ' : ', and '}${message}`)
    }
  }
  return [...byPath].slice(0, MAX_FAULTS).map(([path, message]) => ({ path, message }))
}
