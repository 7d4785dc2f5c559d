import { recordRefusal } from '../audit/refusals.js'
import { asUuid } from '../base/ids.js'
import { type Principal, principalFrom } from '../base/principal.js'
import { checkerFor } from '../base/validation.js'
import {
  type ClosedHandoff,
  CloseRequest,
  type LiveChat,
  type SentReply,
  StaffReply,
  type TakenHandoff,
  TakeRequest
} from '../contract/handoffs.js'
import { admitStaff, type Staff } from '../identity/access.js'
import { closeHandoff, takeHandoff } from '../staff/handoffs.js'
import { readHandoff, replyToHandoff } from '../staff/takeover.js'
import type { AdapterServices } from './services.js'

const checkTake = checkerFor(TakeRequest)
const checkReply = checkerFor(StaffReply)
const checkClose = checkerFor(CloseRequest)

/** For a helpdesk. `staff` needs the role `toolgate:support`, and only the one who took a handoff reads it and replies. */
export interface Handoffs {
  take(handoffId: string, staff: Principal, options?: TakeRequest): Promise<TakenHandoff>
  /** Each read is in the access log. */
  read(handoffId: string, staff: Principal): Promise<LiveChat>
  /** With an `id`, it is sent once however often this is called. */
  reply(handoffId: string, staff: Principal, text: string, options?: { id?: string }): Promise<SentReply>
  close(handoffId: string, staff: Principal, options?: CloseRequest): Promise<ClosedHandoff>
}

/** @internal */
export function handoffsOf(gate: AdapterServices): Handoffs {
  async function act<T>(event: string, given: Principal, work: (staff: Staff) => Promise<T>): Promise<T> {
    const principal = principalFrom(given)
    let staff: Staff | undefined
    try {
      staff = await admitStaff(gate, principal, ['toolgate:support'])
      return await work(staff)
    } catch (error) {
      throw await recordRefusal(gate, { principal, staff }, event, error)
    }
  }
  return {
    take: (id, who, options = {}) =>
      act('take_handoff', who, (staff) => takeHandoff(gate, staff, asUuid(id), checkTake(options))),
    read: (id, who) => act('read_handoff', who, (staff) => readHandoff(gate, staff, asUuid(id))),
    reply: (id, who, text, options) =>
      act('reply_to_handoff', who, (staff) =>
        replyToHandoff(gate, staff, asUuid(id), checkReply({ ...options, text }))
      ),
    close: (id, who, options = {}) =>
      act('close_handoff', who, (staff) => closeHandoff(gate, staff, asUuid(id), checkClose(options)))
  }
}
