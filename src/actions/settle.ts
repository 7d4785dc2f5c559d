import { Refusal } from '../base/refusal.js'
import { invalidField } from '../base/validation.js'
import type { Action } from '../contract/actions.js'
import type { Settlement } from '../contract/operations.js'
import { STAND_INS } from '../contract/stand-ins.js'
import type { Staff } from '../identity/access.js'
import type { Ending } from '../rules/endings.js'
import { InvalidOutput } from '../tools/output.js'
import type { Tool } from '../tools/tool.js'
import { receiptOf } from './execute.js'
import { concerning, loadActionAsStaff } from './load.js'
import { toAction } from './present.js'
import { recordEnding } from './record.js'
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

/** An operator's word on an unknown or accepted write, after looking it up in the target system. */
export async function settleAction(
  gate: ActionServices,
  staff: Staff,
  id: string,
  settlement: Settlement
): Promise<Action> {
  const snapshot = await loadActionAsStaff(gate, staff, id, 'operator')
  const action = snapshot.action(id)
  const operator = staff.actor
  const settling = toEnding(gate, gate.tools.get(action.tool), settlement, snapshot.bodyOf(action).locale).then(
    (ending) => recordEnding(gate, snapshot, action, ending, { by: 'operator', operator })
  )
  const { result } = await concerning(action, { operator }, settling)
  return toAction(gate, snapshot.vault, result ?? action, 'staff')
}
