// A model that lacks a value, such as a phone number, may take the one that the schema shows as an example.
import { type Schema, subschemas } from '../base/schema.js'

/** Shorter values, such as `EUR`, `19:00` or 100, are what many users really mean. */
const MIN_LENGTH = 5
/** A phone number ends the same with and without its country code. */
const LAST_DIGITS = 8

const AFTER_CUE = /\b(?:such as|e\.g\b\.?|for (?:example|instance)|examples?:|like\b)[:,]?\s*(.+)/is
const QUOTED = /(?<![\p{L}\d])['"`‘“]([^'"`’”]+)['"`’”]/gu
const END_OF_CLAUSE = /[,;]|\.(?:\s|$)|\sor\s/

/** The strings and numbers in a JSON value. */
function textsIn(value: unknown): string[] {
  if (typeof value === 'string' || typeof value === 'number') return [String(value)]
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : []
}

/** The same for two spellings of a value that differ only in case, spaces and punctuation. */
function essenceOf(text: string): string {
  const bare = text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '')
  return /^\d+$/.test(bare) ? bare.slice(-LAST_DIGITS) : bare
}

/** A description also lists a field's usual words in this way, so only what has a digit or an `@` counts. */
function examplesInWords(description: unknown): string[] {
  const [, rest = ''] = (typeof description === 'string' && AFTER_CUE.exec(description)) || []
  const quoted = Array.from(rest.matchAll(QUOTED), ([, text = '']) => text)
  return (quoted.length > 0 ? quoted : rest.split(END_OF_CLAUSE, 1)).filter((text) => /[\d@]/.test(text))
}

export type CopiesExample = (input: unknown) => boolean

/** Tells whether an input holds a free-text example of its schema. Nothing, if the schema has no such example. */
export function exampleDetector(schema: Schema): CopiesExample | undefined {
  const nodes = subschemas(schema)
  const essences = (read: (node: Schema) => unknown): string[] => textsIn(nodes.map(read)).map(essenceOf)
  // The schema means these to be used.
  const choices = new Set(essences((node) => [node.enum, node.const, node.default]))
  const shown = essences((node) => [node.examples, node.example, examplesInWords(node.description)])
  const examples = new Set(shown.filter((text) => text.length >= MIN_LENGTH && !choices.has(text)))
  return examples.size > 0 ? (input) => textsIn(input).some((text) => examples.has(essenceOf(text))) : undefined
}
