import { ensure, isRecord } from './checks.js'

/** JSON Schema 2020-12, as `closeSchema` returns it: plain JSON whose only references lead to the root's `$defs`. */
export interface Schema {
  [keyword: string]: unknown
  type?: string | string[]
  properties?: Record<string, Schema>
  patternProperties?: Record<string, Schema>
  additionalProperties?: Schema | boolean
  unevaluatedProperties?: Schema | boolean
  required?: string[]
  items?: Schema | boolean
  prefixItems?: Schema[]
  allOf?: Schema[]
  anyOf?: Schema[]
  oneOf?: Schema[]
  $ref?: string
  $defs?: Record<string, Schema>
}

const SINGLE = ['items', 'additionalProperties', 'unevaluatedProperties', 'unevaluatedItems', 'then', 'else']
/** These only test a value. Closing them would change what they match. */
const TESTS = ['if', 'not', 'contains', 'propertyNames']
const LISTS = ['allOf', 'anyOf', 'oneOf', 'prefixItems']
const MAPS = ['properties', 'patternProperties', 'dependentSchemas', '$defs', 'definitions']
/** These describe the same value as their parent. */
const BRANCHES = ['allOf', 'anyOf', 'oneOf', 'then', 'else', 'dependentSchemas']

/** A copy of `schema` with `change` applied to each direct subschema. */
export function mapSubschemas(
  schema: Schema,
  change: (child: Schema, keyword: string, name?: string) => Schema
): Schema {
  const copy = { ...schema }
  for (const [keyword, value] of Object.entries(schema)) {
    const visit = (child: unknown, name?: string): unknown => (isRecord(child) ? change(child, keyword, name) : child)
    if (MAPS.includes(keyword) && isRecord(value)) {
      copy[keyword] = Object.fromEntries(Object.entries(value).map(([name, child]) => [name, visit(child, name)]))
    } else if (SINGLE.includes(keyword) || TESTS.includes(keyword) || LISTS.includes(keyword)) {
      copy[keyword] = Array.isArray(value) ? value.map((child) => visit(child)) : visit(value)
    }
  }
  return copy
}

/** The direct subschemas, each with its keyword and, under `properties` or the like, its name. */
export function childrenOf(schema: Schema): { child: Schema; keyword: string; name: string }[] {
  const children: ReturnType<typeof childrenOf> = []
  mapSubschemas(schema, (child, keyword, name = '') => {
    children.push({ child, keyword, name })
    return child
  })
  return children
}

/** `schema` and everything below it. */
export const subschemas = (schema: Schema): Schema[] => [
  schema,
  ...childrenOf(schema).flatMap(({ child }) => subschemas(child))
]

/** Rewrites draft-07 tuples, which TypeBox emits, and OpenAPI 3.0's `nullable`. */
function modernize({ $id, $schema, $defs, definitions, additionalItems, nullable, ...schema }: Schema): Schema {
  if (Array.isArray(schema.items))
    return { ...schema, prefixItems: schema.items, items: (additionalItems ?? true) as Schema }
  return nullable === true && typeof schema.type === 'string' ? { ...schema, type: [schema.type, 'null'] } : schema
}

const ANNOTATION = /^(x-|(title|description|default|examples?|deprecated|readOnly|writeOnly|\$comment)$)/

/** A referenced schema with the keywords beside its `$ref`. Where both make the same kind of rule, both must hold. */
function extend(base: Schema, more: Schema): Schema {
  const clashes = Object.keys(more).some(
    (keyword) => keyword in base && base[keyword] !== more[keyword] && !ANNOTATION.test(keyword)
  )
  if (!clashes) return { ...base, ...more }
  return { ...(base.type && { type: base.type }), ...more, allOf: [base, ...(more.allOf ?? [])] }
}

/** The app's own schemas by their `$id`, as Fastify's `getSchemas` gives them. */
export type SharedSchemas = Readonly<Record<string, unknown>>

