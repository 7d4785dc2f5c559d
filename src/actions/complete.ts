import { isRecord } from '../base/checks.js'
import { notFound, Refusal } from '../base/refusal.js'
import type { Action } from '../contract/actions.js'
import type { Ending } from '../rules/endings.js'
import { asCode } from '../state/audit-row.js'
import { forModel } from './consult.js'
import { toSuccess } from './execute.js'
import { findAnyAction } from './load.js'
import { toAction } from './present.js'
import { recordEnding } from './record.js'
import type { ActionServices } from './services.js'

/** The target system's word on a write whose `execute` returned `later()`. The model and the user see `message`. */
export type Completion =
  { status: 'succeeded'; output?: unknown } | { status: 'failed'; code: string; message?: string }

/** Safe from any instance, any number of times, and before `execute` has returned. @internal */
export async function completeAction(gate: ActionServices, id: string, completion: Completion): Promise<Action> {
  if (!isRecord(completion) || !['succeeded', 'failed'].includes(completion.status))
    throw new Refusal('invalid_input', "A completion's `status` must be 'succeeded' or 'failed'.")
  const found = await findAnyAction(gate, id)
  if (!found) throw notFound('action')
  const { snapshot, action } = found
  const tool = gate.tools.get(action.tool)
  let ending: Ending = { status: 'succeeded' }
  if (completion.status === 'failed') {
    const { code, message = 'This action failed and changed nothing.' } = completion
    ending = { status: 'failed', refusal: new Refusal('tool_failed', forModel(message), { reason: asCode(code) }) }
  } else if (tool && !action.undoes)
    ending = await toSuccess(gate, tool, completion.output, snapshot.bodyOf(action).locale)
  const { result } = await recordEnding(gate, snapshot, action, ending, { by: 'complete' })
  return toAction(gate, snapshot.vault, result ?? action, 'agent')
}
