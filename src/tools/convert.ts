// Reading a value as another JSON type, or in another spelling, where nothing is lost.
import type { Schema } from '../base/schema.js'
import { branchesIn, literalsOf, takes, typeOf, typesOf } from '../base/schema-facts.js'
import { inUtc, takesOnlyUtc } from '../base/times.js'
import { inputText } from './input.js'

/** Only as a number is usually written: "1.000" could be a thousand, and "007" is more than 7. */
export function exactNumber(text: string): number | undefined {
  const number = Number(text)
  const spellings = [String(number), number.toFixed(1), number.toFixed(2)]
  return Math.abs(number) <= Number.MAX_SAFE_INTEGER && spellings.includes(text) ? number : undefined
}

function parsed(text: string): unknown {
  try {
    const value: unknown = JSON.parse(/^(true|false)$/i.test(text) ? text.toLowerCase() : text)
    return typeof value === 'number' ? exactNumber(text) : JSON.parse(inputText(value))
  } catch {
    return undefined
  }
}

/** The branches that say which text a schema takes. */
const textBranches = (schema: Schema, root: Schema): Schema[] =>
  branchesIn(schema).filter(
    (branch) => !(branch.allOf ?? branch.anyOf ?? branch.oneOf) && takes(branch, 'string', root)
  )

const TIME_FORMATS: unknown[] = ['date', 'time', 'date-time']

/** Whether `""` can only mean "no value". In free text, or beside a null that clears the field, it may mean "clear it". */
export function hasNoUseForBlank(schema: Schema, root: Schema): boolean {
  const isNeverBlank = (branch: Schema): boolean =>
    TIME_FORMATS.includes(branch.format) || literalsOf(branch)?.includes('') === false
  return !takes(schema, 'null', root) && textBranches(schema, root).every(isNeverBlank)
}

/** What a model meant by a value that the schema takes only as another type or in another zone, or else the value. */
export function convert(value: unknown, schema: Schema, root: Schema): unknown {
  const types = typesOf([schema], root)
  // A fraction may have been written with zeros at its end.
  if (Number.isSafeInteger(value) && types.join() === 'string') return String(value)
  if (typeof value !== 'string') return value
  if (types.includes('string')) {
    const instant = inUtc(value)
    return instant && textBranches(schema, root).every(takesOnlyUtc) ? instant : value
  }
  const reading = parsed(value)
  return types.includes(typeOf(reading)) ? reading : value
}
