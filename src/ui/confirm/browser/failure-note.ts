import type { ProblemCode } from '../../../contract/problem.js'
import { STAND_INS } from '../../../contract/stand-ins.js'
import { type Child, exactly, h } from './dom.js'
import type { Failure } from './gateway.js'
import type { Texts } from './texts.js'

const BY_CODE: Partial<Record<ProblemCode, keyof Texts>> = {
  step_up_required: 'stepUp',
  forbidden: 'noAccess',
  not_found: 'notFound',
  invalid_input: 'notFound',
  in_progress: 'busy',
  target_busy: 'busy',
  rate_limited: 'limit',
  budget_exceeded: 'limit',
  cannot_undo: 'cannotUndo',
  outcome_unknown: 'unknownNote'
}

const BY_REASON: Record<string, keyof Texts> = { no_auth_time: 'noLoginTime', builds_on: 'baseFirst' }

/** A tool's own words are meant for the user. The gate's are English and meant for a model, so they are replaced. */
export function explain({ code, reason = '', detail = '' }: Failure, texts: Texts): Child {
  if (code === 'denied' || code === 'tool_failed')
    return Object.values(STAND_INS).includes(detail) ? undefined : exactly(detail)
  const key = BY_REASON[reason] ?? (code && BY_CODE[code])
  return key && texts[key]
}

/** `silence` is what to say if the gate gave no answer. */
export function failureNote(
  failure: Failure,
  texts: Texts,
  loginUrl: string | undefined,
  silence: string
): HTMLElement {
  const fallback = failure.status === 401 ? texts.signedOut : failure.status ? texts.error : silence
  const link = loginUrl && h('a', { href: loginUrl }, texts.signIn)
  return h('p', { class: 'alert', part: 'alert', role: 'alert' }, explain(failure, texts) ?? fallback, ' ', link)
}
