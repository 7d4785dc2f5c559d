import { type Principal, tenantOf, toPrincipal } from '../base/principal.js'
import { forbidden, unavailable } from '../base/refusal.js'
import { ROLES } from '../contract/common.js'
import { invoke } from '../tools/invoke.js'
import type { IdentityServices } from './services.js'
import { assertNotRevoked } from './standing.js'

const AUTH_TIMEOUT_MS = 10_000

/** Calls one of the host's `auth` callbacks, and gives up on it if it hangs. */
export const askHost = async <T>(question: () => T): Promise<Awaited<T>> =>
  (await invoke(question, {}, AUTH_TIMEOUT_MS)) as Awaited<T>

/** A staff member whose access has just been checked. */
export interface Staff {
  /** Their pseudonym. */
  actor: string
  tenant: string
  roles: readonly string[]
}

/** The principal as the host sees it now. Refuses if access is gone, or if the host cannot tell. */
export async function livePrincipal(gate: IdentityServices, principal: Principal): Promise<Principal> {
  const { refresh } = gate.settings.auth
  if (!refresh) return principal
  let live: Principal | undefined
  try {
    const answer = await askHost(() => refresh(principal))
    const { authTime, locale, data } = principal
    live = answer ? toPrincipal({ authTime, locale, data, ...answer }) : undefined
  } catch (error) {
    gate.report(error, 'auth.refresh')
    throw unavailable('refresh_failed', 'The user’s access could not be checked.')
  }
  if (live?.userId === principal.userId && live.tenantId === principal.tenantId) return live
  if (live) gate.log.warn({}, '`auth.refresh` returned another `userId` or `tenantId` than the login has')
  throw forbidden('access_removed', 'This user no longer has access.')
}

/** A role counts only if both the credential and the live principal have it. */
export async function admitStaff(
  gate: IdentityServices,
  principal: Principal,
  anyOf: readonly string[]
): Promise<Staff> {
  const assertRole = (roles: readonly string[]): void => {
    if (anyOf.some((role) => roles.includes(role))) return
    const needed = anyOf.length === ROLES.length ? 'a staff role' : `the role ${anyOf.join(' or ')}`
    throw forbidden('role', `This needs ${needed}.`)
  }
  assertRole(principal.roles ?? [])
  const live = await livePrincipal(gate, principal)
  const roles = (live.roles ?? []).filter((role) => principal.roles?.includes(role))
  assertRole(roles)
  const snapshot = await gate.people.load(principal)
  assertNotRevoked(snapshot)
  return { actor: snapshot.actor.id, tenant: tenantOf(principal), roles }
}

export const isAdmin = (staff: Staff): boolean => staff.roles.includes('toolgate:admin')

/** The tenant that an operator's request is about. */
export function tenantFor(staff: Staff, asked: string | undefined): string {
  if (asked === undefined || asked === staff.tenant || isAdmin(staff)) return asked ?? staff.tenant
  throw forbidden('role', 'Acting in another tenant needs the role toolgate:admin.')
}
