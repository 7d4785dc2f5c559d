import { explaining } from '../base/checks.js'
import { pointerStep } from '../base/faults.js'
import { invalidField, invalidInput, validatorFor } from '../base/validation.js'
import { aliasesOf, withOwnNames } from './field-aliases.js'
import { InputFitter } from './fit-input.js'
import { revealHidden } from './hidden-text.js'
import { inputText } from './input.js'
import { invoke } from './invoke.js'
import type { PreparedInput } from './schemas.js'
import type { Verdict } from './standard-schema.js'

/**
 * Turns what a caller sent into the input that is fingerprinted, shown and run. It rejects with a Refusal if the caller
 * is at fault, and with any other error if the tool's schema is.
 */
export type ReadInput = (given: unknown, options?: { fromModel?: boolean | undefined }) => Promise<unknown>

/** NUL, and half of a surrogate pair. PostgreSQL refuses them, so the write would fail when its outcome is already in doubt. */
const UNSTORABLE = /[\0\p{Cs}]/u

function refuseUnstorable(text: string, path: string, verb: string): void {
  const [character] = UNSTORABLE.exec(text) ?? []
  if (character === undefined) return
  const what = character === '\0' ? 'a NUL character' : 'half of a surrogate pair'
  throw invalidField(revealHidden(path), `${verb} ${what}, ${revealHidden(character)}, which a database cannot store`)
}

/** What no tool takes, whatever its schema says. */
function refuseUnsafe(value: unknown, path: string): void {
  if (typeof value === 'string') refuseUnstorable(value, path, 'holds')
  // Beyond 2^53 a parser has already rounded the number, and nothing shows what was written.
  if (typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER) {
    const message = `must be within ±${Number.MAX_SAFE_INTEGER}: a longer number is exact only as a string`
    throw invalidField(path, message)
  }
  if (typeof value !== 'object' || value === null) return
  for (const [key, field] of Object.entries(value)) {
    const fieldPath = path + pointerStep(key)
    refuseUnstorable(key, fieldPath, 'has in its name')
    refuseUnsafe(field, fieldPath)
  }
}

const asJson = (value: unknown): unknown => JSON.parse(inputText(value))

export function inputReader({ enforced, judge }: PreparedInput, timeoutMs: number): ReadInput {
  const validate = validatorFor(enforced)
  const aliases = aliasesOf(enforced)
  let fitter: InputFitter | undefined
  return async (given, { fromModel = false } = {}) => {
    fitter ??= new InputFitter(enforced)
    const sent = asJson(given)
    const mended = fitter.mend(fromModel ? withOwnNames(sent, aliases) : sent, fromModel)
    refuseUnsafe(mended, '')
    const filled = fitter.fillDefaults(mended)
    // Defaults and converted text count toward the limits too.
    const input = filled === sent ? sent : asJson(filled)
    const faults = validate(input)
    if (faults) throw invalidInput(faults)
    if (!judge) return input
    const verdict = (await invoke(() => judge(input), {}, timeoutMs)) as Verdict
    if (verdict.faults) throw invalidInput(verdict.faults)
    return explaining('`input` must transform to JSON', () => asJson(verdict.value))
  }
}
