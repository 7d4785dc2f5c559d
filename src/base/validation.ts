import { Ajv2020, type ErrorObject, type ValidateFunction } from 'ajv/dist/2020.js'
import formats from 'ajv-formats'
import type { Fault } from '../contract/problem.js'
import { ensure } from './checks.js'
import { byBranch, toFaults } from './faults.js'
import { MORE_FORMATS, toRegExp } from './formats.js'
import { Refusal } from './refusal.js'
import { closeSchema, mapSubschemas, type Schema, subschemas } from './schema.js'
import { checkFields } from './schema-facts.js'

// Private and never coercing: Fastify's own would turn "5" into 5 and drop unknown fields.
const ajv = new Ajv2020({
  strict: false,
  strictNumbers: true,
  allErrors: true,
  verbose: true,
  ownProperties: true,
  validateSchema: false,
  // It would warn of each format that a pattern stands in for.
  logger: false,
  formats: MORE_FORMATS,
  code: { regExp: Object.assign((source: string) => toRegExp(source), { code: 'toRegExp' }) },
  // Binary floating point would otherwise find 19.99 no multiple of 0.01.
  multipleOfPrecision: 6
})
formats.default(ajv)

/** A keyword whose value is a function, which says what is wrong with a value, if anything. */
export const RULE = 'toolgate:rule'
export type Rule = (value: unknown) => string | undefined

function obeys(rule: Rule, value: unknown): boolean {
  const message = rule(value)
  obeys.errors = [{ keyword: RULE, params: {}, message }]
  return message === undefined
}
obeys.errors = [] as Partial<ErrorObject>[]
ajv.addKeyword({ keyword: RULE, validate: obeys })

export const isKeyword = (keyword: string): boolean =>
  Boolean(ajv.RULES.keywords[keyword]) ||
  keyword.startsWith('x-') ||
  ['example', 'discriminator', 'externalDocs'].includes(keyword)

/** Generators name a format of their own beside the rule that it stands for. */
const spellsOutFormat = (node: Schema): boolean =>
  ['pattern', 'enum', 'const', 'minimum', 'maximum'].some((rule) => rule in node) ||
  (node.allOf ?? []).some(spellsOutFormat)

/** Finds at start-up what would make a schema fail to compile, or silently check less than its author meant. */
export function checkSchema(schema: Schema): void {
  checkFields(schema, (node) => {
    for (const keyword of Object.keys(node)) {
      ensure(isKeyword(keyword), `"${keyword}" is not a JSON Schema keyword. Correct it, or prefix it with x-.`)
    }
    const { format, pattern } = node
    ensure(
      typeof format !== 'string' || Object.hasOwn(ajv.formats, format) || spellsOutFormat(node),
      `format "${String(format)}" is unknown. Add a pattern.`
    )
    for (const source of [pattern, ...Object.keys(node.patternProperties ?? {})]) {
      if (typeof source === 'string') toRegExp(source)
    }
  })
  const [fault] = ajv.validateSchema(schema) ? [] : (ajv.errors ?? [])
  ensure(!fault, `it is not valid JSON Schema: ${fault?.instancePath} ${fault?.message}. Use JSON types only.`)
}

/** JSON.parse has already rounded an integer above 2^53, so it would name another object than the one meant. */
function boundIntegers(schema: Schema): Schema {
  const bounded = mapSubschemas(schema, boundIntegers)
  if (![schema.type].flat().includes('integer')) return bounded
  const maximum = Math.min(Number(schema.maximum ?? Number.POSITIVE_INFINITY), Number.MAX_SAFE_INTEGER)
  const minimum = Math.max(Number(schema.minimum ?? Number.NEGATIVE_INFINITY), Number.MIN_SAFE_INTEGER)
  return { ...bounded, maximum, minimum }
}

function compile(schema: Schema): ValidateFunction {
  const bounded = boundIntegers(schema)
  const validate = ajv.compile(bounded)
  ajv.removeSchema(bounded)
  return validate
}

export type Validator = (value: unknown) => Fault[] | undefined

/** Compiles on first use, so that a large catalogue starts quickly. */
export function validatorFor(schema: Schema): Validator {
  let validate: ValidateFunction | undefined
  let explain: ValidateFunction | undefined
  return (value) => {
    validate ??= compile(schema)
    if (validate(value)) return undefined
    // The schema as it was written decides. The rewritten one only words the faults.
    explain ??= subschemas(schema).some((node) => node.anyOf ?? node.oneOf) ? compile(byBranch(schema)) : validate
    return toFaults((explain === validate || explain(value) ? validate : explain).errors ?? [])
  }
}

/** Tests values against the subschemas of `root`. */
export function matcherFor(root: Schema): (schema: Schema, value: unknown) => boolean {
  const compiled = new Map<Schema, ValidateFunction>()
  return (schema, value) => {
    const validate = compiled.get(schema) ?? compile({ ...schema, ...(root.$defs && { $defs: root.$defs }) })
    compiled.set(schema, validate)
    return validate(value)
  }
}

export function invalidInput(errors: Fault[]): Refusal {
  const detail = errors.map(({ path, message }) => `${path || 'The input'} ${message}`).join('; ')
  return new Refusal('invalid_input', `${detail}.`, { errors })
}

export const invalidField = (path: string, message: string): Refusal => invalidInput([{ path, message }])

/** Holds a request to a schema of the contract, whether it came over HTTP or in process. */
export function checkerFor<S extends { static: unknown }>(schema: S): (value: unknown) => S['static'] {
  const validate = validatorFor(closeSchema(schema))
  return (value) => {
    const faults = validate(value)
    if (faults) throw invalidInput(faults)
    return value
  }
}
