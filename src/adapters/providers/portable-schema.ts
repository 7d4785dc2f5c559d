import { isRecord } from '../../base/checks.js'
import { mapSubschemas, type Schema, subschemas } from '../../base/schema.js'
import { hasType, typeOf } from '../../base/schema-facts.js'
import { aliasesOf } from '../../tools/field-aliases.js'
import type { Tool } from '../../tools/tool.js'
import type { ObjectSchema } from './shapes.js'

/** ArkType and `typebox` 1 give listed values no type, which strict mode needs. */
function typeLiterals(schema: Schema): Schema {
  const [type, ...others] = new Set(Array.isArray(schema.enum) ? schema.enum.map(typeOf) : [])
  return !schema.type && others.length === 0 && (type === 'string' || type === 'number') ? { type, ...schema } : schema
}

/** TypeBox spells an enum as a union of literals, which costs several times the tokens. */
function joinLiterals(schema: Schema): Schema {
  const { anyOf, ...rest } = schema
  const type = anyOf?.[0]?.type
  const isLiteral = (branch: Schema): boolean =>
    branch.type === type && Array.isArray(branch.enum) && Object.keys(branch).length === 2
  return type && anyOf.every(isLiteral) ? { ...rest, type, enum: anyOf.flatMap((branch) => branch.enum) } : schema
}

/** An intersection of plain objects as one object: providers refuse `allOf` at the root, and in strict mode anywhere. */
function joinParts(schema: Schema): Schema {
  const { allOf, unevaluatedProperties, ...rest } = schema
  if (!allOf?.every((part) => part.properties)) return schema
  const parts = [rest as Schema, ...allOf]
  const properties = new Map<string, Schema>()
  for (const [name, field] of parts.flatMap((part) => Object.entries(part.properties ?? {}))) {
    properties.set(name, { ...properties.get(name), ...field })
  }
  return {
    ...rest,
    type: 'object',
    properties: Object.fromEntries(properties),
    required: [...new Set(parts.flatMap((part) => part.required ?? []))],
    ...(unevaluatedProperties !== undefined && { additionalProperties: unevaluatedProperties })
  }
}

/** Lookaround, back-references, word boundaries and Unicode escapes. Providers refuse them, or their grammars misread them. */
const ADVANCED_PATTERN = /\(\?[^:]|\\[1-9bBkpPu]/

const isAdvanced = (pattern: unknown): boolean => typeof pattern === 'string' && ADVANCED_PATTERN.test(pattern)
const hasAdvancedKeys = ({ patternProperties = {} }: Schema): boolean => Object.keys(patternProperties).some(isAdvanced)
const usesAdvanced = (schema: unknown): boolean =>
  isRecord(schema) && subschemas(schema).some((node) => isAdvanced(node.pattern) || hasAdvancedKeys(node))

/** Tells the model in words what its dialect cannot say. The gate still enforces it. */
export function withNote(schema: Schema, rules: [string, unknown][]): Schema {
  if (rules.length === 0) return schema
  const note = rules.map(([keyword, value]) => `${keyword}: ${JSON.stringify(value)}`).join(', ')
  return { ...schema, description: `${(schema.description as string) ?? ''} (${note})`.trim() }
}

/** Without the rules that rest on an advanced pattern. A test goes whole, as a looser one would forbid more. */
function dropAdvancedPatterns(schema: Schema): Schema {
  const dropped = [
    isAdvanced(schema.pattern) && ['pattern'],
    usesAdvanced(schema.not) && ['not'],
    usesAdvanced(schema.if) && ['if', 'then', 'else'],
    hasAdvancedKeys(schema) && ['patternProperties', 'additionalProperties', 'unevaluatedProperties']
  ].flatMap((keywords) => keywords || [])
  const entries = Object.entries(schema)
  const kept = Object.fromEntries(entries.filter(([keyword]) => !dropped.includes(keyword)))
  // A format, such as `email`, says the same in one word.
  return withNote(kept, schema.format ? [] : entries.filter(([keyword]) => dropped.includes(keyword)))
}

function simplify(given: Schema): Schema {
  const fields = Object.entries(mapSubschemas(dropAdvancedPatterns(given), simplify)).flatMap(
    ([keyword, value]): [string, unknown][] => {
      if (keyword.startsWith('x-') || keyword === 'discriminator') return []
      return keyword === 'const' ? [['enum', [value]]] : [[keyword, value]]
    }
  )
  const schema = joinParts(joinLiterals(typeLiterals(Object.fromEntries(fields))))
  // OpenAI refuses an array without a schema for its items.
  return hasType(schema, 'array') && !isRecord(schema.items) ? { ...schema, items: {} } : schema
}

/** Each parameter under a name that providers take. Its own name is what descriptions and refusals use, so it is told too. */
function withAliases(schema: Schema, aliases: Map<string, string>): Schema {
  const offered = (name: string): string => aliases.get(name) ?? name
  const fields = Object.entries(schema.properties ?? {}).map(([name, field]) => [
    offered(name),
    aliases.has(name) ? withNote(field, [['name', name]]) : field
  ])
  const required = schema.required?.map(offered)
  return { ...schema, properties: Object.fromEntries(fields), ...(required && { required }) }
}

/** A tool's input in the JSON Schema that every provider takes. It may allow more than the gate, which checks the original. */
export function portableInput({ input }: Tool): ObjectSchema {
  const { allOf, not, enum: values, ...root } = simplify(input)
  return { ...withAliases(root, aliasesOf(input)), type: 'object' } as ObjectSchema
}
