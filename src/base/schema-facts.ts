// What a closed schema says about its values.

import { isRecord } from './checks.js'
import { toRegExp } from './formats.js'
import { childrenOf, type Schema } from './schema.js'

/** `integer` counts as `number`. */
const JSON_TYPES = ['null', 'boolean', 'number', 'string', 'array', 'object']

export const typeOf = (value: unknown): string =>
  value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value

export const hasType = ({ type }: Schema, name: string): boolean =>
  Array.isArray(type) ? type.includes(name) : type === name

export const referenced = ({ $ref }: Schema, root: Schema): Schema[] =>
  $ref ? [root.$defs?.[$ref.slice('#/$defs/'.length)] ?? {}] : []

/** `schema`, and each schema that must hold together with it. */
const partsOf = (schema: Schema, root: Schema): Schema[] => [
  schema,
  ...[...referenced(schema, root), ...(schema.allOf ?? [])].flatMap((part) => partsOf(part, root))
]

/** The fields that an object declares, with those of the parts of an intersection. */
export const fieldNamesOf = (schema: Schema): string[] => [
  ...new Set(partsOf(schema, schema).flatMap(({ properties = {} }) => Object.keys(properties)))
]

/** `schema` and each branch of its unions and intersections, at any depth. */
export const branchesIn = (schema: Schema): Schema[] => [
  schema,
  ...[schema.allOf, schema.anyOf, schema.oneOf].flatMap((branches = []) => branches.flatMap(branchesIn))
]

export const asSchemas = (schema: unknown): Schema[] => (isRecord(schema) ? [schema] : [])

export const schemasOfItem = ({ prefixItems, items }: Schema, index: number): Schema[] =>
  asSchemas(prefixItems?.[index] ?? items)

export function schemasOfField(schema: Schema, name: string): Schema[] {
  const { properties = {}, patternProperties = {}, additionalProperties, unevaluatedProperties } = schema
  const found = Object.hasOwn(properties, name) ? [properties[name] as Schema] : []
  for (const [source, field] of Object.entries(patternProperties)) if (toRegExp(source).test(name)) found.push(field)
  return found.length > 0 ? found : asSchemas(additionalProperties ?? unevaluatedProperties)
}

/** Its only values, if it lists them. */
export function literalsOf(schema: Schema): unknown[] | undefined {
  if (schema.const !== undefined) return [schema.const]
  if (Array.isArray(schema.enum)) return schema.enum
  const lists = schema.anyOf?.map(literalsOf)
  return lists?.every(Boolean) ? lists.flat() : undefined
}

/** Whether it may take some value of this JSON type. */
export function takes(schema: Schema, type: string, root: Schema): boolean {
  const takesIt = (part: Schema): boolean => takes(part, type, root)
  return (
    (schema.type === undefined || hasType(schema, type) || (type === 'number' && hasType(schema, 'integer'))) &&
    (literalsOf(schema)?.some((value) => typeOf(value) === type) ?? true) &&
    (schema.anyOf?.some(takesIt) ?? true) &&
    (schema.oneOf?.some(takesIt) ?? true) &&
    (schema.allOf?.every(takesIt) ?? true) &&
    referenced(schema, root).every(takesIt)
  )
}

/** The JSON types other than null that all of `schemas` may take. */
export const typesOf = (schemas: Schema[], root: Schema): string[] =>
  JSON_TYPES.filter((type) => type !== 'null' && schemas.every((schema) => takes(schema, type, root)))

export const isFreeOfType = (types: string[]): boolean => types.length === JSON_TYPES.length - 1

export interface Tag {
  name: string
  /** For each branch, the values that select it. */
  values: unknown[][]
}

/** The required field whose value tells these branches of a union apart, if there is one. */
export function tagOf(branches: Schema[], root: Schema): Tag | undefined {
  const parts = branches.map((branch) => partsOf(branch, root))
  for (const name of parts[0]?.flatMap((part) => part.required ?? []) ?? []) {
    const values = parts.map((own) =>
      own.some((part) => part.required?.includes(name))
        ? (own.map((part) => literalsOf(part.properties?.[name] ?? {})).find(Boolean) ?? [])
        : []
    )
    const all = values.flat()
    const isTag = values.every((own) => own.length > 0) && new Set(all).size === all.length
    if (isTag && !all.some((value) => typeof value === 'object')) return { name, values }
  }
  return undefined
}

/** The branches that a value can be meant for, by its type and its tag. */
export function branchesFor(branches: Schema[], value: unknown, root: Schema): Schema[] {
  const typed = branches.filter((branch) => takes(branch, typeOf(value), root))
  if (typed.length < 2 || !isRecord(value)) return typed
  const tag = tagOf(typed, root)
  const tagged = typed.filter((_, index) => tag?.values[index]?.includes(value[tag.name]))
  return tagged.length > 0 ? tagged : typed
}

/** Calls `visit` with `schema` and everything below it, and names the field in whatever it throws. */
export function checkFields(schema: Schema, visit: (node: Schema) => void, path = ''): void {
  try {
    visit(schema)
  } catch (error) {
    throw new TypeError(`${path && `field \`${path}\`: `}${(error as Error).message}`)
  }
  for (const { child, keyword, name } of childrenOf(schema)) {
    const step = keyword === 'properties' ? `${path && '.'}${name}` : /items$/i.test(keyword) ? '[]' : ''
    checkFields(child, visit, path + step)
  }
}
