import type { LoadRequest } from '../../db/changes.js'
import type { SessionRow } from '../../db/rows.js'
import { timeOrderedId } from '../base/ids.js'
import { canonicalLocale, type Principal, tenantOf } from '../base/principal.js'
import { notFound, Refusal } from '../base/refusal.js'
import { invalidInput } from '../base/validation.js'
import type { SessionRequest } from '../contract/sessions.js'
import { adoptChat } from '../rules/adopt.js'
import { openDrafts } from '../rules/repeats.js'
import { lapse } from '../rules/status.js'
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

function toAgent({ id, actor, visitor, tenant, locale, tools }: SessionRow, principal: Principal | undefined): Agent {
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

function assertAnonymousAllowed({ settings }: Pick<IdentityServices, 'settings'>): void {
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

function requireSession({ session }: Rows): SessionRow {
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
  const snapshot = await gate.people.loadIfKnown(principal, { session: id, drafts: true })
  if (!snapshot?.session) throw notFound('chat session')
  await gate.state.commit(snapshot, (edit) => {
    if (edit.session?.state.closed) return
    for (const draft of openDrafts(edit)) lapse(edit, draft, 'expired', 'session_closed')
    edit.updateSession({ closed: true })
    edit.audit({ event: 'session_close', decision: 'allowed' })
  })
}
