import { isDeepStrictEqual } from 'node:util'
import { isRecord } from '../base/checks.js'
import { mapSubschemas, type Schema, subschemas } from '../base/schema.js'
import { branchesFor, referenced, schemasOfField, schemasOfItem, takes } from '../base/schema-facts.js'
import { matcherFor } from '../base/validation.js'
import { convert, hasNoUseForBlank } from './convert.js'

/** `nulls` removes each null that stands for a field left out. `types` also removes each such `""`, and converts values. */
type Change = 'nulls' | 'types' | 'defaults'

interface Pass {
  change: Change
  /** What each union made of each value. Without it, every level of a recursive union multiplies the work. */
  choices: Map<Schema[], Map<unknown, Partial<Record<Change, unknown>>>>
}

/** Real schemas carry defaults that break their own rules. Such a one is not filled in. */
export function hasValidDefault(field: Schema, root: Schema): boolean {
  return (
    field.default !== undefined &&
    matcherFor(root)(
      relaxed(field, () => true),
      field.default
    )
  )
}

/** Without the defaults that are not `usable`. A field that keeps its default is no longer required. */
function relaxed(given: Schema, usable: (field: Schema) => boolean): Schema {
  const schema = mapSubschemas(given, (child) => relaxed(child, usable))
  if ('default' in schema && !usable(given)) delete schema.default
  const required = schema.required?.filter((name) => schema.properties?.[name]?.default === undefined)
  return { ...schema, ...(required && { required }) }
}

/** Brings an input closer to its schema, without guessing. What it leaves wrong, validation refuses. */
export class InputFitter {
  readonly #root: Schema
  readonly #fits: ReturnType<typeof matcherFor>
  readonly #hasDefaults: boolean

  constructor(schema: Schema) {
    this.#root = relaxed(schema, (field) => hasValidDefault(field, schema))
    this.#fits = matcherFor(this.#root)
    this.#hasDefaults = subschemas(this.#root).some((node) => 'default' in node)
  }

  /** Removes the nulls that stand for fields left out, and converts a model's values. */
  mend(given: unknown, fromModel: boolean): unknown {
    if (this.#fits(this.#root, given)) return given
    return this.#walk(this.#root, given, { change: fromModel ? 'types' : 'nulls', choices: new Map() })
  }

  fillDefaults(given: unknown): unknown {
    return this.#hasDefaults ? this.#walk(this.#root, given, { change: 'defaults', choices: new Map() }) : given
  }

  /** Never changes `given`, because the other branches of a union read it too. */
  #walk(schema: Schema, given: unknown, pass: Pass): unknown {
    let value = pass.change === 'types' ? convert(given, schema, this.#root) : given
    if (typeof value !== 'object' || value === null) return value
    if (Array.isArray(value)) {
      if (schema.items || schema.prefixItems)
        value = value.map((item, index) => this.#walkAll(schemasOfItem(schema, index), item, pass))
    } else if (schema.properties || schema.patternProperties || schema.additionalProperties) {
      value = this.#walkFields(schema, value, pass)
    }
    value = this.#walkAll([...referenced(schema, this.#root), ...(schema.allOf ?? [])], value, pass)
    for (const branches of [schema.anyOf, schema.oneOf]) if (branches) value = this.#choose(branches, value, pass)
    const rule = isRecord(schema.if) && (this.#fits(schema.if, value) ? schema.then : schema.else)
    return isRecord(rule) ? this.#walk(rule, value, pass) : value
  }

  #walkAll(schemas: Schema[], given: unknown, pass: Pass): unknown {
    return schemas.reduce((value, schema) => this.#walk(schema, value, pass), given)
  }

  #walkFields(schema: Schema, given: object, pass: Pass): object {
    const fields = new Map(Object.entries(given))
    for (const [name, field] of Object.entries(schema.properties ?? {})) {
      if (pass.change === 'defaults') {
        if (!fields.has(name) && field.default !== undefined) fields.set(name, field.default)
      } else if (!schema.required?.includes(name) && this.#standsForAbsent(fields.get(name), field, pass)) {
        fields.delete(name)
      }
    }
    // `unevaluatedProperties` says nothing about a field that another part declares.
    const { unevaluatedProperties, ...own } = schema
    for (const [name, value] of fields) fields.set(name, this.#walkAll(schemasOfField(own, name), value, pass))
    return Object.fromEntries(fields)
  }

  #standsForAbsent(value: unknown, field: Schema, { change }: Pass): boolean {
    if (value === null) return !takes(field, 'null', this.#root)
    return value === '' && change === 'types' && hasNoUseForBlank(field, this.#root)
  }

  #choose(branches: Schema[], value: unknown, pass: Pass): unknown {
    const byValue = pass.choices.get(branches) ?? new Map<unknown, Partial<Record<Change, unknown>>>()
    const known = byValue.get(value) ?? {}
    pass.choices.set(branches, byValue.set(value, known))
    known[pass.change] ??= this.#onlyReading(branchesFor(branches, value, this.#root), value, pass)
    return known[pass.change]
  }

  /** The least change that makes the value fit a branch, if the branches agree on it. */
  #onlyReading(branches: Schema[], value: unknown, pass: Pass): unknown {
    if (branches.length === 1) return this.#walkAll(branches, value, pass)
    const fitting = branches.filter((branch) => this.#fits(branch, value))
    if (pass.change !== 'defaults' && fitting.length > 0) return value
    for (const change of pass.change === 'types' ? (['nulls', 'types'] as const) : [pass.change]) {
      const [first, ...others] = (change === 'defaults' ? fitting : branches).flatMap((branch) => {
        const reading = this.#walk(branch, value, { ...pass, change })
        return this.#fits(branch, reading) ? [reading] : []
      })
      if (first) return others.every((other) => isDeepStrictEqual(other, first)) ? first : value
    }
    return value
  }
}
