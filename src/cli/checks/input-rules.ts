import { isRecord } from '../../base/checks.js'
import { toRegExp } from '../../base/formats.js'
import type { Schema } from '../../base/schema.js'
import { hasType } from '../../base/schema-facts.js'
import { hasValidDefault } from '../../tools/fit-input.js'
import type { Tool } from '../../tools/tool.js'
import { type Field, isFreeForm } from './fields.js'

/** Says what is wrong with one alternative of a field, if anything. */
type InputRule = (schema: Schema, field: Field, tool: Tool) => string | false | undefined

const BOUNDED_FORMATS = ['date', 'time', 'date-time', 'iso-time', 'iso-date-time', 'uuid', 'ipv4', 'ipv6']

/** `shipToURL` and `ship_to_url` both give `ship to url`. */
const wordsOf = (name: string): string =>
  name
    .replace(/([a-z\d])([A-Z])|([A-Z])([A-Z][a-z]{2})/g, '$1$3 $2$4')
    .replace(/[^a-z\d]+/gi, ' ')
    .trim()
    .toLowerCase()

const isListed = (schema: Schema): boolean => 'enum' in schema || 'const' in schema
const isOpenText = (schema: Schema): boolean =>
  !isListed(schema) && (hasType(schema, 'string') || schema.type === undefined)

/** Anchored at both ends as a whole, with no `*`, `+` or `{n,}`. */
function boundsLength(pattern: unknown): boolean {
  if (typeof pattern !== 'string') return false
  let outline = pattern.replace(/\\./g, 'x').replace(/\[[^\]]*\]/g, 'x')
  if (/[*+]|\{\d+,\}/.test(outline)) return false
  while (/\([^()]*\)/.test(outline)) outline = outline.replace(/\([^()]*\)/g, 'x')
  return outline.split('|').every((branch) => branch.startsWith('^') && branch.endsWith('$'))
}

/** A pattern that lets none of the samples through counts as a restriction. */
const admitsAny = (schema: Schema, samples: string[]): boolean =>
  isOpenText(schema) &&
  !BOUNDED_FORMATS.includes(schema.format as string) &&
  samples.some((sample) => toRegExp((schema.pattern as string) ?? '').test(sample))

/** By the field's name or, where that could mean anything, by what its own and its tool's texts mention. */
function holds(schema: Schema, field: Field, tool: Tool, named: RegExp, vague: RegExp, mentioned: RegExp): boolean {
  const name = wordsOf(field.name)
  const texts = `${(schema.description as string) ?? ''} ${wordsOf(tool.name)} ${tool.description}`
  return named.test(name) || (vague.test(name) && mentioned.test(texts))
}

const SQL = [
  /\bsql\b|\b(where|order by) clause$/,
  /\b(query|statement|where|filter|condition|expression)s?$/,
  /\b(sql|postgres(ql)?|mysql|sqlite)\b/i
] as const
const SHELL = [
  /\b(shell|bash|powershell|cmd|command line)( (command|script|args))?$|^commands?$/,
  /^(code|args|arguments)$|\b(command|script|source code|program)s?$/,
  /\b(shell|bash|powershell|terminal|command[ -]line|python|javascript|execut\w+|runs?)\b/i
] as const
const URL_NAME = /\b(url|uri|href|webhook|endpoint)s?$/
const PERSON =
  /^(user|customer|client|patient|member|owner|account holder|tenant|org|organi[sz]ation)( ?(id|uuid|name|email|number))?$|^(uid|sub|(user )?roles?|is admin)$/
const CONSENT = /^(is |user )?(approved|confirmed|authori[sz]ed)( by( the)? user)?$/

export const INPUT_RULES = {
  'unbounded-string': (schema) =>
    hasType(schema, 'string') &&
    !(isListed(schema) || 'maxLength' in schema || boundsLength(schema.pattern)) &&
    !BOUNDED_FORMATS.includes(schema.format as string) &&
    'takes text of any length. Add `maxLength`.',
  'unbounded-array': (schema) =>
    hasType(schema, 'array') &&
    !(isListed(schema) || 'maxItems' in schema || schema.items === false) &&
    'takes any number of items. Add `maxItems`.',
  'unbounded-record': (schema) =>
    Boolean(schema.patternProperties ?? isRecord(schema.additionalProperties)) &&
    !('maxProperties' in schema) &&
    'takes any number of fields. Add `maxProperties`.',
  'free-form-value': (schema) => isFreeForm(schema) && 'takes values that the schema does not describe. Describe them.',
  'free-form-sql': (schema, field, tool) =>
    holds(schema, field, tool, ...SQL) &&
    admitsAny(schema, ['select * from users', 'SELECT * FROM users', '1 = 1 OR id > 0']) &&
    'lets the model write SQL. Give each query a tool of its own, with typed parameters.',
  'free-form-shell': (schema, field, tool) =>
    holds(schema, field, tool, ...SHELL) &&
    admitsAny(schema, ['ls -l /', 'a; b', 'print(1)']) &&
    'lets the model write a command. List the allowed operations in an `enum`.',
  'free-form-url': (schema, { name }) =>
    (/^(ur[il]|iri)/.test((schema.format as string) ?? '') || URL_NAME.test(wordsOf(name))) &&
    admitsAny(schema, ['https://any.invalid', 'https://any.invalid/a', 'http://any.invalid/a']) &&
    'lets the model choose any address, and so send data anywhere. Take an id, or fix the host with a `pattern`.',
  'names-user': (_schema, { name }) =>
    PERSON.test(wordsOf(name)) && 'lets the model say who the user is. Take that from `principal`.',
  'claims-consent': (_schema, { name }) =>
    CONSENT.test(wordsOf(name)) && 'lets the model claim an agreement. Use `confirm` or `approval`.',
  'invalid-default': (_schema, { schema }, { input }) =>
    schema.default !== undefined &&
    !hasValidDefault(schema, input) &&
    'has a `default` that its own rules refuse. Correct it.'
} satisfies Record<string, InputRule>
