// What the built-in tools can do that a team's tools cannot. They find it in their context.
import { recordExpiry } from '../actions/load.js'
import { asRefusal } from '../audit/refusals.js'
import { asUuid } from '../base/ids.js'
import { loadAsAgent } from '../identity/sessions.js'
import { withdraw } from '../rules/agree.js'
import { draftsInView } from '../rules/repeats.js'
import type { HandoffOpener } from '../tools/request-human.js'
import type { DraftWithdrawer } from '../tools/withdraw-draft.js'
import type { Call } from './call.js'
import { requestHandoff } from './handoff.js'

async function withdrawOwn({ gate, agent }: Call, id: string): Promise<void> {
  // With the drafts that may build on it.
  const loaded = await loadAsAgent(gate, agent, { action: id, drafts: draftsInView(gate.settings) })
  await gate.state.commit(await recordExpiry(gate, loaded, id), (edit) => withdraw(edit, id))
}

export function builtInContext(call: Call): HandoffOpener & DraftWithdrawer {
  const { gate, agent } = call
  const refuse = (error: unknown): Promise<never> => Promise.reject(asRefusal(gate, error))
  return {
    openHandoff: (note) => requestHandoff(gate, { agent }, { reason: note }).catch(refuse),
    withdraw: (id) => withdrawOwn(call, asUuid(id).toLowerCase()).catch(refuse)
  }
}
