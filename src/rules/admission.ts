// Whether a chat may call a tool at all, before any of the tool's own rules is asked.
import type { Principal } from '../base/principal.js'
import { forbidden, Refusal } from '../base/refusal.js'
import type { Mode } from '../contract/common.js'
import { assertSessionOpen, isAnonymous } from '../identity/standing.js'
import type { Rows } from '../state/snapshot.js'
import type { Tool } from '../tools/tool.js'
import { assertCallAllowed, assertWriteAllowed, type Uncounted } from './budgets.js'
import { findWaiting } from './repeats.js'
import type { Here } from './steps.js'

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

/** Asked of the loaded rows before a team's code runs, and again of the rows that the commit is decided on. */
export function assertMayCall(
  rows: Rows,
  { modes, settings: { limits } }: Pick<Here, 'modes' | 'settings'>,
  tool: Tool,
  fingerprint: string | undefined,
  running?: Uncounted
): void {
  const mode = modes.of(rows.actor.tenant, tool.name)
  assertModeAllows(mode, tool.writes && mode !== 'shadow')
  assertSessionOpen(rows)
  assertModelInCharge(rows)
  assertCallAllowed(rows, limits, tool, running)
  // Asking again for what is already waiting is not another write.
  if (tool.writes && !findWaiting(rows, fingerprint)) assertWriteAllowed(rows, limits)
}
