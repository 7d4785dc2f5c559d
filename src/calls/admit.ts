import { toToolRefusal } from '../actions/consult.js'
import { asRefusal } from '../audit/refusals.js'
import { Refusal } from '../base/refusal.js'
import { SECOND } from '../base/time.js'
import { countRequest } from '../identity/limiter.js'
import type { Agent } from '../identity/tokens.js'
import { fingerprintOf } from '../rules/repeats.js'
import { assertSessionOpen, assertToolRole, hasToolRole } from '../rules/standing.js'
import { REQUEST_HUMAN } from '../tools/request-human.js'
import type { Tool } from '../tools/tool.js'
import type { Call } from './call.js'
import type { CallServices } from './services.js'

export const MAX_KEY_LENGTH = 255

const isListed = (agent: Agent, { name }: Tool): boolean =>
  !agent.tools || agent.tools.has(name) || name === REQUEST_HUMAN

const isOpenTo = ({ principal }: Agent, { risk, guests }: Tool): boolean =>
  principal !== undefined || risk === 'public' || guests === true

/** The tools to offer a chat session's model. */
export const offeredTools = (gate: CallServices, agent: Agent): Tool[] =>
  [...gate.tools.values()].filter(
    (tool) =>
      isListed(agent, tool) &&
      isOpenTo(agent, tool) &&
      hasToolRole(tool, agent.principal) &&
      gate.modes.of(agent.tenant, tool.name) !== 'off'
  )

export async function rateLimit(call: Call): Promise<void> {
  call.allowance = await countRequest(call.gate, call.agent)
}

export function admit({ found, agent }: Call): void {
  if (!found || !isListed(agent, found)) throw new Refusal('unknown_tool', 'This chat has no tool of that name.')
  if (!isOpenTo(agent, found)) throw new Refusal('login_required', 'The user must log in to use this tool.')
  assertToolRole(found, agent.principal)
}

export function assertKey(key: unknown): void {
  if (key !== undefined && !(typeof key === 'string' && key.length > 0 && key.length <= MAX_KEY_LENGTH)) {
    throw new Refusal('invalid_input', `An Idempotency-Key must have 1 to ${MAX_KEY_LENGTH} characters.`)
  }
}

export async function validate(call: Call): Promise<void> {
  const { gate, agent, tool } = call
  const { input = {}, key, message, unreadable, fromModel = message !== undefined } = call.request
  if (unreadable) throw new Refusal('invalid_input', unreadable)
  assertKey(key)
  call.input = await tool.readInput(input, { fromModel }).catch((error: unknown) => {
    throw error instanceof Refusal ? error : toToolRefusal(gate, tool, 'input', error)
  })
  call.fingerprint = fingerprintOf(gate.keys, agent.actor, tool.name, call.input)
  if (key && tool.writes) call.key = gate.keys.hash('key', agent.actor, key, message?.position)
}

/** A public answer needs no record, unless reading it must mark the session. */
export const worksOffline = ({ found }: Call): boolean => found?.risk === 'public' && !found.taints

export async function load(call: Call): Promise<void> {
  if (call.tool.writes && call.request.chooseKey) call.key = await call.request.chooseKey(call)
  const { gate, agent, tool, fingerprint, key } = call
  const since = gate.now() - gate.settings.repeatWindowSeconds * SECOND
  const forWrite = tool.writes && { fingerprint, key, since, drafts: true }
  try {
    call.snapshot = await gate.state.load({ actor: agent.actor, session: agent.sessionId, ...forWrite })
  } catch (error) {
    if (error instanceof Refusal || !worksOffline(call)) throw error
    return void asRefusal(gate, error)
  }
  assertSessionOpen(call.snapshot)
  call.request.onLoad?.(call.snapshot)
}
