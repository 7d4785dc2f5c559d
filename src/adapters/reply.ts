import { recordRefusal } from '../audit/refusals.js'
import type { Refusal } from '../base/refusal.js'
import type { CheckedReply, ReplyRequest } from '../contract/replies.js'
import type { Agent } from '../identity/tokens.js'
import { checkReply, type ReplyOptions } from '../replies/reply.js'
import type { ReplyServices } from '../replies/services.js'
import { unverified } from '../replies/texts.js'

/** Gives something to show whatever fails: the gate's answer if only the log did, and otherwise a notice that says so. */
export async function tryReply(
  gate: ReplyServices,
  agent: Agent,
  reply: ReplyRequest,
  options?: ReplyOptions
): Promise<{ answer: CheckedReply; refusal?: Refusal }> {
  let known: CheckedReply | undefined
  try {
    return { answer: await checkReply(gate, agent, reply, { ...options, onAnswer: (answer) => (known = answer) }) }
  } catch (error) {
    const refusal = await recordRefusal(gate, { agent }, 'check_reply', error)
    return { answer: known ?? unverified(reply?.text, agent.locale), refusal }
  }
}
