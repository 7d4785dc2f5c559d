// A plan that everybody has agreed to, from taking its targets to its last step. A request takes these decisions for as
// long as it can, and a job takes the same ones after a wait or a crash.
import { hasSucceeded } from '../../db/action-states.js'
import { type ActionRow, idOf, type PlanFacts } from '../../db/rows.js'
import { MINUTE, SECOND } from '../base/time.js'
import type { AuditNote } from '../state/audit-row.js'
import type { Edit } from '../state/edit.js'
import type { Rows } from '../state/snapshot.js'
import type { Tool } from '../tools/tool.js'
import { assertModeAllows } from './admission.js'
import { begin, claimLength, take } from './claim.js'
import { end } from './endings.js'
import { GO_ON, hasBegun, jobIdOf } from './plan-status.js'
import { lapse, move } from './status.js'
import { answer, type Decision, type Here, type Step, type Unfit } from './steps.js'
import { stepsOf } from './transition.js'
import { isFromNewerTool, toolFor } from './versions.js'

/** How long steps wait for an outcome that is not known yet, or for an instance to go on with them. */
export const PLAN_WAIT_MS = 5 * MINUTE
/** The request has this long to itself before the job first looks. */
const JOB_DELAY_MS = 2 * SECOND

/** Whether one transaction can hold all of these tools' writes. */
export function shareOneClient(tools: readonly (Tool | undefined)[]): boolean {
  const [first, ...others] = tools.map((tool) => tool?.transaction)
  return first !== undefined && others.every((other) => other === first)
}

/** A step that a deploy has made impossible: its tool has changed, or no longer shares the plan's transaction. */
function findOutdated({ now }: Rows, here: Here, steps: readonly ActionRow[], plan: PlanFacts): ActionRow | undefined {
  const tools = steps.map((step) => toolFor(here, step, now))
  return steps.find((_, index) => !tools[index] || (plan.allOrNothing && !shareOneClient([tools[0], tools[index]])))
}

const withTool = (here: Here, action: ActionRow): { action: ActionRow; tool: Tool } => ({
  action,
  tool: here.tools.get(action.tool) as Tool
})

/** Takes the targets and the budgets of all the steps together, or refuses. `steps` carry their plan. */
export function startPlan(edit: Edit, here: Here, steps: readonly ActionRow[], note: AuditNote): Step {
  const plan = steps[0]?.facts.plan as PlanFacts
  const outdated = findOutdated(edit, here, steps, plan)
  if (outdated) return answer(lapse(edit, outdated, 'stale', 'tool_changed').id)
  for (const { tenant, tool } of steps) assertModeAllows(here.modes.of(tenant, tool), true)
  const writes = steps.map((step) => ({ ...withTool(here, step), cost: edit.bodyOf(step).cost }))
  const due = writes.reduce((time, { tool }) => time + claimLength(tool), edit.now + PLAN_WAIT_MS)
  for (const { action } of take(edit, here, writes)) move(edit, action, 'queued', note, { due })
  edit.addJob(GO_ON, jobIdOf(plan), { due: edit.now + JOB_DELAY_MS })
  return goOn(plan)(edit, here)
}

/** The steps that are left, if it is their turn: every earlier one has succeeded, and their time has not run out. */
export function stepsInTurn(rows: Rows, plan: PlanFacts): ActionRow[] {
  const first = rows.find(jobIdOf(plan))
  const steps = first?.facts.plan?.id === plan.id ? stepsOf(rows, first) : []
  const left = steps.filter(({ status }) => !hasSucceeded(status))
  const isWhole = steps.length === plan.steps.length
  return isWhole && left.every((step) => rows.statusOf(step) === 'queued') ? left : []
}

const isUnbegun = (steps: readonly ActionRow[], plan: PlanFacts): boolean =>
  steps.length === plan.steps.length && !steps.some(hasBegun)

/** Takes the plan's next step, if there is one to take now. Any number of instances may try at once. */
export const goOn =
  (plan: PlanFacts): Decision =>
  (edit, here) =>
    takeTurn(edit, here, plan, undefined)

/** `checked` is what this instance's opening check found, if it has made one. */
function takeTurn(edit: Edit, here: Here, plan: PlanFacts, checked: { unfit?: Unfit } | undefined): Step {
  const left = stepsInTurn(edit, plan)
  const isForNewer = left.some((step) => isFromNewerTool(here.tools.get(step.tool), step, here.startedAt, edit.now))
  if (left.length === 0 || isForNewer) return answer()
  const outdated = findOutdated(edit, here, left, plan)
  if (outdated) return answer(lapse(edit, outdated, 'stale', 'tool_changed').id)
  // Once a step has begun, a check that was made meanwhile may have seen its effects, and says nothing.
  if (isUnbegun(left, plan)) {
    const onceChecked =
      (unfit?: Unfit): Decision =>
      (later, there) =>
        takeTurn(later, there, plan, { unfit })
    if (!checked) return { next: 'check', actionIds: left.map(idOf), onceChecked }
    const { unfit } = checked
    if (unfit) return answer(end(edit, edit.action(unfit.actionId), unfit.ending, { event: 'result' }).id)
  }
  const writes = (plan.allOrNothing ? left : left.slice(0, 1)).map((step) => withTool(here, step))
  // The job tries again, perhaps on another instance.
  if (writes.some(({ tool }) => here.obstacleTo(tool))) return answer()
  return { ...begin(edit, here, writes, { event: 'plan', decision: 'allowed' }), afterwards: goOn(plan) }
}
