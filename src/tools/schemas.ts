// A tool's `input` and `output`, from whichever library, in the forms that the gate works with.
import { ensure } from '../base/checks.js'
import { closeSchema, mapSubschemas, type Schema, type SharedSchemas, subschemas } from '../base/schema.js'
import { checkFields } from '../base/schema-facts.js'
import { takesOnlyUtc } from '../base/times.js'
import { checkSchema } from '../base/validation.js'
import { UNTRUSTED } from './define.js'
import { refinementJudge } from './refinements.js'
import {
  asyncJudge,
  isStandard,
  type Judge,
  jsonSchemaOf,
  NATIVE,
  type StandardSchema,
  standardJudge
} from './standard-schema.js'

interface Prepared {
  /** What models, clients and staff are shown. */
  told: Schema
  /** What the gate checks itself. */
  enforced: Schema
  /** The library's own rules. */
  judge: Judge | undefined
}

export interface PreparedInput extends Prepared {
  /** What `policyVersion` covers. It must not change with the gate's version, or open drafts would turn stale. */
  hashed: Schema
}

export interface PreparedOutput extends Prepared {
  /** What `execute` returns, where the library turns that into something else. */
  returned?: Schema
}

/** A looser test would make its schema stricter, so tests are left as they are. */
const rewrite = (schema: Schema, change: (node: Schema) => Schema): Schema =>
  change(mapSubschemas(schema, (child, keyword) => (['if', 'not'].includes(keyword) ? child : rewrite(child, change))))

/** An intersection of objects is an object. Where one part forbids a field that another requires, they close together. */
function joinIntersection(schema: Schema): Schema {
  const parts = schema.allOf
  if (!parts?.every(({ type }) => type === 'object')) return schema
  const required = parts.flatMap((part) => part.required ?? [])
  const isClosed = (part: Schema): boolean => part.additionalProperties === false && !part.patternProperties
  const clashes = parts.some((part) => isClosed(part) && required.some((name) => !part.properties?.[name]))
  const open = ({ additionalProperties, ...part }: Schema): Schema => part
  const allOf = parts.map((part) => (clashes && isClosed(part) ? open(part) : part))
  return { type: 'object', ...schema, allOf }
}
const joinIntersections = (schema: Schema): Schema => rewrite(schema, joinIntersection)

/**
 * A library has the last word on text: its JSON Schema drops a pattern's flags and knows nothing of trimming. Only
 * dates stay, which the gate converts and advises on. Branches may then overlap, so `oneOf` becomes `anyOf`.
 */
const leaveText = ({ pattern, format, oneOf, ...node }: Schema): Schema => ({
  ...(oneOf && { anyOf: oneOf }),
  ...node,
  ...((format === 'date' || format === 'date-time') && { format }),
  ...(takesOnlyUtc({ format, pattern }) && { pattern: 'Z$' })
})
const leaveDefault = ({ default: _, ...node }: Schema): Schema => node

function fromJsonSchema(given: object, shared: SharedSchemas): PreparedInput {
  const hashed = closeSchema(given, shared)
  checkSchema(hashed)
  const told = joinIntersections(hashed)
  return { told, enforced: told, hashed, judge: refinementJudge(given, shared, joinIntersections) }
}

/** Types of which a library cannot say what they hold. */
const OPAQUE = ['custom', 'transform', 'instance']
const AS_TEXT: Record<string, Schema> = {
  date: { type: 'string', format: 'date-time' },
  bigint: { type: 'string', pattern: '^-?\\d+$' }
}

function refuseNative(schema: Schema, allowed: readonly string[]): void {
  checkFields(schema, (node) => {
    const type = node[NATIVE] as string | undefined
    ensure(!type || allowed.includes(type), `JSON has no type "${type}". Use a JSON type, such as a string.`)
  })
}

/** A library's JSON Schema as the gate checks it. The library's defaults may come from a function, so it fills them in. */
export const leaveToLibrary = (schema: Schema): Schema => rewrite(schema, (node) => leaveText(leaveDefault(node)))

const PREPARED = Symbol('prepared input')

/** An `input` that reads as its JSON Schema, and brings rules that JSON Schema cannot say. */
export const asInput = (prepared: PreparedInput): object => ({ ...prepared.told, [PREPARED]: prepared })

export function prepareInput(given: object, shared: SharedSchemas): PreparedInput {
  if (PREPARED in given) return given[PREPARED] as PreparedInput
  const prepared = isStandard(given) ? fromStandardInput(given) : fromJsonSchema(given, shared)
  const { type, anyOf, oneOf } = prepared.told
  ensure(
    type === 'object' && !anyOf && !oneOf,
    'it must be an object with no union at its root, as providers require. Use Type.Object({ … }).'
  )
  return prepared
}

function fromStandardInput(given: StandardSchema): PreparedInput {
  const told = joinIntersections(jsonSchemaOf(given, 'input'))
  refuseNative(told, [])
  // What the library makes of an input is stored, and shown to the user, as JSON.
  refuseNative(jsonSchemaOf(given, 'output'), OPAQUE)
  const hashed = rewrite(told, leaveDefault)
  const enforced = leaveToLibrary(told)
  checkSchema(enforced)
  return { told, enforced, hashed, judge: asyncJudge(given) }
}

const marksUntrusted = (schema: Schema): boolean => subschemas(schema).some((node) => node[UNTRUSTED])

export function prepareOutput(given: object, shared: SharedSchemas): PreparedOutput {
  if (!isStandard(given)) return fromJsonSchema(given, shared)
  const parsed = joinIntersections(jsonSchemaOf(given, 'output'))
  refuseNative(parsed, [...OPAQUE, ...Object.keys(AS_TEXT)])
  const told = rewrite(parsed, ({ [NATIVE]: type, ...node }) => ({ ...node, ...AS_TEXT[type as string] }))
  const enforced = rewrite(told, leaveText)
  checkSchema(enforced)
  const returned = rewrite(joinIntersections(jsonSchemaOf(given, 'input')), leaveText)
  // A mark before a transform is not on its result, yet the tool can still taint a chat.
  if (marksUntrusted(returned) && !marksUntrusted(told)) told[UNTRUSTED] = true
  return { told, enforced, returned, judge: standardJudge(given) }
}
