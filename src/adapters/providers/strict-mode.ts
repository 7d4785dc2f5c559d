// OpenAI's strict mode requires every field. An optional one is therefore offered as nullable, and its null means absent.

import { isRecord } from '../../base/checks.js'
import { childrenOf, mapSubschemas, type Schema, subschemas } from '../../base/schema.js'
import { hasType, takes } from '../../base/schema-facts.js'
import type { Tool } from '../../tools/tool.js'
import { portableInput, withNote } from './portable-schema.js'
import type { ObjectSchema } from './shapes.js'

const KEPT = new Set([
  'type',
  'description',
  'enum',
  'pattern',
  'properties',
  'required',
  'additionalProperties',
  'items',
  'anyOf',
  '$ref',
  '$defs',
  'minimum',
  'maximum',
  'exclusiveMinimum',
  'exclusiveMaximum',
  'multipleOf',
  'minItems',
  'maxItems'
])
/** Without these a schema would describe another shape, not merely a looser one. */
const STRUCTURAL = ['allOf', 'if', 'prefixItems', 'patternProperties', 'dependentSchemas', 'unevaluatedProperties']
const FORMATS = ['date-time', 'time', 'date', 'duration', 'email', 'hostname', 'ipv4', 'ipv6', 'uuid']
const MAX = { depth: 10, fields: 5000, enumValues: 250, characters: 120_000 }

const isRequired = (schema: Schema, name: string): boolean => schema.required?.includes(name) === true

function fitsStrictMode(node: Schema, root: Schema): boolean {
  const fields = Object.entries(node.properties ?? {})
  return (
    Boolean(node.type ?? node.anyOf ?? node.oneOf ?? node.$ref) &&
    !(node.properties && (node.anyOf ?? node.oneOf)) &&
    !STRUCTURAL.some((keyword) => keyword in node) &&
    (!hasType(node, 'object') || node.additionalProperties === false) &&
    // The model could not leave out a field whose null has a meaning of its own, such as "clear it".
    fields.every(([name, field]) => isRecord(field) && (isRequired(node, name) || !takes(field, 'null', root)))
  )
}

function depthOf(schema: Schema): number {
  const deepest = childrenOf(schema).reduce((most, { child }) => Math.max(most, depthOf(child)), 0)
  return deepest + (schema.properties || schema.items ? 1 : 0)
}

function withinLimits(schema: Schema): boolean {
  const nodes = subschemas(schema)
  return (
    depthOf(schema) <= MAX.depth &&
    nodes.flatMap((node) => Object.keys(node.properties ?? {})).length <= MAX.fields &&
    nodes.flatMap((node) => node.enum ?? []).length <= MAX.enumValues &&
    JSON.stringify(schema).length <= MAX.characters
  )
}

function isKept([keyword, value]: [string, unknown]): boolean {
  return keyword === 'format' ? FORMATS.includes(value as string) : KEPT.has(keyword)
}

function orNull({ description, ...field }: Schema): Schema {
  return { anyOf: [...(field.anyOf ?? [field]), { type: 'null' }], ...(description !== undefined && { description }) }
}

function toStrict({ oneOf, title, ...given }: Schema): Schema {
  // Nothing may stand beside a reference.
  if (given.$ref) return { $ref: given.$ref }
  const entries = Object.entries(oneOf ? { ...given, anyOf: oneOf } : given)
  const dropped = entries.filter((entry) => !isKept(entry))
  const schema = withNote(mapSubschemas(Object.fromEntries(entries.filter(isKept)), toStrict), dropped)
  if (!hasType(schema, 'object')) return schema
  const fields = Object.entries(schema.properties ?? {})
  return {
    ...schema,
    properties: Object.fromEntries(
      fields.map(([name, field]) => [name, isRequired(given, name) ? field : orNull(field)])
    ),
    required: fields.map(([name]) => name)
  }
}

/** A tool's input for OpenAI: strict wherever that mode can express it. */
export function openAiInput(tool: Tool): { parameters: ObjectSchema; strict: boolean } {
  const schema = portableInput(tool)
  const strict = subschemas(schema).every((node) => fitsStrictMode(node, schema)) && withinLimits(schema)
  return { parameters: strict ? (toStrict(schema) as ObjectSchema) : schema, strict }
}
