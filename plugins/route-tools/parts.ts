// The parts of a route's request, with the fields that it declares for each.
import { isDeepStrictEqual } from 'node:util'
import { ensure, explaining, isRecord } from '../../src/base/checks.js'
import { closeSchema, type Schema } from '../../src/base/schema.js'
import { hasType, literalsOf } from '../../src/base/schema-facts.js'
import { isStandard, jsonSchemaOf } from '../../src/tools/standard-schema.js'
import { isScalar, parametersOf } from './address.js'
import type { Route } from './find.js'

export type PartName = 'params' | 'query' | 'body'

export interface Part<Name = PartName> {
  name: Name
  /** As the route gave it: JSON Schema, or a library's own. */
  given: object | undefined
  schema: Schema | undefined
  properties: Record<string, Schema>
  required: string[]
}

/** A body or a response may be declared for each media type. */
export function jsonPart(declared: unknown): unknown {
  if (!isRecord(declared) || !isRecord(declared.content)) return declared
  const { content } = declared as { content: Record<string, { schema?: unknown } | undefined> }
  return (content['application/json'] ?? content['*/*'])?.schema
}

/** An object's fields, with those of the parts of an intersection. */
export function fieldsOf(schema: Schema = {}): Pick<Part, 'properties' | 'required'> {
  const parts = [schema, ...(schema.allOf ?? []).map(fieldsOf)]
  return {
    properties: Object.assign({}, ...parts.map(({ properties }) => properties)),
    required: parts.flatMap(({ required = [] }) => required)
  }
}

export function partsOf({ pattern, declared }: Route): Record<PartName, Part> & { headers: Part<'headers'> } {
  const schemas = (declared?.options.schema ?? {}) as Record<string, unknown>
  const part = <Name extends string>(name: Name, found: unknown): Part<Name> => {
    const given = (found || undefined) as object | undefined
    const schema = explaining(`its route’s ${name} schema`, () =>
      isStandard(given) ? jsonSchemaOf(given, 'input') : given && closeSchema(given, declared?.scope.getSchemas())
    )
    return { name, given, schema, ...fieldsOf(schema) }
  }
  const body = part('body', jsonPart(schemas.body))
  ensure(!schemas.body || body.given, 'its route takes no JSON body, which is all that a tool sends.')
  // The pattern says which parameters there are.
  const params = part('params', schemas.params)
  const parameters = parametersOf(pattern)
  const text = { type: 'string', minLength: 1 }
  return {
    params: {
      ...params,
      properties: Object.fromEntries(parameters.map(({ name }) => [name, params.properties[name] ?? text])),
      required: parameters.filter(({ optional }) => !optional).map(({ name }) => name)
    },
    query: part('query', schemas.querystring ?? schemas.query),
    body,
    headers: part('headers', schemas.headers)
  }
}

/** An address cannot spell null or an empty list. Where that is the field's default, leaving it out says the same. */
export const isSaidByAbsence = (field: Schema | undefined, value: unknown): boolean =>
  (value === null || isDeepStrictEqual(value, [])) && isDeepStrictEqual(field?.default, value)

const SCALARS = ['string', 'number', 'integer', 'boolean']

/** The values of `schema` that are text, numbers or booleans, or also lists of them. Nothing if there are none. */
function narrow(schema: Schema, allowsList: boolean): Schema | undefined {
  if (schema.$ref) return undefined
  const narrowed = { ...schema }
  for (const keyword of ['anyOf', 'oneOf'] as const) {
    const branches = schema[keyword]
      ?.map((branch) => narrow(branch, allowsList))
      .filter((branch) => branch !== undefined)
    if (branches?.length === 0) return undefined
    if (branches) narrowed[keyword] = branches
  }
  if (literalsOf(schema)?.some(isScalar) === false || schema.allOf?.some((part) => !narrow(part, allowsList)))
    return undefined
  if (Array.isArray(schema.enum)) narrowed.enum = schema.enum.filter(isScalar)
  if (schema.type === undefined) return narrowed
  const items = allowsList && hasType(schema, 'array') && narrow(isRecord(schema.items) ? schema.items : {}, false)
  if (items && !schema.prefixItems) narrowed.items = items
  if (items && !isSaidByAbsence(schema, [])) narrowed.minItems = Math.max(1, Number(schema.minItems ?? 0))
  const types = [schema.type].flat().filter((type) => SCALARS.includes(type) || (type === 'array' && items))
  return types.length > 0 ? { ...narrowed, type: types.length > 1 ? types : types[0] } : undefined
}

/** A field's schema, without the values that its part of the request cannot carry. Nothing if it can carry none. */
export function carried({ name, properties }: Part, key: string): Schema | undefined {
  const field = properties[key] as Schema
  if (name === 'body') return field
  const narrowed = narrow(field, name === 'query')
  if (!narrowed || !isSaidByAbsence(field, null)) return narrowed
  const { description, default: _, ...rules } = narrowed
  return { anyOf: [rules, { type: 'null' }], default: null, ...(description !== undefined && { description }) }
}
