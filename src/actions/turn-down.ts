import { ACTION_STATES } from '../../db/action-states.js'
import { Refusal } from '../base/refusal.js'
import type { Action } from '../contract/actions.js'
import { assertNoSecret } from '../dialog/live-chat.js'
import type { Staff } from '../identity/access.js'
import type { IdentityServices } from '../identity/services.js'
import { move } from '../rules/status.js'
import { sealResult } from '../state/action-body.js'
import { aboutAction } from '../state/audit-row.js'
import type { Snapshot } from '../state/snapshot.js'
import { stripHidden } from '../tools/hidden-text.js'
import { asOwner, asStaff, type Owner, type Who } from './load.js'
import { refusalFor, toAction } from './present.js'
import type { ActionServices } from './services.js'

const DECLINING = { event: 'decline', to: 'declined', reader: 'user' } as const
const REJECTING = { event: 'reject', to: 'rejected', reader: 'staff' } as const

/** Saying no works in every mode and whatever has become of the tool. Saying it twice is harmless. */
async function turnDown(
  gate: IdentityServices,
  snapshot: Snapshot,
  id: string,
  who: Who,
  rejection?: string
): Promise<Action> {
  const { event, to, reader } = who.approver ? REJECTING : DECLINING
  const note = { event, decision: 'allowed', ...who } as const
  const { result } = await gate.state.commit(snapshot, (edit) => {
    const action = edit.action(id)
    const status = edit.statusOf(action)
    if (status === to) {
      edit.audit({ ...aboutAction(action), ...note, decision: 'replayed', outcome: status })
      return { action, replayed: true }
    }
    if (ACTION_STATES[status].next.includes(to)) {
      const update = rejection ? { result: sealResult(edit.vault, action, { rejection }) } : {}
      return { action: move(edit, action, to, note, update), replayed: false }
    }
    const { message, extras } = refusalFor(edit.vault, action, edit.now)
    throw new Refusal(status === 'expired' ? 'expired' : 'not_pending', message, {
      ...extras,
      retryAfterSeconds: undefined
    })
  })
  const { action, replayed } = result
  return { ...toAction(gate, snapshot.vault, action, reader), ...(replayed && { replayed }) }
}

export const declineAction = (gate: IdentityServices, owner: Owner, id: string): Promise<Action> =>
  asOwner(gate, owner, id, (loaded, who) => turnDown(gate, loaded, id, who))

export const rejectAction = (gate: ActionServices, staff: Staff, id: string, reason = ''): Promise<Action> =>
  asStaff(gate, staff, id, 'approver', async (loaded, who) => {
    const rejection = stripHidden(reason).trim()
    const action = loaded.action(id)
    // Only a reason that would be sent is checked: the answer must not serve to try out guesses at a PIN.
    if (rejection && loaded.statusOf(action) === 'needs_approval')
      await assertNoSecret(gate, action.session, rejection, '/reason')
    return turnDown(gate, loaded, id, who, rejection)
  })
