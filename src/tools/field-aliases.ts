// A provider refuses a whole request if one parameter has a name such as `*` or `filter[status]`. A model is therefore
// offered an alias, which is turned back before anything else sees its input. Names inside a parameter are not checked.
import { isRecord } from '../base/checks.js'
import type { Schema } from '../base/schema.js'
import { fieldNamesOf } from '../base/schema-facts.js'

const PORTABLE = /^[\w.-]{1,64}$/

/** `filter[status]` is `filter_status`, and `año` is `ano`. It leaves room for a number. */
const respell = (name: string): string =>
  name
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .match(/[A-Za-z\d]+/g)
    ?.join('_')
    .slice(0, 58) ?? (name === '*' ? 'path' : 'field')

/** The alias of each parameter that needs one, by its own name. */
export function aliasesOf(input: Schema): Map<string, string> {
  const names = fieldNamesOf(input)
  const taken = new Set(names)
  const aliases = new Map<string, string>()
  for (const name of names.filter((name) => !PORTABLE.test(name))) {
    let alias = respell(name)
    for (let number = 2; taken.has(alias); number++) alias = `${respell(name)}_${number}`
    taken.add(alias)
    aliases.set(name, alias)
  }
  return aliases
}

/** A model's input under the parameters' own names. Where it gave both names, the alias stays, as an unknown field. */
export function withOwnNames(input: unknown, aliases: Map<string, string>): unknown {
  if (aliases.size === 0 || !isRecord(input)) return input
  const own = new Map([...aliases].filter(([name]) => !(name in input)).map(([name, alias]) => [alias, name]))
  return Object.fromEntries(Object.entries(input).map(([key, value]) => [own.get(key) ?? key, value]))
}
