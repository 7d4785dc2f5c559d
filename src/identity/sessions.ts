import type { LoadRequest } from '../../db/changes.js'
import type { SessionRow } from '../../db/rows.js'
import { timeOrderedId } from '../base/ids.js'
import { canonicalLocale, type Principal } from '../base/principal.js'
import { notFound, Refusal } from '../base/refusal.js'
import { invalidInput } from '../base/validation.js'
import type { SessionRequest } from '../contract/sessions.js'
import type { Rows, Snapshot } from '../state/snapshot.js'
import { takeAllowance } from './limiter.js'
import { personKey } from './people.js'
import type { IdentityServices } from './services.js'
import { assertNotRevoked, assertSessionOpen } from './standing.js'
import type { Agent } from './tokens.js'

/** Somebody without a login: the tenant whose site they are on, and what to count their sessions by. */
export interface Visitor {
  tenant: string
  address: string | undefined
}

export function toAgent(
  { id, actor, visitor, tenant, locale, tools }: SessionRow,
  principal: Principal | undefined
): Agent {
  const formerGuest = principal && visitor ? visitor : undefined
  return { sessionId: id, actor, formerGuest, tenant, principal, locale, tools: tools ? new Set(tools) : undefined }
}

function checkRequest(gate: IdentityServices, { locale, tools = [] }: SessionRequest): void {
  const faults = tools.flatMap((name, index) =>
    gate.tools.has(name) ? [] : [{ path: `/tools/${index}`, message: 'is not a tool' }]
  )
  if (locale !== undefined && !canonicalLocale(locale))
    faults.push({ path: '/locale', message: 'must be a language tag such as en or fi-FI' })
  if (faults.length > 0) throw invalidInput(faults)
}

export function assertAnonymousAllowed({ settings }: Pick<IdentityServices, 'settings'>): void {
  if (settings.anonymous === false) throw new Refusal('login_required', 'This site has no chats without a login.')
}

export async function openSession(
  gate: IdentityServices,
  who: Principal | Visitor,
  request: SessionRequest,
  /** The pseudonym of the service that asks for this user. */
  service?: string
): Promise<Agent> {
  checkRequest(gate, request)
  const [principal, address] = 'userId' in who ? [who, undefined] : [undefined, who.address]
  if (!principal) assertAnonymousAllowed(gate)
  const counted = principal ? personKey(principal) : address
  if (counted) await takeAllowance(gate, 'sessionsPerMinute', counted)
  const snapshot = await ('userId' in who
    ? gate.people.load(who)
    : gate.state.load({ actor: await gate.people.addVisitor(who.tenant) }))
  const { result: session } = await gate.state.commit(snapshot, (edit) => {
    assertNotRevoked(edit)
    const { actor, now } = edit
    const session = {
      id: timeOrderedId(now),
      actor: actor.id,
      visitor: principal ? null : actor.id,
      tenant: actor.tenant,
      locale: canonicalLocale(request.locale) ?? principal?.locale ?? 'en',
      tools: request.tools ?? null,
      state: { counters: {} },
      created: now
    }
    edit.putSession(session)
    const reason = principal ? service && 'service' : 'anonymous'
    edit.audit({ event: 'session_open', decision: 'allowed', reason, operator: service })
    return session
  })
  return { ...toAgent(session, principal), address }
}

/** For an agent's request that is not a tool call. Refuses unless its session is open. */
export async function loadAsAgent(
  gate: IdentityServices,
  agent: Agent,
  wanted?: Partial<LoadRequest>
): Promise<Snapshot> {
  const snapshot = await gate.state.load({ actor: agent.actor, session: agent.sessionId, ...wanted })
  assertSessionOpen(snapshot)
  return snapshot
}

export function requireSession({ session }: Rows): SessionRow {
  if (!session || session.state.closed) throw notFound('open chat session')
  return session
}

/** The user's own open session, for a new token or a new in-process handle. Its limits go on where they were. */
export async function resumeSession(gate: IdentityServices, principal: Principal, id: string): Promise<Agent> {
  const snapshot = await gate.people.loadIfKnown(principal, { session: id })
  if (!snapshot) throw notFound('open chat session')
  assertNotRevoked(snapshot)
  return toAgent(requireSession(snapshot), principal)
}
