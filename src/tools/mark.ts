import { ensure } from '../base/checks.js'
import { present } from '../base/refusal.js'
import { isStandard } from './standard-schema.js'

type Annotate = (this: object, annotations: object) => object

type Fields = Record<string, object>

/** Each field is marked only when it is read, because that of a recursive schema does not exist yet. */
function markFields(fields: Fields, markField: (field: object) => object): Fields {
  const marked: Fields = {}
  for (const name of Object.keys(fields)) {
    let field: object | undefined
    Object.defineProperty(marked, name, { enumerable: true, get: () => (field ??= markField(fields[name] as object)) })
  }
  return marked
}

interface ZodObject {
  def: { shape: Fields }
  clone(def: object): ZodObject
  meta(annotations?: object): object | undefined
}

/** A copy with its fields marked. Zod's own `extend` would read them too early for a recursive schema. */
function withZodFields(schema: ZodObject, markField: (field: object) => object): ZodObject {
  let fields: Fields | undefined
  const get = (): Fields => (fields ??= { ...markFields(schema.def.shape, markField) })
  const shape = { get, enumerable: true, configurable: true }
  const def = Object.defineProperties({}, { ...Object.getOwnPropertyDescriptors(schema.def), shape })
  // An id names one schema only.
  const { id, ...annotations } = (schema.meta() ?? {}) as { id?: string }
  return schema.clone(def).meta(annotations) as ZodObject
}

/**
 * A copy of a schema of any library, whose JSON Schema carries the annotation `keyword`. An object's fields carry it too,
 * because a schema that is derived from it, as by `Type.Composite` or `extend`, takes only those.
 */
export function mark<S extends object>(schema: S, keyword: `x-${string}`, value: unknown = true): S {
  const annotations = { [keyword]: value }
  const markPart = (part: object): object =>
    typeof part !== 'object' || keyword in part ? part : mark(part, keyword, value)
  if (!isStandard(schema)) {
    const { properties, allOf, anyOf, oneOf } = schema as { properties?: Fields } & Record<`${string}Of`, object[]>
    const parts = present({
      properties: properties && { ...markFields(properties, markPart) },
      allOf: allOf?.map(markPart),
      anyOf: anyOf?.map(markPart),
      oneOf: oneOf?.map(markPart)
    })
    // `typebox` 1 keeps its refinements and modifiers in properties that a spread would leave out.
    const descriptors = [schema, parts, annotations].map((source) => Object.getOwnPropertyDescriptors(source))
    return Object.defineProperties({}, Object.assign({}, ...descriptors)) as S
  }
  const { vendor } = schema['~standard']
  if (vendor === 'valibot' && 'kind' in schema) {
    // Of a pipe, Valibot converts only the steps.
    const [first, ...steps] = (schema as { pipe?: object[] }).pipe ?? []
    const { entries } = schema as { entries?: Fields }
    const parts = present({
      entries: entries && markFields(entries, markPart),
      pipe: first && [mark(first, keyword, value), ...steps]
    })
    return { ...schema, ...annotations, ...parts }
  }
  const annotate = Reflect.get(schema, vendor === 'arktype' ? 'configure' : 'meta') as Annotate | undefined
  ensure(
    ['zod', 'arktype'].includes(vendor) && typeof annotate === 'function',
    `This ${vendor} schema cannot be marked. Mark a field of it, or add "${keyword}" to its metadata.`
  )
  if (vendor === 'zod' && Reflect.get(schema, 'type') === 'object')
    return withZodFields(schema as object as ZodObject, markPart).meta(annotations) as S
  return annotate.call(schema, annotations) as S
}
