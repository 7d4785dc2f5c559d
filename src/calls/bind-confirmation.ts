import { buildProposal } from '../actions/ask-rules.js'
import type { Subject } from '../actions/consult.js'
import type { Call } from './call.js'

/** Fixes what a write shows and needs. The draft and its digest are made from exactly this. */
export async function bindConfirmation(call: Call): Promise<void> {
  call.proposal = await buildProposal(call.gate, call.subject as Subject, call.hearing)
}
