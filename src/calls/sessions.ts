// The changes to a chat session that bear on its actions: a guest's login, and its end.
import { type Principal, tenantOf } from '../base/principal.js'
import { notFound, Refusal } from '../base/refusal.js'
import type { IdentityServices } from '../identity/services.js'
import { assertAnonymousAllowed, loadAsAgent, requireSession, toAgent } from '../identity/sessions.js'
import { assertNotRevoked } from '../identity/standing.js'
import type { Agent } from '../identity/tokens.js'
import { adoptChat } from '../rules/adopt.js'
import { draftsInView, openDrafts } from '../rules/repeats.js'
import { lapseAll } from '../rules/status.js'

/** Renews an anonymous session or, given a login, binds it to that user. Its token is the proof that it is theirs. */
export async function continueAnonymous(
  gate: IdentityServices,
  anonymous: Agent,
  principal: Principal | undefined
): Promise<Agent> {
  const id = anonymous.sessionId
  if (!principal) {
    if (anonymous.principal) throw new Refusal('login_required', 'Renewing this chat session needs its user’s login.')
    assertAnonymousAllowed(gate)
    await loadAsAgent(gate, anonymous)
    return anonymous
  }
  const known = await gate.people.loadIfKnown(principal, { session: id })
  if (known) assertNotRevoked(known)
  // Already theirs: the first request's answer was lost.
  if (known?.session) return toAgent(requireSession(known), principal)
  const tenant = tenantOf(principal)
  if (anonymous.principal || (anonymous.tenant && anonymous.tenant !== tenant)) throw notFound('open chat session')
  const snapshot = await gate.state.load({ actor: anonymous.actor, session: id, all: true, handoffs: true })
  // First, so that a request which is refused makes no record of the user.
  requireSession(snapshot)
  const user = known ?? (await gate.people.load(principal))
  const { result } = await gate.state.commit(snapshot, (edit) => adoptChat(edit, requireSession(edit), user, principal))
  return toAgent(result, principal)
}

export async function closeSession(gate: IdentityServices, principal: Principal, id: string): Promise<void> {
  const snapshot = await gate.people.loadIfKnown(principal, { session: id, drafts: draftsInView(gate.settings) })
  if (!snapshot?.session) throw notFound('chat session')
  await gate.state.commit(snapshot, (edit) => {
    if (edit.session?.state.closed) return
    lapseAll(edit, openDrafts(edit), 'expired', 'session_closed')
    edit.updateSession({ closed: true })
    edit.audit({ event: 'session_close', decision: 'allowed' })
  })
}
