import { holdsTargets } from '../../db/action-states.js'
import type { ActionRow } from '../../db/rows.js'
import { Refusal } from '../base/refusal.js'
import { SECOND } from '../base/time.js'
import { assertNotRevoked } from '../identity/standing.js'
import type { ActionBody } from '../state/action-body.js'
import { aboutAction } from '../state/audit-row.js'
import type { Edit } from '../state/edit.js'
import type { Tool } from '../tools/tool.js'
import { assertModeAllows } from './admission.js'
import { claim } from './claim.js'
import { handOver } from './handoffs.js'
import { answer, answerAsBefore, type Here, type Step } from './steps.js'

const OBSTACLES = {
  not_succeeded: 'Only an action that succeeded can be undone.',
  is_undo: 'An undo cannot be undone.',
  no_undo: 'This action cannot be undone automatically.',
  no_output: 'The result that undoing needs is not known.',
  order_unknown: 'It is not known whether later changes were made.',
  window_passed: 'The time for undoing has passed.',
  later_write: 'A later change to the same thing would be overwritten.'
}
export type Obstacle = keyof typeof OBSTACLES

export const cannotUndo = (reason: Obstacle, actionId?: string): Refusal =>
  new Refusal('cannot_undo', OBSTACLES[reason], { reason, actionId })

export const undoDeadline = (action: ActionRow, tool: Tool): number => action.changed + tool.undoWindowSeconds * SECOND

/** Two writes on 'self', such as two callback requests, are about different things. */
export const canOverwrite = (tool: Tool): boolean => tool.target !== 'self'

/** Why this action cannot be undone, later writes aside. The window binds users; pass no `now` for an operator. */
export function undoObstacle(action: ActionRow, tool: Tool | undefined, now?: number): Obstacle | undefined {
  if (action.undoes) return 'is_undo'
  if (action.status !== 'succeeded') return 'not_succeeded'
  if (!tool?.undo) return 'no_undo'
  if (action.facts.withheld) return 'no_output'
  if (action.facts.orderUnknown && canOverwrite(tool)) return 'order_unknown'
  return now !== undefined && now >= undoDeadline(action, tool) ? 'window_passed' : undefined
}

/** A request to undo an action: by its user or, with `operator`, as a repair. */
export interface Undoing {
  /** For the undo, which is an action of its own. */
  actionId: string
  originalId: string
  tool: Tool | undefined
  body: ActionBody
  fingerprint: string
  operator: string | undefined
  hasLaterWrite: boolean
}

/** Its answer names no action if a person has been asked to reverse the write instead. */
export function undo(edit: Edit, here: Here, undoing: Undoing): Step {
  const { actionId, originalId, tool, body, fingerprint, operator, hasLaterWrite } = undoing
  const original = edit.action(originalId)
  const underWay = edit.actions.find((other) => other.undoes === originalId && holdsTargets(other.status))
  if (underWay || original.status === 'undone') {
    edit.audit({ ...aboutAction(original), event: 'undo', decision: 'replayed', operator })
    return answerAsBefore((underWay ?? original).id)
  }
  const obstacle = undoObstacle(original, tool, operator ? undefined : edit.now) ?? (hasLaterWrite && 'later_write')
  // The recovery of a critical write that has no `undo` is a person.
  if (obstacle === 'no_undo' && !operator) {
    handOver(edit, original, 'cannot_undo')
    return answer()
  }
  if (obstacle || !tool) throw cannotUndo(obstacle || 'no_undo', originalId)
  if (!operator) {
    assertNotRevoked(edit)
    assertModeAllows(here.modes.of(original.tenant, original.tool), true)
  }
  const { session, target, locks } = original
  const facts = { risk: original.facts.risk, version: tool.version, policy: tool.policyVersion, operator }
  const identity = { id: actionId, session, target, locks, tool: tool.name, fingerprint, undoes: originalId, facts }
  const action = edit.newAction(identity, body)
  return claim(edit, here, { action, tool, cost: 0 }, { event: 'undo', decision: 'allowed' })
}
