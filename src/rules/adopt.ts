import type { SessionRow } from '../../db/rows.js'
import type { Principal } from '../base/principal.js'
import { Refusal } from '../base/refusal.js'
import { openResult, sealBody, sealResult } from '../state/action-body.js'
import type { Edit } from '../state/edit.js'
import { Rows } from '../state/snapshot.js'
import { activeHandoffs, moveHandoff } from './handoffs.js'
import { fingerprintOf } from './repeats.js'

/** Gives an anonymous chat, with its handoffs and what its guest did in it, to the user who has logged in. */
export function adoptChat(
  edit: Edit,
  session: SessionRow,
  { actor: user, vault }: Rows,
  principal: Principal
): SessionRow {
  for (const action of edit.actions) {
    // Its run records the result under the actor that claimed it, and a transaction seals it with that actor's key.
    if (
      action.status === 'running' ||
      action.status === 'queued' ||
      (action.status === 'unknown' && action.facts.transactional)
    )
      throw new Refusal('in_progress', 'One of this chat’s actions is still running. Try again shortly.', {
        retryAfterSeconds: 1
      })
    const opened = { ...edit.bodyOf(action), principal }
    edit.putAction({
      ...action,
      actor: user.id,
      tenant: user.tenant,
      fingerprint: action.undoes ? action.fingerprint : fingerprintOf(edit.keys, user.id, action.tool, opened.input),
      ...sealBody(vault, action.id, opened),
      result: action.result && sealResult(vault, action, openResult(edit.vault, action))
    })
  }
  // Whoever took it cannot follow it into another tenant.
  for (const handoff of activeHandoffs(edit))
    if (handoff.status === 'taken' && handoff.tenant !== user.tenant)
      moveHandoff(edit, handoff, 'open', { reason: 'login' })
  edit.audit({ event: 'session_bind', decision: 'allowed' })
  const bound = { ...(edit.session ?? session), actor: user.id, tenant: user.tenant }
  edit.putSession(bound)
  return bound
}
