import { ensure, isRecord } from '../base/checks.js'
import { type Schema, subschemas } from '../base/schema.js'
import { referenced, schemasOfField, schemasOfItem } from '../base/schema-facts.js'
import { type KnownValue, REDACTION_TYPES, type RedactionType } from '../redact/index.js'
import { ADDRESS_KEY, NAME_KEY, PERSON_KEY, POSTCODE_KEY, snakeCase, typeOfKey } from '../redact/keys.js'
import { mark } from '../tools/mark.js'
import type { Tool } from '../tools/tool.js'

const PERSONAL = 'x-personal'
const KEYS = [PERSON_KEY, NAME_KEY, ADDRESS_KEY, POSTCODE_KEY, /mail|^(?:login|handle|user_?id)$/]
/** More words than this are no name, so they are looked for only together. */
const MAX_NAME_WORDS = 4

/** Marks a field of a tool's input or output. Its value is then redacted wherever the chat repeats it. */
export function personal<S extends object>(schema: S, type?: RedactionType): S {
  ensure(
    type === undefined || REDACTION_TYPES.includes(type),
    `personal() takes one of these types: ${REDACTION_TYPES.join(', ')}.`
  )
  return mark(schema, PERSONAL, type ?? true)
}

const isPersonalKey = (key: string): boolean =>
  typeOfKey(key) !== undefined || KEYS.some((keys) => keys.test(snakeCase(key)))
const DESCRIBED = ['type', 'const', 'enum', '$ref', 'anyOf', 'oneOf', 'allOf']

/** False if no value of this schema can have a personal field. */
const mayBePersonal = (root: Schema): boolean =>
  subschemas(root).some(
    (schema) =>
      schema[PERSONAL] ||
      Object.keys(schema.properties ?? {}).some(isPersonalKey) ||
      schema.patternProperties ||
      schema.additionalProperties ||
      !DESCRIBED.some((keyword) => keyword in schema)
  )

const personalSchemas = new WeakMap<Schema, boolean>()

/** Whether a tool's input, or its output, can have a personal field. Every call asks, so the answer is kept. */
export function canBePersonal(tool: Tool, part: 'input' | 'output'): boolean {
  const schema = tool[part]
  if (!personalSchemas.has(schema)) personalSchemas.set(schema, mayBePersonal(schema))
  return personalSchemas.get(schema) === true
}

function toKnown(value: unknown, key: string, marked: unknown): KnownValue[] {
  if (Array.isArray(value)) return value.flatMap((item) => toKnown(item, key, marked))
  if (isRecord(value)) return Object.entries(value).flatMap(([name, field]) => toKnown(field, name, marked))
  if (typeof value !== 'string' && typeof value !== 'number') return []
  const text = `${value}`
  const isProse = !/\d/.test(text) && text.split(' ').length > MAX_NAME_WORDS
  const type = marked === true ? (typeOfKey(key) ?? (isProse ? 'PERSONAL' : undefined)) : marked
  return [type ? { value: text, type: type as RedactionType } : text]
}

/** The values of the fields that are marked, in any branch of a union. */
export function markedValues(root: Schema, whole: unknown): KnownValue[] {
  function applying(schemas: Schema[], found = new Set<Schema>()): Set<Schema> {
    for (const schema of schemas) {
      if (found.has(schema)) continue
      const { allOf = [], anyOf = [], oneOf = [] } = schema
      applying([...referenced(schema, root), ...allOf, ...anyOf, ...oneOf], found.add(schema))
    }
    return found
  }
  function visit(schemas: Schema[], value: unknown, key: string): KnownValue[] {
    const parts = [...applying(schemas)]
    const marked = parts.find((part) => part[PERSONAL])?.[PERSONAL]
    if (marked) return toKnown(value, key, marked)
    if (parts.length === 0 || typeof value !== 'object' || value === null) return []
    const isList = Array.isArray(value)
    return Object.entries(value).flatMap(([name, field]) => {
      const own = parts.flatMap((part) => (isList ? schemasOfItem(part, Number(name)) : schemasOfField(part, name)))
      return visit(own, field, isList ? key : name)
    })
  }
  return visit([root], whole, '')
}
