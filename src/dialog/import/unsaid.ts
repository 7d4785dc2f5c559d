// Messages that a file lists among the others, but that nobody said to the other side.
import { isRecord } from '../../base/checks.js'
import { bySnakeCase, toSnakeCase } from './fields.js'
import { isReasoning } from './parts.js'

export const PRIVATE_NOTE = 'private note'
const NOTE = /^(?:(?:private|internal)_)?note(?:_and_\w+)?$|^whisper$/
const FOR_STAFF = /^(?:private|internal)$/

/** Exports from a database or a spreadsheet have these for booleans. */
const YES: unknown[] = [true, 1, '1', 'true', 'True', 'TRUE']
const NO: unknown[] = [false, 0, '0', 'false', 'False', 'FALSE']
const isYes = (value: unknown): boolean => YES.includes(value)
const isNo = (value: unknown): boolean => NO.includes(value)

/** What kind of thing it is instead, if it is no part of the dialog. */
export function unsaidKind(given: Record<string, unknown>, role: string | undefined): string | undefined {
  const values = bySnakeCase(given)
  const anyOf = (names: string[], test: (value: unknown) => boolean): boolean =>
    names.some((name) => test(values.get(name)) || test(values.get(`is_${name}`)))
  const says = (names: string[], word: RegExp): boolean =>
    anyOf(names, (value) => typeof value === 'string' && word.test(toSnakeCase(value)))

  const isFlagged = anyOf(['private', 'internal'], isYes) || anyOf(['public'], isNo)
  if (isFlagged || says(['type', 'part_type', 'message_type'], NOTE) || says(['visibility'], FOR_STAFF))
    return PRIVATE_NOTE
  if (role === 'activity' || (given.type === 'service' && values.has('action'))) return 'activity notice'
  if (isReasoning(given)) return 'reasoning'
  const { metadata } = given
  // ChatGPT keeps its own instructions and what it remembers of the user in such messages.
  const isHidden = isRecord(metadata) && metadata.is_visually_hidden_from_conversation === true
  return isHidden && role !== 'tool' ? 'hidden message' : undefined
}
