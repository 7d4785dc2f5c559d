// Zod, Valibot, ArkType and others, through Standard Schema and Standard JSON Schema.
import { isDeepStrictEqual } from 'node:util'
import { ensure } from '../base/checks.js'
import { MAX_FAULTS, pointerStep } from '../base/faults.js'
import { closeSchema, mapSubschemas, type Schema, subschemas } from '../base/schema.js'
import { isKeyword } from '../base/validation.js'
import type { Fault } from '../contract/problem.js'

type Side = 'input' | 'output'
type Step = PropertyKey | { key: PropertyKey }
type Parsed = { value?: unknown; issues?: readonly { message: string; path?: readonly Step[] }[] }

export interface StandardSchema {
  /** Zod's own. */
  safeParseAsync?(value: unknown): Promise<{ data?: unknown; error?: Parsed }>
  '~standard': {
    vendor: string
    validate(value: unknown): Parsed | Promise<Parsed>
    jsonSchema?: Record<Side, (options: { target: string; libraryOptions?: object | undefined }) => Schema>
  }
}

/** The value as a library's own rules leave it, or what they find wrong. */
export type Verdict = { value: unknown; faults?: undefined } | { faults: Fault[] }
export type Judge = (value: unknown) => Verdict | Promise<Verdict>

/** An ArkType schema is a function. What `z.toJSONSchema` returns is JSON Schema, although it hides a `~standard`. */
export function isStandard(given: unknown): given is StandardSchema {
  const schema = Object(given) as object
  const isPlain = Object.getPrototypeOf(schema) === Object.prototype
  return isPlain ? Object.keys(schema).includes('~standard') : '~standard' in schema
}

/** Stands where a library has a type that JSON lacks, and holds that type's name. */
export const NATIVE = 'x-native'

const ZOD_NATIVE = 'date bigint map set symbol undefined void nan file function promise custom transform'.split(' ')

/**
 * By default each library throws at the first thing that JSON Schema cannot say, and names no field. With these options
 * it leaves out a rule, which it then enforces itself, and marks a type.
 */
const LIBRARY_OPTIONS: Record<string, object> = {
  zod: {
    unrepresentable: 'any',
    override({ zodSchema, jsonSchema }: { zodSchema: { _zod: { def: { type: string } } }; jsonSchema: Schema }): void {
      const { type } = zodSchema._zod.def
      if (ZOD_NATIVE.includes(type)) jsonSchema[NATIVE] = type
    }
  },
  valibot: {
    errorMode: 'ignore',
    overrideSchema: ({
      valibotSchema,
      jsonSchema,
      errors
    }: Record<'valibotSchema' | 'jsonSchema' | 'errors', Schema>) => ({
      ...jsonSchema,
      ...Object.fromEntries(Object.entries(valibotSchema).filter(([key]) => key.startsWith('x-'))),
      ...(errors && Object.keys(jsonSchema).length === 0 && { [NATIVE]: valibotSchema.type })
    }),
    // These two take no zone, yet are given the formats that demand one.
    overrideAction({ valibotAction, jsonSchema }: Record<'valibotAction' | 'jsonSchema', Schema>): Schema | undefined {
      if (valibotAction.type !== 'iso_date_time' && valibotAction.type !== 'iso_time') return undefined
      return { ...jsonSchema, format: undefined, pattern: (valibotAction.requirement as RegExp).source }
    }
  },
  arktype: {
    fallback: {
      date: () => ({ [NATIVE]: 'date' }),
      domain: ({ domain }: { domain: string }) => ({ [NATIVE]: domain }),
      proto: ({ proto }: { proto: { name: string } }) => ({ [NATIVE]: proto.name.toLowerCase() }),
      default: ({ base }: { base: Schema }) => base
    }
  }
}

/** A library copies any metadata into its JSON Schema. */
const withoutMetadata = (schema: Schema): Schema =>
  Object.fromEntries(
    Object.entries(mapSubschemas(schema, withoutMetadata)).filter(([keyword]) => isKeyword(keyword) && keyword !== 'id')
  )

/**
 * A default may come from a function, such as a new id or today's date. The library then writes down one result of it,
 * which every model would be shown, and could send. An id differs when it is written again; a date may not.
 */
function withoutDrawnDefaults(write: () => Schema): Schema {
  const schema = write()
  const nodes = subschemas(schema)
  if (!nodes.some((node) => 'default' in node)) return schema
  const again = subschemas(write())
  for (const [index, node] of nodes.entries()) {
    const isDate = node.format === 'date' || node.format === 'date-time'
    if (isDate || !isDeepStrictEqual(node.default, again[index]?.default)) delete node.default
  }
  return schema
}

/** What the library takes or gives, as a closed schema. */
export function jsonSchemaOf({ '~standard': { vendor, jsonSchema } }: StandardSchema, side: Side): Schema {
  const remedy =
    vendor === 'valibot'
      ? 'Wrap it in `toStandardJsonSchema` from @valibot/to-json-schema.'
      : 'Use a version with Standard JSON Schema, such as Zod 4.2 or later, or pass its JSON Schema.'
  ensure(jsonSchema, `this ${vendor} schema does not give its JSON Schema. ${remedy}`)
  const options = { target: 'draft-2020-12', libraryOptions: LIBRARY_OPTIONS[vendor] }
  return withoutDrawnDefaults(() => withoutMetadata(closeSchema(jsonSchema[side](options))))
}

function toVerdict({ value, issues }: Parsed): Verdict {
  if (!issues) return { value }
  const faults = Array.from(issues.slice(0, MAX_FAULTS), ({ path = [], message }) => ({
    path: Array.from(path, (step) => pointerStep(typeof step === 'object' ? step.key : step)).join(''),
    message: `is not valid: ${message.slice(0, 300).replace(/\.$/, '')}`
  }))
  return { faults }
}

export const standardJudge =
  (schema: StandardSchema): Judge =>
  (value) => {
    const parsed = schema['~standard'].validate(value)
    return parsed instanceof Promise ? parsed.then(toVerdict) : toVerdict(parsed)
  }

/** Zod's `validate` starts an asynchronous refinement twice, and the first one's rejection would end the process. */
export const asyncJudge =
  (schema: StandardSchema): Judge =>
  (value) =>
    schema.safeParseAsync?.(value).then(({ data, error }) => toVerdict(error ?? { value: data })) ??
    standardJudge(schema)(value)
