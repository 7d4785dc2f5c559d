import { Refusal } from '../base/refusal.js'
import { invalidField } from '../base/validation.js'
import type { Action } from '../contract/actions.js'
import type { Settlement } from '../contract/operations.js'
import { STAND_INS } from '../contract/stand-ins.js'
import type { Staff } from '../identity/access.js'
import { type Ending, end } from '../rules/endings.js'
import { InvalidOutput } from '../tools/output.js'
import type { Tool } from '../tools/tool.js'
import { receiptOf } from './execute.js'
import { asStaff } from './load.js'
import { toAction } from './present.js'
import { learnOutput } from './record.js'
import type { ActionServices } from './services.js'

export const didNotHappen = (reason: 'settled' | 'reconciled'): Ending => ({
  status: 'failed',
  refusal: new Refusal('tool_failed', STAND_INS.no_record, { reason })
})

async function toEnding(
  gate: ActionServices,
  tool: Tool | undefined,
  { outcome, output }: Settlement,
  locale: string
): Promise<Ending> {
  if (outcome === 'failed') return didNotHappen('settled')
  if (output === undefined || !tool) return { status: 'succeeded' }
  try {
    const result = tool.filter.apply(output)
    return { status: 'succeeded', result, receipt: await receiptOf(gate, tool, result.output, locale) }
  } catch (error) {
    if (!(error instanceof InvalidOutput)) throw error
    throw invalidField(`/output${error.path}`, error.problem)
  }
}

/** An operator's word on an unknown outcome, after looking it up in the target system. */
export function settleAction(gate: ActionServices, staff: Staff, id: string, settlement: Settlement): Promise<Action> {
  return asStaff(gate, staff, id, 'operator', async (snapshot, who) => {
    const unsettled = snapshot.action(id)
    const ending = await toEnding(gate, gate.tools.get(unsettled.tool), settlement, snapshot.bodyOf(unsettled).locale)
    await learnOutput(gate, unsettled, ending)
    const { result } = await gate.state.commit(snapshot, (edit) => {
      const action = edit.action(id)
      const actionStatus = edit.statusOf(action)
      if (actionStatus === 'unknown') return end(edit, action, ending, { event: 'settle', ...who })
      throw new Refusal('not_pending', `This action’s outcome is not unknown: it is ${actionStatus}.`, {
        actionId: id,
        actionStatus
      })
    })
    return toAction(gate, snapshot.vault, result, 'staff')
  })
}
