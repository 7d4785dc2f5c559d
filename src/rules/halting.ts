import { isAnonymous } from '../identity/standing.js'
import type { Edit } from '../state/edit.js'
import { openHandoff } from './handoffs.js'

/** What is watched of a call. */
export interface Attempt {
  fingerprint: string | undefined
  /** The model message that it came in. */
  message: string | undefined
  refused: boolean
}

/** Follows the runs of identical calls and of refusals, and halts the session when one is too long. */
export function watchForRunaway(edit: Edit, haltAfter: number, { fingerprint, message, refused }: Attempt): void {
  if (!edit.session || edit.session.state.halted) return
  const { id: sessionId, state } = edit.session
  // A message counts once: its model has seen none of its results yet.
  const step = message !== undefined && message === state.message ? 0 : 1
  const repeats = fingerprint && state.repeat?.[0] === fingerprint ? state.repeat[1] + step : 1
  const refusals = refused ? (state.refusals ?? 0) + step || 1 : 0
  edit.updateSession({
    repeat: fingerprint ? [fingerprint, repeats] : undefined,
    refusals: refusals || undefined,
    message
  })
  if (Math.max(repeats, refusals) < haltAfter) return
  edit.updateSession({ halted: true })
  edit.audit({ event: 'halt', decision: 'recorded', reason: refusals >= haltAfter ? 'refusals' : 'identical_calls' })
  // Anybody can open a chat and halt it, so that alone must not call staff.
  if (isAnonymous(edit)) return
  edit.emit({ type: 'alert', code: 'session_halted', sessionId })
  openHandoff(edit, { cause: 'session_halted', session: sessionId })
}
