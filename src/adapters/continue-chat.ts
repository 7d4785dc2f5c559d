import { type Principal, tenantOf } from '../base/principal.js'
import { Refusal } from '../base/refusal.js'
import { continueAnonymous } from '../calls/sessions.js'
import { learnLogin } from '../dialog/learn.js'
import { loadAsAgent } from '../identity/sessions.js'
import type { Agent } from '../identity/tokens.js'
import type { AdapterServices } from './services.js'

/** Whether the token is that of a chat which a login could now take over. */
async function awaitsLogin(gate: AdapterServices, anonymous: Agent, principal: Principal): Promise<boolean> {
  if (anonymous.principal || (anonymous.tenant && anonymous.tenant !== tenantOf(principal))) return false
  try {
    await loadAsAgent(gate, anonymous)
    return true
  } catch (error) {
    if (error instanceof Refusal && error.code !== 'unavailable') return false
    throw error
  }
}

/**
 * As `continueAnonymous`. What was said before a login is redacted with who the user is. That is learned first, so a chat
 * never becomes theirs while it still shows their name.
 */
export async function continueChat(
  gate: AdapterServices,
  anonymous: Agent,
  principal: Principal | undefined
): Promise<Agent> {
  if (!principal) return continueAnonymous(gate, anonymous, principal)
  const isNewLogin = await awaitsLogin(gate, anonymous, principal)
  if (isNewLogin) await learnLogin(gate, anonymous.sessionId, principal)
  const agent = await continueAnonymous(gate, anonymous, principal)
  // The chat was theirs already, and a later login may say more about them.
  if (!isNewLogin) await learnLogin(gate, anonymous.sessionId, principal)
  return agent
}
