import { childrenOf, type Schema } from '../../base/schema.js'
import { hasType } from '../../base/schema-facts.js'

/** A value that a schema describes. */
export interface Field {
  /** `items[].sku`; empty for the root. */
  path: string
  /** The nearest property's name. */
  name: string
  schema: Schema
  /** One schema, or one per branch of a union. */
  alternatives: Schema[]
}

const CONSTRAINING = ['type', 'enum', 'const', '$ref', 'properties', 'patternProperties', 'items', 'not']

/** The schema's unions spread out, with the parts of an intersection merged. */
function alternativesOf({ anyOf, oneOf, allOf = [], ...own }: Schema): Schema[] {
  const merge = (a: Schema, b: Schema): Schema => ({
    ...a,
    ...b,
    ...(a.properties && b.properties && { properties: { ...a.properties, ...b.properties } })
  })
  const base = allOf.reduce(merge, own)
  if (base.allOf || base.anyOf || base.oneOf) return alternativesOf({ ...base, anyOf: base.anyOf ?? anyOf ?? oneOf })
  const branches = anyOf ?? oneOf
  return branches ? branches.flatMap((branch) => alternativesOf(merge(base, branch))) : [base]
}

/** Every value in a closed schema, from the root down. */
export function fieldsOf(schema: Schema, path = '', name = ''): Field[] {
  const alternatives = alternativesOf(schema)
  const fields = [{ path, name, schema, alternatives }]
  const below = (step: string): string => (path ? `${path}.${step}` : step)
  for (const { child, keyword, name: key } of alternatives.flatMap(childrenOf)) {
    if (keyword === 'properties' || keyword === '$defs') fields.push(...fieldsOf(child, below(key), key))
    else if (keyword === 'items' || keyword === 'prefixItems') fields.push(...fieldsOf(child, `${path}[]`, name))
    else if (keyword.endsWith('Properties')) fields.push(...fieldsOf(child, below('*'), name))
  }
  return fields
}

/** Whether it accepts fields or items that it says nothing about. */
export function isFreeForm(schema: Schema): boolean {
  if (!CONSTRAINING.some((keyword) => keyword in schema)) return true
  if ('enum' in schema || 'const' in schema) return false
  if (hasType(schema, 'array') && (schema.items ?? true) === true && !schema.prefixItems) return true
  return hasType(schema, 'object') && (schema.additionalProperties ?? schema.unevaluatedProperties ?? true) === true
}

export const freeFormPaths = (schema: Schema): string[] =>
  fieldsOf(schema).flatMap(({ path, alternatives }) => (alternatives.some(isFreeForm) ? [path] : []))
