// What a rollback would make of an action, as far as the gate's own records can tell.
import { listHoldersOf } from '../../db/queries/holders.js'
import { type ActionRow, targetsOf } from '../../db/rows.js'
import { laterWrites } from '../actions/recheck.js'
import { present, type Refusal } from '../base/refusal.js'
import type { RollbackItem } from '../contract/operations.js'
import { cannotUndo, undoObstacle } from '../rules/undo.js'
import type { Tool } from '../tools/tool.js'
import type { StaffServices } from './services.js'

export type Verdict = Pick<RollbackItem, 'result' | 'reason' | 'detail'>

/** More later writes than this on one target count as an obstacle. */
const MAX_LATER_WRITES = 1000

const UNDO_UNSETTLED: Verdict = {
  result: 'unknown',
  reason: 'outcome_unknown',
  detail: 'An undo of it has begun, and its outcome is not known yet.'
}
const TARGET_BUSY: Verdict = {
  result: 'cannot_undo',
  reason: 'target_busy',
  detail: 'Another change to the same thing is unfinished, and must end or be settled first.'
}

export function toVerdict({ code, message: detail, extras }: Refusal): Verdict {
  const result =
    code === 'cannot_undo' ? code : code === 'outcome_unknown' || code === 'in_progress' ? 'unknown' : 'failed'
  return { result, detail, ...present({ reason: extras.reason ?? code }) }
}

/** `includes` says whether the rollback, over all its pages, takes in a later write. */
export function undoPredictor(
  gate: StaffServices,
  tool: Tool | undefined,
  includes: (later: ActionRow) => boolean
): (action: ActionRow) => Promise<Verdict> {
  const verdicts = new Map<string, Verdict>()

  /** A later write is no obstacle if this same rollback would undo it first. */
  async function isOverwritten(action: ActionRow): Promise<boolean> {
    const later = tool ? await laterWrites(gate, tool, action, MAX_LATER_WRITES) : []
    if (later.length === MAX_LATER_WRITES) return true
    const targets = new Set(targetsOf(action))
    for (const write of later) {
      if (!includes(write) || undoObstacle(write, tool)) return true
      // Whatever is in its way on these same targets is in this action's way too, and is found here.
      const reachesFurther = targetsOf(write).some((target) => !targets.has(target))
      if (reachesFurther && (await predict(write)).result !== 'can_undo') return true
    }
    return false
  }

  /** In the order in which a real undo meets them. */
  async function findVerdict(action: ActionRow): Promise<Verdict> {
    if (action.status === 'undone') return { result: 'already_undone' }
    const holders = await listHoldersOf(gate.db, targetsOf(action))
    if (holders.some(({ undoes }) => undoes === action.id)) return UNDO_UNSETTLED
    const obstacle = undoObstacle(action, tool) ?? ((await isOverwritten(action)) ? 'later_write' : undefined)
    if (obstacle) return toVerdict(cannotUndo(obstacle))
    return holders.length > 0 ? TARGET_BUSY : { result: 'can_undo' }
  }

  async function predict(action: ActionRow): Promise<Verdict> {
    const verdict = verdicts.get(action.id) ?? (await findVerdict(action))
    verdicts.set(action.id, verdict)
    return verdict
  }
  return predict
}
