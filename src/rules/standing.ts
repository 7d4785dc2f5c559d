import type { SessionRow } from '../../db/rows.js'
import type { Principal } from '../base/principal.js'
import { forbidden, Refusal } from '../base/refusal.js'
import type { Mode } from '../contract/common.js'
import type { Rows } from '../state/snapshot.js'
import type { Tool } from '../tools/tool.js'

export function assertNotRevoked({ actor }: Rows): void {
  if (actor.revoked !== null) throw forbidden('revoked', 'This user’s access has been revoked.')
}

/** An agent token is worth nothing once its session is closed, bound to a user since, or its user revoked. */
export function assertSessionOpen(rows: Rows): SessionRow {
  const { session, actor } = rows
  if (!session || session.state.closed || !actor.salt) {
    throw new Refusal('unauthenticated', 'This chat session is closed, or its token was replaced.', {
      reason: 'session_closed'
    })
  }
  assertNotRevoked(rows)
  return session
}

export const isAnonymous = ({ session, actor }: Rows): boolean => session?.visitor === actor.id

/** The model may call tools unless staff have the chat, or it is halted. */
export function assertModelInCharge(rows: Rows): void {
  const { withStaff, halted, handoffs } = rows.session?.state ?? {}
  if (withStaff)
    throw new Refusal(
      'with_staff',
      'A member of staff has taken over this chat. Tools work again once they hand it back.'
    )
  if (!halted) return
  const next = handoffs
    ? 'A person has been asked to take over.'
    : `The ${isAnonymous(rows) ? 'visitor' : 'user'} can start a new one.`
  throw new Refusal('session_halted', `This chat is halted. ${next}`)
}

export const hasToolRole = ({ roles }: Tool, principal: Principal | undefined): boolean =>
  !roles || roles.some((role) => principal?.roles?.includes(role))

export function assertToolRole(tool: Tool, principal: Principal | undefined): void {
  if (!hasToolRole(tool, principal)) throw forbidden('role', 'This user may not use this tool.')
}

export function assertModeAllows(mode: Mode, writes: boolean): void {
  if (mode === 'live' || (mode !== 'off' && !writes)) return
  const detail = mode === 'off' ? 'This tool is switched off.' : 'Changes are switched off at the moment.'
  throw new Refusal('unavailable', detail, { reason: mode })
}
