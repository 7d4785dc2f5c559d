import type { ActionRow } from '../../db/rows.js'
import { ensure, isTextList } from '../base/checks.js'
import { merged } from '../base/merged.js'
import type { Principal } from '../base/principal.js'
import { notFound, Refusal } from '../base/refusal.js'
import { type Right, rightToTarget } from '../rules/ownership.js'
import type { ActionBody } from '../state/action-body.js'
import { asCode } from '../state/audit-row.js'
import { type Target, ToolError } from '../tools/define.js'
import { stripHidden } from '../tools/hidden-text.js'
import { copy } from '../tools/input.js'
import { invoke, TimedOut } from '../tools/invoke.js'
import { InvalidOutput } from '../tools/output.js'
import type { Callback, Tool } from '../tools/tool.js'
import { databaseRefusal, isCollision } from './database-refusals.js'
import type { ActionServices } from './services.js'

// The questions put to a tool's own callbacks. A proposal and the re-check before execution ask the same ones.

export interface Scope {
  tool: Tool
  /** Each callback gets a copy of its own, so none can change what the next one sees. */
  input: unknown
  principal: Principal | undefined
  tenant: string
  locale: string
  sessionId: string | undefined
  actionId?: string | undefined
  /** The team's open transaction. */
  tx?: unknown
}

/** A call with its target loaded and found to be the caller's to touch. A public tool has no `ref`. */
export interface Subject extends Scope, Right {
  ref?: string
  locks?: string[] | undefined
  target?: unknown
}

const MAX_MESSAGE_LENGTH = 2000
export const forModel = (message: unknown): string => stripHidden(String(message).slice(0, MAX_MESSAGE_LENGTH))

/** What the subject lacks is left out, not undefined. */
export function contextOf({
  input,
  principal,
  tenant,
  locale,
  sessionId,
  target,
  actionId,
  tx
}: Subject): Record<string, unknown> {
  const context: Record<string, unknown> = { input: copy(input), principal, locale, target }
  if (sessionId) context.sessionId = sessionId
  if (tenant) context.tenantId = tenant
  if (actionId) context.actionId = actionId
  if (tx != null) context.tx = tx
  return context
}

/** What an existing action's callbacks are asked about. */
export function scopeOf(
  tool: Tool,
  { id, tenant, session }: ActionRow,
  { input, principal, locale }: ActionBody
): Scope {
  return { tool, input, principal, tenant, locale, sessionId: session, actionId: id }
}

/** A callback's throw as an answer. Only a ToolError's message was written to be shown. */
export function toToolRefusal(gate: ActionServices, tool: Tool, source: string, error: unknown): Refusal {
  if (error instanceof Refusal && tool.builtIn) return error
  if (error instanceof ToolError)
    return new Refusal('tool_failed', forModel(error.message), { reason: asCode(error.code) })
  const answer = databaseRefusal(tool, error)
  // Collisions are everyday events, which the transaction's next try overcomes.
  if (!answer || !isCollision(answer)) gate.report(error, source, tool.name)
  if (answer) return answer
  if (error instanceof TimedOut)
    return new Refusal('tool_error', 'The system behind this tool did not answer in time.', { reason: 'timeout' })
  const fault = error instanceof InvalidOutput ? `gave output that does not fit its schema: ${error.message}` : 'failed'
  return new Refusal('tool_error', `The system behind this tool ${fault}.`, { reason: `${source}_failed` })
}

export async function consult<Answer, T>(
  gate: ActionServices,
  subject: Subject,
  source: string,
  callback: Callback,
  check: (answer: Answer) => T
): Promise<T> {
  try {
    return check((await invoke(callback, contextOf(subject), subject.tool.timeoutMs)) as Answer)
  } catch (error) {
    throw toToolRefusal(gate, subject.tool, source, error)
  }
}

const MAX_LOCKS = 32

export async function loadTarget(gate: ActionServices, scope: Scope): Promise<Target<unknown> | undefined> {
  const { tool, tenant, principal } = scope
  if (typeof tool.target !== 'function') return undefined
  try {
    const target = (await invoke(tool.target, contextOf(scope), tool.timeoutMs)) as Target<unknown> | undefined
    const { locks = [] } = target || {}
    ensure(!target || (typeof target.ref === 'string' && target.ref), 'a loaded target needs a `ref`')
    ensure(isTextList(locks) && locks.length <= MAX_LOCKS, `a target's \`locks\` must list at most ${MAX_LOCKS} refs`)
    return target || undefined
  } catch (error) {
    if (!(error instanceof ToolError || databaseRefusal(tool, error)))
      gate.breaker.failed({ tenant, tool: tool.name, principal })
    throw toToolRefusal(gate, tool, 'target', error)
  }
}

/** Loads the target and compares its tenant and owner with the caller's. */
export async function loadOwnTarget(gate: ActionServices, scope: Scope, rightTo = rightToTarget): Promise<Subject> {
  const { tool, principal } = scope
  if (typeof tool.target !== 'function') return tool.target ? merged(scope, { ref: `self:${tool.name}` }) : scope
  const target = await loadTarget(gate, scope)
  const right = target && principal && rightTo(principal, target)
  // Only the audit tells these apart.
  if (!right) throw notFound('object').audited({ reason: target ? 'not_owner' : 'missing' })
  const { ref, data } = target
  const locks = target.locks && [...new Set(target.locks)].filter((other) => other !== ref).sort()
  return merged(scope, { role: right.role, ref, target: data, locks: locks?.length ? locks : undefined })
}

export async function costOf(gate: ActionServices, subject: Subject): Promise<number> {
  const { cost } = subject.tool
  if (!cost) return 0
  return consult(gate, subject, 'cost', cost, (amount) => {
    ensure(
      typeof amount === 'number' && Number.isFinite(amount) && amount >= 0,
      '`cost` must return a number from 0 up'
    )
    return amount
  })
}
