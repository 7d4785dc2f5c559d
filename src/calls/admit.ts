import { toToolRefusal } from '../actions/consult.js'
import { asRefusal } from '../audit/refusals.js'
import { Refusal } from '../base/refusal.js'
import { SECOND } from '../base/time.js'
import { countRequest } from '../identity/limiter.js'
import { assertSessionOpen } from '../identity/standing.js'
import type { Agent } from '../identity/tokens.js'
import { assertToolRole, hasToolRole } from '../rules/admission.js'
import { draftsInView, fingerprintOf } from '../rules/repeats.js'
import { nearNames } from '../tools/near-names.js'
import type { Tool } from '../tools/tool.js'
import { WITHDRAW_DRAFT } from '../tools/withdraw-draft.js'
import type { Call } from './call.js'
import type { CallServices } from './services.js'

export const MAX_KEY_LENGTH = 255

const isListed = (agent: Agent, { name, builtIn }: Tool): boolean => !agent.tools || agent.tools.has(name) || builtIn

const isOpenTo = ({ principal }: Agent, { risk, guests }: Tool): boolean =>
  principal !== undefined || risk === 'public' || guests === true

/** The tools to offer a chat session's model. */
export function offeredTools(gate: CallServices, agent: Agent): Tool[] {
  const tools = [...gate.tools.values()].filter(
    (tool) =>
      isListed(agent, tool) &&
      isOpenTo(agent, tool) &&
      hasToolRole(tool, agent.principal) &&
      gate.modes.of(agent.tenant, tool.name) !== 'off'
  )
  const mayDraft = tools.some(({ writes }) => writes)
  return mayDraft ? tools : tools.filter(({ builtIn, name }) => !(builtIn && name === WITHDRAW_DRAFT))
}

export async function rateLimit(call: Call): Promise<void> {
  call.allowance = await countRequest(call.gate, call.agent)
}

function unknownTool({ gate, agent, request }: Call): Refusal {
  const offered = offeredTools(gate, agent).map(({ name }) => name)
  const near = typeof request.name === 'string' ? nearNames(request.name, offered) : []
  const hint = near.length > 0 ? ` Did you mean ${near.join(' or ')}?` : ''
  return new Refusal('unknown_tool', `This chat has no tool of that name.${hint}`)
}

export function admit(call: Call): void {
  const { found, agent } = call
  if (!found || !isListed(agent, found)) throw unknownTool(call)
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
  if (!key || !tool.writes) return
  call.key = gate.keys.hash('key', agent.actor, key, message?.position)
  call.guestKey = agent.formerGuest && gate.keys.hash('key', agent.formerGuest, key, message?.position)
}

/** A public answer needs no record, unless reading it must mark the session. */
export const worksOffline = ({ found }: Call): boolean => found?.risk === 'public' && !found.taints

export async function load(call: Call): Promise<void> {
  if (call.tool.writes && call.request.chooseKey) call.key = await call.request.chooseKey(call)
  const { gate, agent, tool, fingerprint, key, guestKey } = call
  const since = gate.now() - gate.settings.repeatWindowSeconds * SECOND
  const { actor, sessionId: session } = agent
  const wanted = tool.writes
    ? { actor, session, fingerprint, key, guestKey, since, drafts: draftsInView(gate.settings), limited: true }
    : { actor, session }
  try {
    call.snapshot = await gate.state.load(wanted)
  } catch (error) {
    if (error instanceof Refusal || !worksOffline(call)) throw error
    return void asRefusal(gate, error)
  }
  assertSessionOpen(call.snapshot)
  call.request.onLoad?.(call.snapshot)
}

/** While the database is away, a public tool answers all the same: nothing can be logged then either. */
export const tellListener = (
  { gate, agent, tool, snapshot }: Call,
  part: 'input' | 'output',
  value: unknown
): Promise<void> | undefined => snapshot && gate.listener.sawFields(agent.sessionId, tool, part, value)