const follow = (node: unknown, step: string): unknown =>
  (node as Schema | undefined)?.[decodeURIComponent(step).replaceAll('~1', '/').replaceAll('~0', '~')]

/** Inlines references. Only a schema that contains itself stays one, in `$defs`. */
function inline(root: Schema, loadShared: (id: string) => Schema | undefined): Schema {
  const ids = new Map<unknown, Schema>()
  /** A pointer starts from the document that holds it. */
  const documents = new Map<Schema, Schema>()
  const register = (document: Schema): void => {
    for (const schema of subschemas(document)) {
      documents.set(schema, document)
      if (document === root || !ids.has(schema.$id)) ids.set(schema.$id, schema)
    }
  }
  const resolve = (ref: string, from: Schema): unknown => {
    if (ids.has(ref) && !ref.startsWith('#')) return ids.get(ref)
    const [id = '', fragment = ''] = ref.split('#')
    const shared = id && !ids.has(id) ? loadShared(id) : undefined
    if (shared) register(Object.assign(shared, { $id: id }))
    const document = id ? ids.get(id) : (documents.get(from) ?? root)
    if (/^(\/|$)/.test(fragment)) return fragment.split('/').slice(1).reduce(follow, document)
    return document && subschemas(document).find(({ $id }) => $id === `#${fragment}`)
  }
  const names = new Map<Schema, string>()
  const visit = (schema: Schema, above: Schema[]): Schema => {
    const path = [...above, schema]
    const { $ref, ...rest } = mapSubschemas(modernize(schema), (child) => visit(child, path))
    if ($ref === undefined) return rest
    const target = resolve($ref, schema)
    ensure(
      isRecord(target),
      `$ref "${$ref}" leads outside the schema. Add its target with \`addSchema\` before the plugin, or put it in its place.`
    )
    if (!path.includes(target)) return extend(visit(target, path), rest)
    if (!names.has(target)) names.set(target, `node${names.size}`)
    return { ...rest, $ref: `#/$defs/${names.get(target)}` }
  }
  register(root)
  const inlined = visit(root, [])
  for (const [target, name] of names) inlined.$defs = { ...inlined.$defs, [name]: visit(target, []) }
  return inlined
}

const branchesOf = (schema: Schema): Schema[] =>
  childrenOf(schema).flatMap(({ child, keyword }) => (BRANCHES.includes(keyword) ? [child] : []))
const listsFields = (schema: Schema): boolean => 'properties' in schema || 'patternProperties' in schema
const hasFields = (schema: Schema): boolean => listsFields(schema) || branchesOf(schema).some(hasFields)

/** `whole` is the schema that closes this one's object, when this one describes only a part of it. */
function close(schema: Schema, whole?: Schema): Schema {
  // The branches of a plain union close themselves. Parts of one object can only be closed together.
  const inParts = (listsFields(schema) || 'allOf' in schema) && branchesOf(schema).some(hasFields)
  const closed = mapSubschemas(schema, (child, keyword, name = '') => {
    const refinesField = keyword === 'properties' && whole?.properties && Object.hasOwn(whole.properties, name)
    if (TESTS.includes(keyword) || refinesField) return child
    return close(child, BRANCHES.includes(keyword) ? (whole ?? (inParts ? schema : undefined)) : undefined)
  })
  if (whole || 'additionalProperties' in schema || 'unevaluatedProperties' in schema) return closed
  if (inParts) return { ...closed, unevaluatedProperties: false }
  return listsFields(schema) ? { ...closed, additionalProperties: false } : closed
}

const asJson = (schema: Schema): Schema => JSON.parse(JSON.stringify(schema)) as Schema

/** Turns TypeBox or JSON Schema into the one form that validation, filtering and every export use. */
export function closeSchema(schema: object, shared: SharedSchemas = {}, copy = asJson): Schema {
  const loadShared = (id: string): Schema | undefined => {
    const found = shared[id] ?? shared[`${id}#`]
    return isRecord(found) ? copy(found) : undefined
  }
  return close(inline(copy(schema as Schema), loadShared))
}
